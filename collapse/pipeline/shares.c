#include "collapse/shares.h"

#include "collapse/pipeline/sink_route.h"
#include "core/parallel.h"

struct shares {
    struct sink *sink;
    VEC(struct sink *) sinks;  /* by worker */
    VEC(struct batch) batches; /* by share */
    share_task *task;
    void *context;
};

struct shares *shares_new(struct sink *sink, unsigned workers)
{
    struct shares *shares = NEW(struct shares);
    shares->sink = sink;
    VEC_EXTEND(shares->sinks, workers);
    return shares;
}

void shares_free(struct shares *shares)
{
    VEC_EACH(sink, shares->sinks)
        sink_free(*sink);
    VEC_EACH(batch, shares->batches)
        batch_free(batch);
    free(shares->sinks.items);
    free(shares->batches.items);
    free(shares);
}

static void run_share(void *context, size_t share, unsigned worker)
{
    struct shares *shares = context;
    struct sink **sink = &shares->sinks.items[worker];
    if (!*sink) {
        *sink = sink_new(shares->sink->options);
        sink_begin_input(*sink, shares->sink->route->input);
    }
    sink_begin_block(*sink, SLICE(""), &shares->batches.items[share]);
    shares->task(shares->context, share, worker, *sink);
    sink_end(*sink);
}

bool shares_run(struct shares *shares, share_task *task, void *context, size_t count)
{
    shares->task = task;
    shares->context = context;
    VEC_EXTEND(shares->batches, count);
    parallel_run(run_share, shares, count, (unsigned)shares->sinks.count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = sink_commit(shares->sink, &shares->batches.items[i]);
    return ok;
}
