PYTHON ?= python3
BIN := .venv/bin
# Passed on: make run ARGS="--port 9000", make test ARGS="-k leaderboard", make bench ARGS=text
ARGS ?=
PIP_ARGS ?=
# The tests of one file stay together, since many share a running site. Three processes keep two cores busy,
# because some tests only wait. tests/conftest.py orders the files.
PYTEST := $(BIN)/python -m pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder
# A broken link, a missing heading or a page that is not in the navigation fails the build.
MKDOCS := NO_MKDOCS_2_WARNING=1 $(BIN)/python -m mkdocs build --strict
# The tests start hundreds of processes, and none should compile a module that another has compiled.
unexport PYTHONDONTWRITEBYTECODE

# What `make run` installs. The others add torch and the test tools, which take much longer.
RUN_EXTRAS := ja,ko,charts,postgres,correction,interactive

.PHONY: run test test-all on-postgres on-sqlite install lint docs check-docs bench lock prepare wordnet kernels test-tools comet

run: prepare
	@exec $(BIN)/evalhub serve --demo $(ARGS)

# The same as `test`, but with every generated case and page, and with the tests that are marked exhaustive.
test-all: export TEST_ALL := 1
test-all: export TEST_COMET := $(CURDIR)/.venv/comet-home/comet/venv/bin/comet-score
test-all: comet

# As the `evalhub` command does for itself. The tests load NumPy before any command runs.
test test-all: export OPENBLAS_NUM_THREADS := 1
test test-all: test-tools kernels
ifeq ($(ARGS),)
	$(MAKE) --no-print-directory --jobs=2 on-postgres on-sqlite
else
	$(PYTEST) $(ARGS)
endif

# What `transformers serve` needs, which one exhaustive test runs as a real judge's endpoint.
test-all: .venv/serving

.venv/serving: .venv/installed
	$(BIN)/python -m pip install --quiet $(PIP_ARGS) --constraint requirements.txt accelerate fastapi uvicorn
	@touch $@

# This pass is short. In one process beside the other, it loads the tests and migrates only once.
on-postgres:
	TEST_DATABASE=postgres $(BIN)/python -m pytest --quiet -m database

on-sqlite:
	$(PYTEST)

install: .venv/installed prepare

prepare: wordnet kernels

wordnet: .venv/runnable
	@sh tools/install_wordnet.sh $(BIN)/python || echo "Going on without WordNet, which only METEOR needs."

kernels: .venv/runnable
	@$(BIN)/python -m compileall -q scoring evalhub annotations
	@echo "Compiling the kernels. The first time takes about a minute."
	@$(BIN)/python -c "from scoring.text.warmup import compile_kernels; compile_kernels()"

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports

# Brings the generated tables up to date, and builds the manual in site/.
docs: .venv/installed
	$(BIN)/python -m tools.manual
	$(MKDOCS)

check-docs: .venv/installed
	$(BIN)/python -m tools.manual --check
	$(MKDOCS)

bench: install
	sh tools/install_dtpu.sh $(BIN)/python
	$(BIN)/python -m bench $(ARGS)

# Pins what pyproject.toml asks for, at the versions that .venv holds.
lock:
	$(BIN)/python tools/lock_requirements.py > requirements.txt

# It waits for WordNet, since the system's package manager runs only once at a time.
test-tools: .venv/installed wordnet
	sh tools/install_chromium.sh
	sh tools/install_postgres.sh
	sh tools/install_deploy_tools.sh
	sh tools/install_spacy_model.sh $(BIN)/python
	sh tools/install_spellers.sh $(BIN)/python

# The real comet-score, in a home of its own.
comet: .venv/installed
	EVALHUB_HOME=.venv/comet-home $(BIN)/evalhub install-comet

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "EvalHub needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/runnable: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing EvalHub into .venv."
	@$(BIN)/python -m pip install --quiet $(PIP_ARGS) --constraint requirements.txt --editable ".[$(RUN_EXTRAS)]"
	@touch $@

.venv/installed: .venv/runnable
	@echo "Installing the remaining extras and the test tools."
	@$(BIN)/python -m pip install --quiet $(PIP_ARGS) --requirement requirements.txt
	@touch $@
