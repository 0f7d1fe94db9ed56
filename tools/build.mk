# The programs and what goes into them.
.PHONY: all
PROGRAMS := $(BUILD)/stackcollapse $(BUILD)/flamegraph $(BUILD)/difffolded
all: $(PROGRAMS)

# Optional libraries are looked for once in each build folder. `make WITH_LIBIBERTY=no` leaves one out.
$(BUILD)/config.mk: tools/find-libraries
	@mkdir -p $(@D)
	tools/find-libraries $(CC) $(CPPFLAGS) $(LDFLAGS) > $@
-include $(BUILD)/config.mk

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla -Wno-unused-parameter -Wno-missing-field-initializers
OWN_CPPFLAGS := -std=c11 -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DFLASHOVER_VERSION='"$(VERSION)"'
LIBRARIES := -lexpat -lyajl -llzma -lzstd -lz -lm
ifeq ($(WITH_LIBIBERTY),yes)
OWN_CPPFLAGS += -DHAVE_LIBIBERTY
LIBRARIES += -liberty
endif
ifeq ($(WITH_ELFUTILS),yes)
OWN_CPPFLAGS += -DHAVE_ELFUTILS
LIBRARIES += -ldw -lelf
else
LEFT_OUT := $(filter-out %/demangle.c,$(wildcard collapse/symbols/*.c)) \
    $(addprefix collapse/formats/perf/,binaries.c inlined.c late_names.c ordering.c record_marks.c resolver.c sample.c samples_reader.c tasks.c)
endif
COMPILE = $(CC) $(OWN_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) -pthread -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread $^ $(LIBRARIES) $(LDLIBS) -o $@

FOLDERS := cli record flamegraph export collapse profile core
SOURCES := $(filter-out $(LEFT_OUT),$(sort $(wildcard $(FOLDERS:=/*.c) collapse/*/*.c collapse/*/*/*.c)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/viewer.o
LIBRARY := $(BUILD)/libflashover.a

$(PROGRAMS): $(BUILD)/%: $(BUILD)/obj/cli/%_main.o $(LIBRARY)
	$(LINK)

$(LIBRARY): $(filter-out %main.o,$(OBJECTS))
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c $(BUILD)/config.mk tools/build.mk
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/obj/viewer.o: $(BUILD)/viewer.c
	@mkdir -p $(@D)
	$(COMPILE)

VIEWER_MODULES := $(sort $(wildcard share/viewer/*/*.js)) share/viewer/main.js
VIEWER_STYLES := $(sort $(wildcard share/viewer/*.css))
$(BUILD)/viewer.js: tools/minify.awk $(VIEWER_MODULES)
	@mkdir -p $(@D)
	awk -f $^ > $@

$(BUILD)/viewer.c: tools/embed $(BUILD)/viewer.js $(VIEWER_STYLES)
	sed -e 's/^ *//' -e '/^\/\*/d' -e '/^\*/d' -e '/^$$/d' $(VIEWER_STYLES) | tools/embed viewer_style > $@
	tools/embed viewer_script < $(BUILD)/viewer.js >> $@

-include $(OBJECTS:.o=.d)
