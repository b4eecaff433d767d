"""What the `assert_tags` fixture does."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import pytest

from tagcorpus.corpus_tools.config import load_config
from tagcorpus.engine.errors import InputError, TagcorpusError, UsageError
from tagcorpus.engine.evaluation.report_text import report_parts
from tagcorpus.engine.evaluation.results import Report
from tagcorpus.engine.ir import Spec
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers import DocumentSource, read_document
from tagcorpus.engine.spec.data import Data
from tagcorpus.engine.spec.extending import SPEC_SUFFIXES
from tagcorpus.engine.spec.files import BUILT_IN
from tagcorpus.engine.spec.header import SPEC_VERSION
from tagcorpus.engine.spec.load import SpecLike, score_with_all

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
        data: Data | None = None,
        strict: bool = False,
        password: str | None = None,
    ) -> Report:
        """Fail the test unless the document passes.

        Each of `expected` is a spec file, `tagcorpus:NAME`, a dict, a loaded spec or an assertion; with none,
        the test has a spec file of its own. `data` fills templates. `strict` is how `--tagcorpus-update` drafts.
        """
        __tracebackhide__ = True
        try:
            if not isinstance(document, Document):
                document = read_document(document, password=password, limits=self._limits)
            specs = self._specs(expected, data)
            files = [each for each in specs if isinstance(each, Path)]
            for file in files:
                self._prepare(file, document, strict, may_draft=len(files) == 1)
            report = score_with_all(document, specs, data=data, limits=self._limits)
        except TagcorpusError as error:
            raise AssertionError(str(error)) from None
        if not report.passed:
            raise AssertionError(self._as_text(report, document.name, specs))
        return report

    def _specs(self, expected: tuple[SpecLike, ...], data: Data | None) -> list[SpecLike]:
        specs: list[SpecLike] = [] if expected else [self._own_file()]
        statements = []
        for each in expected:
            if isinstance(each, Mapping | Spec) or (isinstance(each, str) and each.startswith(BUILT_IN)):
                specs.append(each)
            elif isinstance(each, os.PathLike) or (
                isinstance(each, str) and each.lower().endswith(SPEC_SUFFIXES)
            ):
                specs.append(self._found(Path(each)))
            elif isinstance(each, str):
                statements.append({"id": each, "that": each})
            else:
                raise UsageError(f"assert_tags takes specs and assertions, not {type(each).__name__}")
        if statements:
            used = (
                [name for name in data if any(f"${{{name}" in each["that"] for each in statements)]
                if isinstance(data, Mapping)
                else []
            )
            variables = {"vars": dict.fromkeys(used)} if used else {}
            specs.append({"spec_version": SPEC_VERSION, **variables, "assert": statements})
        return specs

    def _found(self, given: Path) -> Path:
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

    def _prepare(self, path: Path, document: Document, strict: bool, *, may_draft: bool) -> None:
        config = self._request.config
        if not (may_draft and config.getoption("--tagcorpus-update")):
            if not path.exists():
                remedy = "; draft it with pytest --tagcorpus-update" * may_draft
                raise InputError(f"{self._shown(path)}: no such spec{remedy}")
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

    def _as_text(self, report: Report, document_name: str, specs: list[SpecLike]) -> str:
        """As the command has it, but with the verdict first, for pytest's summary line."""
        names = [
            "<spec>"
            if isinstance(each, Mapping)
            else self._shown(Path(each.file if isinstance(each, Spec) else each))
            for each in specs
        ]
        results = (
            replace(each, spec_file=each.spec_file and self._shown(Path(each.spec_file)))
            for each in report.results
        )
        parts = report_parts(
            replace(report, results=tuple(results)), document_name, ", ".join(names), quiet=True
        )
        *faults, verdict = "".join(text for text, _ in parts).splitlines()
        return "\n".join([verdict, *faults])
