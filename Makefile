PYTHON ?= python3
BIN := .venv/bin
PIP := pip install --quiet --disable-pip-version-check
OLDEST := $(shell sed -n 's/.*transformers>=\([0-9.]*\),.*/\1/p' setup.cfg)

.PHONY: demo test lint lint-scripts install environments results speed

demo: .venv/.installed
	$(BIN)/chordsmith harmonize examples/evening-ferry.musicxml
	$(BIN)/chordsmith harmonize examples/evening-ferry.musicxml -o out/evening-ferry.html --overwrite

test: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-scripts: .ci/node_modules
	.ci/node_modules/.bin/tsc --project .ci/tsconfig.json
	.ci/node_modules/.bin/tsc --project .ci/tsconfig.workers.json
	.ci/node_modules/.bin/eslint --config .ci/eslint.config.js --max-warnings 0 .

.ci/node_modules: .ci/package-lock.json
	npm ci --prefix .ci --ignore-scripts --no-audit --no-fund
	touch $@

install: .venv/.dev

.venv/.installed: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/$(PIP) --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(BIN)/$(PIP) torch==2.13.0
	$(BIN)/$(PIP) --editable ".[dev]"
	touch $@

# What users have, for the tests of installing and publishing: the base install's dependencies,
# Hugging Face's libraries without this project, and the oldest transformers that is supported.
environments: .envs/base/.done .envs/stock/.done

.envs/base/.done: .venv/.installed
	$(PYTHON) -m venv .envs/base
	.envs/base/bin/$(PIP) --editable .
	.envs/base/bin/pip uninstall --quiet --yes chordsmith
	touch $@

.envs/stock/.done: setup.cfg
	$(PYTHON) -m venv .envs/stock
	.envs/stock/bin/$(PIP) torch==2.13.0
	.envs/stock/bin/$(PIP) transformers datasets evaluate scipy
	.envs/stock/bin/$(PIP) --upgrade --target .envs/oldest transformers==$(OLDEST).0
	touch $@

# Scores the shipped models, trains and scores `harmonizer-open`, and reruns both papers.
# `python -m datasets_scripts all` comes first.
results: .venv/.dev
	for name in harmonizer chords jazz-changes jazz-rhythm; do \
		$(BIN)/python -m evaluate_suite $$name -o out/$$name --overwrite && \
		cp out/$$name/results.json docs/results/$$name.json || exit 1; \
	done
	cp out/chords/listeners.png docs/results/
	$(BIN)/accelerate launch --mixed_precision bf16 train.py harmonizer-open
	$(BIN)/python -m evaluate_suite runs/harmonizer-open/checkpoint -o out/harmonizer-open --overwrite
	cp out/harmonizer-open/results.json docs/results/harmonizer-open.json
	$(BIN)/python -m evaluate_suite.harmonizer.ablation -o docs/results/ablation.json --overwrite
	$(BIN)/python -m evaluate_suite.analysis -o docs/results/analysis.json --overwrite
	$(BIN)/python -m evaluate_suite.reharmonizing --split test -o docs/results/reharmonize.json --overwrite
	$(BIN)/python -m evaluate_suite.chord_models.choruses -o docs/results/choruses.json --overwrite
	$(BIN)/python -m evaluate_suite.choir --split test -o docs/results/choir.json --overwrite \
		$(if $(ARCHIVES),--source $(ARCHIVES)/open-hymnal.tar.gz)
	for paper in li-sung agosti; do \
		$(BIN)/python -m evaluate_suite.papers $$paper -o docs/results/$$paper --overwrite && \
		mv docs/results/$$paper/results.json docs/results/$$paper.json || exit 1; \
	done
	$(BIN)/python -m docs.trace
	$(BIN)/python -m model_cards
	$(BIN)/python -m docs.rendering

speed: .venv/.dev
	$(BIN)/python -m benchmarks $(if $(ARCHIVES),--archives $(ARCHIVES)) -o docs/results/speed.json --overwrite
	$(BIN)/python -m docs.rendering
