"""HTML templates, in which users' text stays text."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from tagcorpus.cli.output import printable


def load_template(path: Path) -> Template:
    """It may import the templates beside it."""
    environment = Environment(
        loader=FileSystemLoader(path.parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    return environment.get_template(path.name)
