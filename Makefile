# Each target does all the set-up that it needs, into .venv/.
PYTHON ?= $(shell command -v python3.11 || echo python3)
export PATH := $(CURDIR)/.venv/bin:$(PATH)
export VIRTUAL_ENV := $(CURDIR)/.venv
# Without bytecode, every node takes twice as long to start.
unexport PYTHONDONTWRITEBYTECODE
UV := .venv/bin/uv
SITE := lib/python3.11/site-packages
LOCKED_EXTRAS := ros sim llm mcp ray trees view transfer dev
BUILD_INPUTS := setup.py pyproject.toml CMakeLists.txt package.xml scripts/node \
	$(wildcard msg/* srv/* action/*) $(shell find cmake -type f)

PYTEST := scripts/loopback-only .venv/bin/pytest
# Each worker takes whole files, in the order that test/conftest.py gives them.
TWO_WORKERS := -n 2 --dist loadfile --no-loadscope-reorder

.PHONY: demo test test-quick test-end-to-end test-colcon lint docs setup lock

demo: setup
	scripts/loopback-only .venv/bin/skill2real demo

test: setup
	@.venv/bin/skill2real doctor --all-models >/dev/null
	$(PYTEST) $(TWO_WORKERS) -m "not end_to_end and not colcon" $(ARGS)

test-quick: .venv/.package
	$(PYTEST) $(TWO_WORKERS) -m "not colcon" --quick -q -rfE $(ARGS)

test-end-to-end: setup
	$(PYTEST) $(TWO_WORKERS) -m end_to_end $(ARGS)

test-colcon: setup
	$(PYTEST) -m colcon

lint: .venv/.package
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

docs: .venv/.package
	.venv/bin/python tools/generate_reference.py

setup: .venv/.dependencies
	@$(MAKE) --no-print-directory --silent --jobs 2 .venv/.package .venv/.models
	@echo "==> [4/4] Checks"
	@.venv/bin/skill2real doctor --fix

# Beside the build, so its check of the interfaces may fail. Step 4 reports what is still amiss.
.venv/.models: .venv/.dependencies
	@echo "==> [3/4] Models (110 MB), meanwhile"
	@.venv/bin/python -m skill2real_ros.cli doctor --fix >/dev/null 2>&1 || true
	@touch $@

.venv/.system: scripts/install-system-packages
	@echo "==> [1/4] System libraries"
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] != (3, 11) and "Python 3.11 is needed: make PYTHON=/path/to/python3.11")'
	@scripts/install-system-packages $(PYTHON)
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	@touch $@

.venv/.dependencies: requirements.lock .venv/.system
	@echo "==> [2/4] Python packages (about 1 GB)"
	test -x $(UV) || .venv/bin/python -m pip install --quiet uv
	$(UV) pip install --require-hashes -r requirements.lock
	@touch $@

.venv/.package: .venv/.dependencies $(BUILD_INPUTS)
	@echo "==> [3/4] ROS interfaces (a minute on two cores)"
	$(UV) pip install --no-deps --no-build-isolation --reinstall-package skill2real-ros -e .
	@touch $@

# The robot's side alone, on Jazzy's Python and NumPy. `make test` uses it if it is there.
# Pinocchio's wheels need NumPy 2, so it comes from conda-forge, as on a robot it comes from ROS.
.venv/.jazzy: .venv/.dependencies pyproject.toml
	micromamba create --quiet --yes --prefix $(CURDIR)/.venv/jazzy -c conda-forge \
		python=3.12 numpy=1.26 'pinocchio-python>=3'
	echo pin | $(UV) pip install --quiet --python .venv/jazzy -r pyproject.toml 'numpy<2' \
		--excludes /dev/stdin
	@touch $@

# The lock also holds the build's requirements, so that the interfaces build from pinned wheels.
lock:
	$(PYTHON) -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["build-system"]["requires"], sep="\n")' \
		| $(UV) pip compile --quiet pyproject.toml - $(LOCKED_EXTRAS:%=--extra %) \
			--generate-hashes --no-header --no-annotate --python-version 3.11 -o requirements.lock
