#include "record/perf_line.h"

#include "core/process.h"
#include "core/wall_recording.h"

#include <sys/resource.h>
#include <unistd.h>

enum { DEFAULT_FREQUENCY = 997 };

/* Buffer sizes, for each processor. perf's usual buffer holds only 16 copies of a stack. Our largest holds a quarter of
 * a second's worth. */
enum { USUAL_PAGES = 128, MOST_PAGES = 2048 };

/* Returns the largest buffer that fits in RLIMIT_MEMLOCK, which binds any process without CAP_IPC_LOCK, or 0 if only
 * the usual one does. The kernel does not count a user's first USUAL_PAGES against the limit. */
static unsigned pages_within_limit(void)
{
    struct rlimit locked = {0};
    getrlimit(RLIMIT_MEMLOCK, &locked);
    uint64_t page_cost = (uint64_t)sysconf(_SC_PAGESIZE) * (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    for (unsigned pages = MOST_PAGES; pages > USUAL_PAGES; pages /= 2)
        if ((pages - USUAL_PAGES) * page_cost <= locked.rlim_cur)
            return pages;
    return 0;
}

struct perf_demands perf_demands_first(void)
{
    return (struct perf_demands){geteuid() ? pages_within_limit() : MOST_PAGES, .kernel_stacks = true,
                                 .build_ids = true};
}

bool perf_was_refused(struct slice messages)
{
    return slice_holds(messages, "perf_event_paranoid") || slice_holds(messages, "No permission to enable");
}

/* What is allowed can be found out only by trying: perf may have capabilities that we lack, and root in a container may
 * have fewer than it seems to. */
bool perf_demands_lower(struct perf_demands *demands, struct slice messages)
{
    if (demands->buffer_pages && (slice_holds(messages, "mapping pages") || slice_holds(messages, "failed to mmap"))) {
        unsigned allowed = pages_within_limit();
        demands->buffer_pages = allowed < demands->buffer_pages ? allowed : 0;
    } else if (demands->build_ids && (slice_holds(messages, "buildid-mmap") || slice_holds(messages, "id in mmap"))) {
        demands->build_ids = false;
    } else if (demands->kernel_stacks && perf_was_refused(messages)) {
        demands->kernel_stacks = false;
    } else {
        return false;
    }
    return true;
}

PRINTF_LIKE(2) static void add_word(string_list *words, const char *format, ...)
{
    struct buffer word = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&word, format, arguments);
    va_end(arguments);
    VEC_NEXT(*words) = buffer_string(&word);
}

/* An event without its modifiers, such as the `u` of `cycles:u`. */
static struct slice bare_event(struct slice event, struct slice *modifiers)
{
    struct slice name;
    if (slice_cut_last(event, ":", &name, modifiers) && strspn(modifiers->data, "ukhpPGHSDIWe") >= modifiers->size)
        return name;
    *modifiers = SLICE("");
    return event;
}

/* Whether an event's name has the form `subsystem:name`, as tracepoints and breakpoints do. */
static bool has_subsystem(struct slice name)
{
    return slice_find_byte(name, ':') && !slice_find_byte(name, '/') && !slice_find_byte(name, '{');
}

static bool is_tracepoint(struct slice event)
{
    struct slice modifiers;
    return has_subsystem(bare_event(event, &modifiers)) && !slice_starts(event, "mem:");
}

/* Whether an event is an occurrence to record each time, as opposed to a quantity to sample. */
static bool is_occurrence(struct slice event)
{
    static const char *const names[] = {"context-switches", "cs",           "cpu-migrations",   "migrations",
                                        "cgroup-switches",  "major-faults", "alignment-faults", "emulation-faults"};
    struct slice modifiers, name = bare_event(event, &modifiers);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (slice_is(name, names[i]))
            return true;
    return has_subsystem(name);
}

/* Takes the first event of a list such as `cycles,cs`. A list with terms (`/`) or groups (`{`) is taken whole, because
 * those have commas of their own. */
static struct slice take_event(struct slice *list)
{
    return slice_take_until(list, slice_find_byte(*list, '/') || slice_find_byte(*list, '{') ? '\0' : ',');
}

bool perf_can_shorten_stacks(const struct record_options *options, const struct perf_demands *demands)
{
    /* This needs perf 5.12, which can disable a single event; an older perf would disable them all. The same version
     * added build ids in mappings, so `build_ids` shows that we have it. */
    return options->wall && demands->kernel_stacks && demands->build_ids &&
           (!options->call_graph || slice_starts(slice_of(options->call_graph), "dwarf"));
}

static void add_events(const struct record_options *options, const struct perf_demands *demands, string_list *words)
{
    bool has_sampled = !options->events.count || options->wall, has_tracepoint = false;
    VEC_EACH(list, options->events) {
        for (struct slice rest = slice_of(*list); rest.size;) {
            struct slice event = take_event(&rest);
            has_sampled |= !is_occurrence(event);
            has_tracepoint |= is_tracepoint(event);
        }
    }
    unsigned rate = options->frequency ? options->frequency : DEFAULT_FREQUENCY;
    /* A tracepoint cannot be given its own period, so a global --freq would make perf sample it. When there is one,
     * each sampled event is given the rate separately instead. */
    bool has_own_rates = has_sampled && has_tracepoint;
    /* If all events are occurrences, every one is recorded, unless the user gave a rate, which can only be meant for
     * them. */
    if (!has_sampled && !options->frequency)
        add_word(words, "--count=1");
    else if (!has_own_rates)
        add_word(words, "--freq=%u", rate);
    if (options->wall) {
        add_word(words, has_own_rates ? "--event=cpu-clock/freq=%u/" : "--event=cpu-clock", rate);
        add_word(words, "--switch-events");
        add_word(words, "--event=context-switches/period=1,name=" WHOLE_SWITCH_EVENT "/");
    }
    if (perf_can_shorten_stacks(options, demands))
        add_word(words, "--event=context-switches/period=1,call-graph=dwarf,stack-size=%d,name=" SHORT_SWITCH_EVENT "/",
                 SHORT_STACK_BYTES);
    VEC_EACH(list, options->events) {
        for (struct slice rest = slice_of(*list); rest.size;) {
            struct slice event = take_event(&rest), modifiers, name = bare_event(event, &modifiers);
            if (has_own_rates && !is_occurrence(event) && !slice_find_byte(name, '/') && !slice_find_byte(name, '{'))
                add_word(words, "--event=%.*s/freq=%u/%.*s", SLICE_ARG(name), rate, SLICE_ARG(modifiers));
            else if (has_sampled && is_occurrence(event) && !is_tracepoint(event))
                add_word(words, "--event=%.*s/period=1/%.*s", SLICE_ARG(name), SLICE_ARG(modifiers));
            else
                add_word(words, "--event=%.*s", SLICE_ARG(event));
        }
    }
}

void perf_line_build(const struct record_options *options, const struct perf_demands *demands, pid_t target,
                     string_list *words)
{
    /* Watching for BPF programs makes perf take a second to end. */
    static const char *const always[] = {"perf", "record", "--output=-", "--no-buildid-cache", "--no-bpf-event"};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        add_word(words, "%s", always[i]);
    add_word(words, "--pid=%ld", (long)target);
    add_word(words, "--control=fd:%d,%d", PROCESS_EXTRA_FD, PROCESS_EXTRA_FD);
    /* perf's own 8 KiB cuts most stacks of C++ and Rust programs. */
    bool is_plain_dwarf = !options->call_graph || strcmp(options->call_graph, "dwarf") == 0;
    add_word(words, "--call-graph=%s", is_plain_dwarf ? "dwarf,32768" : options->call_graph);
    add_events(options, demands, words);
    if (demands->buffer_pages)
        add_word(words, "--mmap-pages=%u", demands->buffer_pages);
    if (!demands->kernel_stacks)
        add_word(words, "--user-callchains");
    if (demands->build_ids)
        add_word(words, "--buildid-mmap");
}
