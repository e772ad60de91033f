# `make bench-search` measures the search on simulated kernels, and on the T4 files in the folder
# LANDSCAPES, whose subfolder benchmark_hub has those with compile-time parameters.

BENCHMARKS += bench-search
SEARCH_BENCHMARKS := $(BUILD)/bench/search_regret $(BUILD)/bench/search_simulated
SIZE_LANDSCAPES = $(if $(LANDSCAPES),$(wildcard $(LANDSCAPES)/*.json*))
PARAM_LANDSCAPES = $(if $(LANDSCAPES),$(wildcard $(LANDSCAPES)/benchmark_hub/*.json*))

$(BUILD)/bench/search_%: $(BUILD)/obj/bench/search_%.o $(BUILD)/obj/tests/support/simulation.o \
		$(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(TOOL_LIBS)

test-programs: $(SEARCH_BENCHMARKS)

.PHONY: bench-search
bench-search: $(SEARCH_BENCHMARKS)
	$(BUILD)/bench/search_simulated
	$(if $(LANDSCAPES),,@echo "Set LANDSCAPES to a folder of T4 files to measure regret too.")
	$(if $(SIZE_LANDSCAPES),$(BUILD)/bench/search_regret -e 20 $(SIZE_LANDSCAPES))
	$(if $(SIZE_LANDSCAPES),$(BUILD)/bench/search_regret $(SIZE_LANDSCAPES))
	$(if $(PARAM_LANDSCAPES),$(BUILD)/bench/search_regret -e 100 $(PARAM_LANDSCAPES))
