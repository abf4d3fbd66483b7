# Each target makes the virtual environment if it must. CONTRIBUTING.md has the plain commands.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PORT ?= 8000

.PHONY: book test lab serve pdf lint lint-js refresh appendices catalogues mutations bench

book: .venv/.installed
	$(BIN)/python chapters/_tools/build.py

test: .venv/.installed
	$(BIN)/python -m pytest -n 2

# With the setting in chapters/overrides.json, Shift+Enter into a folded solution keeps its place.
lab: .venv/.installed
	$(BIN)/jupyter-lab chapters --LabApp.app_settings_dir=chapters

serve: book
	$(BIN)/python chapters/_tools/serve.py $(PORT)

pdf: book
	$(BIN)/python chapters/_tools/pdf.py

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Needs npm. The two rules left out forbid short arrow functions that the scripts use on purpose.
lint-js:
	npx --yes @biomejs/biome@2.6.12 lint --error-on-warnings \
		--skip=suspicious/noAssignInExpressions --skip=suspicious/useIterableCallbackReturn \
		chapters/_static/*.js

# All notebooks, or one: make refresh NB=chapters/01-histogram.ipynb
refresh: appendices
	$(BIN)/python chapters/_tools/refresh.py $(NB)

# After a change to references.bib, data/README.md, the practice problems or the version.
appendices: .venv/.installed
	$(BIN)/python chapters/_tools/appendices.py
	$(BIN)/python chapters/_tools/mock_exam.py

# Follow the English in the Korean catalogues, and list what has no translation.
catalogues: .venv/.installed
	$(BIN)/python chapters/_tools/catalogues.py

mutations: .venv/.installed
	$(BIN)/python -m pytest -n 2 --dist load -m mutation tests/test_mutations.py

bench: .venv/.installed
	$(BIN)/python -m pip install -c constraints.txt -e ".[bench]"
	$(BIN)/python -m tests.benchmarks

.venv/.installed: pyproject.toml nplearn/_version.py constraints.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -c constraints.txt -e ".[book,test,lint]"
	$(BIN)/python -c "open('$@', 'w').close()"

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('nplearn needs Python 3.11 or later. Name one: make PYTHON=python3.12')"
	$(PYTHON) -m venv .venv
