PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NEW_GIT ?= $(VENV)/new-git
AGENTS ?= $(VENV)/agents
AGENT_VERSIONS := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 \
	@google/gemini-cli@0.72.0 opencode-ai@1.19.5
TOOLS ?= $(VENV)/tools
TOOL_VERSIONS := @fission-ai/openspec@1.13.2 backlog.md@1.52.0 @opengsd/gsd-core@1.14.0 \
	task-master-ai@0.43.1 planning-with-files@3.20.5
# Linux only. Runs a command in a network namespace that has nothing but loopback.
OFFLINE := unshare --net $$([ "$$(id -u)" = 0 ] || echo --map-root-user) \
	sh -c 'ip link set lo up && exec "$$@"' sh

.PHONY: demo test new-git test-agents test-tools lint screenshots benchmark

demo: $(VENV)/.ready
	$(BIN)/journal demo

test: $(VENV)/.ready-dev
	NEW_GIT_BIN=$(abspath $(wildcard $(NEW_GIT)/bin)) $(BIN)/pytest -q -rfEs -n auto

# Where the system's git is older than 2.45, the tests on reftable use this one, or are skipped.
new-git: $(NEW_GIT)/bin/git

$(NEW_GIT)/bin/git: | $(BIN)/pip
	micromamba create -y -q -p $(abspath $(NEW_GIT)) -c conda-forge 'git>=2.45'

test-agents: $(VENV)/.ready-dev $(AGENTS)/.ready
	AGENT_MODULES=$(abspath $(AGENTS))/node_modules \
	$(OFFLINE) $(BIN)/pytest -q tests/real_agents $(ONLY)

$(AGENTS)/.ready: Makefile
	npm install --prefix $(AGENTS) --ignore-scripts $(AGENT_VERSIONS)
	@touch $@

test-tools: $(VENV)/.ready-dev $(TOOLS)/.ready
	PLAN_TOOLS=$(abspath $(TOOLS)) $(OFFLINE) $(BIN)/pytest -q tests/real_tools $(ONLY)

# GSD needs Node 24. Debian's adr-tools is unpacked here, and told where it is.
$(TOOLS)/.ready: Makefile | $(BIN)/pip
	rm -rf $(TOOLS)/conda $(TOOLS)/python $(TOOLS)/adr
	micromamba create -y -q -p $(abspath $(TOOLS))/conda -c conda-forge nodejs=24
	npm install --prefix $(TOOLS) --ignore-scripts --legacy-peer-deps $(TOOL_VERSIONS)
	$(BIN)/pip install -q --target $(TOOLS)/python specify-cli==1.2.3
	cd $(TOOLS) && apt-get download adr-tools=3.0.0-2 && dpkg -x adr-tools_*.deb adr
	sed -i 's|=/usr/|=$(abspath $(TOOLS))/adr/usr/|' $(TOOLS)/adr/usr/bin/adr $(TOOLS)/adr/usr/libexec/*/*
	@touch $@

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
