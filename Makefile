PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo check lint types test

demo: .venv/installed
	$(BIN)/suchlike expand --demo Spain Italy Norway

check: lint types test

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

types: .venv/installed-dev
	$(BIN)/mypy

test: .venv/installed-dev $(if $(shell command -v micromamba),.venv/llama/bin/llama-server)
	$(BIN)/pytest -n auto

# A real server for the language model's test, which skips without one, so a failed install stops nothing.
.venv/llama/bin/llama-server: | $(BIN)/python
	-micromamba create --quiet --yes --prefix $(CURDIR)/.venv/llama --channel conda-forge 'llama.cpp=*=cpu*'

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ .venv/installed
