# `make` builds the programs. docs/building.md and CONTRIBUTING.md list the other targets.
VERSION := 0.2.0
BUILD ?= build
CFLAGS ?= -O2 -g

.DELETE_ON_ERROR:
.SUFFIXES:

# Tests and linters use every core, unless -j says otherwise. An inner make shares the outer one's jobs.
ifeq ($(MAKELEVEL),0)
ifneq ($(filter test% lint,$(MAKECMDGOALS)),)
MAKEFLAGS += -j$(shell nproc) --output-sync=target --no-print-directory
endif
endif

ifneq ($(filter deps clean,$(MAKECMDGOALS)),)
# These change what the build finds, so the other goals wait for them and run in a make of their own.
LATER := $(filter-out deps clean,$(MAKECMDGOALS))
.PHONY: deps clean later $(LATER)
deps: | $(filter clean,$(MAKECMDGOALS))
	tools/install-deps $(LATER)
	rm -f $(BUILD)/config.mk
clean:
	rm -rf $(BUILD)
$(LATER): later
	@:
later: $(filter deps clean,$(MAKECMDGOALS))
	$(MAKE) $(LATER)
else
include tools/build.mk
include tools/manual.mk
include tools/check.mk
include tools/ship.mk
endif
