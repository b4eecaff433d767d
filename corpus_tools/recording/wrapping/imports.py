"""Wrapping the named functions as their modules are imported."""

from __future__ import annotations

import ast
import importlib.machinery
import inspect
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from .channel import FOUND_VARIABLE, TARGETS_VARIABLE, refuse, tell
from .transports import TRANSPORTS
from .wrappers import WRAPPED, wrap

_HOOK = "__tagcorpus_wrap__"
_LAUNCHERS = ("conda", "hatch", "pdm", "pipenv", "pipx", "poetry")
"""Python programs that start the tagger in another environment than their own."""


def install() -> None:
    targets: dict[str, list[str]] = {}
    for target in json.loads(os.environ.get(TARGETS_VARIABLE, "[]")):
        module, _, attribute = target.partition(":")
        targets.setdefault(module, []).append(attribute)
    for name in filter(_is_main, targets):
        _stop(f"{name} runs as the main script, where it cannot be wrapped; import it from another")
    _require_modules(targets)
    sys.meta_path.insert(0, _Finder(targets))
    for name, attributes in targets.items():
        if name in sys.modules:
            _wrap_all(sys.modules[name], attributes, final=True)


def _stop(problem: str) -> None:
    """Python would carry on after an exception in `sitecustomize`."""
    try:
        refuse(problem)
    except BaseException as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)


def _require_modules(names: Iterable[str]) -> None:
    """A misspelt module stops the tagger before it can make the real call. Its children need not look again."""
    script = Path(sys.argv[0] if getattr(sys, "argv", None) else "").resolve()
    if os.environ.get(FOUND_VARIABLE) or script.stem in _LAUNCHERS:
        return
    # Python has yet to put the script's folder, or the current one, on its path.
    folders = [str(script.parent), str(script), str(Path.cwd()), *sys.path]
    for name in names:
        if not _can_be_found(name, folders):
            _stop(f"{name} is named in wrap, and there is no such module; correct it, or add to pythonpath")
    os.environ[FOUND_VARIABLE] = "1"
    tell(found="")


def _can_be_found(name: str, folders: list[str]) -> bool:
    """Whether the module exists, without running it or the packages above it."""
    on_path, parts = importlib.machinery.PathFinder, name.split(".")
    others = [finder for finder in sys.meta_path if finder is not on_path]
    for depth, part in enumerate(parts, 1):
        whole = ".".join(parts[:depth])
        specs = [on_path.find_spec(part, [folder]) for folder in folders]
        specs += [finder.find_spec(whole, folders if depth > 1 else None) for finder in others]
        if not any(specs):
            return name in sys.modules
        folders = [folder for spec in specs if spec for folder in spec.submodule_search_locations or ()]
    return True


def _is_main(module: str) -> bool:
    script, whole = sys.argv[0] if getattr(sys, "argv", None) else "", getattr(sys, "orig_argv", [])
    if script == "-m":
        return bool(whole) and whole[len(whole) - len(sys.argv)] == module
    return (
        Path(script).with_suffix("").parts[-module.count(".") - 1 :] == tuple(module.split("."))
        if script.endswith(".py")
        else False
    )


def _wrap_all(module: ModuleType, attributes: Sequence[str], *, final: bool) -> None:
    for attribute in attributes:
        target = f"{module.__name__}:{attribute}"
        *path, last = attribute.split(".")
        try:
            owner: Any = module
            for step in path:
                owner = getattr(owner, step)
            found = getattr(owner, last)
        except AttributeError:
            if final:
                refuse(f"{target} is named in wrap, and does not exist")
            continue
        if not callable(found):
            if final:
                refuse(f"{target} is named in wrap, and is not a function")
        elif getattr(found, WRAPPED, None) != target:
            declared = inspect.getattr_static(owner, last, None) if isinstance(owner, type) else None
            if isinstance(declared, (staticmethod, classmethod)):
                setattr(owner, last, type(declared)(wrap(target, declared.__func__)))
            else:
                setattr(owner, last, wrap(target, found))
        if final:
            tell(installed=target)


class _Finder:
    def __init__(self, targets: dict[str, list[str]]) -> None:
        self._targets = targets

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self._targets and name not in TRANSPORTS:
            return None
        for finder in sys.meta_path:
            spec = None if finder is self else finder.find_spec(name, path, target)
            if spec is not None:
                if spec.loader is not None:
                    loader: Any = _Loader(spec.loader, self._targets.get(name, []), TRANSPORTS.get(name))
                    spec.loader = loader
                return spec
        return None


class _Loader:
    def __init__(self, loader: Any, attributes: list[str], patch: Callable[[Any], None] | None) -> None:
        self._loader, self._attributes, self._patch = loader, attributes, patch

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        if self._attributes and isinstance(self._loader, importlib.machinery.SourceFileLoader):
            self._run_wrapping_early(module, self._loader.path)
        else:
            self._loader.exec_module(module)
        if self._patch:
            self._patch(module)
        _wrap_all(module, self._attributes, final=True)

    def _run_wrapping_early(self, module: ModuleType, path: str) -> None:
        """A module may use its own function before its end, as in `client = make_client()`."""
        tree = ast.parse(self._loader.get_data(path), path)
        names = {attribute.partition(".")[0] for attribute in self._attributes}
        body: list[ast.stmt] = []
        for statement in tree.body:
            body.append(statement)
            if names & _bound_names(statement):
                hook = ast.Expr(ast.Call(ast.Name(_HOOK, ast.Load()), [], []))
                body.append(ast.fix_missing_locations(ast.copy_location(hook, statement)))
        tree.body = body
        vars(module)[_HOOK] = lambda: _wrap_all(module, self._attributes, final=False)
        exec(compile(tree, path, "exec", dont_inherit=True), vars(module))
        del vars(module)[_HOOK]


def _bound_names(statement: ast.stmt) -> set[str]:
    names = set()
    for node in ast.walk(statement):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names
