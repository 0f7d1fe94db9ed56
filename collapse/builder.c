#include "collapse/builder.h"

#include "collapse/pipeline/sink_route.h"
#include "collapse/shapes/replay.h"
#include "profile/units.h"

#include <assert.h>

/* The reading of an input that has no bytes, and that lasts until the profile is asked for. */
struct session {
    struct collector collector;
    struct diag diag;
    struct input input;
    struct source source;
    struct batch batch;
    struct sink *sink;
};

/* It has a session or a finished profile, and never both. */
struct builder {
    struct session *session;
    struct profile *finished;
    uint64_t start_ns; /* on the program's clock: when the finished profile's earliest sample was */
    struct buffer metric_name, metric_unit;
    weight_t total; /* of all metrics together, with times in nanoseconds */
};

static const struct format given_stacks = {.name = "library"};
static const struct read_options keep_everything = {.needs = {.details = true, .all_metrics = true, .timeline = true}};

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

static void tell_metric(struct builder *builder)
{
    struct sink *sink = builder->session->sink;
    sink->metric = sink_metric(sink, buffer_slice(&builder->metric_name), buffer_slice(&builder->metric_unit));
}

void builder_set_metric(struct builder *builder, struct slice name, struct slice unit)
{
    buffer_set(&builder->metric_name, name);
    buffer_set(&builder->metric_unit, unit);
    if (builder->session)
        tell_metric(builder);
}

/* A finished profile cannot grow, so a new session starts by reading it again. */
static void begin_session(struct builder *builder)
{
    struct session *session = builder->session = NEW(struct session);
    collector_init(&session->collector, &keep_everything, true);
    session->source = (struct source){"the added stacks", .ended = true};
    session->input = (struct input){&session->collector, {session->source.name, &session->diag}, &given_stacks};
    session->sink = sink_new(&keep_everything);
    sink_begin_input(session->sink, &session->input);
    sink_begin_source(session->sink, &session->source, &session->batch);
    if (builder->finished)
        replay_profile(session->sink, builder->finished, builder->start_ns);
    profile_free(builder->finished);
    builder->finished = NULL;
    session->sink->samples = 0;
    tell_metric(builder);
}

static void end_session(struct builder *builder)
{
    struct session *session = builder->session;
    sink_end(session->sink);
    input_finish(&session->input);
    builder->start_ns = session->input.clock.start_ns;
    sink_free(session->sink);
    input_free(&session->input);
    batch_free(&session->batch);
    builder->finished = collector_finish(&session->collector, &session->diag);
    assert(builder->finished); /* builder_add() has checked the limits */
    diag_free(&session->diag);
    free(session);
    builder->session = NULL;
}

/* Times in different units are converted to the finest, so they are counted as they would be at worst. */
static weight_t largest_weight(const struct builder *builder, uint64_t weight)
{
    enum { NANOSECOND_DECIMALS = 9 };
    struct unit unit = unit_named(buffer_slice(&builder->metric_unit));
    return weight * (unit.kind == UNIT_TIME ? weight_power_of_ten(NANOSECOND_DECIMALS - unit.decimals) : 1);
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
    builder->total = total;
    if (!builder->session)
        begin_session(builder);
    struct sink *sink = builder->session->sink;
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

void builder_clear(struct builder *builder)
{
    builder_profile(builder);
    profile_free(builder->finished);
    builder->finished = NULL;
    builder->total = 0;
}
