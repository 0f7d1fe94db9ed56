/* Walks up perf's copy of a thread's stack, one frame at a time, on x86 or arm64. */
#pragma once

#include "collapse/symbols/architecture.h"
#include "collapse/symbols/unwind_rules.h"

/* What perf sampled of a thread. */
struct thread_state {
    enum architecture architecture;
    bool is_32_bit;
    uint64_t register_mask; /* which registers are there, by perf's numbers */
    struct slice registers, stack;
    uint64_t highest_code_address;
};

struct unwinding {
    uint64_t registers[REGISTER_COUNT]; /* by their DWARF numbers */
    bool is_arm64;
    unsigned word_size, frame_register, stack_register, pc_register;
    struct slice stack; /* a copy, from `stack_address` up */
    uint64_t stack_address;
    uint64_t address_mask; /* clears the signature that arm64's pointer authentication adds to an address */
    bool is_exact;         /* the program counter is where the code stopped, and not a return address */
    bool is_stack_unknown; /* on arm64, a frame pointer does not tell where its frame ends */
};

/* Starts at the sample's innermost frame. Returns false if the sample lacks the stack pointer or the program
 * counter. */
bool unwind_begin(struct unwinding *unwinding, const struct thread_state *state);

/* Returns an address within the current frame's instruction. A return address lies just after its call, so 1 is taken
 * off. */
static inline uint64_t unwind_address(const struct unwinding *unwinding)
{
    return unwinding->registers[unwinding->pc_register] - !unwinding->is_exact;
}

enum unwind_result {
    UNWIND_STEPPED,
    UNWIND_LEFT_SIGNAL_FRAME, /* it stepped too, out of the trampoline that a signal handler returns to */
    UNWIND_ENDED,
    UNWIND_OUT_OF_STACK
};

/* Moves to the caller's frame. If `rule` is NULL, it follows the frame pointer. */
enum unwind_result unwind_step(struct unwinding *unwinding, const struct unwind_rule *rule);

/* Steps out of one of the trampolines that `python -X perf` puts around each function. They have no rules. */
enum unwind_result unwind_python_trampoline(struct unwinding *unwinding);

/* On arm64, a function that has not saved its link register has no frame record, so a chain of frame pointers skips
 * its caller. Gives the return address into that caller, or 0 if the leaf's rule does not show that it was skipped. */
uint64_t unwind_skipped_caller(const struct thread_state *state, const struct unwind_rule *leaf_rule);
