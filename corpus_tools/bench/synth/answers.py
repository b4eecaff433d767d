"""A case's spec and expected records, worked out from what it declares and never from a file."""

from typing import Any

from tagcorpus.corpus_tools.bench.facts.records import FORMAT_VERSION
from tagcorpus.corpus_tools.bench.synth.content import Case, ItemList, Paragraph, Table, Text
from tagcorpus.engine.model.roles import OPAQUE, is_heading

Json = dict[str, Any]


def spec_of(case: Case) -> Json:
    """It names no page and no box, so that it holds for the PDF, the DOCX and the Markdown alike."""
    units = list(case.units())
    tables = [_table_entry(block) for block in case.blocks if isinstance(block, Table)]
    lists = [_list_entry(block) for block in case.blocks if isinstance(block, ItemList)]
    spans = [span for unit in units for span in unit.text.spans]
    described = sorted({unit.role for unit in units} & OPAQUE)
    spec = {
        "spec_version": 1,
        "doc": f"{case.id}.pdf",
        "type": case.type,
        "source": "synthetic",
        "document": {"lang": case.lang, "title_contains": case.title},
        "outline": {"exact": [{unit.role: unit.spoken} for unit in units if is_heading(unit.role)]},
        "tables": tables,
        "lists": lists,
        "links": [{"text": span.text, "target": span.target} for span in spans if span.target],
        "flow": [{unit.role: unit.spoken} for unit in units],
        "assert": [f"count(Table) == {len(tables)}", *(f"every {role} is [alt]" for role in described)],
    }
    return {key: value for key, value in spec.items() if value}


def _table_entry(table: Table) -> Json:
    return {
        "min_rows": len(table.rows),
        "columns": len(table.rows[0]),
        "header_row": True,
        "must_contain_row": [cell.plain for cell in table.rows[1]],
    }


def _list_entry(block: ItemList) -> Json:
    first, last = (f"{item.label} {item.text.plain}" for item in (block.items[0], block.items[-1]))
    return {"min_items": len(block.items), "first_item": first, "last_item": last}


def records_of(case: Case, pages: dict[Text, int], record_types: Json) -> Json:
    """Also a perfect output: it has the blocks that its facts cite."""
    blocks: list[Json] = []
    records: dict[str, Json] = {}
    units = [unit for unit in case.units() if unit.role != "Figure"]
    for number, unit in enumerate(units, 1):
        text, place = unit.text.plain, {"block": f"b{number}", "page": pages[unit.text]}
        for fact in unit.text.facts:
            before = [*(block["text"] for block in blocks), text[: fact.offset]]
            occurrence = 1 + sum(earlier.count(fact.literal) for earlier in before)
            record = records.setdefault(fact.record, {"type": fact.record.rstrip("0123456789"), "fields": {}})
            cited = {"value": fact.value, "text": fact.literal, "occurrence": occurrence, **place}
            record["fields"].setdefault(fact.field, []).append(cited)
        blocks.append({"id": place["block"], "page": place["page"], "text": text})
    for record in records.values():
        record["fields"] = {
            name: each[0] if len(each) == 1 else each for name, each in record["fields"].items()
        }
    return {
        "format_version": FORMAT_VERSION,
        "record_types": record_types,
        "blocks": blocks,
        "fragments": [unit.text.plain for unit in units if unit.role in ("P", "LI", "TH", "TD")],
        "records": list(records.values()),
        "unresolved": _unresolved(case),
    }


def _unresolved(case: Case) -> list[Json]:
    passages, heading = [], None
    for block in case.blocks:
        if isinstance(block, Paragraph) and is_heading(block.role):
            heading = block.text.plain
        elif isinstance(block, Paragraph) and block.unresolved:
            passages.append({"heading": heading, "text": block.text.plain})
    return passages
