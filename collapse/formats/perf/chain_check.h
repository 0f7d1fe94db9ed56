/* Judges one sample's call chain: whether it was cut short, and whether its frames lack names. The verdict is packed
 * into the stack's tag, and health.h adds those up. */
#pragma once

#include "core/names.h"

/* What a reader knows about a frame. It fits 16 bits. */
enum frame_trait {
    FRAME_IN_KERNEL = 1,
    FRAME_NAMELESS = 2,
    FRAME_IN_JIT = 4,
    FRAME_IN_SYSTEM = 8,     /* a library of the system's, whose inner functions often have no names */
    FRAME_NOWHERE = 16,      /* in no module at all */
    FRAME_IS_ENTRY = 32,     /* where threads start */
    FRAME_ENDS_DUMP = 64,    /* the DWARF unwinder ran out of stack */
    FRAME_RUNS_PYTHON = 128, /* the interpreter's loop */
    FRAME_IS_PYTHON = 256,   /* the trampoline that `python -X perf` names after a function */
};

enum trouble {
    KERNEL_NAMELESS,
    PROGRAM_NAMELESS,
    JIT_NAMELESS,
    NO_CHAIN,
    BROKEN_CHAIN,
    DEEP_CHAIN,
    SHORT_DUMP,
    LARGE_FRAME,
    NO_UNWIND_TABLES,
    JVM_CHAIN,
    PYTHON_CHAIN,
    PYTHON_NAMELESS,
    PYTHON_NOT_INJECTED,
    IS_SAMPLED,
    HAS_NO_STACK, /* time that is counted under a thread alone */
    TROUBLE_COUNT
};

/* One sample's frames, given from the root. All zeros to start. */
struct chain_check {
    bool is_dwarf; /* set by a reader that knows how the chain was taken */
    bool has_nameless_kernel;
    unsigned frames, user_frames, seen;
    struct checked_frame {
        name_id name;
        unsigned traits;
    } outermost, innermost, culprit; /* in user space; the last is the innermost of the program's that has no name */
};

static inline void chain_check_frame(struct chain_check *check, unsigned traits, name_id name)
{
    check->frames++;
    check->seen |= traits;
    if (traits & FRAME_IN_KERNEL) {
        check->has_nameless_kernel = traits & FRAME_NAMELESS;
    } else if (!(traits & FRAME_NOWHERE)) {
        check->innermost = (struct checked_frame){name, traits};
        if (!check->user_frames++)
            check->outermost = check->innermost;
        if ((traits & (FRAME_NAMELESS | FRAME_IN_SYSTEM)) == FRAME_NAMELESS)
            check->culprit = check->innermost;
    }
}

/* The tag for the sample's stack. `is_sampled` is false for events that are all recorded, such as tracepoints. */
uint64_t chain_check_tag(const struct chain_check *check, bool has_chain, bool is_sampled);

enum { TAG_OF_NO_STACK = 1 << HAS_NO_STACK };

/* The tag for a wait, from that of the sample that gave its stack. `is_short` says that it was cut on purpose. */
uint64_t chain_check_tag_of_wait(uint64_t tag, bool is_short);
