PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint screenshots benchmark

demo: $(VENV)/.ready
	$(BIN)/journal demo

test: $(VENV)/.ready-dev
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

screenshots: $(VENV)/.ready-dev
	$(BIN)/python -m screenshots.make

benchmark: $(VENV)/.ready-dev
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.ready: pyproject.toml | $(BIN)/pip
	@echo "Installing into $(VENV). The first time takes about a minute."
	$(BIN)/pip install -q -e .
	@touch $@

$(VENV)/.ready-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing into $(VENV). The first time takes about a minute."
	$(BIN)/pip install -q -e '.[dev]'
	@touch $@ $(VENV)/.ready
