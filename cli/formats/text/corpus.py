"""What ingest, respec and status show in the terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.text import Text

from tagcorpus.cli.output import one_line
from tagcorpus.engine.text import counted

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.ingest import Outcome
    from tagcorpus.corpus_tools.ingest.respec import Redraft

_STYLES = {
    **dict.fromkeys(("ingested", "updated"), "green"),
    **dict.fromkeys(("rejected", "left", "error"), "bold red"),
    **dict.fromkeys(("protected", "ignored"), "yellow"),
}
_RECORDING_NOTES = {
    "outdated": " (in another format: needs a new recording)",
    "corrupt": " (unreadable: needs a new recording)",
}


def print_ingest(console: Console, outcomes: Sequence["Outcome"], store: str) -> None:
    for each in outcomes:
        text = each.name + (f" → {each.id or each.kept_at}" if each.id or each.kept_at else "")
        if each.review_flags:
            text += f" ({counted(each.review_flags, 'review flag')})"
        _line(console, each.status, text, each.reason)
    empty = f"Nothing waits in {store}/inbox/. Put tagged PDFs in inbox/<type>/, or name them with --type."
    console.print(_tally(each.status for each in outcomes) or one_line(empty))


def print_respec(console: Console, redrafts: Sequence["Redraft"]) -> None:
    for each in redrafts:
        _line(console, each.status, each.id, each.reason)
    console.print(_tally(each.status for each in redrafts) or "The corpus has no documents.")


def print_status(console: Console, status: dict[str, Any]) -> None:
    docs = status["docs"]
    reviewed = len(docs) - len(status["unreviewed"])
    console.print(one_line(f"{status['store']}: {counted(len(docs), 'document')}, {reviewed} reviewed"))
    sections = {
        "Waiting in the inbox": [_with(each["key"], each["problem"]) for each in status["waiting"]],
        "Rejected": [_with(each["key"], each["reason"]) for each in status["rejected"]],
        "Unfinished: ingest these again": status["unfinished"],
        "Broken": [_with(doc["id"], problem) for doc in docs for problem in doc["problems"]],
        "Unreviewed": [f"{doc['id']}  {doc['name'] or ''}".rstrip() for doc in docs if not doc["reviewed"]],
        "With a spec.generated.yaml": [doc["id"] for doc in docs if doc["newer_draft"]],
        "Unrecorded, which matters only to a tagger that calls models": [
            doc["id"] + _RECORDING_NOTES.get(doc["recording"], "")
            for doc in docs
            if doc["recording"] != "recorded"
        ],
    }
    for title, lines in sections.items():
        if lines:
            console.print(Text(f"\n{title} ({len(lines)})", "bold"))
            console.print("\n".join(f"  {one_line(line)}" for line in lines))


def _line(console: Console, status: str, text: str, reason: str | None) -> None:
    console.print(Text.assemble((f"{status:<10}", _STYLES.get(status, "dim")), one_line(_with(text, reason))))


def _with(text: str, reason: str | None) -> str:
    return f"{text}: {reason}" if reason else text


def _tally(statuses: Iterable[str]) -> str:
    return ", ".join(f"{count} {status}" for status, count in Counter(statuses).most_common())
