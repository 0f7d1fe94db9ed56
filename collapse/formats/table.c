#include "collapse/formats/table.h"

#define STRUCTURED_FORMATS(X)                                                                                          \
    X(perf_data)                                                                                                       \
    X(pstats)                                                                                                          \
    X(pprof)                                                                                                           \
    X(jfr)                                                                                                             \
    X(gperftools_addresses)                                                                                            \
    X(svg)                                                                                                             \
    X(oprofile_xml)                                                                                                    \
    X(xctrace)                                                                                                         \
    X(cpuprofile)                                                                                                      \
    X(speedscope)                                                                                                      \
    X(chrome_trace)                                                                                                    \
    X(heaptrack)                                                                                                       \
    X(massif)                                                                                                          \
    X(dhat)                                                                                                            \
    X(firefox)                                                                                                         \
    X(xperf)

/* Of two that explain a head equally well, the earlier wins. Folded text is last, because any line that ends in a
 * number can pass for it. */
#define LINE_FORMATS(X)                                                                                                \
    X(perf_report)                                                                                                     \
    X(pprof_raw)                                                                                                       \
    X(pprof_traces)                                                                                                    \
    X(pprof_top)                                                                                                       \
    X(pprof_tree)                                                                                                      \
    X(gperftools_text)                                                                                                 \
    X(go_debug)                                                                                                        \
    X(go_dump)                                                                                                         \
    X(callgrind)                                                                                                       \
    X(gprof)                                                                                                           \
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

STRUCTURED_FORMATS(DECLARE)
LINE_FORMATS(DECLARE)
const struct format *const formats[] = {STRUCTURED_FORMATS(ADDRESS) LINE_FORMATS(ADDRESS) NULL};
_Static_assert(COUNT_OF(formats) <= 64, "a batch has one bit for each format");

bool format_is_structured(const struct format *const *entry)
{
    static const struct format *const structured[] = {STRUCTURED_FORMATS(ADDRESS)};
    return entry < formats + COUNT_OF(structured);
}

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

bool format_starts_family(const struct format *const *entry)
{
    const struct format *const *first = formats;
    while ((*first)->family != (*entry)->family)
        first++;
    return first == entry && (*entry)->family;
}
