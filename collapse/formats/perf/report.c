/* The output of `perf report`, which people pass by mistake:
 *
 *     # Overhead  Command  Shared Object      Symbol
 *         17.13%  shop     shop               [.] step
 */
#include "collapse/format.h"

static enum match probe(const struct head *head)
{
    struct slice text = head->text, line;
    for (size_t budget = PROBE_LINES; probe_line(&text, &line, &budget);) {
        if (!slice_take(&line, "#"))
            continue;
        struct slice word = slice_take_word(&line);
        if ((slice_is(word, "Overhead") || slice_is(word, "Children")) && slice_holds(line, "  "))
            return MATCH_CERTAIN;
    }
    return MATCH_NO;
}

const struct format format_perf_report = {
    .name = "perf-report",
    .probe = probe,
    .refusal = "this is the output of `perf report`, which has no samples; run `perf script` and pass its output",
};
