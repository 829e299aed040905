# `make run` and `make test` install what they need. Extra flags: make run ARGS="--port 8080"
PYTHON ?= python3
# Other packages are compiled as they are first imported.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
NODE_BIN := tests/node_modules/.bin
SYSTEM := sh platform/system-packages.sh
PROTOC := $(BIN)/python -m grpc_tools.protoc -Iprotos

.PHONY: run test pytest lint stubs translations lock bench drill tools system-run system-test

run: system-run .venv/run.installed
	@exec $(BIN)/bullring up --demo $(ARGS)

# Side by side, since mypy alone would leave a core idle for most of a minute.
test:
	@$(MAKE) --no-print-directory --jobs 3 lint pytest

pytest: system-test .venv/dev.installed $(NODE_BIN)/buf tools
	$(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder $(ARGS)

lint: system-test .venv/dev.installed $(NODE_BIN)/buf
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NODE_BIN)/buf lint protos
	$(NODE_BIN)/buf format --diff --exit-code protos
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && $(MAKE) -s stubs OUT="$$fresh" && \
	diff -r -x __init__.py -x __pycache__ "$$fresh/bullring/v1" sdk/python/bullring/v1 || \
	{ echo "The stubs are out of step with protos/. Run: make stubs"; exit 1; }

bench: system-test .venv/dev.installed $(NODE_BIN)/buf
	$(BIN)/python -m tests.benchmarks $(ARGS)

drill: system-test .venv/dev.installed tools
	$(BIN)/python -m tests.drill $(ARGS)

tools:
	@sh tests/tools.sh

OUT ?= sdk/python
stubs: .venv/dev.installed
	$(PROTOC) --python_out=$(OUT) --pyi_out=$(OUT) protos/bullring/v1/*.proto
	$(PROTOC) --grpc_python_out=$(OUT) protos/bullring/v1/player.proto

translations: .venv/dev.installed
	$(BIN)/python platform/translations.py

LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make lock" pyproject.toml
lock:
	$(LOCK) --extra dev -o requirements-dev.lock
	$(LOCK) --constraint requirements-dev.lock -o requirements.lock

# One after the other, since apt has one lock.
system-test: system-run
system-run system-test:
	@PYTHON=$(PYTHON) $(SYSTEM) $(@:system-%=%)

$(BIN)/pip: | system-run
	$(PYTHON) -m venv .venv

.venv/run.installed: requirements.lock pyproject.toml | $(BIN)/pip
	@echo "Installing Bullring's Python packages in .venv"
	$(BIN)/pip install --quiet --no-compile -r requirements.lock
	$(BIN)/pip install --quiet --no-deps -e .
	@# What bots import is compiled now, or the first match would wait for it.
	@$(BIN)/python -m compileall -q -j 0 -x /tests/ platform referee sdk/python/bullring \
		$(foreach package,numpy grpc google typing_extensions.py,.venv/lib/*/site-packages/$(package))
	@touch $@

.venv/dev.installed: requirements-dev.lock .venv/run.installed
	$(BIN)/pip install --quiet --no-compile -r requirements-dev.lock
	@touch $@

$(NODE_BIN)/buf: tests/package-lock.json | system-test
	npm ci --prefix tests --silent
	@touch $@
