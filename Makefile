BIN := .venv/bin
DEMO ?= demo
LOCKED := $(BIN)/pip install --quiet --disable-pip-version-check --constraint locks/plain.txt

.PHONY: demo test lint install lock

demo: install
	$(BIN)/idiomkit demo "$(DEMO)"
	@echo
	@echo "To put idiomkit on your PATH:  . $(BIN)/activate"

# Four workers even on two cores, since many tests wait for a browser. Reordering would put the longest last.
test: .venv/with-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

install: .venv/with-core

# In an environment of its own, since the old lock may no longer fit pyproject.toml
lock:
	python3 -m venv build/lock
	build/lock/bin/pip install --quiet --disable-pip-version-check "uv>=0.13,<0.14"
	scripts/lock build/lock/bin/uv

.venv/with-core: pyproject.toml locks/plain.txt scripts/install-programs
	python=$$(scripts/install-programs) && { test -x $(BIN)/python || "$$python" -m venv .venv; }
	$(LOCKED) -e .
	scripts/install-programs $(BIN)/python
	touch $@

.venv/with-dev: .venv/with-core
	$(LOCKED) -e ".[dev,dask]"
	touch $@
