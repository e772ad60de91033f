# `make bench-kernels` tunes the bundled kernels and times them beside a copy, CLBlast and OpenCV.
# KERNELS_FLAGS go to bench/kernels.py, such as "--size 1920x1080 --only transpose".

BENCHMARKS += bench-kernels

.PHONY: bench-kernels
bench-kernels: $(BUILD)/wgtune $(BUILD)/bench/kernel_clock.so $$(VENV)
	$(VENV)/bin/python bench/kernels.py --build $(BUILD) $(KERNELS_FLAGS)

$(BUILD)/bench/kernel_clock.so: $(BUILD)/obj/bench/kernel_clock.o
	@mkdir -p $(@D)
	$(LINK) -shared -o $@ $^ -lOpenCL -ldl
