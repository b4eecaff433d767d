"""An S3 remote's settings, from rclone's config file and variables."""

import base64
import configparser
import json
import os
import subprocess
from pathlib import Path

from tagcorpus.corpus_tools.store.s3 import Connection
from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.files import read_bytes

_AES256_KEY_BYTES = 32
_KEYS = (
    "type",
    "provider",
    "access_key_id",
    "secret_access_key",
    "session_token",
    "endpoint",
    "region",
    "profile",
    "env_auth",
    "force_path_style",
    "shared_credentials_file",
    "server_side_encryption",
    "sse_kms_key_id",
    "sse_customer_algorithm",
    "sse_customer_key",
    "sse_customer_key_base64",
)
_REFUSED_KEYS = ("role_arn", "ibm_api_key", "version_at")
"""Without these the store would be reached as someone else, or be seen as of another time."""


def read_remote(name: str) -> Connection:
    path = _config_path()
    settings = (_from_file(path).get(name, {}) if path.is_file() else {}) | _from_variables(name)
    if "type" not in settings:
        raise UsageError(f"{name}: is not an rclone remote in {path} (for a folder, write ./{name}:…)")
    if settings["type"] != "s3":
        raise UsageError(f"{name}: is an rclone remote of type {settings['type']}, and a store needs type s3")
    endpoint = settings.get("endpoint")
    is_r2 = settings.get("provider") == "Cloudflare"
    if not endpoint and settings.get("provider", "").lower() not in ("", "aws"):
        raise UsageError(f"{name}: this rclone remote has no endpoint")
    for key in filter(settings.get, _REFUSED_KEYS):
        raise UsageError(f"{name}: this rclone remote has {key}, which a store cannot honour")
    if bool(settings.get("access_key_id")) != bool(settings.get("secret_access_key")):
        raise UsageError(f"{name}: this rclone remote needs both access_key_id and secret_access_key")
    return Connection(
        endpoint=(endpoint if "://" in endpoint else f"https://{endpoint}") if endpoint else None,
        region=settings.get("region") or ("auto" if is_r2 else "us-east-1"),
        profile=settings.get("profile") or None,
        access_key=settings.get("access_key_id") or None,
        secret_key=settings.get("secret_access_key") or None,
        session_token=settings.get("session_token") or None,
        anonymous=not settings.get("access_key_id")
        and settings.get("env_auth", "").lower() not in ("true", "1"),
        virtual_hosts=settings.get("force_path_style", "").lower() == "false",
        credentials_file=settings.get("shared_credentials_file") or None,
        encryption=settings.get("server_side_encryption") or None,
        kms_key=settings.get("sse_kms_key_id") or None,
        customer_key=_customer_key(name, settings),
    )


def _customer_key(name: str, settings: dict[str, str]) -> bytes | None:
    plain, encoded = settings.get("sse_customer_key", ""), settings.get("sse_customer_key_base64", "")
    try:
        key = plain.encode() + base64.b64decode(encoded, validate=True)
    except ValueError:
        raise UsageError(f"{name}: this rclone remote's sse_customer_key_base64 is not base64") from None
    if (key or settings.get("sse_customer_algorithm")) and len(key) != _AES256_KEY_BYTES:
        raise UsageError(f"{name}: this rclone remote needs one customer key, of {_AES256_KEY_BYTES} bytes")
    return key or None


def _from_variables(name: str) -> dict[str, str]:
    """The remote's own variables, and those for every S3 remote. Even an empty one overrides the file."""
    stems = [f"RCLONE_CONFIG_{stem}_" for stem in (name.upper().replace("-", "_"), name.upper())]
    settings: dict[str, str] = {}
    for key in (*_KEYS, *_REFUSED_KEYS):
        names = [stem + key.upper() for stem in (stems if key == "type" else [*stems, "RCLONE_S3_"])]
        given = {each: os.environ[each] for each in names if each in os.environ}
        if len(set(given.values())) > 1:  # rclone's manual lets the first win, and rclone 1.73 the second.
            raise UsageError(f"{name}: {' and '.join(given)} disagree; unset one of them")
        if given:
            settings[key] = given.popitem()[1]
    return settings


def _config_path() -> Path:
    if named := os.environ.get("RCLONE_CONFIG"):
        return Path(named)
    folders = [os.environ.get("APPDATA"), os.environ.get("XDG_CONFIG_HOME"), Path.home() / ".config"]
    paths = [Path(folder, "rclone", "rclone.conf") for folder in folders if folder]
    return next((path for path in [*paths, Path.home() / ".rclone.conf"] if path.is_file()), paths[0])


def _from_file(path: Path) -> dict[str, dict[str, str]]:
    from tagcorpus.engine.decoding import decode_text

    text = decode_text(read_bytes(path), str(path))
    if "RCLONE_ENCRYPT_V" in text:
        return _decrypted(path)
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_file(line.strip() for line in text.split("\n"))
    except configparser.Error:
        # The parser's own message quotes the line, which may hold a secret.
        raise UsageError(
            f"{path}: is not an rclone config file of [remote] and `key = value` lines"
        ) from None
    return {name: dict(parser[name]) for name in parser.sections()}


def _decrypted(path: Path) -> dict[str, dict[str, str]]:
    command = ["rclone", "config", "dump", "--ask-password=false", f"--config={path}"]
    try:
        dump = subprocess.run(command, capture_output=True, check=True, timeout=60, stdin=subprocess.DEVNULL)
        remotes: dict[str, dict[str, str]] = json.loads(dump.stdout)
    except (OSError, subprocess.SubprocessError, ValueError):
        raise UsageError(
            f"{path}: is encrypted; put rclone on PATH and set RCLONE_CONFIG_PASS, "
            f"or give the remote in RCLONE_CONFIG_<NAME>_<KEY> variables, with RCLONE_CONFIG={os.devnull}"
        ) from None
    return remotes
