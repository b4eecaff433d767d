"""What `strip` did, in words."""

from collections.abc import Mapping
from typing import Any

from tagcorpus.cli.output import one_line


def describe_strip(report: Mapping[str, Any], output_name: str) -> str:
    removed = report["removed"]
    if any(removed.values()):
        first = (
            f"Removed {_count(removed['elements'], 'element')}, {_count(removed['marks'], 'mark')} "
            f"and {_count(removed['references'], 'reference')} to elements."
        )
    else:
        first = "There were no tags to remove."
    lines = [first]
    if report["metadata_dropped"]:
        lines.append("Removed the title and language.")
    encryption = ", which is not encrypted" if report["decrypted"] else ""
    if report["needs_password"]:
        encryption = ", which has the same password"
    lines += [
        "✓ No tag is left.",
        f"✓ No pixel changed on {_count(report['pages'], 'page')} at {report['dpi']} dpi.",
        f"Wrote {one_line(output_name)}{encryption}.",
    ]
    return "\n".join(lines) + "\n"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
