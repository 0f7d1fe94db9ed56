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

/* How to get a value. Nearly all are at an offset from something, and skip the interpreter. */
struct recipe {
    int64_t offset;
    const Dwarf_Op *operations; /* libdw's, or NULL */
    uint16_t operation_count;
    uint8_t target, base; /* registers; a base of REGISTER_COUNT is the frame's address */
    bool is_value;        /* and not the address where it is saved */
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
