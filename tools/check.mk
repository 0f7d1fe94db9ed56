# Tests, linters, the benchmark and the demo.
.PHONY: test test-programs test-unit test-cli test-viewer test-sanitizers test-portability test-shipping fuzz lint format bench demo

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
C_FILES := $(SOURCES) $(wildcard tests/*/*.c bench/*.c)
HEADERS := $(wildcard $(addsuffix *.h,$(sort $(dir $(C_FILES)))))

$(UNIT_TESTS): LDLIBS += -lcmocka
$(UNIT_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/obj/tests/unit/support.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)
-include $(wildcard $(BUILD)/obj/tests/*/*.d)

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

test: test-programs test-viewer test-shipping
test-programs: test-unit test-cli

test-unit: $(UNIT_TESTS)
	@set -e; for test in $^; do $(EMULATOR) $$test; done

test-cli: all
	FLASHOVER_BIN=$(BUILD) bats tests/cli

test-shipping: all docs
	FLASHOVER_BIN=$(BUILD) bats tests/shipping

test-viewer: all node_modules
	FLASHOVER_BIN=$(BUILD) npm test

test-sanitizers:
	CUT_STRIDE=97 $(MAKE) BUILD=$(BUILD)/asan CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all' test-programs
	CUT_STRIDE=997 $(MAKE) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g -fsanitize=thread' test-programs

$(BUILD)/tests/fuzz: $(BUILD)/obj/tests/fuzz/fuzz.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

# make fuzz [FUZZ='libFuzzer options'] [TARGETS='perf gdb']
FUZZ ?= -max_total_time=300
fuzz: all
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' \
	    $(BUILD)/fuzz/tests/fuzz
	tests/fuzz/run $(BUILD) '$(FUZZ)' $(TARGETS)

# clang; no optional libraries; and 64-bit Arm under qemu, if its compiler and libraries are installed.
test-portability:
	CUT_STRIDE=97 $(MAKE) BUILD=$(BUILD)/clang CC=clang CFLAGS='-O2 -Werror' test-unit
	CUT_STRIDE=97 $(MAKE) BUILD=$(BUILD)/plain WITH_ELFUTILS=no WITH_LIBIBERTY=no CFLAGS='-O2 -Werror' all test-unit
	FLASHOVER_BIN=$(BUILD)/plain bats --filter 'goes through perf script' tests/cli/perf_data.bats
ifeq ($(wildcard /usr/lib/aarch64-linux-gnu/libcmocka.so),)
	@echo 'Skipping Arm: run tools/install-deps arm64 first.'
else
	CUT_STRIDE=997 $(MAKE) BUILD=$(BUILD)/arm64 CC=aarch64-linux-gnu-gcc CFLAGS='-O2 -Werror' EMULATOR=qemu-aarch64 all test-unit
	$(MAKE) all
	qemu-aarch64 $(BUILD)/arm64/flamegraph -q -n3 share/demo/python.perf.txt.zst > $(BUILD)/arm64/demo.svg
	$(BUILD)/flamegraph -q share/demo/python.perf.txt.zst | cmp - $(BUILD)/arm64/demo.svg
endif

# A stamp for each file lets make run clang-tidy in parallel, and only on what changed.
$(BUILD)/tidy/%.ok: %.c .clang-tidy $(HEADERS)
	clang-tidy --quiet $< -- $(OWN_CPPFLAGS) $(WARNINGS) -Werror 2>&1 | { ! grep -v 'warnings\? generated'; }
	@mkdir -p $(@D) && touch $@

lint: node_modules $(C_FILES:%.c=$(BUILD)/tidy/%.ok)
	clang-format --dry-run --Werror $(C_FILES) $(HEADERS) $(wildcard tests/*/*.cpp)
	! grep -rn '#include "\(collapse\|flamegraph\)/' core && ! grep -rn '#include "flamegraph/' collapse
	node tools/lint-bats.js $(wildcard tests/*/*.bats tests/*/*.bash)
	npm run lint

format:
	clang-format -i $(C_FILES) $(HEADERS)

# make bench [INPUTS=folder] [ONLY=regex]
bench: all
	node bench/run.js --bin $(BUILD) --only '$(ONLY)' $(INPUTS)

demo: all
	tools/demo $(BUILD) out.svg
