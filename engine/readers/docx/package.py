"""Opening a Word file within the limits."""

import io
import re
import zipfile
from typing import Any, NamedTuple

from tagcorpus.engine.errors import InputError, LimitError, PasswordError, TagcorpusError, UsageError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.readers.docx.markup import Xml, child

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_CHUNK = 1 << 20
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


class Story(NamedTuple):
    """The body, the footnotes or the endnotes, with where their links lead."""

    xml: Xml
    targets: dict[str, str]


class Package(NamedTuple):
    body: Story
    notes: dict[str, Story]
    """Under `footnote` and `endnote`."""
    styles: Xml | None
    numbering: Xml | None
    properties: Xml | None


def open_package(data: bytes, name: str, limits: Limits) -> Package:
    try:
        from docx.package import Package as WordPackage
    except ImportError:
        raise UsageError(f"{name}: reading DOCX needs python-docx: pip install 'tagcorpus[docx]'") from None
    if not data:
        raise InputError(f"{name}: is empty")
    if data.startswith(_COMPOUND_FILE):
        raise PasswordError(f"{name}: is encrypted or an old .doc file; save it as a DOCX with no password")
    try:
        return _parts(WordPackage.open(_inflated(data, name, limits)))
    except (TagcorpusError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib, lxml and python-docx each have errors of their own.
        cause = error.args[0] if isinstance(error, KeyError) and error.args else error
        raise InputError(f"{name}: is not a readable DOCX: {cause}") from error


def _inflated(data: bytes, name: str, limits: Limits) -> io.BytesIO:
    """An uncompressed copy with only the XML filled in, so that python-docx inflates nothing."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        members = {member.filename: member for member in source.infolist()}
        xml = {path: member for path, member in members.items() if path.lower().endswith((".xml", ".rels"))}
        for chosen, setting in ((xml, "page_content_bytes"), (members, "file_bytes")):
            limit = getattr(limits, setting)
            if sum(member.file_size for member in chosen.values()) > limit:
                raise LimitError(f"{name}: inflates past the limit of {limit:,} bytes ({setting})")
        for path in members:
            target.writestr(path, _read(source, xml[path]) if path in xml else b"")
    return copy


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Read in chunks, which stops at the declared size even where that is untrue."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{member.filename} is compressed in a way that Word does not read")
    with archive.open(member) as file:
        data = b"".join(iter(lambda: file.read(_CHUNK), b""))
    # "Strict Open XML" differs, for our purpose, only in its namespaces.
    return _STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)


def _parts(package: Any) -> Package:
    main = package.main_document_part
    document = _story(main)
    body = child(document.xml, "body")
    if body is None:
        raise ValueError("it holds no Word document")
    related = _related(main) | _related(package)
    notes = {kind: _story(related[f"{kind}s"]) for kind in ("footnote", "endnote") if f"{kind}s" in related}
    styles, numbering, properties = (
        _story(related[kind]).xml if kind in related else None
        for kind in ("styles", "numbering", "core-properties")
    )
    return Package(Story(body, document.targets), notes, styles, numbering, properties)


def _related(owner: Any) -> dict[str, Any]:
    relations = (relation for relation in owner.rels.values() if not relation.is_external)
    return {relation.reltype.rpartition("/")[2]: relation.target_part for relation in relations}


def _story(part: Any) -> Story:
    from docx.oxml import parse_xml

    xml = part.element if hasattr(part, "element") else parse_xml(part.blob)
    return Story(xml, {key: link.target_ref for key, link in part.rels.items() if link.is_external})
