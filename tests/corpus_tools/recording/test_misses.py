import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.paid_services import CALL_COST, SONNET
from support.recording_rig import request
from tagcorpus.corpus_tools.recording.calls import make_call

ARRAY = {"tools": [{"toolSpec": {"name": "tags", "inputSchema": {"json": {"type": "array"}}}}]}
CHANGES = [
    ({"prompt": "Tag this page!"}, "the prompt differs"),
    ({"system": [{"text": "You tag."}]}, "the system prompt differs"),
    ({"modelId": "anthropic.claude-haiku-4-5-20251001-v1:0"}, f'the model (was "{SONNET}") differs'),
    ({"toolConfig": ARRAY}, "the tool schema differs"),
    ({"inferenceConfig": {"maxTokens": 200, "temperature": 0.5}}, "the temperature (was 0, now 0.5) differs"),
    ({"inferenceConfig": {"maxTokens": 201, "temperature": 0}}, "the token limit (was 200, now 201) differs"),
    ({"inferenceConfig": {"maxTokens": 200}}, "the temperature (was 0, now unset) differs"),
    ({"image": b"\x89PNG onf"}, "only an image differs from the nearest recording, so a new renderer"),
    ({"prompt": "Tag this page!", "toolConfig": ARRAY}, "the prompt and the tool schema differ"),
    ({"additionalModelRequestFields": {"top_k": 5}}, "additionalModelRequestFields.top_k (was unset, now 5)"),
]


@pytest.mark.parametrize(("change", "said"), CHANGES)
def test_a_miss_says_which_part_changed(rig, change, said):
    with rig.document("record") as view:
        view.converse("Summarise something else entirely.", b"\x89PNG two")
        view.converse()
    with rig.document("replay") as view:
        error = view.attempt(**change)
    (message,) = view.usage.errors
    assert said in message
    assert change.get("modelId", SONNET) in message
    assert '"Tag this page' in message
    assert error.response["Error"] == {"Code": "ValidationException", "Message": message}
    assert len(rig.services.seen) == 2


def test_key_order_labels_region_and_signature_are_not_a_miss(rig):
    with rig.document("record") as view:
        view.converse(requestMetadata={"at": "Monday"})
    changed = request(
        inferenceConfig={"temperature": 0.0, "maxTokens": 200}, requestMetadata={"at": "Friday"}
    )
    with rig.document("replay") as view:
        view.aws(region="eu-west-1").converse(**dict(reversed(changed.items())))
    assert (view.usage.replayed_calls, view.usage.errors) == (1, ())


def test_a_guardrail_in_a_header_is_part_of_the_key(rig):
    call = {"modelId": SONNET, "body": json.dumps({"max_tokens": 5}), "guardrailVersion": "1"}
    with rig.document("record", prices={SONNET: {"call": 0.01}}) as view:
        for name in ("one", "two", "one"):
            view.aws().invoke_model(**call, guardrailIdentifier=name)
    assert (view.usage.live_calls, view.usage.replayed_calls) == (2, 1)


def test_after_a_change_only_the_changed_call_is_paid_for_and_the_old_one_is_unused(rig):
    with rig.document("record") as view:
        view.converse("one"), view.converse("two")
    with rig.document("record") as view:
        assert [view.converse("one"), view.converse("TWO")] == ["answer 1", "answer 3"]
    assert (view.usage.live_calls, view.usage.replayed_calls, view.usage.cost) == (1, 1, CALL_COST)
    with rig.document("replay") as view:
        view.converse("one"), view.converse("TWO")
    (old,) = [file.stem for file in rig.calls() if "answer 2" in file.read_text()]
    assert view.usage.unused == (f"{old} Converse on {SONNET}",)


def test_many_misses_make_a_short_list(rig):
    with rig.document("replay") as view:
        client = view.aws()
        for page in range(9):
            with pytest.raises(client.exceptions.ValidationException):
                client.converse(**request(f"page {page}"))
    assert "the document has no recordings" in view.usage.errors[0]
    assert view.usage.errors[5:] == ("and 4 more errors",)


SCALARS = st.none() | st.booleans() | st.integers(0, 3) | st.text("ab", max_size=2)
NAMES = st.sampled_from(["a", "b", "bytes", "text"])
JSON = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner), max_leaves=6
)


@given(JSON, JSON)
def test_two_requests_have_one_key_only_if_they_are_the_same_json(one, other):
    def key(value):
        return make_call("bedrock", "Converse", "m", value).key

    same = json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)
    assert (key(one) == key(other)) == same
    assert key(json.loads(json.dumps(one), object_pairs_hook=lambda pairs: dict(reversed(pairs)))) == key(one)
