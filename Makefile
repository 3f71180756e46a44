# Each target sets up what it needs in .venv. README.md gives the same commands without make.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# The pinned versions have no wheels for a later Python, which gets the newest of each package instead.
PINS = $(shell $(PYTHON) -c 'import sys; print("--constraint constraints.txt" * (sys.version_info < (3, 15)))')

.PHONY: demo lab test lint build benchmarks

demo: $(READY)  ## grade a sample class, in demo/
	$(BIN)/bayescamp demo demo

lab: $(READY)  ## open the first lesson, in work/
	$(BIN)/bayescamp lab work

test: $(READY)  ## the tests, the doctests, and the solutions under nbval
	$(BIN)/pytest -n 2

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

build: $(READY)  ## notebooks/ from solutions/
	$(BIN)/bayescamp build

benchmarks: $(READY)
	$(BIN)/python benchmarks/lessons.py
	$(BIN)/python benchmarks/library.py
	$(BIN)/python benchmarks/published.py
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/accidents.py

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Bayescamp needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@echo "Installing into .venv. This takes a minute or two, once."
	$(BIN)/pip install --quiet --prefer-binary $(PINS) --editable ".[dev]"
	touch $@
