"""Reading run reports."""

from pathlib import Path

from tagcorpus.corpus_tools.json_files import parse_validated
from tagcorpus.corpus_tools.reports.run_report import REPORT_VERSION, RunReport
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import read_bytes


def load_report(path: Path) -> RunReport:
    return parse_report(read_bytes(path), str(path))


def parse_report(data: bytes, name: str) -> RunReport:
    try:
        value = parse_validated(data, name, "run-report", REPORT_VERSION)
    except InputError as error:
        raise InputError(
            f"{name}: is not a run report that can be read{str(error).removeprefix(name)}"
        ) from error
    report = RunReport.from_json(value)
    verdicts = {doc["id"]: doc["passed"] for doc in value["docs"]}
    if not report.docs and not any(each.shard for each in report.selections):
        problem = "it has no documents"
    elif len(verdicts) < len(report.docs):
        problem = "it has a document twice"
    elif any(doc.passed != verdicts[doc.id] for doc in report.docs):
        problem = "a document's verdict is not that of its results"
    else:
        return report
    raise InputError(f"{name}: is not a run report: {problem}")
