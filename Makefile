PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
# Two processes, each with whole files, so that a file's servers start once.
PYTEST := $(BIN)/python -m pytest -n 2 --dist loadfile
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--fork-strategy fewest --no-annotate --custom-compile-command 'make requirements'

.PHONY: help serve test test-quick test-accuracy image-test install lint benchmark requirements test-oldest
.NOTPARALLEL:

help:
	@echo 'make serve          set up, then serve on 127.0.0.1:8000 (ARGS="--port 9000")'
	@echo 'make test           set up, then run the tests (ARGS="tests/cli")'
	@echo 'make test-quick     only the tests that are not marked slow'
	@echo 'make test-accuracy  the floors under the figures on public data (SAMESENSE_DATA=folder)'
	@echo 'make image-test     build the container image and check it (Docker, or buildah as root)'
	@echo 'make install        set up $(VENV) and fetch the default models'
	@echo 'make lint           check style, types and the direction of imports'
	@echo 'make benchmark      measure speed beside sentence-transformers (DATA=folder)'
	@echo 'make requirements   pin the dependencies again (ARGS=--upgrade for the newest)'
	@echo 'make test-oldest    run the tests at the lower bounds in pyproject.toml'

serve: install
	exec $(BIN)/samesense serve $(ARGS)

test: install $(VENV)/.dev
	$(PYTEST) -m "not accuracy" $(ARGS)

test-quick: install $(VENV)/.dev
	$(PYTEST) -m "not slow" $(ARGS)

test-accuracy: install $(VENV)/.dev
	$(PYTEST) -m accuracy $(ARGS)

image-test: $(VENV)/.dev
	$(BIN)/python -m pytest tests/deploy/image_checks.py $(ARGS)

install: $(VENV)/.runtime
	$(BIN)/samesense download

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: install $(VENV)/peer/.installed
	$(if $(DATA),,$(error Name the folder that holds stsb/: make benchmark DATA=folder))
	$(BIN)/python -m benchmarks.run "$(DATA)" $(VENV)/peer/bin/python $(ARGS)

requirements: $(VENV)/.dev
	$(COMPILE) $(ARGS) -o requirements.txt
	$(COMPILE) $(ARGS) --extra dev --constraint requirements.txt -o requirements-dev.txt

test-oldest: install $(VENV)/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(VENV)/oldest
	$(BIN)/uv pip install --python $(VENV)/oldest --resolution lowest-direct \
		--compile-bytecode -e '.[dev]'
	$(VENV)/oldest/bin/python -m pytest $(ARGS)

# Each stamp is written last, so a set-up that was cut short starts again.
$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo 'SameSense needs Python 3.11 or later. Name one: make serve PYTHON=python3.12' >&2; \
		exit 1; }
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.runtime: $(VENV)/.created requirements.txt pyproject.toml
	$(PIP) install -r requirements.txt -e .
	@touch $@

$(VENV)/.dev: $(VENV)/.runtime requirements-dev.txt
	$(PIP) install -r requirements-dev.txt
	@touch $@

$(VENV)/peer/.installed: benchmarks/requirements.txt
	$(PYTHON) -m venv $(VENV)/peer
	$(VENV)/peer/bin/python -m pip install -r benchmarks/requirements.txt
	@touch $@
