"""`tagcorpus correct`"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from tagcorpus.cli.options import PATH, configured_limits, data_options, password_option
from tagcorpus.cli.output import warn
from tagcorpus.cli.output_guard import guarded
from tagcorpus.engine.errors import InputError, UsageError
from tagcorpus.engine.files import read_bytes, write_whole
from tagcorpus.engine.text import counted


@click.command("correct")
@click.argument("source", type=PATH)
@click.argument("spec", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="Where to write the corrected PDF.")
@data_options
@password_option
@guarded
def command(
    source: Path, spec: Path, output: Path, data: Mapping[str, Any] | None, password: str | None
) -> int:
    """Write the answer key: the source with the spec's corrections made, and the same pixels.

    If a correction does not apply, nothing is written and the exit code is 1.
    """
    from tagcorpus.corpus_tools.pdf.writer import write_tagged
    from tagcorpus.engine.edit.corrections import answer_key
    from tagcorpus.engine.readers import read_loaded
    from tagcorpus.engine.spec.load import load_spec

    limits = configured_limits()
    if output.is_file() and (existing := read_bytes(output)).strip() and b"%PDF-" not in existing[:1024]:
        raise UsageError(f"{output}: is not a PDF, so it is not overwritten")
    content = read_bytes(source, limits.file_bytes)
    document = read_loaded(content, str(source), password=password, limits=limits)
    if not document.pages:
        raise InputError(f"{source}: is not a PDF")
    if document.unread:
        raise InputError(f"{source}: cannot be tagged anew, since {document.unread[0].message}")
    loaded = load_spec(spec, data=data, limits=limits)
    key = answer_key(document, loaded)
    write_whole(output, write_tagged(content, key, source=document, password=password, limits=limits))
    warn(f"wrote {output}, with {counted(len(loaded.data.get('corrections') or ()), 'correction')}")
    return 0
