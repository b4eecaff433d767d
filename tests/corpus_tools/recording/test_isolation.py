"""No real key or host reaches a tagger behind the proxy, whichever client it makes."""

import json

import anthropic
import pytest

CLIENTS = """
import json, os, anthropic, boto3, botocore.exceptions
held = {}
for name in ("", "Bedrock", "BedrockMantle", "AWS", "Foundry"):
    options = {"workspace_id": "w"} if name == "AWS" else {}
    client = getattr(anthropic, f"Anthropic{name}")(**options)
    held[name] = [client.base_url.host, repr(vars(client))]
try:
    held["profile"] = ["", boto3.Session(profile_name="models").get_credentials().secret_key]
except botocore.exceptions.ProfileNotFound:
    held["profile"] = ["127.0.0.1", ""]
held["sts"] = [boto3.client("sts").meta.endpoint_url.split("/")[2].split(":")[0], ""]
assert os.environ["ANTHROPIC_CONFIG_DIR"] == os.devnull
print(json.dumps(held))
"""


def test_every_client_of_the_sdks_holds_the_proxy_and_a_dummy_key(rig, monkeypatch):
    rig.write("aws", "[profile models]\naws_access_key_id = real-id\naws_secret_access_key = real-key\n")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(rig.folder / "aws"))
    for name in ("ANTHROPIC_AWS_API_KEY", "ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_FOUNDRY_RESOURCE"):
        monkeypatch.setenv(name, "real-key")
    monkeypatch.setenv("HOME", str(rig.folder))
    (rig.folder / ".config/anthropic").mkdir(parents=True)
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "x-api-key: real-key")
    ran = rig.python("replay", CLIENTS)
    assert {host for host, _ in json.loads(ran.out).values()} == {"127.0.0.1"}
    assert "real-key" not in ran.out


def test_a_providers_variable_is_removed_unless_it_is_known_to_be_harmless(rig, monkeypatch):
    secret = ["AWS_NEXT_YEARS_TOKEN", "ANTHROPIC_NEXT_YEARS_KEY", "RCLONE_S3_SECRET_ACCESS_KEY"]
    harmless = ["AWS_REGION", "ANTHROPIC_MODEL", "AWS_S3_BUCKET", "MY_SETTING"]
    for name in secret + harmless:
        monkeypatch.setenv(name, "eu-west-1")
    with rig.document("replay") as view:
        assert [name for name in secret + harmless if name in view.env] == harmless


def test_a_call_to_a_host_that_cannot_be_recorded_is_the_documents_error(rig):
    with rig.document("record") as view, pytest.raises(anthropic.BadRequestError):
        address = view.env["ANTHROPIC_FOUNDRY_BASE_URL"]
        client = anthropic.AnthropicFoundry(base_url=address, api_key=view.env["ANTHROPIC_FOUNDRY_API_KEY"])
        client.messages.create(model="claude-sonnet-4-6", max_tokens=9, messages=[])
    assert "cannot be recorded, through ANTHROPIC_FOUNDRY_BASE_URL" in view.usage.errors[0]
    assert rig.services.seen == []
