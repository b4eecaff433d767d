"""The variables that point a tagger's SDKs at the proxy, with dummy keys in place of real ones."""

import configparser
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from tagcorpus.corpus_tools.recording.wrapping.channel import ADDRESS_VARIABLE, TARGETS_VARIABLE

_CREDENTIAL_PREFIXES = (
    "AWS_SESSION_TOKEN",
    "AWS_SECURITY_TOKEN",
    "AWS_CREDENTIAL_",
    "AWS_BEARER_TOKEN_",
    "AWS_CONTAINER_",
    "AWS_WEB_IDENTITY_",
    "AWS_ROLE_",
    "AWS_PROFILE",
    "AWS_DEFAULT_PROFILE",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_PROFILE",
    "ANTHROPIC_IDENTITY_TOKEN",
    "ANTHROPIC_FEDERATION_",
    "RCLONE_CONFIG",
)
_ENDPOINTS = (
    "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
    "AWS_ENDPOINT_URL_TEXTRACT",
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_BEDROCK_BASE_URL",
)


def with_proxy(variables: Mapping[str, str], address: str, token: str, region: str) -> dict[str, str]:
    made = {name: value for name, value in variables.items() if not name.startswith(_CREDENTIAL_PREFIXES)}
    made |= dict.fromkeys(_ENDPOINTS, address)
    made |= {
        "AWS_ENDPOINT_URL_S3": f"{address}/s3",
        "AWS_ACCESS_KEY_ID": token,
        "AWS_SECRET_ACCESS_KEY": "tagcorpus-dummy",
        "ANTHROPIC_API_KEY": token,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
    }
    # SDKs disagree on which of the two they read.
    named = made.get("AWS_REGION") or made.get("AWS_DEFAULT_REGION") or region
    made |= {name: made.get(name) or named for name in ("AWS_REGION", "AWS_DEFAULT_REGION")}
    if any(name.lower() in ("http_proxy", "all_proxy") for name in made):
        bypassed = made.get("no_proxy") or made.get("NO_PROXY")
        if bypassed != "*":
            made["no_proxy"] = made["NO_PROXY"] = f"{bypassed},127.0.0.1" if bypassed else "127.0.0.1"
    return made


def with_wrapping(variables: Mapping[str, str], address: str, targets: Sequence[str]) -> dict[str, str]:
    """Python runs `sitecustomize` at start, so wrapping reaches every process that the tagger starts."""
    folders = [str(Path(__file__).parent / "startup"), variables.get("PYTHONPATH")]
    return {
        **variables,
        "PYTHONPATH": os.pathsep.join(filter(None, folders)),
        ADDRESS_VARIABLE: address,
        TARGETS_VARIABLE: json.dumps(list(dict.fromkeys(targets))),
    }


def runner_region(profile: str | None, *, from_files: bool) -> str:
    """The region that the tagger would have found with the profile that it no longer sees."""
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    if from_files and not region:
        profile = profile or os.environ.get("AWS_PROFILE") or "default"
        parser = configparser.RawConfigParser(strict=False)
        try:
            parser.read(Path(os.environ.get("AWS_CONFIG_FILE", "~/.aws/config")).expanduser(), "utf-8")
        except (configparser.Error, ValueError, RuntimeError):
            return "us-east-1"
        region = parser.get(profile if profile == "default" else f"profile {profile}", "region", fallback="")
    return region or "us-east-1"
