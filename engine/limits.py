"""How much input is accepted. The `[limits]` table of the config raises each."""

from dataclasses import dataclass

MIB = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    file_bytes: int = 2048 * MIB
    pages: int = 20_000
    elements: int = 1_000_000
    tree_depth: int = 1_000
    page_content_bytes: int = 64 * MIB
    form_depth: int = 32
    form_operators: int = 2_000_000
    """The budget on total work in forms that are drawn more than once."""
    table_span: int = 100_000
    spec_bytes: int = 32 * MIB
    spec_depth: int = 100
    pattern_seconds: float = 2.0
    render_seconds: float = 12.0
    """For one page. A run and its HTML report each try once, and together stay under half a minute."""
    render_bytes: int = 2048 * MIB


DEFAULT_LIMITS = Limits()
