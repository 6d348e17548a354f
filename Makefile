PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

FOLDERS := adapters bot coequal games policies replays
LINKS := $(addprefix regretless/,$(FOLDERS))

.PHONY: demo test lint links clean

demo: $(VENV)/.play
	$(BIN)/regretless demo

# The test workers already fill the cores, and libraries' own threads would spin against them.
# Many tests start Python, which may be set never to save its bytecode.
test: $(VENV)/.dev links
	$(BIN)/python -m compileall -q regretless $(FOLDERS)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.dev links
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# mypy, import-linter and editors do not follow the package's mapping of folders, but follow links.
links: $(LINKS)
$(LINKS):
	ln -s ../$(@F) $@

# Compiled kernels are cached here, and do not notice a changed callee in another file.
clean:
	find . -path ./$(VENV) -prune -o -name __pycache__ -prune -exec rm -r {} +

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "regretless needs Python 3.11 or later: run make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.play: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,cluster,deep,doudizhu,plots]'
	touch $@ $(VENV)/.play
