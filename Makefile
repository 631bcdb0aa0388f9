PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint pack patterns subjects chinese parser compressor cut-risks extractors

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

# After a change to the style banks.
patterns: .venv/.installed
	$(BIN)/python -m gengine.lm.build.repattern lm/recipes/en.toml $(DATA) lm/packs/en .build/patterns

# DATA holds lexicons/.
subjects: .venv/.installed
	$(BIN)/python -m gengine.lm.build.subjects $(DATA)/lexicons lm/recipes/subjects.tsv lm/recipes/subjects.md lm/packs/subjects

# Rebuilds the Chinese model; DATA holds the files that lm/recipes/zh.md names.
chinese: .venv/.installed
	$(BIN)/python -m pip install --quiet jieba opencc
	$(BIN)/gengine train segmenter $(DATA)/ud-gsdsimp.train.seg.xz $(DATA)/ud-gsdsimp.dev.seg.xz \
		$(foreach name,wikipedia-simp commonvoice tatoeba kdconv,--raw $(DATA)/raw-$(name).txt.xz) \
		--from-scratch --card lm/recipes/zh.md --out lm/packs/zh

# DATA holds en/ and compression/.
parser: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable ".[neural]"
	$(BIN)/python -m gengine.lm.parser.distillation.build lm/recipes/parser.toml $(DATA) lm/packs/parser .build/parser

cut-risks: .venv/.installed
	$(BIN)/python -m gengine.compression.guards.risk_training lm/recipes/cuts.jsonl lm/recipes/cut-risks.md lm/packs/cut-risks

compressor: .venv/.installed
	$(BIN)/gengine train compressor $(DATA)/google-lower.train.jsonl.xz $(DATA)/google.train.jsonl.xz \
		--from-scratch --epochs 7 --card lm/recipes/compressor.md --out lm/packs/compressor

# DATA holds summaries/ and ja/.
extractors: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable ".[ja]"
	$(BIN)/gengine train extractor $(foreach name,qmsum squality scitldr sumpubmed,$(DATA)/summaries/$(name).train.jsonl.xz) \
		lm/recipes/summaries/*.jsonl --card lm/recipes/extractor-en.md --out lm/packs/extractor-en
	$(BIN)/gengine train extractor $(DATA)/ja/wikinews.train.tsv.xz --lang ja \
		--card lm/recipes/extractor-ja.md --out lm/packs/extractor-ja

.venv/.installed: pyproject.toml
	@echo "Setting up .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.dev: .venv/.installed
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@
