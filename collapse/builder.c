#include "collapse/builder.h"

#include "collapse/pipeline/sink_route.h"
#include "collapse/shapes/replay.h"
#include "profile/units.h"

#include <assert.h>

/* The pipeline, set up as if it were reading an input. It runs until the profile is asked for. */
struct session {
    struct collector collector;
    struct diag diag;
    struct input input;
    struct source source;
    struct batch batch;
    struct sink *sink;
    bool knows_metric; /* whether the sink has the builder's current metric */

    /* On the program's clock. The sample log counts from the origin, so it cannot take a stack from before that. Both
     * mean nothing if some stack has no time. */
    uint64_t origin_ns, earliest_ns;
};

/* A builder has a session or a finished profile, but never both. */
struct builder {
    struct session *session;
    struct profile *finished;
    uint64_t start_ns; /* the time on the program's clock that the finished profile's times count from */
    struct buffer metric_name, metric_unit;
    weight_t total; /* of all metrics together, with times in nanoseconds */
};

static const struct format given_stacks = {.name = "library"};

struct builder *builder_new(void)
{
    struct builder *builder = NEW(struct builder);
    builder_set_metric(builder, SLICE("samples"), SLICE("samples"));
    return builder;
}

void builder_free(struct builder *builder)
{
    builder_clear(builder);
    buffer_free(&builder->metric_name);
    buffer_free(&builder->metric_unit);
    free(builder);
}

void builder_set_metric(struct builder *builder, struct slice name, struct slice unit)
{
    buffer_set(&builder->metric_name, name);
    buffer_set(&builder->metric_unit, unit);
    if (builder->session)
        builder->session->knows_metric = false;
}

/* Chooses the origin for a session whose first new stack has this time. If that is before the finished profile's start,
 * the origin leaves as much room again as the profile lasts. Stacks that come in reverse order then need only a few
 * sessions, and not one each. */
static void set_clock(struct builder *builder, uint64_t time_ns)
{
    struct session *session = builder->session;
    const struct sample_log *old = builder->finished ? &builder->finished->log : NULL;
    if (old ? !old->has_times : time_ns == NO_TIME)
        return;
    session->earliest_ns = old ? builder->start_ns : time_ns;
    uint64_t origin = MIN(session->earliest_ns, time_ns);
    if (old && origin < builder->start_ns) {
        origin -= MIN(origin, old->duration_ns);
        if (old->tick_ns) /* move by whole ticks, so that the old times are not rounded again */
            origin -= MIN(origin, old->tick_ns - (builder->start_ns - origin) % old->tick_ns);
    }
    session->origin_ns = origin;
    sink_cover_time(session->sink, origin, origin);
}

/* Makes the log's times count from the earliest stack again, by removing the room that set_clock() left and no stack
 * used. Returns the time on the program's clock that they then count from. */
static uint64_t trim_clock(const struct session *session, struct sample_log *log)
{
    uint64_t unused = log->has_times ? session->earliest_ns - session->origin_ns : 0;
    if (log->tick_ns)
        unused -= unused % log->tick_ns;
    VEC_EACH(sample, log->samples)
        sample->time_ns -= unused;
    log->duration_ns -= unused;
    return session->origin_ns + unused;
}

/* A finished profile cannot grow, so a new session starts by reading it again. */
static void begin_session(struct builder *builder, uint64_t time_ns)
{
    struct session *session = builder->session = NEW(struct session);
    collector_init(&session->collector, &keep_everything, true);
    session->source = (struct source){"the added stacks", .ended = true};
    session->input = (struct input){&session->collector, {session->source.name, &session->diag}, &given_stacks};
    session->sink = sink_new(&keep_everything);
    sink_begin_input(session->sink, &session->input);
    sink_begin_source(session->sink, &session->source, &session->batch);
    set_clock(builder, time_ns);
    if (builder->finished) {
        session->collector.profile->log.tick_ns = builder->finished->log.tick_ns;
        replay_profile(session->sink, builder->finished, builder->start_ns);
    }
    profile_free(builder->finished);
    builder->finished = NULL;
    session->sink->samples = 0;
}

static void end_session(struct builder *builder)
{
    struct session *session = builder->session;
    sink_end(session->sink);
    input_finish(&session->input);
    sink_free(session->sink);
    input_free(&session->input);
    batch_free(&session->batch);
    builder->finished = collector_finish(&session->collector, &session->diag);
    assert(builder->finished); /* builder_add() has checked the limits */
    builder->start_ns = trim_clock(session, &builder->finished->log);
    diag_free(&session->diag);
    free(session);
    builder->session = NULL;
}

/* Gives the current metric to the sink. Fails if the metric is new and the profile has no room for another. */
static bool offer_metric(struct builder *builder, struct diag *diag)
{
    struct session *session = builder->session;
    struct sink *sink = session->sink;
    sink->metric = sink_metric(sink, buffer_slice(&builder->metric_name), buffer_slice(&builder->metric_unit));
    sink_offer_metrics(sink, &sink->metric, 1, 0, &session->knows_metric);
    return session->knows_metric ||
           diag_fail(diag, "the profile has reached the limit of %zu metrics", session->collector.metrics.kept_count);
}

/* A time may later be converted to a finer unit, so the limit on the total counts it in the finest: nanoseconds. */
static weight_t largest_weight(const struct builder *builder, uint64_t weight)
{
    struct unit unit = unit_named(buffer_slice(&builder->metric_unit));
    return weight * (unit.kind == UNIT_TIME ? weight_power_of_ten(NS_DECIMALS - unit.decimals) : 1);
}

bool builder_add(struct builder *builder, const struct given_stack *stack, struct diag *diag)
{
    weight_t total = builder->total + largest_weight(builder, stack->weight);
    if (stack->depth > MAX_DEPTH)
        return diag_fail(diag, "a stack is deeper than the limit of %d frames", MAX_DEPTH);
    if (total > UINT64_MAX)
        return diag_fail(diag, OVERFLOW_MESSAGE);
    if (!stack->weight)
        return true;
    if (builder->session && stack->time_ns < builder->session->origin_ns)
        end_session(builder);
    if (!builder->session)
        begin_session(builder, stack->time_ns);
    struct session *session = builder->session;
    if (!session->knows_metric && !offer_metric(builder, diag))
        return false;
    builder->total = total;
    session->earliest_ns = MIN(session->earliest_ns, stack->time_ns);
    struct sink *sink = session->sink;
    sink_truncate(sink, 0);
    for (size_t i = 0; i < stack->depth; i++)
        sink_push_text(sink, slice_of(stack->frames[i]));
    sink->time_ns = stack->time_ns;
    sink->thread = sink_thread(sink, stack->thread, SLICE(""), SLICE(""));
    sink_emit(sink, stack->weight);
    return true;
}

const struct profile *builder_profile(struct builder *builder)
{
    if (builder->session)
        end_session(builder);
    return builder->finished;
}

void builder_replace(struct builder *builder, struct profile *filtered)
{
    builder_profile(builder);
    profile_free(builder->finished);
    builder->finished = filtered;
}

void builder_clear(struct builder *builder)
{
    builder_replace(builder, NULL);
    builder->total = 0;
}
