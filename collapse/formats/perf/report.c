/* The output of `perf report`, which people pass by mistake:
 *
 *     # Overhead  Command  Shared Object      Symbol
 *         17.13%  shop     shop               [.] step
 */
#include "collapse/reader.h"

static bool is_heading(struct slice line)
{
    if (!slice_take(&line, "#"))
        return false;
    struct slice word = slice_take_word(&line);
    return (slice_is(word, "Overhead") || slice_is(word, "Children")) && slice_holds(line, "  ");
}

const struct format format_perf_report = {
    .name = "perf-report",
    .is_telling = is_heading,
    .refusal = "this is the output of `perf report`, which has no samples; run `perf script` and pass its output",
};
