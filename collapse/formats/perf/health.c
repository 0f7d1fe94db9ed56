#include "collapse/formats/perf/health.h"

enum { FEW_SAMPLES = 100 };

/* The notes on these name the module or function that is most to blame. */
static bool has_suspect(enum trouble trouble)
{
    return trouble == PROGRAM_NAMELESS || trouble == LARGE_FRAME || trouble == NO_UNWIND_TABLES;
}

static void blame(struct metric_health *health, enum trouble trouble, name_id name, double weight)
{
    uint64_t key = (uint64_t)trouble << 32 | name;
    if (!map_get(&health->suspect_places, key)) {
        VEC_NEXT(health->suspects) = (struct suspect){0, name, trouble};
        map_put(&health->suspect_places, key, (uint32_t)health->suspects.count);
    }
    health->suspects.items[map_get(&health->suspect_places, key) - 1].weight += weight;
}

static void add_sample(struct metric_health *health, uint64_t tag, double weight)
{
    health->samples += tag >> IS_SAMPLED & 1;
    health->total += weight;
    for (uint32_t troubles = (uint32_t)tag; troubles; troubles &= troubles - 1) {
        enum trouble trouble = __builtin_ctz(troubles);
        health->affected[trouble] += weight;
        if (has_suspect(trouble))
            blame(health, trouble, (name_id)(tag >> 32), weight);
    }
}

static struct metric_health *health_of(struct health *health, name_id metric)
{
    if (!map_get(&health->metric_places, metric)) {
        VEC_NEXT(health->metrics) = (struct metric_health){metric};
        map_put(&health->metric_places, metric, (uint32_t)health->metrics.count);
    }
    return &health->metrics.items[map_get(&health->metric_places, metric) - 1];
}

void health_review(struct sink *sink, const struct emitted *stacks, size_t count)
{
    struct health *health = sink_lock_summary(sink);
    struct metric_health *current = NULL;
    for (const struct emitted *stack = stacks; stack < stacks + count; stack++) {
        if (!current || current->metric != stack->metric.name)
            current = health_of(health, stack->metric.name);
        if (stack->digits)
            add_sample(current, stack->tag, (double)(uint64_t)stack->digits);
    }
    sink_unlock_summary(sink);
}

void health_add(struct sink *sink, name_id metric, uint64_t tag, double weight)
{
    add_sample(health_of(sink_lock_summary(sink), metric), tag, weight);
    sink_unlock_summary(sink);
}

void health_explain(struct sink *sink, name_id frame, const char *cause)
{
    struct health *health = sink_lock_summary(sink);
    VEC_NEXT(health->causes) = (struct known_cause){cause, frame};
    sink_unlock_summary(sink);
}

/* Returns the name that has the most weight with this trouble. Ties go by alphabetical order, so that the result does
 * not depend on the order in which inputs were read. */
static name_id worst_suspect(const struct metric_health *health, const struct names *names, enum trouble trouble)
{
    struct suspect worst = {0};
    VEC_EACH(suspect, health->suspects) {
        int order = suspect->weight != worst.weight
                        ? ORDER(worst.weight, suspect->weight)
                        : slice_compare(names_text(names, suspect->name), names_text(names, worst.name));
        if (suspect->trouble == trouble && order < 0)
            worst = *suspect;
    }
    return worst.name;
}

/* Returns the module's name from a nameless frame, which is `[module]` or `[module <address>]`. */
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

/* Who made the recording. A cure must name the options of the command that the user actually ran: perf's or ours. */
enum recorder { RECORDED_BY_PERF, RECORDED_BY_US, ATTACHED_BY_US };

/* A note is made when a trouble affects at least `least_percent` of the weight. In a cure, RECORD is replaced by `perf
 * record ` if the user ran perf, and by nothing if we did. */
static const struct advice {
    double least_percent;
    const char *symptom, *cure;
    const char *cure_when_recording, *cure_when_attached; /* each falls back on the field before it if NULL */
} advice[] = {
    [KERNEL_NAMELESS] = {5, "is in kernel frames with no name",
                         "Read the recording as the user who made it (sudo perf script), or record again after "
                         "`sysctl kernel.kptr_restrict=0`",
                         "Record as root, or after `sysctl kernel.kptr_restrict=0`"},
    [PROGRAM_NAMELESS] = {15, "has frames with no name, most of all in ",
                          "It is stripped, was rebuilt or moved since, or was recorded under sudo and is in root's "
                          "build-id cache. Build it with -g and do not strip it (Rust: `debug = true` in "
                          "[profile.release]), or install its debug symbols"},
    [JIT_NAMELESS] =
        {5, "has JIT frames with no name",
         "The perf map is missing or lacks them: run `node --perf-basic-prof`, or `java -XX:+UnlockDiagnosticVMOptions "
         "-XX:+DumpPerfMapAtExit`",
         .cure_when_attached =
             "The perf map is missing or too old: for Java, run `jcmd PID Compiler.perfmap` just before the "
             "recording ends; Node.js must be started with --perf-basic-prof"},
    [NO_CHAIN] = {50, "has no call chain", "Record with `perf record -g`"},
    [BROKEN_CHAIN] = {30, "has call chains that break after a frame or two",
                      "Build with -fno-omit-frame-pointer, or record with `RECORD--call-graph dwarf`"},
    [DEEP_CHAIN] = {5, "has call chains cut at the depth limit of 127 frames",
                    "Record again after `sysctl kernel.perf_event_max_stack=1024`"},
    [SHORT_DUMP] = {10, "has call chains cut where the copy of the stack ends",
                    "Record with `RECORD--call-graph dwarf,65528`"},
    [LARGE_FRAME] = {10,
                     "has call chains cut at a stack frame that is larger than the copy of the stack, most of all at ",
                     "`RECORD--call-graph dwarf,65528` copies the most that perf can. For a larger frame, build with "
                     "-fno-omit-frame-pointer and record with `--call-graph fp`"},
    [NO_UNWIND_TABLES] = {30, "has call chains that stop in code with no unwinding tables, most of all at ",
                          "Build it with -fasynchronous-unwind-tables or -fno-omit-frame-pointer"},
    [JVM_CHAIN] = {20, "has call chains that stop in JIT code", "Start Java with -XX:+PreserveFramePointer"},
    [PYTHON_CHAIN] = {20, "has call chains that stop at Python's trampolines",
                      "perf cannot unwind those. Record with `RECORD--call-graph dwarf`, and pass the recording "
                      "itself, not the text of perf script",
                      "Record with `--call-graph dwarf`, or use a Python that was built with -fno-omit-frame-pointer"},
    [PYTHON_NAMELESS] = {30, "is in Python's interpreter, with no names of Python functions",
                         "Run Python 3.12 or later with `-X perf`, or with PYTHONPERFSUPPORT=1",
                         .cure_when_attached = "Start Python 3.12 or later with `-X perf`, or have the program call "
                                               "sys.activate_stack_trampoline(\"perf\")"},
    [PYTHON_NOT_INJECTED] = {5, "has Python functions with no name",
                             "Their perf map is missing. Use `-X perf`; what `-X perf_jit` writes needs `perf record "
                             "-k 1` and then `perf inject --jit`"},
};

static void add_cure(struct buffer *note, const struct advice *row, enum recorder recorder)
{
    const char *cure = row->cure;
    if (recorder >= RECORDED_BY_US && row->cure_when_recording)
        cure = row->cure_when_recording;
    if (recorder == ATTACHED_BY_US && row->cure_when_attached)
        cure = row->cure_when_attached;
    struct slice rest = slice_of(cure), before;
    if (slice_cut(rest, "RECORD", &before, &rest))
        buffer_printf(note, "%.*s%s", (int)before.size, before.data,
                      recorder == RECORDED_BY_PERF ? "perf record " : "");
    buffer_add(note, rest);
}

static void report_trouble(const struct health *all, const struct metric_health *health, const struct names *names,
                           enum trouble trouble, enum recorder recorder, struct diag *diag)
{
    name_id worst = worst_suspect(health, names, trouble);
    struct slice suspect = trouble == PROGRAM_NAMELESS ? module_name(names, worst) : names_text(names, worst);
    bool may_know_cause = trouble == PROGRAM_NAMELESS || trouble == KERNEL_NAMELESS;
    const char *cause = may_know_cause ? known_cause(all, names, suspect) : NULL;
    struct buffer note = {0};
    buffer_printf(&note, "%.0f%% of the weight %s%.*s. ", 100 * health->affected[trouble] / health->total,
                  advice[trouble].symptom, SLICE_ARG(suspect));
    if (cause)
        buffer_printf(&note, "%s %s", suspect.size ? "It" : "The kernel", cause);
    else
        add_cure(&note, &advice[trouble], recorder);
    diag_note(diag, "%s", buffer_string(&note));
    buffer_free(&note);
}

static void report(const struct health *all, const struct metric_health *health, const struct names *names,
                   enum recorder recorder, struct diag *diag)
{
    double with_stacks = health->total - health->affected[HAS_NO_STACK];
    if (with_stacks <= 0)
        return;
    for (enum trouble trouble = 0; trouble < COUNT_OF(advice); trouble++)
        if (100 * health->affected[trouble] >= advice[trouble].least_percent * with_stacks)
            report_trouble(all, health, names, trouble, recorder, diag);
    /* Waits are measured exactly and not sampled. So having few samples matters only if they are most of the weight. */
    if (health->samples < FEW_SAMPLES && 2 * health->affected[IS_SAMPLED] > health->total)
        diag_note(diag, "%u sample%s too few to trust. Record for longer, or faster: `%s-F 4999`",
                  (unsigned)health->samples, health->samples == 1 ? " is" : "s are",
                  recorder == RECORDED_BY_PERF ? "perf record " : "");
}

/* Returns the fraction of the weight that has a nameless JIT frame. A live recording's JIT frames get their names only
 * after the samples were reviewed, so this has to be read from the tree. */
static double share_of_nameless_jit(const struct profile *profile)
{
    const struct tree *tree = profile->tree;
    bool *lacks_name = NEW_ARRAY(bool, tree->nodes.count);
    double weight = 0;
    for (node_id node = 1; node < tree->nodes.count; node++) {
        lacks_name[node] =
            lacks_name[tree->nodes.items[node].parent] || slice_starts(profile_node_name(profile, node), "[perf-");
        weight += lacks_name[node] ? (double)tree_self(tree, node, AFTER) : 0;
    }
    free(lacks_name);
    return weight > 0 ? weight / (double)tree_total(tree, AFTER) : 0;
}

void health_conclude(void *summary, struct profile *profile, const struct read_options *options, struct diag *diag)
{
    struct health *health = summary;
    if (profile) {
        struct metric_health *shown = health_of(health, profile_shown_metric(profile)->name);
        if (options->is_live)
            shown->affected[JIT_NAMELESS] = share_of_nameless_jit(profile) * shown->total;
        report(health, shown, profile->names,
               options->is_attached ? ATTACHED_BY_US
               : options->is_live   ? RECORDED_BY_US
                                    : RECORDED_BY_PERF,
               diag);
    }
    VEC_EACH(metric, health->metrics) {
        map_free(&metric->suspect_places);
        free(metric->suspects.items);
    }
    map_free(&health->metric_places);
    free(health->metrics.items);
    free(health->causes.items);
}
