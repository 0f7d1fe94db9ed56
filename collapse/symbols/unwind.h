/* One step up a copied x86 stack, by the call frame information in a binary. */
#pragma once

#include "collapse/symbols/binary.h"

enum { REGISTER_COUNT = 17 };

struct unwinding {
    uint64_t registers[REGISTER_COUNT]; /* by their DWARF numbers */
    unsigned word_size, frame_register, stack_register, pc_register;
    struct slice stack; /* a copy, from `stack_address` up */
    uint64_t stack_address;
    bool is_exact; /* the program counter is where the code stopped, and not a return address */
};

/* From the registers that perf sampled, which `mask` selects. False if those that matter are not there. */
bool unwind_begin(struct unwinding *unwinding, bool is_32_bit, uint64_t mask, struct slice registers,
                  struct slice stack);

/* An address within the instruction that the frame is at. */
static inline uint64_t unwind_address(const struct unwinding *unwinding)
{
    return unwinding->registers[unwinding->pc_register] - !unwinding->is_exact;
}

/* NULL if the loaded binary has no rule for the address. A rule lasts as long as its binary. */
const struct unwind_rule *unwind_rule_at(struct binary *binary, uint64_t address);

enum unwind_result { UNWIND_STEPPED, UNWIND_ENDED, UNWIND_OUT_OF_STACK };

/* With no rule, it follows the frame pointer. */
enum unwind_result unwind_step(struct unwinding *unwinding, const struct unwind_rule *rule);

void unwind_rules_free(struct unwind_rules *rules);
