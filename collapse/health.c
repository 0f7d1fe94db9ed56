#include "collapse/health.h"

/* kernel.perf_event_max_stack, unless it was changed */
enum { USUAL_MAX_STACK = 127, FEW_SAMPLES = 100 };

uint64_t chain_check_tag(const struct chain_check *check, bool has_chain, bool is_sampled)
{
    bool ends_nameless = check->innermost_user & FRAME_NAMELESS, reaches_entry = check->seen & FRAME_IS_ENTRY;
    name_id culprit = ends_nameless ? check->innermost_name : check->culprit;
    bool in_jit = (ends_nameless ? check->innermost_user : check->culprit_traits) & FRAME_IN_JIT;
    const bool troubles[TROUBLE_COUNT] = {
        [KERNEL_NAMELESS] = check->has_nameless_kernel,
        [PROGRAM_NAMELESS] = culprit && !in_jit,
        [JIT_NAMELESS] = culprit && in_jit,
        [NO_CHAIN] = !has_chain,
        [BROKEN_CHAIN] = has_chain && check->user_frames && check->user_frames <= 2 && !reaches_entry,
        [DEEP_CHAIN] = check->frames == USUAL_MAX_STACK && !reaches_entry,
        [SHORT_DUMP] = check->seen & FRAME_ENDS_DUMP && check->user_frames > 2 && !reaches_entry,
        [IS_SAMPLED] = is_sampled,
    };
    uint64_t tag = (uint64_t)culprit << 32;
    for (unsigned i = 0; i < TROUBLE_COUNT; i++)
        tag |= (uint64_t)troubles[i] << i;
    return tag;
}

void health_add(struct health *health, uint64_t tag, double weight)
{
    health->samples++;
    health->total += weight;
    for (uint32_t troubles = (uint32_t)tag; troubles; troubles &= troubles - 1)
        health->affected[__builtin_ctz(troubles)] += weight;
    if (!(tag & 1 << PROGRAM_NAMELESS))
        return;
    name_id name = (name_id)(tag >> 32);
    if (!map_get(&health->module_places, name)) {
        VEC_NEXT(health->modules) = (struct module_weight){0, name};
        map_put(&health->module_places, name, (uint32_t)health->modules.count);
    }
    health->modules.items[map_get(&health->module_places, name) - 1].weight += weight;
}

/* Ties go by name, since many inputs arrive in any order. */
static name_id worst_module(const struct health *health, const struct names *names)
{
    struct module_weight worst = {0};
    VEC_EACH(module, health->modules)
        if (module->weight > worst.weight ||
            (module->weight == worst.weight &&
             slice_compare(names_text(names, module->name), names_text(names, worst.name)) < 0))
            worst = *module;
    return worst.name;
}

/* From its frame, which is `[module]` or `[module <address>]`. */
static struct slice module_name(const struct names *names, name_id frame)
{
    struct slice text = slice_from(names_text(names, frame), 1);
    if (!slice_cut_last(text, " <", &text, NULL))
        slice_cut_last(text, "]", &text, NULL);
    return text;
}

static const char *known_cause(const struct health *health, const struct names *names, struct slice module)
{
    const char *first = NULL;
    VEC_EACH(cause, health->causes)
        if (slice_equal(module_name(names, cause->name), module) && (!first || strcmp(cause->text, first) < 0))
            first = cause->text;
    return first;
}

static const struct advice {
    double least_percent;
    const char *symptom, *cure;
} advice[] = {
    [KERNEL_NAMELESS] = {5, "is in kernel frames with no name",
                         "Read the recording as the user who made it (sudo perf script), or record again after "
                         "`sysctl kernel.kptr_restrict=0`"},
    [PROGRAM_NAMELESS] = {15, "has frames with no name, most of all in ",
                          "It is stripped, was rebuilt or moved since, or was recorded under sudo and is in root's "
                          "build-id cache. Build it with -g and do not strip it (Rust: `debug = true` in "
                          "[profile.release]), or install its debug symbols"},
    [JIT_NAMELESS] = {5, "has JIT frames with no name",
                      "There is no perf map: run `node --perf-basic-prof`, `java -XX:+UnlockDiagnosticVMOptions "
                      "-XX:+DumpPerfMapAtExit` or `python -X perf`"},
    [NO_CHAIN] = {50, "has no call chain", "Record with `perf record -g`"},
    [BROKEN_CHAIN] = {30, "has call chains that break after a frame or two",
                      "Build with -fno-omit-frame-pointer, or record with `perf record --call-graph dwarf`"},
    [DEEP_CHAIN] = {5, "has call chains cut at the depth limit of 127 frames",
                    "Record again after `sysctl kernel.perf_event_max_stack=1024`"},
    [SHORT_DUMP] = {10, "has call chains cut where the copy of the stack ends",
                    "Record with `perf record --call-graph dwarf,65528`"},
};

void health_report(const struct health *health, const struct names *names, struct diag *diag)
{
    if (health->total <= 0)
        return;
    for (size_t i = 0; i < COUNT_OF(advice); i++) {
        double percent = 100 * health->affected[i] / health->total;
        struct slice module = i == PROGRAM_NAMELESS ? module_name(names, worst_module(health, names)) : SLICE("");
        const char *cause = i == PROGRAM_NAMELESS || i == KERNEL_NAMELESS ? known_cause(health, names, module) : NULL;
        if (percent >= advice[i].least_percent)
            diag_note(diag, "%.0f%% of the weight %s%.*s. %s%s", percent, advice[i].symptom, SLICE_ARG(module),
                      !cause        ? ""
                      : module.size ? "It "
                                    : "The kernel ",
                      cause ? cause : advice[i].cure);
    }
    if (health->samples < FEW_SAMPLES && health->affected[IS_SAMPLED] > 0)
        diag_note(diag, "%u sample%s too few to trust. Record for longer, or faster: `perf record -F 4999`",
                  (unsigned)health->samples, health->samples == 1 ? " is" : "s are");
}

void health_free(struct health *health)
{
    map_free(&health->module_places);
    free(health->modules.items);
    free(health->causes.items);
}
