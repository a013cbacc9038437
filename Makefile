PYTHON ?= python3
BIN := .venv/bin
ENV := .venv/installed
BUILD := $(BIN)/jupyter-book build . -W -n --keep-going --all

# The matrices here are small, and the cores are better spent on whole notebooks.
export OPENBLAS_NUM_THREADS := 1

.PHONY: book test lint test-site test-install refresh data handouts pdf bench clean

book: $(ENV)
	rm -rf _build/html _build/.doctrees
	$(BUILD)

test: $(ENV)
	$(BIN)/pytest -n auto

lint: $(ENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-site: book
	npm ci --prefix tests/site --no-audit --no-fund
	$(BIN)/pytest -n auto --dist load tests/site/browser.py

test-install: $(ENV)
	$(BIN)/pytest tests/installed.py

refresh: $(ENV)
	$(BIN)/python -m scripts.record
	$(BIN)/python -m scripts.refresh

data: $(ENV)
	$(BIN)/python -m allornone.datasets

handouts: $(ENV)
	$(BIN)/python -m scripts.handouts _build/handouts

pdf: $(ENV)
	rm -rf _build/pdf
	$(BUILD) --builder latex --path-output _build/pdf
	cd _build/pdf/_build/latex && latexmk -xelatex -halt-on-error -silent all-or-none.tex
	cp _build/pdf/_build/latex/all-or-none.pdf _build/

bench: $(ENV)
	$(BIN)/python -m benchmarks

clean:
	rm -rf _build

$(ENV): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation -e .
	touch $@
