/* A binary's call frame information, compiled into rules. The rule for an address says how to get the caller's
 * registers from those of a function that has stopped at that address. unwind.h applies the rules. */
#pragma once

#include "collapse/symbols/binary.h"

#include <elfutils/libdw.h>

enum { REGISTER_COUNT = 33 };

/* A recipe's `base` when it starts from the frame's address (DWARF's CFA) instead of from a register. */
enum { FRAME_ADDRESS = REGISTER_COUNT };

/* DWARF and perf number arm64's registers alike. */
enum { ARM64_FRAME = 29, ARM64_LINK = 30, ARM64_STACK = 31, ARM64_PC = 32 };

/* How to compute one value. Nearly every recipe is just `base` plus `offset`. The others have `operations`, a DWARF
 * expression that must be interpreted. */
struct recipe {
    int64_t offset;
    const Dwarf_Op *operations; /* owned by libdw, or NULL */
    uint16_t operation_count;
    uint8_t target, base; /* register numbers; `base` may also be FRAME_ADDRESS */
    bool is_value;        /* the result is the value itself, and not the address where it is saved */
};

struct unwind_rule {
    struct recipe frame_address;
    bool is_signal_frame, is_outermost;
    bool returns_by_register; /* the return address is still where the call put it */
    uint8_t return_register;
    size_t count;
    struct recipe saved[];
};

/* Returns the rule for an address in a loaded binary, or NULL if it has none. The binary owns the rule. Any thread may
 * call this. */
const struct unwind_rule *unwind_rule_at(struct binary *binary, uint64_t address);

void unwind_rules_free(struct unwind_rules *rules);
