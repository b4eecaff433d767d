PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench manual

demo: .venv/installed
	$(BIN)/tagcorpus demo

test: .venv/installed-test
	$(BIN)/pytest -q -n auto

# mypy and import-linter follow the package's folder mapping only in a built copy.
lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build .work/lint
	$(BIN)/pip install -q --no-deps --target .work/lint .
	cd .work/lint && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../mypy -p tagcorpus
	cd .work/lint && ../../$(BIN)/lint-imports --config ../../pyproject.toml --no-cache

bench: .venv/installed-test
	$(BIN)/python benchmarks/speed.py

manual: .venv/installed
	$(BIN)/python docs/write_reference.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e '.[$*]'
	touch $@ .venv/installed
