# `make` builds the tool, the library and the layer into build/.
# `make SANITIZE=1` builds them with ASan and UBSan into build/sanitize/.
# The files in mk/ add the other targets.

VERSION := $(shell sed -n 's/.*WGTUNE_VERSION "\(.*\)"/\1/p' tuner/include/wgtune.h)

CFLAGS ?= -O2 -g
ifdef SANITIZE
BUILD ?= build/sanitize
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif
BUILD ?= build

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
PROJECT_FLAGS := -std=c11 -Ituner/include -Ituner -I. -D_GNU_SOURCE \
	-DCL_TARGET_OPENCL_VERSION=300 -DCL_USE_DEPRECATED_OPENCL_1_2_APIS
COMPILE = $(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) $(SANITIZERS) -fPIC -pthread -MMD -MP
LINK = $(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) -pthread -Wl,--as-needed
TOOL_LIBS := -lOpenCL -lsqlite3 -lcjson -lpng -lz -lm

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))

# Files in other languages, as the tables `embedded_<name>`.
EMBED_bundle := $(wildcard kernels/*.cl profiles/*.json)
EMBED_db := $(wildcard db/*.sql db/*/*.sql)
EMBED_measure := $(wildcard tuner/measure/*.cl)
EMBED_report := $(wildcard tuner/report/assets/*)
embedded = $(patsubst %,$(BUILD)/obj/embedded/%.o,$(1))

# All that the tool and the unit tests share.
INTERNAL_FOLDERS := $(addprefix tuner/,core profile init search replay measure tune lookup report capture record) db kernels
INTERNAL_OBJECTS := $(call objects,$(addsuffix /*.c,$(INTERNAL_FOLDERS))) \
	$(call embedded,bundle db measure report)

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(BUILD)/wgtune

$(BUILD)/wgtune: $(call objects,tuner/cli/*.c) $(BUILD)/internal.a
	$(LINK) -o $@ $^ $(TOOL_LIBS)

$(BUILD)/internal.a: $(INTERNAL_OBJECTS)
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# The folders are prerequisites so that a removed file is noticed.
$(BUILD)/obj/embedded/%.o: $$(EMBED_$$*) $$(sort $$(dir $$(EMBED_$$*))) scripts/embed.sh
	@mkdir -p $(@D)
	scripts/embed.sh embedded_$* $(sort $(EMBED_$*)) >$(@:.o=.c)
	$(COMPILE) -c -o $@ $(@:.o=.c)

clean:
	$(RM) -r build

include $(sort $(wildcard mk/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
