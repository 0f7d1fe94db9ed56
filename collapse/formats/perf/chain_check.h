/* Judges one sample's call chain: whether it was cut short, and whether its frames lack names. The verdict is packed
 * into the stack's tag, and health.h adds those up. */
#pragma once

#include "core/names.h"

/* What a reader knows about a frame. These must fit the 16 bits of `traits` in a frame cache's entry. */
enum frame_trait {
    FRAME_IN_KERNEL = 1,
    FRAME_NAMELESS = 2,
    FRAME_IN_JIT = 4,
    FRAME_IN_SYSTEM = 8,     /* in a system library, where it is normal for inner functions to have no names */
    FRAME_NOWHERE = 16,      /* in no module at all */
    FRAME_IS_ENTRY = 32,     /* where threads start */
    FRAME_ENDS_DUMP = 64,    /* the DWARF unwinder ran out of stack */
    FRAME_RUNS_PYTHON = 128, /* the interpreter's loop */
    FRAME_IS_PYTHON = 256,   /* the trampoline that `python -X perf` names after a function */
};

/* What can be wrong with a sample. The table of advice in health.c describes each. A stack's tag has a bit for each of
 * these in its low half, and in its high half the name of the frame that is to blame. */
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
    /* The last two are facts about a stack, and not faults. */
    IS_SAMPLED,
    HAS_NO_STACK, /* time that is counted under a thread alone */
    TROUBLE_COUNT
};

/* What has been seen of one sample's frames. Start with all zeros, and pass each frame to chain_check_frame(), root
 * first. */
struct chain_check {
    bool is_dwarf; /* set by a reader that knows how the chain was taken */
    bool has_nameless_kernel;
    /* Two counts of frames, and the traits of all frames together. */
    unsigned frames, user_frames, seen;
    struct checked_frame {
        name_id name;
        unsigned traits;
    } outermost, innermost, culprit; /* user frames; `culprit` is the innermost nameless one outside system libraries */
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

/* Returns the tag for the sample's stack. `is_sampled` is false for events of which every occurrence is recorded, such
 * as tracepoints. */
uint64_t chain_check_tag(const struct chain_check *check, bool has_chain, bool is_sampled);

enum { TAG_OF_NO_STACK = 1 << HAS_NO_STACK };

/* Returns the tag for a wait, given the tag of the sample that its stack came from. `is_short` says that we asked for
 * only a short copy of the stack, so a chain that is cut is no fault. */
uint64_t chain_check_tag_of_wait(uint64_t tag, bool is_short);
