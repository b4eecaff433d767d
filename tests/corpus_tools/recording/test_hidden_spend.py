"""Spend that the top of a request, or of its reply's usage, does not show."""

from contextlib import suppress

import anthropic
import pytest
from anthropic.types.beta import BetaMessage

from support.paid_services import CALL_COST
from support.recording_rig import request

MESSAGE = {
    "model": "claude-sonnet-4-6",
    "max_tokens": 200,
    "messages": [{"role": "user", "content": "Tag it."}],
}


def answer_with(rig, model="claude-sonnet-4-6", **usage):
    message = rig.services.message("answer") | {"model": model}
    message["usage"] |= usage
    BetaMessage.model_validate(message)
    rig.services.before = lambda asked: asked.reply(200, message) or True


def ask(rig, budget=None, **fields):
    with rig.document("record", budget) as view, suppress(anthropic.BadRequestError):
        view.anthropic().messages.create(**MESSAGE, extra_body=fields)
    return view.usage


def iteration(kind, tokens_in, tokens_out, **more):
    cached = {"cache_creation_input_tokens": 0, "cache_read_input_tokens": 0}
    return {"type": kind, "input_tokens": tokens_in, "output_tokens": tokens_out, **cached, **more}


def test_compaction_is_charged_beside_the_answer(rig):
    answer = iteration("message", 1000, 100, model="claude-sonnet-4-6")
    answer_with(rig, iterations=[iteration("compaction", 180_000, 3000), answer])
    usage = ask(rig, context_management={"edits": [{"type": "compact_20260112"}]})
    assert usage.cost == pytest.approx(0.54 + 0.045 + CALL_COST)
    assert rig.ledger()[0]["units"] == {"input_tokens": 181_000, "output_tokens": 3100}


def test_context_that_the_service_holds_is_reserved_as_a_full_window(rig):
    usage = ask(rig, 0.02, thread={"type": "continue", "previous_message_id": "msg_0"})
    assert ("budget stop" in usage.errors[0], rig.services.seen) == (True, [])
    assert ask(rig, 0.02).errors == ()


def test_a_fallback_is_reserved_for_and_charged_at_its_own_price(rig):
    passes = [
        iteration("message", 1000, 0, model="claude-sonnet-4-6"),
        iteration("fallback_message", 1000, 100, model="claude-fable-5"),
    ]
    answer_with(rig, "claude-fable-5", iterations=passes)
    fallbacks = [{"model": "claude-fable-5"}]
    assert "budget stop" in ask(rig, 0.02, fallbacks=fallbacks).errors[0]
    assert ask(rig, fallbacks=fallbacks).cost == pytest.approx(0.003 + 0.01 + 0.005)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"fallbacks": [{"model": "claude-unheard-of"}]}, "no known price"),
        ({"fallbacks": "default"}, "no worst-case cost"),
        ({"tools": [{"type": "new_tool_20270101", "name": "new"}]}, "no worst-case cost"),
    ],
)
def test_what_cannot_be_metered_is_not_sent(rig, fields, said):
    assert said in ask(rig, **fields).errors[0]
    assert rig.services.seen == []


def test_a_tool_that_bedrock_runs_is_not_sent(rig):
    with rig.document("record") as view:
        view.attempt(toolConfig={"tools": [{"systemTool": {"name": "nova_grounding"}}]})
    assert ("no worst-case cost" in view.usage.errors[0], rig.services.seen) == (True, [])


@pytest.mark.parametrize(("geography", "factor"), [("us", 1.1), ("global", 1)])
def test_the_workspaces_geography_is_read_from_the_reply(rig, geography, factor):
    answer_with(rig, inference_geo=geography)
    usage = ask(rig)
    assert (usage.cost, usage.warnings) == (pytest.approx(CALL_COST * factor), ())


def test_govcloud_adds_a_fifth(rig):
    with rig.document("record") as view:
        view.aws(region="us-gov-west-1").converse(
            **request(modelId="anthropic.claude-3-7-sonnet-20250219-v1:0")
        )
    assert view.usage.cost == pytest.approx(CALL_COST * 1.2)
