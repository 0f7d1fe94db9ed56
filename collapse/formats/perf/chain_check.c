#include "collapse/formats/perf/chain_check.h"

/* The default of kernel.perf_event_max_stack. */
enum { USUAL_MAX_STACK = 127 };

/* Returns why a chain stops before it reaches the start of its thread. Returns TROUBLE_COUNT if the chain is whole, or
 * if there is no way to tell. */
static enum trouble why_cut(const struct chain_check *check)
{
    enum { STUB_FRAMES = 2, FEW_FRAMES = 3, MANY_FRAMES = 100 };
    unsigned root = check->outermost.traits;
    bool ends_dump = check->seen & FRAME_ENDS_DUMP;
    if (check->seen & FRAME_IS_ENTRY || !check->frames)
        return TROUBLE_COUNT;
    if (check->frames == USUAL_MAX_STACK && !check->is_dwarf)
        return DEEP_CHAIN;
    if (!check->user_frames)
        return TROUBLE_COUNT;
    if (root & FRAME_IS_PYTHON || (root & FRAME_IN_JIT && check->seen & FRAME_RUNS_PYTHON))
        return ends_dump && check->user_frames > MANY_FRAMES ? SHORT_DUMP : PYTHON_CHAIN;
    /* Of the common JITs, only the JVM's uses the frame pointer's register for other things. A stray value in it can
     * point past the copy of the stack, so a very short chain is the JVM's fault even if the copy seems to have run
     * out. */
    if (root & FRAME_IN_JIT && (!ends_dump || check->user_frames <= STUB_FRAMES))
        return JVM_CHAIN;
    if (ends_dump)
        return check->user_frames <= FEW_FRAMES && !(root & FRAME_NAMELESS) ? LARGE_FRAME : SHORT_DUMP;
    if (check->is_dwarf)
        return root & FRAME_NAMELESS ? PROGRAM_NAMELESS : NO_UNWIND_TABLES;
    return check->user_frames <= STUB_FRAMES ? BROKEN_CHAIN : TROUBLE_COUNT;
}

uint64_t chain_check_tag(const struct chain_check *check, bool has_chain, bool is_sampled)
{
    enum trouble cut = has_chain ? why_cut(check) : NO_CHAIN;
    struct checked_frame culprit = cut == PROGRAM_NAMELESS                    ? check->outermost
                                   : check->innermost.traits & FRAME_NAMELESS ? check->innermost
                                                                              : check->culprit;
    bool runs_python = check->seen & FRAME_RUNS_PYTHON;
    uint64_t tag = (uint64_t)is_sampled << IS_SAMPLED | (uint64_t)check->has_nameless_kernel << KERNEL_NAMELESS;
    if (cut != TROUBLE_COUNT)
        tag |= 1U << cut;
    if (culprit.name)
        tag |= 1U << (!(culprit.traits & FRAME_IN_JIT) ? PROGRAM_NAMELESS
                      : runs_python                    ? PYTHON_NOT_INJECTED
                                                       : JIT_NAMELESS);
    /* Only a whole chain shows that Python has no trampolines. One that is cut may just have lost them. */
    if (runs_python && check->seen & FRAME_IS_ENTRY && !(check->seen & FRAME_IN_JIT))
        tag |= 1U << PYTHON_NAMELESS;
    return tag | (uint64_t)(tag & 1U << PROGRAM_NAMELESS ? culprit.name : check->outermost.name) << 32;
}

uint64_t chain_check_tag_of_wait(uint64_t tag, bool is_short)
{
    uint64_t cuts = 1U << SHORT_DUMP | 1U << LARGE_FRAME | 1U << JVM_CHAIN | 1U << PYTHON_CHAIN;
    return tag & ~(1U << IS_SAMPLED | (is_short ? cuts : 0));
}
