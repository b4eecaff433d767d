"""An S3 remote's settings, from rclone's config file and variables."""

import configparser
import json
import os
import subprocess
from pathlib import Path

from tagcorpus.corpus_tools.store.s3 import Connection
from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.files import read_bytes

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
)


def read_remote(name: str) -> Connection:
    settings = _from_variables(name)
    path = _config_path()
    if "type" not in settings:
        settings = (_from_file(path).get(name, {}) if path.is_file() else {}) | settings
    if "type" not in settings:
        raise UsageError(f"{name}: is not an rclone remote in {path} (for a folder, write ./{name}:…)")
    if settings["type"] != "s3":
        raise UsageError(f"{name}: is an rclone remote of type {settings['type']}, and a store needs type s3")
    endpoint = settings.get("endpoint")
    is_r2 = settings.get("provider") == "Cloudflare"
    if is_r2 and not endpoint:
        raise UsageError(f"{name}: this rclone remote has no endpoint")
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
    )


def _from_variables(name: str) -> dict[str, str]:
    stems = dict.fromkeys([name.upper().replace("-", "_"), name.upper()])
    variables = (
        (key, os.environ.get(f"RCLONE_CONFIG_{stem}_{key.upper()}")) for stem in stems for key in _KEYS
    )
    return {key: value for key, value in variables if value}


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
            "or give the remote in RCLONE_CONFIG_<NAME>_<KEY> variables"
        ) from None
    return remotes
