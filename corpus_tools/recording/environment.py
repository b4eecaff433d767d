"""The variables that point a tagger's SDKs at the proxy, with dummy keys in place of real ones."""

import configparser
import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from tagcorpus.corpus_tools.recording.wrapping.channel import ADDRESS_VARIABLE, TARGETS_VARIABLE

# A list of what to remove would always be behind the SDKs, so only what is known to be harmless stays.
_PROVIDERS = ("AWS_", "ANTHROPIC_", "RCLONE_")
_HARMLESS = re.compile(
    r".*_(REGION|MODEL|BUCKET|PREFIX)(_ID|_NAME)?|.*_(CA_BUNDLE|MAX_ATTEMPTS|RETRY_MODE|LOG)"
)
_RECORDED_ENDPOINTS = (
    "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
    "AWS_ENDPOINT_URL_TEXTRACT",
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_BEDROCK_BASE_URL",
)
_REFUSED_ENDPOINTS = (
    "AWS_ENDPOINT_URL",
    *(
        f"ANTHROPIC_{host}_BASE_URL"
        for host in ("AWS", "BEDROCK_MANTLE", "FOUNDRY", "GOOGLE_CLOUD", "VERTEX")
    ),
)
_SETTINGS_FILES = (
    "AWS_CONFIG_FILE",
    "AWS_SHARED_CREDENTIALS_FILE",
    "BOTO_CONFIG",
    "RCLONE_CONFIG",
)
REFUSED_PATH = "/refused/"


def with_proxy(variables: Mapping[str, str], address: str, token: str, region: str) -> dict[str, str]:
    made = {
        name: value
        for name, value in variables.items()
        if not name.upper().startswith(_PROVIDERS) or _HARMLESS.fullmatch(name)
    }
    made |= dict.fromkeys(_RECORDED_ENDPOINTS, address)
    made |= {name: f"{address}{REFUSED_PATH}{name}" for name in _REFUSED_ENDPOINTS}
    made |= dict.fromkeys(_SETTINGS_FILES, os.devnull)
    if Path("~/.config/anthropic").expanduser().exists():  # Needlessly set, it makes the SDK print a warning.
        made["ANTHROPIC_CONFIG_DIR"] = os.devnull
    made |= dict.fromkeys(("AWS_ACCESS_KEY_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_FOUNDRY_API_KEY"), token)
    made |= {
        "AWS_ENDPOINT_URL_S3": f"{address}/s3",
        "AWS_SECRET_ACCESS_KEY": "tagcorpus-dummy",
        "AWS_EC2_METADATA_DISABLED": "true",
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
