"""Baselines, merging and grouping, on reports written out by hand."""

import csv
import io
import json
from pathlib import Path

import pytest

from support.commands import tagcorpus
from support.corpora import scripted_tagger
from tagcorpus.corpus_tools.reports.run_report import Fingerprint
from tagcorpus.corpus_tools.run.masking import masked_setting, masked_variables, scrub

pytestmark = pytest.mark.usefixtures("corpus")


def doc(doc_id, state):
    """`pass`, `fail` or `error`, with `draft` before it if it is not reviewed."""
    passed = state.endswith("pass")
    result = {
        "id": "outline.exact",
        "kind": "outline",
        "passed": passed,
        "reason": "" if passed else "=SUM(A1)\x1b",
    }
    return {
        "id": doc_id,
        "type": doc_id.rpartition("-")[0],
        "reviewed": "draft" not in state,
        "passed": passed,
        "error": "crashed" if state.endswith("error") else None,
        "results": [] if state.endswith("error") else [result],
    }


def write(name, states, **more):
    docs = [doc(*each) for each in states.items()]
    Path(name).write_text(
        json.dumps({"by_type": {}, "drafts_by_type": {}, "environment": {}, "docs": docs, **more})
    )
    return name


def selecting(ids=(), types=(), shard=None):
    return [{"ids": list(ids), "types": list(types), "shard": shard}]


BASELINE = {"form-a": "pass", "form-b": "fail", "flyer-c": "pass", "flyer-d": "draft pass"}


@pytest.mark.parametrize(
    ("changes", "code", "messages"),
    [
        ({}, 0, []),
        ({"form-b": "pass", "flyer-d": "draft fail", "catalog-e": "fail"}, 0, []),
        ({"form-b": None, "flyer-d": None}, 0, []),
        ({"flyer-d": "draft error"}, 1, []),
        ({"form-b": "error"}, 1, []),
        (
            {"form-a": "fail", "form-b": "pass"},
            1,
            ["form-a passed in the baseline and now fails outline.exact"],
        ),
        ({"flyer-c": None}, 1, ["flyer-c passed in the baseline and is now missing"]),
        ({"flyer-c": "draft pass"}, 1, ["flyer-c passed in the baseline and is no longer reviewed"]),
        ({"flyer-d": "fail"}, 0, []),
        ({"form-e": "fail", "form-f": "pass"}, 0, []),
        (
            {"form-a": "fail"},
            1,
            [
                "form-a passed in the baseline and now fails outline.exact",
                "the rate of form fell from 1/2 to 0/2",
            ],
        ),
    ],
)
def test_only_what_got_worse_fails_against_a_baseline(changes, code, messages):
    now = write("now.json", {name: state for name, state in (BASELINE | changes).items() if state})
    arguments = ("report", now, "--baseline", write("then.json", BASELINE))
    outcome = tagcorpus(*arguments, "--format", "json")
    assert [each["message"] for each in outcome.json("run-report")["comparison"]["regressions"]] == messages
    assert outcome.code == code
    assert all(message in tagcorpus(*arguments).out for message in messages)


def test_only_the_selection_is_compared():
    then = write("then.json", BASELINE)
    for selections, code in ((selecting(ids=["form-b"]), 0), (selecting(types=["form"]), 1)):
        now = write("now.json", {"form-b": "fail"}, selections=selections)
        assert tagcorpus("report", now, "--baseline", then).code == code


def test_an_accepted_run_guards_the_next(corpus):
    def run(*arguments, **actions):
        return tagcorpus(
            "run", "--tagger", scripted_tagger(corpus.root, **actions), "--type", "report", *arguments
        )

    untagged = 'cp "$1" "$2"'
    tagger = scripted_tagger(corpus.root, **{corpus.buses: untagged})
    assert tagcorpus("run", "--tagger", tagger, "--report", "first.json").code == 1
    assert tagcorpus("report", "first.json", "--accept").code == 0
    assert run("--baseline", "store", "--report", "same.json", **{corpus.buses: untagged}).code == 0
    assert tagcorpus("report", "same.json").code == 0
    worse = run("--baseline", "store", **{corpus.ferries: untagged})
    assert (
        worse.code == 1
        and f"Ferries.pdf ({corpus.ferries}) passed in the baseline and now fails document.tagged"
        in worse.out
    )
    assert f"fixed      Buses.pdf ({corpus.buses})" in worse.out
    before = (corpus.root / "baseline.json").read_bytes()
    assert "only a run of the whole corpus" in tagcorpus("report", "same.json", "--accept").err
    assert (corpus.root / "baseline.json").read_bytes() == before


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[]",
        '{"passed": true, "results": []}',
        '{"by_type": {}, "docs": []}',
        '{"by_type": {}, "docs": [{"id": 1}]}',
    ],
)
def test_anything_else_is_not_a_run_report(content):
    Path("other.json").write_text(content)
    outcome = tagcorpus("report", write("now.json", BASELINE), "--baseline", "other.json")
    assert outcome.code == 2 and "other.json: is not a run report" in outcome.err


def test_a_report_redirected_by_powershell_opens_and_a_newer_one_does_not():
    Path("wide.json").write_text(Path(write("now.json", {"form-a": "pass"})).read_text(), encoding="utf-16")
    assert tagcorpus("report", "wide.json").code == 0
    assert "needs a newer tagcorpus" in tagcorpus("report", write("new.json", BASELINE, format_version=3)).err


def test_merging_refuses_gaps_overlaps_and_strangers():
    def shard(name, part, states, everything=("form-a", "form-b"), **more):
        return write(
            name,
            states,
            selections=selecting(shard=part),
            corpus=Fingerprint.of(everything)._asdict(),
            **more,
        )

    first, second = shard("1.json", "1/2", {"form-a": "pass"}), shard("2.json", "2/2", {"form-b": "pass"})
    assert tagcorpus("report", first, second, "--format", "json").json()["by_type"]["form"]["total"] == 2
    assert tagcorpus("report", first, "--partial").code == 0
    for files, message in (
        ([first], "shard 2/2 is missing"),
        ([first, second, second], "overlaps"),
        ([write("a.json", BASELINE), write("b.json", {"form-a": "pass"})], "both have form-a"),
        ([first, shard("3.json", "2/3", {"form-b": "pass"})], "not shards of one run"),
        ([first, shard("4.json", "2/2", {}, ["form-a"])], "did not all see the same documents"),
        (
            [first, shard("5.json", "2/2", {"form-b": "pass"}, environment={"tagger": "other"})],
            "different `tagger`",
        ),
        ([first, "--partial", "--accept"], "whole corpus"),
    ):
        outcome = tagcorpus("report", *files)
        assert outcome.code == 2 and message in outcome.err


def test_failures_are_grouped_with_the_widest_first_and_stay_text():
    file = write(
        "now.json", {"form-a": "fail", "form-b": "error", "flyer-c": "draft fail", "flyer-d": "pass"}
    )
    for by, expected in {
        "check": [("outline", 2), ("error", 1)],
        "type": [("form", 2), ("flyer", 1)],
        "document": [("flyer-c", 1), ("form-a", 1), ("form-b", 1)],
    }.items():
        groups = tagcorpus("report", file, "--group-by", by, "--format", "json").json("run-report")["groups"]
        assert [(group["name"], group["documents"]) for group in groups] == expected
    text = tagcorpus("report", file, "--group-by", "check").out
    assert text.startswith("outline: 2 failures in 2 documents") and "\x1b" not in text
    rows = list(csv.DictReader(io.StringIO(tagcorpus("report", file, "--format", "csv").out)))
    assert [row["reason"] for row in rows] == ["'=SUM(A1)\\x1b", "'=SUM(A1)\\x1b", "crashed"]


def test_secrets_are_masked_by_name_and_by_shape():
    secret = [
        "API_KEY",
        "apiKey",
        "HF_TOKEN",
        "PGPASSWORD",
        "AWS_SECRET_ACCESS_KEY",
        "DB_PASS",
        "AWS_BEARER_TOKEN_BEDROCK",
    ]
    plain = {"MAX_TOKENS": "4096", "KEYBOARD": "no", "PASSES": "2", "MODEL": "claude-sonnet"}
    shaped = {
        "DB": "postgres://me:p@ss@db/x",
        "URL": "https://h/?a=1&token=abc&b=2",
        "X": "sk-ant-0123456789abcdef",
    }
    assert masked_variables(dict.fromkeys(secret, "abc") | plain | shaped) == dict.fromkeys(
        secret, "***"
    ) | plain | {
        "DB": "postgres://***@db/x",
        "URL": "https://h/?a=1&token=***&b=2",
        "X": "***",
    }
    command = "tool --api-key abcdef --password='a b' --max-tokens 9 {input}"
    assert masked_setting(command, {}) == "tool --api-key *** --password=*** --max-tokens 9 {input}"
    assert (
        scrub("abcdef and ghijkl in /home", {"TOKEN": "ghijkl", "PWD": "/home"}, command)
        == "*** and *** in /home"
    )
