PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint pack

run: .venv/.installed
	@$(BIN)/gengine generate specs/coffee.yaml

test: .venv/.dev
	$(BIN)/python -m pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Rebuilds the English pack; docs/packs.md says what it needs.
pack: .venv/.installed
	$(if $(DATA),,$(error set DATA to the folder that holds corpus/, treebank/ and lexicons/))
	$(BIN)/python -m pip install --quiet --editable ".[neural]"
	$(BIN)/gengine build $(DATA) --recipe lm/recipes/en.toml --out lm/packs/en --work .build

.venv/.installed: pyproject.toml
	@echo "Setting up .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.dev: .venv/.installed
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@
