# Tests, linters, the benchmark and the demo.
.PHONY: test test-all test-programs test-unit test-cli test-scripts test-browser test-shipping
.PHONY: test-basics test-untimed test-threads test-sanitizers test-asan test-tsan test-portability test-plain test-arm fuzz lint lint-scripts format bench demo

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
C_FILES := $(SOURCES) $(wildcard tests/*/*.c bench/*.c examples/*.c)
HEADERS := $(wildcard $(addsuffix *.h,$(sort $(dir $(C_FILES)))))

$(UNIT_TESTS): LDLIBS += -lcmocka
$(UNIT_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/obj/tests/unit/support.o $(BUILD)/obj/tests/unit/fixtures.o $(PARTS)
	@mkdir -p $(@D)
	$(LINK)
-include $(wildcard $(BUILD)/obj/tests/*/*.d)

tests/node_modules: tests/package-lock.json
	cd tests && npm ci --no-audit --no-fund
	@touch $@

test: test-programs test-scripts
test-all: test test-browser test-shipping
test-programs: test-cli test-unit

# Each file of tests is a goal, such as run/tests/cli/limits.bats, so that make can run them side by side.
runs_of = $(addprefix run/,$(wildcard $(1)))
.PHONY: $(call runs_of,tests/unit/test_*.c tests/*/*.bats tests/*/*.test.js)
test-unit: $(call runs_of,tests/unit/test_*.c)
test-cli: $(call runs_of,tests/cli/*.bats)
test-scripts: $(call runs_of,tests/viewer/*.test.js tests/tools/*.test.js)
test-browser: $(call runs_of,tests/browser/*.test.js)
test-shipping: $(call runs_of,tests/shipping/*.bats)

$(call runs_of,tests/unit/test_*.c): run/tests/unit/%.c: $(BUILD)/tests/%
	$(EMULATOR) $<

$(call runs_of,tests/*/*.bats): run/%: all
	FLASHOVER_BIN=$(BUILD) bats $*

$(call runs_of,tests/*/*.test.js): run/%: all
	FLASHOVER_BIN=$(BUILD) node --test $*

$(call runs_of,tests/browser/*.test.js): tests/node_modules
$(call runs_of,tests/shipping/*.bats) run/tests/browser/manual.test.js: docs
$(call runs_of,tests/shipping/*.bats): library

# A sanitized program is too slow to keep up with perf while it records switches.
test-untimed: test-unit $(filter-out %/waits-recorded.bats,$(call runs_of,tests/cli/*.bats))
test-threads: run/tests/unit/test_fixtures.c run/tests/unit/test_threads.c run/tests/unit/test_library.c $(patsubst %,run/tests/cli/%.bats,fleet pipeline perf_data recording waits)

test-sanitizers: test-asan test-tsan
test-asan:
	CUT_STRIDE=97 $(MAKE) BUILD=$(BUILD)/asan CFLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all' test-untimed
test-tsan:
	CUT_STRIDE=997 $(MAKE) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g1 -fsanitize=thread' test-threads

$(BUILD)/tests/fuzz: $(BUILD)/obj/tests/fuzz/fuzz.o $(PARTS)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

# make fuzz [FUZZ='libFuzzer options'] [TARGETS='perf gdb']
FUZZ ?= -max_total_time=300
fuzz: all
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' \
	    $(BUILD)/fuzz/tests/fuzz
	tests/fuzz/run $(BUILD) '$(FUZZ)' $(TARGETS)

test-portability: test-plain test-arm

# The trials with noisy input are slow, and nothing in them depends on the compiler or the processor.
test-basics: $(filter-out %/test_noise.c,$(call runs_of,tests/unit/test_*.c))

# clang, and no optional libraries. The linter and the fuzzer put the code that needs those through clang.
test-plain:
	CUT_STRIDE=997 $(MAKE) BUILD=$(BUILD)/plain CC=clang WITH_ELFUTILS=no WITH_LIBIBERTY=no CFLAGS='-O2 -Werror' all test-basics
	FLASHOVER_BIN=$(BUILD)/plain bats --filter 'goes through perf script' tests/cli/perf_data.bats

# 64-bit Arm under qemu, if its compiler and libraries are installed.
test-arm: all
ifeq ($(wildcard /usr/lib/aarch64-linux-gnu/libcmocka.so),)
	@echo 'Skipping Arm: run make deps test-arm.'
else
	CUT_STRIDE=997 $(MAKE) BUILD=$(BUILD)/arm64 CC=aarch64-linux-gnu-gcc CFLAGS='-O2 -Werror' EMULATOR=qemu-aarch64 all test-basics
	qemu-aarch64 $(BUILD)/arm64/flamegraph -q -n3 share/demo/python.perf.txt.zst > $(BUILD)/arm64/demo.svg
	$(BUILD)/flamegraph -q share/demo/python.perf.txt.zst | cmp - $(BUILD)/arm64/demo.svg
endif

# A stamp for each file lets make run clang-tidy in parallel, and only on what changed.
# The analyzer spends most of its time on the few functions whose paths it cannot exhaust, so their search is bounded.
ANALYZER_STEPS ?= 40000
$(BUILD)/tidy/%.ok: %.c .clang-tidy $(HEADERS)
	clang-tidy --quiet $< -- $(OWN_CPPFLAGS) -Ilib $(WARNINGS) -Werror -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)
	@mkdir -p $(@D) && touch $@

lint: lint-scripts $(C_FILES:%.c=$(BUILD)/tidy/%.ok)
	clang-format --dry-run --Werror $(C_FILES) $(HEADERS) $(wildcard tests/*/*.cpp docs/*.c)
	@node tools/lint-includes.js $(filter-out tests/% bench/% examples/%,$(C_FILES) $(HEADERS))

lint-scripts: tests/node_modules
	node tools/lint-bats.js $(wildcard tests/*/*.bats tests/*/*.bash)
	shellcheck .ci/run tests/fuzz/run $(filter-out %.mk %.js %.json,$(wildcard tools/*))
	tests/node_modules/.bin/eslint --config tests/eslint.config.js .
	tests/node_modules/.bin/tsc --project tests

format:
	clang-format -i $(C_FILES) $(HEADERS)

$(BUILD)/yajl-alone: $(BUILD)/obj/bench/yajl_alone.o
	$(LINK)

# make bench [INPUTS=folder] [ONLY=regex]
bench: all $(BUILD)/yajl-alone
	node bench/run.js --bin $(BUILD) --only '$(ONLY)' $(INPUTS)

demo: all
	tools/demo $(BUILD) out.svg
