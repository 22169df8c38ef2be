# PyBullet has a wheel only for Python 3.11 on Linux. Elsewhere it is compiled, if it can be.
PYTHON ?= $(shell python3.11 -c "" 2>/dev/null && echo python3.11 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

export DESIGN

.PHONY: build test test-slow test-all lint bench pins

build: .venv/installed
	$(BIN)/strandbeest build $${DESIGN:+"$$DESIGN"}

test: .venv/installed-extras
	$(BIN)/pytest -n 2 -m "not slow"

test-slow: .venv/installed-extras
	$(BIN)/pytest -n 2 -m slow

test-all: test test-slow

lint: .venv/installed-extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-extras
	$(BIN)/python -m benchmarks $(ONLY)

# Rewrites constraints.txt from what is installed.
pins: .venv/installed-extras
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Strandbeest needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, which takes a few minutes the first time"
	$(INSTALL) .
	@echo "Adding PyBullet, which takes some minutes more if it has to be compiled"
	@$(INSTALL) ".[pybullet]" > .venv/pybullet.log 2>&1 || \
		echo "PyBullet could not be compiled (see .venv/pybullet.log), so MuJoCo will walk each written model instead"
	@touch $@

.venv/installed-extras: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv with every extra, which takes a few minutes the first time"
	$(INSTALL) ".[dev]"
	@touch .venv/installed $@
