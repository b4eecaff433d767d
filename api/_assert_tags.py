"""What the `assert_tags` fixture does."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pytest

from tagcorpus.corpus_tools.config import load_config
from tagcorpus.engine.errors import InputError, TagcorpusError, UsageError
from tagcorpus.engine.evaluation.report_text import report_parts
from tagcorpus.engine.evaluation.results import Report
from tagcorpus.engine.ir import Spec
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers import DocumentSource, read_document
from tagcorpus.engine.spec.header import SPEC_VERSION
from tagcorpus.engine.spec.load import SpecLike, score_document

_UPDATED = pytest.StashKey[set[Path]]()
_LONGEST_NAME = 120


class AssertTags:
    def __init__(self, request: pytest.FixtureRequest, note: Callable[[str], None]) -> None:
        self._request = request
        self._note = note
        self._limits = load_config().limits
        self._unnamed = 0

    def __call__(
        self,
        document: DocumentSource | Document,
        *expected: SpecLike,
        strict: bool = False,
        password: str | None = None,
    ) -> Report:
        """Fail the test unless the document passes.

        `expected` is a spec file, a dict, a loaded spec or inline assertions; with none, the test has a spec
        file of its own. `strict` is how `--tagcorpus-update` drafts.
        """
        __tracebackhide__ = True
        try:
            if not isinstance(document, Document):
                document = read_document(document, password=password, limits=self._limits)
            spec = self._spec(expected)
            if isinstance(spec, Path):
                self._prepare(spec, document, strict)
            report = score_document(document, spec, limits=self._limits)
        except TagcorpusError as error:
            raise AssertionError(str(error)) from None
        if not report.passed:
            name = self._shown(spec) if isinstance(spec, Path) else getattr(spec, "file", "<spec>")
            raise AssertionError(_as_text(report, document.name, name))
        return report

    def _spec(self, expected: tuple[SpecLike, ...]) -> SpecLike:
        if not expected:
            return self._own_file()
        if len(expected) == 1 and isinstance(expected[0], Mapping | Spec):
            return expected[0]
        files = [each for each in expected if isinstance(each, os.PathLike) or _names_a_file(each)]
        if not files and all(isinstance(each, str) for each in expected):
            return {"spec_version": SPEC_VERSION, "assert": [{"id": each, "that": each} for each in expected]}
        if len(expected) > 1 or not isinstance(expected[0], str | os.PathLike):
            raise UsageError("assert_tags takes one spec, or any number of assertions as strings")
        given = Path(expected[0])
        beside = self._request.path.parent / given
        return given.absolute() if given.exists() and not beside.exists() else beside

    def _own_file(self) -> Path:
        """specs/<module>/<test>.yaml, with a checksum wherever the test's name had to be changed."""
        from zlib import crc32

        test = self._request.node.nodeid.partition("::")[2].replace("::", ".")
        name = re.sub(r"\[([a-z0-9_-]+)\]$", r".\1", test)
        if not re.fullmatch(rf"[\w.-]{{1,{_LONGEST_NAME}}}", name, re.ASCII):
            plain = re.sub(r"[^\w.-]+", "_", test, flags=re.ASCII)[:_LONGEST_NAME].rstrip("_")
            name = f"{plain}-{crc32(test.encode(errors='replace')):08x}"
        self._unnamed += 1
        number = f"+{self._unnamed}" if self._unnamed > 1 else ""
        module = self._request.path
        return module.parent / "specs" / module.stem / f"{name}{number}.yaml"

    def _prepare(self, path: Path, document: Document, strict: bool) -> None:
        config = self._request.config
        if not config.getoption("--tagcorpus-update"):
            if not path.exists():
                raise InputError(
                    f"{self._shown(path)}: no such spec; draft it with pytest --tagcorpus-update"
                )
            return
        from tagcorpus._refresh import refresh_file
        from tagcorpus.corpus_tools.drafting.updating import Depth

        # Of several tests with one spec, the first drafts it and the others are held to it.
        updated = config.stash.setdefault(_UPDATED, set())
        if path.resolve() in updated:
            return
        done = refresh_file(path, document, Depth(strict, portable=True), self._limits)
        updated.add(path.resolve())
        if done:
            self._note(done.format(self._shown(path)))

    def _shown(self, path: Path) -> str:
        start = self._request.config.invocation_params.dir
        return str(path.relative_to(start) if path.is_relative_to(start) else path)


def _names_a_file(value: Any) -> bool:
    return isinstance(value, str) and value.lower().endswith((".yaml", ".yml", ".json"))


def _as_text(report: Report, document_name: str, spec_name: str) -> str:
    """As the command has it, but with the verdict first, for pytest's summary line."""
    text = "".join(text for text, _ in report_parts(report, document_name, spec_name, quiet=True))
    *faults, verdict = text.splitlines()
    return "\n".join([verdict, *faults])
