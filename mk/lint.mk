# `make lint` checks every file's format and runs the linters; `scripts/setup.sh lint` installs
# them. The source, unlike tests and benchmarks, must also pass -Werror and mypy --strict.

lint_files = $(sort $(shell find $(wildcard $(1)) -type f -name '$(2)' -not -path '*/build/*'))

SOURCE_FOLDERS := tuner db kernels examples python scripts packaging
ALL_FOLDERS := $(SOURCE_FOLDERS) tests bench
LINT_STAMPS := $(patsubst %,build/lint/%.ok,$(call lint_files,$(ALL_FOLDERS),*.c))
LINT_HEADERS := $(call lint_files,$(ALL_FOLDERS),*.h)

.PHONY: lint lint-format lint-c lint-python lint-shell
lint: lint-format lint-shell lint-python lint-c

lint-format:
	clang-format --dry-run --Werror $(call lint_files,$(ALL_FOLDERS),*.[ch])

lint-c: $(LINT_STAMPS)

build/lint/%.ok: LINT_WARNINGS := $(WARNINGS) -Werror
build/lint/tests/%.ok build/lint/bench/%.ok: LINT_WARNINGS := -w

# clang-tidy counts the warnings that it suppressed, so its output shows only after a failure.
build/lint/%.ok: % $(LINT_HEADERS) .clang-tidy
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(LINT_WARNINGS) -O2 -c -o /dev/null $<
	clang-tidy --quiet $< -- $(PROJECT_FLAGS) >$@ 2>&1 || { cat $@; exit 1; }

lint-python: $(VENV)
	$(VENV)/bin/ruff check --quiet .
	$(VENV)/bin/ruff format --quiet --check $(call lint_files,$(ALL_FOLDERS),*.py)
	$(VENV)/bin/mypy --strict --no-error-summary $(call lint_files,$(SOURCE_FOLDERS),*.py)

lint-shell:
	shellcheck .ci/run $(call lint_files,$(ALL_FOLDERS),*sh)
