# `make bench` runs each target that the other files add to BENCHMARKS, never two at once.
# A target that needs the Python peers depends on $(VENV).

VENV ?= $(or $(WGTUNE_VENV),build/venv)

.PHONY: bench venv $(VENV)

bench: all
	@failed=; \
	for target in $(BENCHMARKS); do \
		printf '\n== %s\n' $$target; \
		$(MAKE) --no-print-directory $$target || failed="$$failed $$target"; \
	done; \
	test -z "$$failed" || { echo "Failed:$$failed" >&2; exit 1; }

venv: $(VENV)

# pip runs every time: it is quick when nothing is missing, and finishes an interrupted install.
$(VENV):
	@test -x $@/bin/pip || { scripts/setup.sh venv && /usr/bin/python3 -m venv $@; }
	@$@/bin/python -m pip install --quiet --disable-pip-version-check -r scripts/requirements.txt

BENCHMARKS += bench-merge
.PHONY: bench-merge
bench-merge: all
	PYTHONPATH=tests/support python3 -B bench/merge.py $(BUILD)/wgtune
