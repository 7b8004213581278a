PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install results

demo: .venv/.installed
	$(BIN)/chordsmith harmonize examples/evening-ferry.musicxml
	$(BIN)/chordsmith harmonize examples/evening-ferry.musicxml -o out/evening-ferry.musicxml

test: .venv/.dev
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/.dev

.venv/.installed: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

# Scores the shipped models and reruns both papers; `python -m datasets_scripts all` comes first.
results: .venv/.dev
	for name in harmonizer chords jazz-changes jazz-rhythm; do \
		$(BIN)/python -m evaluate_suite $$name -o out/$$name && \
		cp out/$$name/results.json docs/results/$$name.json || exit 1; \
	done
	cp out/chords/listeners.png docs/results/
	for paper in li-sung agosti; do \
		$(BIN)/python -m evaluate_suite.papers $$paper -o docs/results/$$paper && \
		mv docs/results/$$paper/results.json docs/results/$$paper.json || exit 1; \
	done
	$(BIN)/python -m model_cards
