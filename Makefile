PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv --quiet
MICROMAMBA := $(shell command -v micromamba)
CONDA_CREATE := $(MICROMAMBA) create --quiet --yes --channel conda-forge --prefix

OLDEST_PYTHON := 3.11
OLDEST_SQLITE := 3.34
# The newest for which every dependency has a wheel.
NEWEST_PYTHON := 3.14
EXTRAS := $(addprefix --extra ,cluster model render text zim)
# Quick tests that between them add, crawl, expand, serve and export, and use every dependency.
CORE := $(shell cat tests/core.txt)
# Sets keep their order from run to run, so that a failure can be repeated.
export PYTHONHASHSEED ?= 0

.PHONY: demo check lint types test oldest newest

demo: .venv/installed
	$(BIN)/suchlike expand --demo Spain Italy Norway

check: lint types test oldest newest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

types: .venv/installed-dev
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 & \
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin; passed=$$?; wait $$! && exit $$passed

test: .venv/installed-dev $(if $(MICROMAMBA),.venv/llama/bin/llama-server)
	$(BIN)/pytest -n auto

oldest: .venv/oldest/installed $(if $(MICROMAMBA),.venv/sqlite/lib)
	$(if $(MICROMAMBA),$(WITH_OLDEST_SQLITE)) .venv/oldest/bin/python -m pytest -n auto $(CORE)

# Python prints a FutureWarning to our users, so here it is an error.
newest: .venv/newest/installed
	PYTHONWARNINGS=error::FutureWarning .venv/newest/bin/python -m pytest -n auto $(CORE)

# Each dependency is pinned at its lower bound first, so that bounds which cannot hold together fail.
.venv/oldest/installed: pyproject.toml | .venv/installed-dev
	$(call environment,$(OLDEST_PYTHON))
	$(UV) pip compile --python $(@D)/bin/python --resolution lowest-direct --no-deps $(EXTRAS) $< -o $(@D)/bounds.txt
	$(UV) pip install --python $(@D)/bin/python --constraints $(@D)/bounds.txt $(EXTRAS) --extra test -r $< --editable .
	touch $@

.venv/newest/installed: pyproject.toml | .venv/installed-dev
	$(call environment,$(NEWEST_PYTHON))
	$(UV) pip install --python $(@D)/bin/python $(EXTRAS) --extra test -r $< --editable .
	touch $@

# An empty environment with this Python, from conda-forge or else through uv; failing that, with the usual one.
environment = rm -rf $(@D) && $(if $(MICROMAMBA),$(CONDA_CREATE) "$(CURDIR)/$(@D)" python=$1 ||) \
	$(UV) venv --python $1 $(@D) || { echo "Python $1 cannot be had; using $(PYTHON)."; $(PYTHON) -m venv $(@D); }

# On Linux the first library answers every call. The second only has newer symbols that Python links to.
WITH_OLDEST_SQLITE := LD_PRELOAD="$(CURDIR)/.venv/sqlite/lib/libsqlite3.so.0 $(CURDIR)/.venv/oldest/lib/libsqlite3.so.0"

.venv/sqlite/lib: | $(BIN)/python
	$(CONDA_CREATE) "$(CURDIR)/.venv/sqlite" sqlite=$(OLDEST_SQLITE)

# A real server for the language model's test, which skips without one, so a failed install stops nothing.
.venv/llama/bin/llama-server: | $(BIN)/python
	-$(CONDA_CREATE) "$(CURDIR)/.venv/llama" 'llama.cpp=*=cpu*'

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ .venv/installed
