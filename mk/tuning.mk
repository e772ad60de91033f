# The race against Kernel Tuner, and the layer that makes a driver lie to the tuner's tests.

BENCHMARKS += bench-tuning
.PHONY: bench-tuning
bench-tuning: all $(VENV)
	$(VENV)/bin/python bench/tuning_time.py $(BUILD)/wgtune

test-programs: $(BUILD)/tests/libfault-layer.so

$(BUILD)/tests/libfault-layer.so: $(call objects,tests/programs/fault_layer.c tests/programs/small_layer.c)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,--version-script=tuner/layer/exports.map -o $@ $^
