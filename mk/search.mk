# `make bench-search` measures the search on simulated kernels. With LANDSCAPES, a folder of T4
# files, it also measures regret beside Kernel Tuner's best strategies. Files with compile-time
# parameters go in the subfolder benchmark_hub.

BENCHMARKS += bench-search
SEARCH_BENCHMARKS := $(BUILD)/bench/search_regret $(BUILD)/bench/search_simulated
SIZE_LANDSCAPES = $(if $(LANDSCAPES),$(wildcard $(LANDSCAPES)/*.json*))
PARAM_LANDSCAPES = $(if $(LANDSCAPES),$(wildcard $(LANDSCAPES)/benchmark_hub/*.json*))
SEARCH_PEER = $(VENV)/bin/python bench/search_peer.py

$(SEARCH_BENCHMARKS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/obj/tests/support/simulation.o \
		$(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(TOOL_LIBS)

.PHONY: bench-search
bench-search: $(SEARCH_BENCHMARKS) $(if $(LANDSCAPES),$$(VENV))
	@$(BUILD)/bench/search_simulated
ifeq ($(SIZE_LANDSCAPES)$(PARAM_LANDSCAPES),)
	@echo "Set LANDSCAPES to a folder of T4 files to measure regret too."
endif
ifneq ($(SIZE_LANDSCAPES),)
	@$(BUILD)/bench/search_regret -e 20 $(SIZE_LANDSCAPES)
	@$(SEARCH_PEER) --strategy pso --evaluations 20 --powers-of-two $(SIZE_LANDSCAPES)
	@$(BUILD)/bench/search_regret $(SIZE_LANDSCAPES)
	@$(SEARCH_PEER) --strategy bayes_opt --evaluations 40 --powers-of-two $(SIZE_LANDSCAPES)
endif
ifneq ($(PARAM_LANDSCAPES),)
	@$(BUILD)/bench/search_regret -e 100 $(PARAM_LANDSCAPES)
	@$(SEARCH_PEER) --strategy simulated_annealing --evaluations 100 $(PARAM_LANDSCAPES)
	@$(SEARCH_PEER) --strategy genetic_algorithm --evaluations 200 $(PARAM_LANDSCAPES)
endif
