# The helper of the data file tests, and the benchmark of filling buffers.

test-programs: $(BUILD)/tests/dump_arg

$(BUILD)/tests/dump_arg: $(BUILD)/obj/tests/programs/dump_arg.o $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(TOOL_LIBS)

$(BUILD)/bench/fill: $(BUILD)/obj/bench/fill.o $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(TOOL_LIBS)

BENCHMARKS += bench-fill
.PHONY: bench-fill
bench-fill: $(BUILD)/bench/fill
	$<
