PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo tools conda-tools debian-tools test test-full test-debian lint bench lock

$(BIN)/reknit: pyproject.toml requirements.lock
	$(PYTHON) -c 'import ensurepip' 2>/dev/null || scripts/apt-install python3-venv
	$(PYTHON) -m venv .venv
	$(BIN)/python -m ensurepip >/dev/null
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@

# Works on a copy, so that the example stays broken for the next time.
demo: $(BIN)/reknit
	copy=$$(mktemp -d) && cp examples/report.py examples/sales.csv "$$copy" && cd "$$copy" && \
		$(abspath $(BIN))/reknit --model none report.py sales.csv

tools: conda-tools debian-tools

conda-tools: $(BIN)/reknit
	scripts/install-test-tools 135M

debian-tools: $(BIN)/reknit
	scripts/install-sandbox-tests
	scripts/install-runtimes
	scripts/install-web-tools

# Many tests wait for a server or a time limit, so one more runs than there are cores.
test: tools
	$(BIN)/pytest -n $$(($$(getconf _NPROCESSORS_ONLN) + 1)) -q

# Any other work slows a model many times over, so only these run side by side.
MODEL_FREE := tests/rules tests/languages $(wildcard tests/test_hard_*.py)

test-full: test
	scripts/install-sandbox-tests full
	scripts/install-test-tools 1.7B
	$(BIN)/python -m pip install --quiet --editable '.[dask,litellm]' pipx uv
	scripts/install-runtimes newest
	$(BIN)/pytest -n auto -q -m full $(MODEL_FREE)
	$(BIN)/pytest -q -m full $(addprefix --ignore=,$(MODEL_FREE))
	REKNIT_TEST_NEWEST=1 $(BIN)/pytest -n auto -q tests/languages

# The README's two commands, where only git, make and Python are installed. It needs root.
test-debian:
	root=$$(mktemp -d) && trap 'rm -rf --one-file-system "$$root"' EXIT && chmod 755 "$$root" && \
		scripts/in-minimal-debian "$$root" make demo test

lint: $(BIN)/reknit
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	scripts/build-web --check

bench: $(BIN)/reknit
	$(BIN)/python bench/speed

lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock
