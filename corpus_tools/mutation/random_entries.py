"""Changes to random entries of the objects of a tag tree, made with no idea of what an entry means."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from pikepdf import Array, Dictionary, Name, Object, Pdf, String

from tagcorpus.corpus_tools.pdf.writer.objects import save
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.readers.pdf.opening import open_pdf
from tagcorpus.engine.text import shorten

_OF_CATALOG = ("/StructTreeRoot", "/MarkInfo", "/Lang")
_NOT_ENTERED = frozenset(["/P", "/Pg", "/Stm", "/StmOwn", "/AP", "/DR", "/EF", "/Kids", "/Resources"])
"""What leads back up, or out of the tree to what is painted."""
_NONSENSE = "Xyzzy plugh"


class EntryChange(NamedTuple):
    data: bytes
    entry: str
    """Such as `K/A/Scope`: the keys that lead to it from its element."""
    message: str
    page: int | None


class _Entry(NamedTuple):
    holder: Any
    key: str | int
    role: str
    page: int | None


def random_changes(
    data: bytes, name: str, *, seed: int = 0, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Iterator[EntryChange]:
    """Without end. Each sort of entry is as likely as any other, or nearly all would hit S, P and K."""
    random = Random(seed)
    with open_pdf(data, name, password=password, limits=limits) as pdf:
        sorts = _entries_by_sort(pdf)
        while sorts:
            sort = random.choice(sorted(sorts))
            holder, key, role, page = random.choice(sorts[sort])
            old = holder[key]
            others = [each.holder[each.key] for each in random.choices(sorts[sort], k=8)]
            new = random.choice([None, _changed(old, others, random), _retyped(old)])
            members = list(holder) if isinstance(holder, Array) else None
            if new is None:
                del holder[key]
            else:
                holder[key] = new
            changed = save(pdf)
            if members is not None and new is None:
                holder.insert(key, old)
            else:
                holder[key] = old
            what = "deleted" if new is None else f"made {_written(new)}"
            yield EntryChange(changed, sort, f"{role}: {sort} {_written(old)} {what}", page)


def _entries_by_sort(pdf: Pdf) -> dict[str, list[_Entry]]:
    pages = {page.obj.objgen: number for number, page in enumerate(pdf.pages, 1)}
    sorts: dict[str, list[_Entry]] = defaultdict(list)
    pending = [
        (key[1:], _Entry(pdf.Root, key, "the catalog", None)) for key in _OF_CATALOG if key in pdf.Root
    ]
    seen = set(pages)
    while pending:
        sort, entry = pending.pop()
        value = entry.holder[entry.key]
        if value is None:
            continue
        sorts[sort].append(entry)
        if entry.key in _NOT_ENTERED or not isinstance(value, Dictionary | Array):
            continue
        is_element = isinstance(value, Dictionary) and "/S" in value and ("/P" in value or "/K" in value)
        if value.is_indirect:
            if value.objgen in seen or (is_element and sort.rpartition("/")[2] not in ("K", "K[]")):
                continue
            seen.add(value.objgen)
        if isinstance(value, Array):
            pending += [(f"{sort}[]", entry._replace(holder=value, key=at)) for at in range(len(value))]
            continue
        on = value.get("/Pg")
        page = pages.get(on.objgen, entry.page) if isinstance(on, Dictionary) else entry.page
        role = _written(value["/S"]).lstrip("/") if is_element else entry.role
        # The keys of a map are the document's own names, and are all of one sort.
        is_map = sort.endswith(("Map", "MapNS"))
        for key in sorted(value.keys()):
            step = "*" if is_map else key[1:]
            within = "" if is_element else f"{sort.replace('[]', '')}/"
            pending.append((within + step, _Entry(value, key, f"{role} {key}" if is_map else role, page)))
    return sorts


def _changed(old: Any, others: list[Any], random: Random) -> Any:
    """Another value of the same type: one that such an entry has elsewhere, or nonsense."""
    different = [each for each in others if _written(each) != _written(old)]
    if different and (isinstance(old, Dictionary | Array) or random.random() < 0.5):
        return random.choice(different)
    if isinstance(old, bool):
        return not old
    if isinstance(old, Name):
        return Name("/Xyzzy")
    if isinstance(old, String):
        return String(_NONSENSE)
    if isinstance(old, Array):
        return Array(list(old)[::-1] if len(old) > 1 else [])
    return Dictionary() if isinstance(old, Object) else old + random.choice([1, 2, 50])


def _retyped(old: Any) -> Any:
    if isinstance(old, Name):
        return String(_written(old)[1:])
    if isinstance(old, Object):
        return 7
    return Name(f"/{old}")


def _written(value: Any) -> str:
    if isinstance(value, String):
        return f"({shorten(bytes(value).replace(bytes(1), b'').decode('ascii', 'ignore'), 40)})"
    return shorten(value.unparse().decode("latin-1") if isinstance(value, Object) else str(value), 40)
