# The programs and what goes into them.
.PHONY: all
PROGRAM_FOLDER ?= $(BUILD)
PROGRAMS := $(addprefix $(PROGRAM_FOLDER)/,stackcollapse flamegraph difffolded)
NAMES := $(notdir $(PROGRAMS))
all: $(PROGRAMS)

# Optional libraries are looked for once in each build folder. `make WITH_LIBIBERTY=no` leaves one out.
$(BUILD)/config.mk: tools/find-libraries
	@mkdir -p $(@D)
	tools/find-libraries $(CC) $(CPPFLAGS) $(LDFLAGS) > $@
-include $(BUILD)/config.mk

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla -Wno-unused-parameter -Wno-missing-field-initializers
OWN_CPPFLAGS := -std=c11 -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DFLASHOVER_VERSION='"$(VERSION)"'
LIBRARIES := -lexpat -lyajl -llzma -lzstd -lz
ifeq ($(WITH_LIBIBERTY),yes)
OWN_CPPFLAGS += -DHAVE_LIBIBERTY
LIBRARIES += -liberty
endif
ifeq ($(WITH_ELFUTILS),yes)
OWN_CPPFLAGS += -DHAVE_ELFUTILS
LIBRARIES := -ldw -lelf $(LIBRARIES)
ARCHIVES_NEED := -lbz2
else
LEFT_OUT := $(filter-out %/demangle.c %/demangle_guards.c,$(wildcard collapse/symbols/*.c)) \
    $(addprefix collapse/formats/perf/,binaries.c inlined.c late_names.c ordering.c record_marks.c resolver.c sample.c samples_reader.c tasks.c)
endif
# Loading seven shared libraries takes longer than reading a small profile, so their archives are linked in if they exist.
ifeq ($(LINK_IN),yes)
LINKED := -Wl,-Bstatic $(LIBRARIES:-lyajl=-lyajl_s) $(ARCHIVES_NEED) -Wl,-Bdynamic -lm
else
LINKED := $(LIBRARIES) -lm
endif
COMPILE = $(CC) $(OWN_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) -fPIC -fvisibility=hidden -pthread -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread $^ $(LINKED) $(LDLIBS) -o $@

FOLDERS := cli record lib flamegraph export collapse profile core
SOURCES := $(filter-out $(LEFT_OUT),$(sort $(wildcard $(FOLDERS:=/*.c) collapse/*/*.c collapse/*/*/*.c)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/viewer.o
# All the code but the programs' mains. The programs, the library and the tests each take from it what they use.
PARTS := $(BUILD)/parts.a

$(PROGRAMS): $(PROGRAM_FOLDER)/%: $(BUILD)/obj/cli/%_main.o $(PARTS)
	@mkdir -p $(@D)
	$(LINK)

$(PARTS): $(filter-out %main.o,$(OBJECTS))
	@rm -f $@
	$(AR) qcs $@ $^

# libflashover. The number in its name changes only when programs that use it must be built again.
.PHONY: library
SONAME := libflashover.so.0
OBJCOPY ?= objcopy
library: $(BUILD)/$(SONAME) $(BUILD)/libflashover.a

$(BUILD)/$(SONAME): $(BUILD)/obj/lib/flashover.o $(PARTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--exclude-libs,ALL -pthread $^ $(LIBRARIES) -lm $(LDLIBS) -o $@

# One object in which only the public names are global, so that none of the others can clash with a program's own.
$(BUILD)/libflashover.a: $(BUILD)/obj/lib/flashover.o $(PARTS)
	$(CC) -r -nostdlib $^ -o $(BUILD)/obj/flashover.o
	$(OBJCOPY) --wildcard --keep-global-symbol='fo_*' $(BUILD)/obj/flashover.o
	@rm -f $@
	$(AR) qcs $@ $(BUILD)/obj/flashover.o

$(BUILD)/obj/%.o: %.c $(BUILD)/config.mk tools/build.mk
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/obj/viewer.o: $(BUILD)/viewer.c
	@mkdir -p $(@D)
	$(COMPILE)

VIEWER_MODULES := $(sort $(wildcard share/viewer/*/*.js)) share/viewer/main.js
VIEWER_STYLES := $(sort $(wildcard share/viewer/*.css))
# Imports, exports, comment lines and indentation go, since every graph carries the result.
STRIP := sed -e 's/^ *//' -e '/^import /d' -e 's/^export //' -e '/^\/[/*]/d' -e '/^\*/d' -e '/^$$/d'
$(BUILD)/viewer.js: $(VIEWER_MODULES) tools/build.mk
	@mkdir -p $(@D)
	{ echo '(() => {"use strict";' && $(STRIP) $(VIEWER_MODULES) && echo '})();'; } > $@

$(BUILD)/viewer.c: tools/embed $(BUILD)/viewer.js share/viewer/unzip.js $(VIEWER_STYLES)
	$(STRIP) $(VIEWER_STYLES) | tools/embed viewer_style > $@
	{ $(STRIP) share/viewer/unzip.js && printf 'runZipped(`' && gzip -9n < $(BUILD)/viewer.js | base64 && echo '`);'; } \
	    | tools/embed viewer_script >> $@

-include $(OBJECTS:.o=.d)
