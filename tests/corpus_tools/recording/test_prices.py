import time
import typing
from concurrent.futures import ThreadPoolExecutor

import pytest
from anthropic.types import Model
from genai_prices import Usage, calc_price

from support.paid_services import CALL_COST, SONNET
from support.recording_rig import request
from tagcorpus.corpus_tools.recording.charges import reported_usage
from tagcorpus.corpus_tools.recording.prices import MODEL_PRICES, Prices
from tagcorpus.engine.errors import UsageError

BESIDE_INPUT = {"output_tokens": 7000, "cache_read_tokens": 50_000, "cache_write_tokens": 3000}
TENTH_OF_A_MILLION = {"input_tokens": 100_000, "output_tokens": 100_000}


@pytest.mark.parametrize(
    ("model", "dollars"),
    [
        ("claude-sonnet-4-5", 1.8),
        ("claude-sonnet-4-0", 1.8),
        (SONNET, 1.8),
        ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", 1.98),
        ("us.anthropic.claude-sonnet-4-6", 1.98),
        ("us.anthropic.claude-sonnet-4-20250514-v1:0", 1.8),
        ("global.anthropic.claude-opus-4-6-v1", 3),
        ("claude-opus-4-1-20250805", 9),
        ("anthropic.claude-3-haiku-20240307-v1:0", 0.15),
        ("us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0", 2.16),
    ],
)
def test_published_prices(model, dollars):
    assert Prices({}).require(model).cost(TENTH_OF_A_MILLION) == pytest.approx(dollars)


# genai-prices lacks these two, and Sonnet 4's premium. LiteLLM 1.115's list has them.
ONLY_IN_LITELLM = {"claude-mythos-5": 3.4375, "claude-mythos-5-1": 3.4, "claude-sonnet-4": 2.01}
ALL_MODELS = {*typing.get_args(typing.get_args(Model)[0]), *MODEL_PRICES}


@pytest.mark.parametrize(("model", "dollars"), ONLY_IN_LITELLM.items())
def test_the_prices_that_only_litellm_lists(model, dollars):
    assert Prices({}).require(model).cost({"input_tokens": 300_000, **BESIDE_INPUT}) == pytest.approx(dollars)


@pytest.mark.parametrize("model", sorted(ALL_MODELS - set(ONLY_IN_LITELLM)))
def test_each_model_of_the_sdk_and_of_the_table_costs_what_the_genai_prices_list_says(model):
    for fresh in (10_000, 300_000):
        listed = calc_price(
            Usage(input_tokens=fresh + 53_000, **BESIDE_INPUT), model, provider_id="anthropic"
        )
        ours = Prices({}).require(model).cost({"input_tokens": fresh, **BESIDE_INPUT})
        assert ours == pytest.approx(float(listed.total_price))


@pytest.mark.parametrize(
    ("features", "dollars"),
    [("forms tables queries", 70), ("forms tables", 65), ("queries", 15), ("tables layout", 15)],
)
def test_textract_charges_less_for_queries_beside_tables_and_forms(features, dollars):
    assert Prices({}).textract_page(features.split()) * 1000 == pytest.approx(dollars)


@pytest.mark.parametrize("model", ["claude-sonnet-4-9", "claude-sonnet", "amazon.nova-pro-v1:0"])
def test_a_model_that_only_resembles_a_known_one_has_no_price(model):
    assert Prices({}).find(model) is None


def test_cached_tokens_have_their_own_prices(rig):
    rig.services.usage |= {"cacheReadInputTokens": 2000, "cacheWriteInputTokens": 700}
    rig.services.usage |= {
        "cacheDetails": [{"ttl": "1h", "inputTokens": 300}, {"ttl": "5m", "inputTokens": 400}]
    }
    with rig.document("record") as view:
        view.converse()
    assert view.usage.cost == pytest.approx(CALL_COST + (2000 * 0.3 + 400 * 3.75 + 300 * 6) / 1e6)


def test_anthropics_cached_tokens_and_bedrocks_headers_are_read():
    usage = {
        "input_tokens": 1,
        "output_tokens": 2,
        "cache_read_input_tokens": 3,
        "cache_creation_input_tokens": 9,
    }
    usage["cache_creation"] = {"ephemeral_5m_input_tokens": 4, "ephemeral_1h_input_tokens": 5}
    cached = {"cache_read_tokens": 3, "cache_write_tokens": 4, "cache_write_1h_tokens": 5}
    assert reported_usage([{"usage": usage}], {}).passes == [
        (None, {"input_tokens": 1, "output_tokens": 2, **cached})
    ]
    headers = {"x-amzn-bedrock-input-token-count": "7", "x-amzn-bedrock-output-token-count": "8"}
    assert reported_usage([{}], headers).passes == [(None, {"input_tokens": 7, "output_tokens": 8})]


def test_an_unknown_model_is_refused_until_the_config_prices_it(rig):
    with rig.document("record") as view:
        view.attempt(modelId="us.vendor.new-v1")
        view.attempt(serviceTier={"type": "priority"})
    assert ["no known price" in error for error in view.usage.errors] == [True, True]
    assert rig.services.seen == []
    prices = {"vendor.new-v1": {"input": 1, "output": 10}, "claude-sonnet-4-5": {"input": 2, "output": 0}}
    with rig.document("record", prices=prices) as view:
        view.converse(modelId="us.vendor.new-v1"), view.converse()
    assert [entry["cost"] for entry in rig.ledger()] == [0.002, 0.002]


def test_a_call_whose_worst_case_does_not_fit_is_not_sent(rig):
    with rig.document("record", budget=0.5) as view:
        view.converse()
        view.attempt(inferenceConfig={"maxTokens": 40_000})
        view.attempt(inferenceConfig={})
    assert ["budget stop" in error for error in view.usage.errors] == [True, True]
    assert (len(rig.services.seen), len(rig.ledger()), len(rig.calls())) == (1, 1, 1)


def test_calls_wait_for_reservations_to_come_back_rather_than_stop(rig):
    rig.services.before = lambda _: time.sleep(0.05)
    with rig.document("record", budget=0.042) as view, ThreadPoolExecutor(4) as pool:
        client = view.aws()
        list(pool.map(lambda page: client.converse(**request(f"page {page}")), range(4)))
    assert view.usage.cost == pytest.approx(4 * CALL_COST)


def test_a_call_that_costs_more_than_its_worst_case_raises_the_next_reservation(rig):
    rig.services.usage["inputTokens"] = 100_000
    with rig.document("record", budget=0.5) as view:
        view.converse("one"), view.attempt("two")
    assert view.usage.cost == pytest.approx(0.3015)
    assert "more than the" in view.usage.warnings[0]


@pytest.mark.parametrize("budget", [-1, float("nan"), float("inf")])
def test_a_budget_must_be_an_amount(rig, budget):
    with pytest.raises(UsageError, match="number of dollars"), rig.run("record", budget):
        pass
