# The OpenCL layer behind `wgtune record` and `wgtune run`, with its test programs and benchmarks.

LAYER := $(BUILD)/libwgtune-layer.so

all: $(LAYER)
test-programs: $(BUILD)/tests/launcher $(BUILD)/tests/racer $(BUILD)/tests/libclock-layer.so

# It must not link the ICD loader, which loads it; `-z defs` proves that it needs nothing of it.
$(LAYER): $(call objects,tuner/layer/*.c) $(BUILD)/internal.a tuner/layer/exports.map
	$(LINK) -shared -Wl,-z,defs,-z,nodelete,--version-script=tuner/layer/exports.map \
		-o $@ $(filter-out %.map,$^) -lsqlite3 -lm

$(BUILD)/tests/launcher $(BUILD)/tests/racer: $(BUILD)/tests/%: $(BUILD)/obj/tests/programs/%.o \
		$(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -lOpenCL

$(BUILD)/tests/libclock-layer.so: $(BUILD)/obj/tests/programs/clock_layer.o
$(BUILD)/bench/libkernel-time.so: $(BUILD)/obj/bench/kernel_time_layer.o
$(BUILD)/tests/libclock-layer.so $(BUILD)/bench/libkernel-time.so: \
		$(BUILD)/obj/tests/programs/small_layer.o $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,--version-script=tuner/layer/exports.map \
		-o $@ $(filter %.o,$^) $(BUILD)/internal.a -lm

$(BUILD)/bench/layer_client: $(BUILD)/obj/bench/layer_client.o $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -lOpenCL -lm

BENCHMARKS += bench-layer bench-programs
.PHONY: bench-layer bench-programs

# LAYER_SIDES are the sides of the transposed squares; the default suits a GPU.
bench-layer: all $(BUILD)/bench/layer_client
	BUILD=$(BUILD) bench/layer_transpose.sh $(LAYER_SIDES)
	python3 bench/layer_overhead.py $(BUILD)

bench-programs: all $(BUILD)/bench/libkernel-time.so $(VENV)
	$(VENV)/bin/python bench/layer_programs.py $(BUILD)
