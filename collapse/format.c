#include "collapse/format.h"

/* Folded text is last, because any line that ends in a number can pass for it. */
#define FORMATS(X)                                                                                                     \
    X(perf_data)                                                                                                       \
    X(pprof)                                                                                                           \
    X(gperftools_addresses)                                                                                            \
    X(svg)                                                                                                             \
    X(oprofile_xml)                                                                                                    \
    X(xctrace)                                                                                                         \
    X(cpuprofile)                                                                                                      \
    X(speedscope)                                                                                                      \
    X(chrome_trace)                                                                                                    \
    X(perf_report)                                                                                                     \
    X(pprof_raw)                                                                                                       \
    X(pprof_traces)                                                                                                    \
    X(pprof_top)                                                                                                       \
    X(pprof_tree)                                                                                                      \
    X(gperftools_text)                                                                                                 \
    X(go_debug)                                                                                                        \
    X(go_dump)                                                                                                         \
    X(vtune)                                                                                                           \
    X(oprofile)                                                                                                        \
    X(apple_sample)                                                                                                    \
    X(instruments)                                                                                                     \
    X(visual_studio)                                                                                                   \
    X(ghc)                                                                                                             \
    X(bpftrace)                                                                                                        \
    X(systemtap)                                                                                                       \
    X(eu_stack)                                                                                                        \
    X(gdb)                                                                                                             \
    X(faulthandler)                                                                                                    \
    X(jstack)                                                                                                          \
    X(java_exceptions)                                                                                                 \
    X(perf_script)                                                                                                     \
    X(bcc)                                                                                                             \
    X(dtrace)                                                                                                          \
    X(fgprof)                                                                                                          \
    X(gperftools_collapsed)                                                                                            \
    X(folded)

#define DECLARE(name) extern const struct format format_##name;
#define ADDRESS(name) &format_##name,

FORMATS(DECLARE)
const struct format *const formats[] = {FORMATS(ADDRESS) NULL};

const struct format *format_named(struct slice name)
{
    for (const struct format *const *format = formats; *format; format++) {
        if ((*format)->refusal)
            continue;
        if (slice_is(name, (*format)->name))
            return *format;
        for (struct slice aliases = slice_of((*format)->aliases ? (*format)->aliases : ""); aliases.size;)
            if (slice_equal(name, slice_take_word(&aliases)))
                return *format;
    }
    return NULL;
}

void format_list_names(struct buffer *out)
{
    struct buffer list = {0};
    for (const struct format *const *format = formats; *format; format++)
        if (!(*format)->refusal)
            buffer_add_listed(&list, slice_of((*format)->name));
    buffer_add(out, buffer_slice(&list));
    buffer_free(&list);
}

/* No other format starts with many lines like `main;work 7`. Seeing that spares a fleet's files all the other probes.
 */
static bool is_evidently_folded(struct slice text)
{
    for (int lines = 0; lines < 16; lines++) {
        struct slice line = slice_take_line(&text), stack;
        if (is_one_of(slice_at(line, 0), " \t#") || !slice_cut_last(line, " ", &stack, &line) ||
            !slice_all(line, is_digit) || (lines && !slice_find_byte(stack, ';')))
            return false;
    }
    return true;
}

const struct format *format_detect(const struct head *head, bool *wants_more)
{
    const struct format *plausible = NULL;
    bool is_folded = is_evidently_folded(head->text);
    *wants_more = false;
    for (const struct format *const *format = formats; *format; format++) {
        enum match match = is_folded && !(*format)->is_folded ? MATCH_NO : (*format)->probe(head);
        if (match == MATCH_CERTAIN) {
            *wants_more = false;
            return *format;
        }
        *wants_more |= match == MATCH_MORE;
        if (match == MATCH_PLAUSIBLE && !plausible)
            plausible = *format;
    }
    return plausible;
}

struct slice probe_find(const struct head *head, bool (*test)(struct slice line))
{
    struct slice text = head->text, line;
    for (size_t budget = PROBE_LINES; probe_line(&text, &line, &budget);)
        if (line.size && test(line))
            return slice_between(line.data, slice_end(head->text));
    return SLICE("");
}

const struct format *format_confirm(const struct format *named, const struct head *head, bool *wants_more)
{
    enum match match = named->probe(head);
    *wants_more = match == MATCH_MORE;
    for (const struct format *const *format = formats; *format && match != MATCH_CERTAIN; format++) {
        struct slice name = slice_of((*format)->name);
        if (slice_take(&name, named->name) && slice_starts(name, "-") && (*format)->probe(head) == MATCH_CERTAIN)
            return *format;
    }
    return named;
}
