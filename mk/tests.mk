# `make test-programs` builds what the tests run; scripts/test.sh runs them.

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))

.PHONY: test-programs
test-programs: all $(UNIT_TESTS)

$(BUILD)/obj/tests/%.o: WARNINGS := -Wall -Wextra -Wno-unused-parameter

$(BUILD)/tests/support.a: $(call objects,tests/support/*.c)
	@mkdir -p $(@D)
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/tests/test_%: $(BUILD)/obj/tests/unit/test_%.o $(BUILD)/tests/support.a $(BUILD)/internal.a
	$(LINK) -o $@ $^ -lcmocka $(TOOL_LIBS)
