# The race against Kernel Tuner, and the layer that makes a driver lie to the tuner's tests.

BENCHMARKS += bench-tuning
.PHONY: bench-tuning
bench-tuning: all $(VENV)
	$(VENV)/bin/python bench/tuning_time.py $(BUILD)/wgtune
