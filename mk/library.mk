# libwgtune, shared and static, its example and its benchmarks.

SONAME := libwgtune.so.0
LIBRARY_LIBS := -lOpenCL -lsqlite3
OBJCOPY ?= objcopy

all: $(BUILD)/libwgtune.so $(BUILD)/libwgtune.a $(BUILD)/examples/lookup

# One object with what the lookup needs of core and db, in which only wgtune_* is global, so that
# not even the static library can clash with a program's own names.
$(BUILD)/obj/libwgtune.o: $(call objects,tuner/lookup/*.c) $(BUILD)/internal.a
	$(LD) -r -o $@ $^
	$(OBJCOPY) --wildcard --keep-global-symbol='wgtune_*' $@

$(BUILD)/libwgtune.a: $(BUILD)/obj/libwgtune.o
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/$(SONAME): $(BUILD)/obj/libwgtune.o tuner/lookup/exports.map
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script,tuner/lookup/exports.map \
		-Wl,--no-undefined -o $@ $< $(LIBRARY_LIBS)

$(BUILD)/libwgtune.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# How a program in a folder of $(BUILD) links the shared library.
USE_LIBRARY := -L$(BUILD) -lwgtune -Wl,-rpath,'$$ORIGIN/..'

$(BUILD)/examples/lookup: $(BUILD)/obj/examples/lookup/lookup.o $(BUILD)/libwgtune.so
	@mkdir -p $(@D)
	$(LINK) -o $@ $< $(USE_LIBRARY) -lOpenCL

BENCHMARKS += bench-lookup
.PHONY: bench-lookup

$(BUILD)/obj/bench/lookup.o: WARNINGS += -Wno-unused-parameter

LIVE_KERNEL := $(call objects,tests/support/live_kernel.c tests/support/sample_runs.c)

$(BUILD)/bench/lookup: $(BUILD)/obj/bench/lookup.o $(LIVE_KERNEL) $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(TOOL_LIBS)

bench-lookup: $(BUILD)/bench/lookup $(BUILD)/wgtune
	$^ $(BUILD)/bench/lookup.db

# Each of ESTIMATE_RANGES is PROFILE:FROM:TO.
ESTIMATE_RANGES ?= transpose:512x512:3072x3072 convolution:512x512:2048x2048 hough:256x256:640x640
ESTIMATE_COUNT ?= 50

BENCHMARKS += bench-estimates
.PHONY: bench-estimates

$(BUILD)/bench/estimates: $(BUILD)/obj/bench/estimates.o $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(TOOL_LIBS)

bench-estimates: $(BUILD)/bench/estimates
	$(foreach range,$(ESTIMATE_RANGES),$< $(<D) $(subst :, ,$(range)) $(ESTIMATE_COUNT) &&) true

SPLIT_SIZE ?= 4099x4099

BENCHMARKS += bench-split
.PHONY: bench-split

$(BUILD)/bench/split: $(BUILD)/obj/bench/split/split.o $(LIVE_KERNEL) $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(TOOL_LIBS)

bench-split: $(BUILD)/bench/split $(BUILD)/wgtune
	$(BUILD)/wgtune tune bench/split/transpose.json --size $(SPLIT_SIZE) --db $<.db --force
	$< $<.db bench/split/transpose.cl $(SPLIT_SIZE)
