import copy
import json

import pytest

from support.commands import tagcorpus


def cited(value, block, occurrence=1, page=1):
    return {"value": value, "text": value, "occurrence": occurrence, "block": block, "page": page}


TEXTS = [
    "Cook at Acme, Oslo, 2019",
    "Clerk at Bolt, Oslo, 2021",
    "Some time with Cog, perhaps in the mid 2010s.",
]
EXPECTED = {
    "record_types": {"job": {"identity": ["at"], "fields": {"at": "text", "place": "text", "start": "date"}}},
    "blocks": [{"id": f"b{number}", "page": 1, "text": text} for number, text in enumerate(TEXTS, 1)],
    "fragments": TEXTS,
    "records": [
        {
            "type": "job",
            "fields": {"at": cited(at, block), "place": cited("Oslo", block, n), "start": cited(year, block)},
        }
        for n, (at, year, block) in enumerate([("Acme", "2019", "b1"), ("Bolt", "2021", "b2")], 1)
    ],
    "unresolved": [{"heading": "Other", "text": TEXTS[2]}],
}


@pytest.fixture
def output():
    return copy.deepcopy(EXPECTED)


@pytest.fixture
def bench(tmp_path):
    def run(outputs, *options, expected=None):
        for folder, files in (("expected/frozen", expected or {"a": EXPECTED}), ("actual", outputs)):
            (tmp_path / folder).mkdir(parents=True, exist_ok=True)
            for name, value in files.items():
                text = value if isinstance(value, str) else json.dumps(value)
                (tmp_path / folder / f"{name}.records.json").write_text(text, "utf-8-sig")
        return tagcorpus(
            "bench", "facts", tmp_path / "expected", tmp_path / "actual", "--format", "json", *options
        )

    return run


def shortfalls(outcome):
    layers = outcome.json("bench-facts")["layers"]
    return {name: pytest.approx(layer["value"]) for name, layer in layers.items() if layer["value"] != 1}


def kinds(outcome):
    return [failure["kind"] for failure in outcome.json()["documents"][0]["failures"]]


def test_the_truth_scores_one_in_any_order_and_case(bench, output):
    output["records"].reverse()
    output["records"][0]["fields"]["at"]["value"] = " BOLT "
    output["records"][0]["fields"]["start"]["value"] = 2021
    output["records"][0]["fields"]["end"] = None
    outcome = bench({"a": output})
    assert (outcome.code, shortfalls(outcome)) == (0, {})


def test_an_empty_output_scores_nothing(bench):
    assert {layer["value"] for layer in bench({"a": {}}).json()["layers"].values()} == {0, None}


@pytest.mark.parametrize("second", [{}, {"b": ""}, {"b": "{"}, {"b": {"records": [{"type": 1}]}}])
def test_a_missing_or_broken_output_stays_in_the_denominator(bench, output, second):
    outcome = bench({"a": output, **second}, expected={"a": EXPECTED, "b": EXPECTED})
    halved = dict.fromkeys(["fragment_recall", "records_complete", "provenance"], 0.5)
    assert (outcome.code, shortfalls(outcome)) == (1, {**halved, "facts": 2 / 3, "abstention": 2 / 3})


def test_a_fact_under_the_wrong_record(bench, output):
    first, second = (record["fields"] for record in output["records"])
    first["start"], second["start"] = second["start"], first["start"]
    outcome = bench({"a": output})
    assert shortfalls(outcome) == {
        "facts": 4 / 6,
        "records_complete": 0,
        "records_exact": 0,
        "provenance": 4 / 6,
    }
    assert outcome.json()["fields"]["job.start"]["value"] == 0


def test_an_invented_month(bench, output):
    output["records"][0]["fields"]["start"]["value"] = "2019-01"
    outcome = bench({"a": output})
    assert shortfalls(outcome) == {
        "facts": 5 / 6,
        "records_complete": 0.5,
        "records_exact": 0.5,
        "provenance": 5 / 6,
    }
    assert kinds(outcome) == ["missing fact", "invented fact"]


def test_a_fact_given_twice_leaves_its_record_complete_but_not_exact(bench, output):
    output["records"][0]["fields"]["place"] = [cited("Oslo", "b1")] * 2
    assert shortfalls(bench({"a": output})) == {"facts": 12 / 13, "records_exact": 0.5}


@pytest.mark.parametrize("citation", [{"block": "b1"}, {"page": 2}, {"block": None}, {"block": "b9"}])
def test_the_wrong_occurrence_or_page(bench, output, citation):
    output["records"][1]["fields"]["place"] |= citation
    outcome = bench({"a": output})
    assert (shortfalls(outcome), kinds(outcome)) == ({"provenance": 5 / 6}, ["wrong source"])


@pytest.mark.parametrize("also_kept", [True, False])
@pytest.mark.parametrize(
    "guess", [{"at": "Cog"}, {"at": cited("Acme", "b3")}, {"at": "Cog Ltd", "start": "2015"}]
)
def test_a_guess_where_abstaining_was_right(bench, output, guess, also_kept):
    output["records"].append({"type": "job", "fields": guess})
    output["unresolved"] *= also_kept
    outcome = bench({"a": output})
    assert shortfalls(outcome) == {"facts": 12 / (12 + len(guess)), "records_exact": 2 / 3, "abstention": 0}
    assert kinds(outcome)[-1] == "guess"


def test_abstaining_needs_the_heading_and_has_a_price(bench, output):
    output["unresolved"].append({"heading": "Jobs", "text": TEXTS[0]})
    assert shortfalls(bench({"a": output})) == {"abstention": 2 / 3}
    output["unresolved"][0]["heading"] = "Jobs"
    assert shortfalls(bench({"a": output})) == {"abstention": 0}


def test_layers_that_were_not_measured_say_why(bench, output):
    def statuses(given):
        return [layer["status"] for layer in bench({"a": given}).json("bench-facts")["layers"].values()]

    assert statuses({"text": "x"}) == ["measured"] + ["not run"] * 5
    assert statuses({"records": output["records"]}) == ["not run", *["measured"] * 3, "blocked", "measured"]


def test_an_output_with_no_expected_records_is_an_error(bench, output):
    outcome = bench({"a": output, "stray": output})
    assert outcome.code == 1
    assert outcome.json()["errors"][0].endswith("stray.records.json: has no expected records")


def test_the_cause_of_an_error_is_shown_whatever_the_format(bench):
    assert "a.records.json: is not valid JSON" in bench({"a": "{,}"}, "--format", "csv").err


def test_a_result_is_never_overwritten(bench, output, tmp_path):
    result = tmp_path / "result.json"
    assert bench({"a": output}, "-o", result).code == 0
    first = result.read_bytes()
    assert (bench({"a": {}}, "-o", result).code, result.read_bytes()) == (2, first)


def test_options(bench, output):
    del output["records"][1]
    assert [bench({"a": output}, "--fail-below", bar).code for bar in (66, 67)] == [0, 1]
    assert "has no split `test`; it has frozen" in bench({"a": output}, "--split", "test").err
    assert 'job (Bolt): start "2021"' in bench({"a": output}, "--format", "text").out


def test_a_faulty_answer_key_stops_the_run(bench, output):
    output["records"][0]["fields"]["start"] = "March 2019"
    assert "has the date March 2019: write YYYY" in bench({}, expected={"a": output}).err
    assert "needs a newer tagcorpus" in bench({}, expected={"a": {**EXPECTED, "format_version": 2}}).err


def test_an_expected_record_needs_an_identity(bench):
    nameless = {**EXPECTED, "records": [{"type": "job", "fields": {"start": "2019"}}]}
    assert "a job has nothing in its identity (at)" in bench({}, expected={"a": nameless}).err


@pytest.mark.parametrize(
    ("key", "slip"),
    [
        ("fragments", "fragmnts"),
        ("unresolved", "Unresolved"),
        ("occurrence", "occurence"),
        ("heading", "headings"),
        ("page", "pages"),
    ],
)
def test_a_misspelt_key_in_the_answers_stops_the_run(bench, output, key, slip):
    expected = json.dumps(EXPECTED).replace(f'"{key}"', f'"{slip}"')
    outcome = bench({"a": output}, expected={"a": expected})
    assert outcome.code == 2 and f"`{slip}`; did you mean `{key}`?" in outcome.err


def test_an_output_with_misspelt_records_is_an_error_but_other_keys_are_free(bench, output):
    assert bench({"a": {**output, "record": 7}}, expected={"a": {**EXPECTED, "notes": ""}}).code == 0
    output["Records"] = output.pop("records")
    outcome = bench({"a": output})
    assert outcome.code == 1 and "did you mean `records`?" in outcome.json()["errors"][0]
