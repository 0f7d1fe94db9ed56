#include "collapse/formats/perf/binaries.h"

#include "collapse/formats/perf/late_names.h"
#include "collapse/formats/perf/naming.h"
#include "collapse/tidy.h"

struct binaries *perf_binaries_begin(const struct recording *recording, struct sink *sink)
{
    struct binaries *binaries = binaries_new(perf_options(sink->options)->symfs);
    binaries->origin.is_live = sink->options->is_live;
    binaries->origin.release = recording->release;
    origin_read_clocks(&binaries->origin, sink_source(sink)->fd);
    return binaries;
}

void perf_binaries_finish(struct binaries *binaries, struct sink *sink)
{
    enum { MOST_NOTES = 5 };
    late_names_finish(sink, binaries);
    size_t notes = 0;
    VEC_EACH(each, binaries->all) {
        const struct binary *binary = *each;
        if (binary->problem)
            health_explain(sink, binary->kind == BINARY_KERNEL ? NO_NAME : tidy_nameless_name(sink, binary->path),
                           binary->problem);
        if (binary->note && notes++ < MOST_NOTES)
            sink_note(sink, "%.*s %s", SLICE_ARG(binary->path), binary->note);
    }
    if (notes > MOST_NOTES)
        sink_note(sink, "%zu more binaries have such problems", notes - MOST_NOTES);
}
