import http.client
import json
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import anthropic
import pytest
from botocore.exceptions import ClientError, EventStreamError

from support.paid_services import BEARER_TOKEN, CALL_COST, CREDENTIALS, SECRET_KEY, SONNET, frame
from support.recording_rig import request
from tagcorpus.corpus_tools.recording.calls import Refusal
from tagcorpus.corpus_tools.recording.upstream import endpoint

MESSAGE = {"max_tokens": 200, "messages": [{"role": "user", "content": "Tag this page."}]}
BODY = json.dumps({"anthropic_version": "bedrock-2023-05-31", **MESSAGE})


def anthropic_stream(view):
    with view.anthropic().messages.stream(model="claude-sonnet-4-5", **MESSAGE) as stream:
        return stream.get_final_text()


def anthropic_on_bedrock(view):
    keys = {
        "aws_access_key": view.env["AWS_ACCESS_KEY_ID"],
        "aws_secret_key": "any",
        "aws_region": "us-east-1",
    }
    client = anthropic.AnthropicBedrock(base_url=view.env["ANTHROPIC_BEDROCK_BASE_URL"], **keys)
    return client.messages.create(model=SONNET, **MESSAGE).content[0].text


OPERATIONS = {
    "Converse": lambda view: view.converse(),
    "ConverseStream": lambda view: list(view.aws().converse_stream(**request())["stream"]),
    "InvokeModel": lambda view: view.aws().invoke_model(modelId=SONNET, body=BODY)["body"].read(),
    "InvokeModelWithResponseStream": lambda view: list(
        view.aws().invoke_model_with_response_stream(modelId=SONNET, body=BODY)["body"]
    ),
    "Messages": lambda view: view.anthropic().messages.create(model="claude-sonnet-4-5", **MESSAGE).to_dict(),
    "MessagesStream": anthropic_stream,
    "AnthropicBedrock": anthropic_on_bedrock,
}


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_replay_gives_the_recorded_answer_with_no_service_and_no_credentials(rig, operation):
    with rig.document("record") as live:
        answer = OPERATIONS[operation](live)
    rig.go_offline()
    with rig.document("replay") as replay:
        assert OPERATIONS[operation](replay) == answer
    assert "answer 1" in str(answer)
    assert (live.usage.live_calls, live.usage.cost, live.usage.errors) == (1, CALL_COST, ())
    assert (replay.usage.replayed_calls, replay.usage.cost, replay.usage.errors) == (1, 0, ())
    (entry,) = rig.ledger()
    assert entry["units"] == {"input_tokens": 1000, "output_tokens": 100}
    assert entry["model"] == ("claude-sonnet-4-5-20250929" if "Messages" in operation else SONNET)
    assert (entry["backend"], entry["run"], entry["estimate"]) == ("bedrock-dev", "run-1", False)


def test_an_arn_is_signed_and_priced(rig):
    arn = "arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-sonnet-4-5-20250929-v1:0"
    with rig.document("record") as view:
        view.aws(region="eu-west-1").converse(**request(modelId=arn))
    assert "/eu-west-1/bedrock/" in rig.services.seen[0].headers["Authorization"]
    assert view.usage.cost == pytest.approx(CALL_COST * 1.1)


def test_counting_tokens_is_free(rig):
    with rig.document("record", budget=0) as view:
        counted = view.anthropic().messages.count_tokens(model="any", messages=MESSAGE["messages"])
    assert (counted.input_tokens, view.usage.cost, view.usage.errors) == (12, 0, ())


def test_the_tagger_gets_no_real_credential_and_the_proxy_uses_the_bearer_token(rig, monkeypatch):
    monkeypatch.setenv("SUPABASE_SERVICE_ROLE_KEY", "sb_secret_1234")
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", BEARER_TOKEN)
    with rig.document("record") as view:
        post(view, f"/model/{SONNET}/converse", authorization=f"Bearer {view.env['ANTHROPIC_API_KEY']}")
    assert not {BEARER_TOKEN, "sb_secret_1234", *CREDENTIALS.values()} & set(view.env.values())
    assert rig.services.seen[0].headers["authorization"] == f"Bearer {BEARER_TOKEN}"


def test_a_credential_in_a_prompt_or_an_answer_is_not_stored(rig):
    frames = b"".join(rig.services.converse_frames(f"your key is {SECRET_KEY}"))
    rig.services.before = lambda asked: asked.reply(200, frames, "application/vnd.amazon.eventstream") or True
    with rig.document("record") as view:
        list(view.aws().converse_stream(**request(f"my key is {SECRET_KEY}"))["stream"])
    with rig.document("replay") as view:
        events = list(view.aws().converse_stream(**request(f"my key is {SECRET_KEY}"))["stream"])
        view.attempt(f"not {SECRET_KEY}")
    assert events[1]["contentBlockDelta"]["delta"]["text"] == "your key is ***"
    assert SECRET_KEY not in rig.calls()[0].read_text() + view.usage.errors[0]


def test_a_setting_that_is_merely_called_a_key_does_not_change_an_answer(rig, monkeypatch):
    monkeypatch.setenv("CACHE_KEY", "answer 1")
    with rig.document("record") as view:
        assert view.converse() == "answer 1"


def test_without_credentials_nothing_is_sent_or_spent(rig, monkeypatch):
    for name in CREDENTIALS:
        monkeypatch.delenv(name)
    with rig.document("record") as view:
        view.attempt()
    assert "needs AWS credentials" in view.usage.errors[0]
    assert (rig.services.seen, rig.ledger()) == ([], [])


@pytest.mark.parametrize("sdk", ["boto3", "anthropic"])
def test_a_retry_after_the_sdk_timed_out_is_not_paid_for_again(rig, sdk):
    rig.services.message("")  # Loads the SDK's types, which would otherwise add to the delay.
    rig.services.before = lambda _: time.sleep(0.7)
    with rig.document("record") as view:
        if sdk == "boto3":
            client = view.aws(read_timeout=0.4, retries={"total_max_attempts": 9, "mode": "standard"})
            assert client.converse(**request())["ResponseMetadata"]["RetryAttempts"] > 0
        else:
            view.anthropic(timeout=0.4, max_retries=8).messages.create(model="claude-sonnet-4-5", **MESSAGE)
    assert (len(rig.services.seen), view.usage.live_calls, view.usage.replayed_calls) == (1, 1, 0)


def test_an_answer_that_is_lost_is_an_estimate_and_is_not_asked_for_again(rig):
    rig.services.before = lambda asked: setattr(asked, "close_connection", True) or True
    with rig.document("record") as view, pytest.raises(ClientError):
        view.aws(retries={"total_max_attempts": 3, "mode": "standard"}).converse(**request())
    (entry,) = rig.ledger()
    assert (len(rig.services.seen), entry["estimate"], rig.calls()) == (1, True, [])
    assert entry["cost"] > CALL_COST
    assert "ledgered as an estimate" in view.usage.errors[0]


def test_the_same_call_from_many_threads_is_paid_for_once(rig):
    rig.services.before = lambda _: time.sleep(0.1)
    with rig.document("record") as view, ThreadPoolExecutor(6) as pool:
        client = view.aws()
        answers = list(pool.map(lambda _: client.converse(**request())["output"], range(6)))
    assert answers == [answers[0]] * 6
    assert (len(rig.services.seen), view.usage.live_calls) == (1, 1)


def test_throttling_reaches_the_tagger_and_is_neither_recorded_nor_charged(rig):
    def throttle_once(asked):
        if len(rig.services.seen) == 1:
            return asked.reply(429, {"message": "slow down"}, x_amzn_errortype="ThrottlingException") or True
        return False

    rig.services.before = throttle_once
    with rig.document("record") as view:
        assert view.attempt().response["Error"]["Code"] == "ThrottlingException"
        assert view.converse() == "answer 2"
    assert (view.usage.cost, view.usage.errors, view.usage.warnings) == (CALL_COST, (), ())
    assert (len(rig.calls()), len(rig.ledger())) == (1, 1)


@pytest.mark.parametrize(
    "ending", [frame("throttlingException", {"message": "no"}, "exception"), b"", b"\0\0\1\0half"]
)
def test_a_stream_that_fails_after_its_200_is_charged_and_not_recorded(rig, ending):
    frames = b"".join(rig.services.converse_frames("half")[:2]) + ending
    rig.services.before = lambda asked: asked.reply(200, frames, "application/vnd.amazon.eventstream") or True
    with rig.document("record") as view:
        try:
            assert len(OPERATIONS["ConverseStream"](view)) == 2
        except EventStreamError as error:
            assert "throttlingException" in str(error)
    assert (rig.calls(), [entry["estimate"] for entry in rig.ledger()]) == ([], [True])
    assert "was not recorded" in view.usage.warnings[0]


def test_a_service_that_is_down_costs_nothing(rig):
    rig.services.stop()
    with rig.document("record") as view:
        view.attempt()
    assert "cannot be reached" in view.usage.errors[0]
    assert rig.ledger() == []


def post(view, path, body=b"{}", **headers):
    connection = http.client.HTTPConnection(urlsplit(view.env["ANTHROPIC_BASE_URL"]).netloc)
    connection.request("POST", path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    status = connection.getresponse().status
    connection.close()
    return status


def test_only_the_runs_own_tagger_is_served(rig):
    body = json.dumps({"model": "claude-sonnet-4-5", **MESSAGE}).encode()
    with rig.document("record") as view:
        assert post(view, "/v1/messages", body, x_api_key="another") == 403
        assert rig.services.seen == []
        assert (
            post(view, "/v1/messages", iter([body[:9], body[9:]]), x_api_key=view.env["ANTHROPIC_API_KEY"])
            == 200
        )
    assert urlsplit(view.env["ANTHROPIC_BASE_URL"]).hostname == "127.0.0.1"
    assert view.usage.errors == ()


@pytest.mark.parametrize(
    ("path", "body", "said"),
    [
        ("/v1/messages/batches", b"{}", "not a call that can be recorded"),
        ("/v1/messages", b"[", "not a JSON object"),
        ("/v1/messages", b'{"a":' * 300 + b"1" + b"}" * 300, "nested more than"),
    ],
)
def test_what_cannot_be_recorded_is_refused(rig, path, body, said):
    with rig.document("record") as view:
        assert post(view, path, body, x_api_key=view.env["ANTHROPIC_API_KEY"]) == 400
    assert said in view.usage.errors[0]
    assert rig.services.seen == []


def test_http2_is_an_error_that_says_what_to_set(rig):
    with rig.document("replay") as view:
        port = urlsplit(view.env["ANTHROPIC_BASE_URL"]).port
        with socket.create_connection(("127.0.0.1", port)) as client:
            client.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
            while client.recv(100):
                pass
    assert "NodeHttpHandler" in view.usage.errors[0]


def test_default_endpoints():
    assert endpoint("bedrock", "us-east-1", {}) == "https://bedrock-runtime.us-east-1.amazonaws.com"
    assert endpoint("textract", "us-gov-west-1", {}) == "https://textract.us-gov-west-1.amazonaws.com"
    assert endpoint("anthropic", "", {}) == "https://api.anthropic.com"
    with pytest.raises(Refusal, match="not an AWS region"):
        endpoint("bedrock", "elsewhere.invalid#", {})


def test_without_the_proxy_the_environment_is_left_alone(rig):
    with rig.document("replay", proxy=False) as view:
        assert view.env == dict(os.environ)
