# `.venv` holds the compiled package, as users get it. `build/dev` runs the checkout itself, uncompiled.
PYTHON ?= python3
BIN := .venv/bin
DEV := build/dev/bin
SOURCES := pyproject.toml setup.py $(shell find pyasyncopt -name '*.py' -o -name '*.c')

.PHONY: install test test-compiled lint docs bench clean

# Installs into .venv and runs an example.
install: .venv/installed
	$(BIN)/pyasyncopt --version
	$(BIN)/pyasyncopt examples/waits.mlir -canonicalize

test: build/dev/installed
	$(DEV)/lit -sv tests/lit
	$(DEV)/pytest -q -n auto

test-compiled: .venv/installed
	$(BIN)/pip install -q filecheck graphviz hypothesis lit pytest pytest-xdist
	$(BIN)/lit -sv tests/lit
	$(BIN)/pytest -q -n auto

lint: build/dev/installed
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy --strict pyasyncopt examples
	$(DEV)/lint-imports

# Rewrites the generated tables in docs/.
docs: build/dev/installed
	$(DEV)/python docs/generate.py

bench: .venv/installed
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python benchmarks/run.py

clean:
	rm -rf .venv build dist *.egg-info

.venv/installed: $(SOURCES)
	$(PYTHON) -m venv .venv
	@echo "Compiling the core; this takes a few minutes."
	$(BIN)/pip install -q .
	touch $@

build/dev/installed: pyproject.toml setup.py
	$(PYTHON) -m venv build/dev
	$(DEV)/pip install -q -e '.[test,lint]'
	touch $@
