"""Where spend is written. An entry keeps its id however often it is offered, so it counts once."""

import contextlib
import copy
import importlib
import json
import os
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from tagcorpus.corpus_tools.recording.budget import dollars
from tagcorpus.corpus_tools.recording.calls import json_object
from tagcorpus.corpus_tools.recording.credentials import Secrets
from tagcorpus.corpus_tools.recording.journal import Entry, Journal, journal_files
from tagcorpus.corpus_tools.recording.plan import Plan
from tagcorpus.corpus_tools.store import Store, StoreError
from tagcorpus.corpus_tools.store.layout import json_bytes
from tagcorpus.engine.errors import TagcorpusError, UsageError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.text import counted, shorten

KEY_VARIABLE = "SUPABASE_SERVICE_ROLE_KEY"
DEFAULT_COLUMNS = ("id", "time", "run", "document", "backend", "model", "units", "cost", "estimate")
_ASSIGNMENT = re.compile(r"""\s*(?:export\s+)?(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*))\s*(?:#.*)?""")


class LedgerError(TagcorpusError):
    pass


class Ledger(ABC):
    @abstractmethod
    def write(self, entry: Entry) -> None: ...

    def takes(self, journal: Journal) -> bool:
        return True

    def settle(self, journal: Journal) -> None:
        for entry in journal.owed:
            self.write(entry)
            journal.clear(entry["id"])


class StoreLedger(Ledger):
    def __init__(self, store: Store) -> None:
        self._store = store

    def write(self, entry: Entry) -> None:
        self._store.create(f"ledger/{entry['id']}.json", json_bytes({"format_version": 1, **entry}))

    def takes(self, journal: Journal) -> bool:
        """One work folder may serve several stores, each with a ledger of its own."""
        return journal.store == self._store.location


class CallableLedger(Ledger):
    def __init__(self, name: str, pythonpath: tuple[Path, ...]) -> None:
        self._name = name
        module, _, attribute = name.partition(":")
        sys.path.extend(folder for folder in map(str, pythonpath) if folder not in sys.path)
        try:
            found: Any = reduce(getattr, attribute.split("."), importlib.import_module(module))
        except (Exception, SystemExit) as error:
            raise UsageError(f"the ledger python:{name} cannot be loaded: {error!r}") from error
        if not callable(found):
            raise UsageError(f"the ledger python:{name} is not a function")
        self._function: Callable[[Entry], Any] = found

    def write(self, entry: Entry) -> None:
        try:
            result = self._function(copy.deepcopy(entry))
            if hasattr(result, "__await__"):
                import asyncio

                asyncio.run(result)
        except (Exception, SystemExit) as error:
            raise LedgerError(f"python:{self._name} raised {type(error).__name__}: {error}") from error


class PostgrestLedger(Ledger):
    def __init__(self, settings: Mapping[str, Any], base_dir: Path) -> None:
        file = base_dir / Path(settings["env_file"]).expanduser() if "env_file" in settings else None
        variables = {name: value for name, value in os.environ.items() if value}
        if file and not (KEY_VARIABLE in variables and ("url" in settings or "SUPABASE_URL" in variables)):
            variables = {**_read_variables(file), **variables}
        where = f" in the environment or in {file}" if file else ""
        root, self.key = settings.get("url"), variables.get(KEY_VARIABLE, "").strip()
        if root is None:
            for name in ("SUPABASE_URL", KEY_VARIABLE):
                if not variables.get(name):
                    raise UsageError(f"the PostgREST ledger needs {name}, which is not set{where}")
            root = variables["SUPABASE_URL"].strip().rstrip("/").removesuffix("/rest/v1") + "/rest/v1"
        if not re.match(r"https?://[\w\[][^@/\s]*(/|$)", root):
            raise UsageError("the ledger's address must start with http:// or https://, and hold no password")
        mapped = {**{name: name for name in DEFAULT_COLUMNS}, **settings.get("columns", {})}
        self._columns = {name: column for name, column in mapped.items() if column}
        if len(set(self._columns.values())) < len(self._columns):
            raise UsageError("[recording.postgrest.columns] gives two fields one column")
        self._table = f"{root.rstrip('/')}/{quote(settings.get('table', 'cost_ledger'), safe='')}"

    def write(self, entry: Entry) -> None:
        import urllib3
        from botocore.utils import get_environ_proxies

        row = {column: entry.get(name, entry["units"].get(name, 0)) for name, column in self._columns.items()}
        headers = {
            "Content-Type": "application/json",
            "Prefer": "resolution=ignore-duplicates,return=minimal",
        }
        if self.key:
            headers["apikey"] = self.key
        # Supabase's newer keys are not JWTs, and are rejected as a bearer token.
        if self.key.count(".") == 2:
            headers["Authorization"] = f"Bearer {self.key}"
        url = f"{self._table}?on_conflict={quote(self._columns['id'], safe='')}"
        address = urlsplit(url)
        local = address.hostname in ("127.0.0.1", "localhost", "::1")
        proxy = None if local else get_environ_proxies(url).get(address.scheme)
        retries = urllib3.Retry(
            2,
            allowed_methods=None,
            status_forcelist=(502, 503, 504),
            backoff_factor=0.2,
            raise_on_status=False,
        )
        try:
            with urllib3.proxy_from_url(proxy) if proxy else urllib3.PoolManager() as pool:
                body = json.dumps(row).encode()
                reply = pool.request(
                    "POST", url, body=body, headers=headers, timeout=30, retries=retries, redirect=False
                )
        except (urllib3.exceptions.HTTPError, ValueError) as error:
            raise LedgerError(f"{self._table} cannot be reached") from error
        if reply.status not in (200, 201, 204):
            said = str((json_object(reply.data) or {}).get("message", "")).replace(self.key or "\0", "***")
            hint = " (the key's role needs a GRANT of select and insert on the table)" * (reply.status == 403)
            raise LedgerError(f"{self._table} answered {reply.status} {shorten(said, 200)}".rstrip() + hint)


def _read_variables(file: Path) -> dict[str, str]:
    from tagcorpus.engine.decoding import decode_text

    lines = decode_text(read_bytes(file, 2**20), str(file)).splitlines()
    return {
        found[1]: found[2] or found[3] or found[4] or ""
        for found in map(_ASSIGNMENT.fullmatch, lines)
        if found
    }


def open_ledger(plan: Plan, store: Store) -> Ledger:
    kind = plan.settings.get("ledger", "postgrest" if "postgrest" in plan.settings else "store")
    if kind == "store":
        return StoreLedger(store)
    if kind.startswith("python:"):
        return CallableLedger(kind.removeprefix("python:"), (*plan.pythonpath, plan.base_dir))
    return PostgrestLedger(plan.settings.get("postgrest", {}), plan.base_dir)


def recover(folder: Path, ledger: Ledger) -> tuple[list[str], str]:
    """Ledger what killed runs, or runs whose ledger was down, left in the journal.

    Returns notes on what was done, and how the ledger failed, if it did.
    """
    notes: list[str] = []
    failure = ""
    written: list[Entry] = []
    for path in journal_files(folder):
        try:
            if journal := Journal.adopt(path):
                with contextlib.closing(journal):
                    owed = journal.owed
                    if ledger.takes(journal):
                        ledger.settle(journal)
                        written += owed
                    elif owed:
                        notes.append(
                            f"{path}: holds spend for {journal.store}, until that store records again"
                        )
        except (TagcorpusError, OSError) as error:
            notes.append(f"an earlier run's spend is still only in {path}: {error}")
            failure = str(error) if isinstance(error, LedgerError | StoreError) else failure
    if written:
        cost, estimates = (
            dollars(sum(entry["cost"] for entry in written)),
            sum(e["estimate"] for e in written),
        )
        guessed = f", {estimates} of them as an estimate" if estimates else ""
        notes.append(f"ledgered {cost} for {counted(len(written), 'call')} of an earlier run{guessed}")
    secrets = Secrets()
    secrets.add_variables(os.environ)
    return [secrets.scrub(note) for note in notes], secrets.scrub(failure)
