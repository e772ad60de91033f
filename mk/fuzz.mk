# `make fuzz` runs each libFuzzer target in tests/fuzz/ for FUZZ_SECONDS; `make fuzz-npy` runs one.
# The corpus grows in build/fuzz/corpus/, where the input behind a failure is saved too.

FUZZ_SECONDS ?= 60
FUZZ_TARGETS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SANITIZERS := -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

.PHONY: fuzz fuzz-programs fuzz-setup $(FUZZ_TARGETS:%=fuzz-%)
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzz-setup
	cd build/fuzz/corpus && ../bin/$* $* -max_total_time=$(FUZZ_SECONDS) -timeout=10 \
		-verbosity=0 -print_final_stats=1 -artifact_prefix=$*-

fuzz-setup:
	$(MAKE) CC=clang BUILD=build/fuzz CFLAGS='-O1 -g' SANITIZERS='$(FUZZ_SANITIZERS)' fuzz-programs
	PYTHONPATH=tests/support /usr/bin/python3 -B tests/fuzz/seeds.py build/fuzz/corpus

fuzz-programs: $(FUZZ_TARGETS:%=$(BUILD)/bin/%)

FUZZED_OBJECTS := $(call objects,$(patsubst %,tuner/%/*.c,core profile replay search)) \
	$(call embedded,bundle)

$(FUZZ_TARGETS:%=$(BUILD)/bin/%): $(BUILD)/bin/%: $(BUILD)/obj/tests/fuzz/%.o $(FUZZED_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(TOOL_LIBS)
