PYTHON ?= python3
BIN := .venv/bin

# Strict mode links each file into one package folder, which editors and mypy can follow. A new file needs a new link,
# so the install depends on the folders.
INSTALL := $(BIN)/pip install -q --disable-pip-version-check --config-settings editable_mode=strict -e
FOLDERS := $(shell find api checks cli corpus_tools engine grammar schemas examples/documents -type d ! -name __pycache__)

.PHONY: demo test lint bench manual

demo: .venv/installed
	$(BIN)/tagcorpus demo

test: .venv/installed-test
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-bench
	$(BIN)/python benchmarks/speed.py

manual: .venv/installed
	$(BIN)/python docs/write_reference.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml $(FOLDERS) | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/installed-%: pyproject.toml $(FOLDERS) | $(BIN)/python
	$(INSTALL) '.[$*]'
	touch $@ .venv/installed
