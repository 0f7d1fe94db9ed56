#include "record/perf_line.h"

#include "core/process.h"

#include <sys/resource.h>
#include <unistd.h>

enum { DEFAULT_FREQUENCY = 997 };

/* perf's usual buffer holds only 16 copies of a stack. The largest here holds a quarter of a second's. */
enum { USUAL_PAGES = 128, MOST_PAGES = 2048 };

/* The buffer that a process without CAP_IPC_LOCK may have. Each user gets the usual one free of the limit. */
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

/* Only trying tells what is allowed: perf may have capabilities of its own, and root's may count for nothing outside
 * its container. */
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

/* Whether an event is an occurrence to record each time, as opposed to a quantity to sample. */
static bool is_occurrence(struct slice event)
{
    static const char *const names[] = {"context-switches", "cs",           "cpu-migrations",   "migrations",
                                        "cgroup-switches",  "major-faults", "alignment-faults", "emulation-faults"};
    struct slice modifiers, name = bare_event(event, &modifiers);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (slice_is(name, names[i]))
            return true;
    return slice_find_byte(name, ':') && !slice_find_byte(name, '/') && !slice_find_byte(name, '{'); /* a tracepoint */
}

/* Takes the first of a list such as `cycles,cs`. Terms and groups have commas of their own, so they go to perf whole.
 */
static struct slice take_event(struct slice *list)
{
    return slice_take_until(list, slice_find_byte(*list, '/') || slice_find_byte(*list, '{') ? '\0' : ',');
}

static void add_events(const struct record_options *options, string_list *words)
{
    bool has_sampled = !options->events.count || options->wall;
    VEC_EACH(list, options->events)
        for (struct slice rest = slice_of(*list); rest.size;)
            has_sampled |= !is_occurrence(take_event(&rest));
    /* A rate that was asked for, and has nothing else to apply to, is meant for the occurrences. */
    bool uses_rate = has_sampled || options->frequency;
    if (uses_rate)
        add_word(words, "--freq=%u", options->frequency ? options->frequency : DEFAULT_FREQUENCY);
    else
        add_word(words, "--count=1");
    if (options->wall) {
        add_word(words, "--event=cpu-clock");
        add_word(words, "--event=context-switches/period=1/");
        add_word(words, "--switch-events");
    }
    VEC_EACH(list, options->events) {
        for (struct slice rest = slice_of(*list); rest.size;) {
            struct slice event = take_event(&rest), modifiers, name = bare_event(event, &modifiers);
            if (has_sampled && is_occurrence(event))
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
    add_events(options, words);
    if (demands->buffer_pages)
        add_word(words, "--mmap-pages=%u", demands->buffer_pages);
    if (!demands->kernel_stacks)
        add_word(words, "--user-callchains");
    if (demands->build_ids)
        add_word(words, "--buildid-mmap");
}
