# Each target installs what it needs: Python packages and .NET under build/, system packages with apt-get.
PYTHON ?= python3
BIN := $(CURDIR)/build/venv/bin
ENGINE := build/anycc
CHECKED_ENGINE := build/anycc-checked
SOURCES := $(shell find src/anycc -name '*.py')
PYTEST := $(BIN)/pytest -n auto --dist worksteal $(TESTS)

export PATH := $(BIN):$(CURDIR)/build/dotnet/lib/dotnet:$(PATH)
export DOTNET_ROOT := $(CURDIR)/build/dotnet/lib/dotnet
export DOTNET_CLI_TELEMETRY_OPTOUT := 1
export DOTNET_NOLOGO := 1

.PHONY: help demo engine lint test test-checked test-slow test-bootstrap test-projects torture bench
.PHONY: dist verify-seed bench-scaling fuzz csmith system-packages build-tools clean
.DELETE_ON_ERROR:

help:
	@grep '^| `make ' docs/development.md | sed 's/^| //; s/ |$$//; s/`//g' | awk -F ' [|] ' '{printf "%-22s%s\n", $$1, $$2}'

demo: build/dotnet $(ENGINE)
	PATH="$(CURDIR)/build:$$PATH" examples/demo.sh

engine: $(ENGINE)

lint: build/venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

test: system-packages lint build/dotnet $(ENGINE)
	ANYCC_UNDER_TEST=$(ENGINE) $(PYTEST)

test-checked: system-packages build/dotnet $(CHECKED_ENGINE)
	ANYCC_UNDER_TEST=$(CHECKED_ENGINE) $(PYTEST)

test-slow: system-packages build-tools build/dotnet $(ENGINE)
	ANYCC_UNDER_TEST=$(ENGINE) $(PYTEST) -m slow --ignore tests/bootstrap --ignore tests/projects

test-bootstrap: system-packages build/dotnet $(ENGINE)
	ANYCC_UNDER_TEST=$(ENGINE) $(PYTEST) -m slow tests/bootstrap

verify-seed: system-packages $(ENGINE)
	$(ENGINE) self verify-seed
	$(CC) -o bootstrap bootstrap.c
	PATH="$$($(BIN)/python -c 'import ziglang; print(ziglang.__path__[0])'):$$PATH" ./bootstrap

test-projects: system-packages build-tools build/dotnet $(ENGINE)
	ANYCC_UNDER_TEST=$(ENGINE) $(PYTEST) -m slow tests/projects

torture: system-packages build/dotnet $(ENGINE)
	ANYCC_UNDER_TEST=$(ENGINE) $(BIN)/python -m tests.c.torture $(TORTURE)

bench: system-packages build/dotnet $(ENGINE)
	ANYCC_UNDER_TEST=$(ENGINE) $(BIN)/python -m bench $(or $(BENCH),--wasm --scale 100 --scale 25)

dist: build/dotnet $(ENGINE)
	$(BIN)/python packaging/dotnet/pack.py dist $(ENGINE)

bench-scaling: $(ENGINE)
	ANYCC_UNDER_TEST=$(ENGINE) $(BIN)/python -m bench.scaling $(BENCH)

fuzz: $(CHECKED_ENGINE)
	for reader in c dialect object; do \
	    ANYCC_UNDER_TEST=$(CHECKED_ENGINE) $(BIN)/python -m tests.fuzz $$reader $(FUZZ) || exit; \
	done

csmith: system-packages build/dotnet $(ENGINE)
	.ci/need csmith libcsmith-dev gcc-multilib
	ANYCC_UNDER_TEST=$(ENGINE) $(BIN)/python -m tests.fuzz.csmith $(FUZZ)

$(ENGINE): $(SOURCES) build/venv/ready
	$(BIN)/python -m anycc self build -o $@

$(CHECKED_ENGINE): $(ENGINE)
	$(ENGINE) self build --checked -o $@

build/venv/ready: pyproject.toml
	$(PYTHON) -c 'import ensurepip' 2>/dev/null || .ci/need python3-venv
	$(PYTHON) -m venv build/venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

build/dotnet: | build/venv/ready
	$(BIN)/python -m anycc.host.fetch_dotnet $@ dotnet-sdk

system-packages:
	.ci/need gcc libc6-dev tcl xz-utils bzip2 clang-19 tcc qemu-user time cmake

build-tools:
	.ci/need autoconf automake ccache distcc libtool meson ninja-build pkg-config

clean:
	rm -rf build dist bootstrap
