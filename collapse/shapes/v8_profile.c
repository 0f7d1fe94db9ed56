#include "collapse/shapes/v8_profile.h"

#include <inttypes.h>

static uint32_t place_of(struct v8_profile *profile, int64_t id)
{
    if (!map_get(&profile->places, (uint64_t)id)) {
        VEC_NEXT(profile->nodes) = (struct v8_node){0};
        map_put(&profile->places, (uint64_t)id, (uint32_t)profile->nodes.count);
    }
    return map_get(&profile->places, (uint64_t)id);
}

static struct v8_node *node_of(struct v8_profile *profile, int64_t id)
{
    uint32_t place = place_of(profile, id);
    return &profile->nodes.items[place - 1];
}

void v8_define_node(struct v8_profile *profile, int64_t id, int64_t parent, name_id name)
{
    uint32_t parent_place = parent < 0 ? 0 : place_of(profile, parent);
    struct v8_node *node = node_of(profile, id);
    *node = (struct v8_node){0, parent_place ? parent_place : node->parent, name, true};
}

/* Many functions share a name or have none, so the place in the source is part of it. */
static name_id name_of(struct sink *sink, const json_t *frame, bool lines_from_zero)
{
    struct slice name = json_text(frame, "functionName"), url = json_text(frame, "url");
    if (slice_is(name, "(root)"))
        return NO_NAME;
    buffer_set(&sink->text, name.size ? name : SLICE("(anonymous)"));
    if (url.size)
        buffer_printf(&sink->text, " %s:%" PRIu64, url.data,
                      (uint64_t)json_whole(frame, "lineNumber", 0) + lines_from_zero);
    return sink_name(sink, buffer_slice(&sink->text));
}

void v8_add_node(struct v8_profile *profile, struct sink *sink, const json_t *node)
{
    VEC(const json_t *) pending = {0};
    for (VEC_NEXT(pending) = node; pending.count;) {
        node = pending.items[--pending.count];
        const json_t *frame = json_object_get(node, "callFrame"), *children = json_object_get(node, "children");
        int64_t id = json_whole(node, "id", 0);
        v8_define_node(profile, id, json_whole(node, "parent", -1), name_of(sink, frame ? frame : node, frame != NULL));
        node_of(profile, id)->hits = (uint64_t)MAX(json_whole(node, "hitCount", 0), 0);
        for (size_t i = 0; i < json_array_size(children); i++) {
            const json_t *child = json_array_get(children, i);
            uint32_t place = place_of(profile, id);
            node_of(profile, json_is_object(child) ? json_whole(child, "id", 0) : json_integer_value(child))->parent =
                place;
            if (json_is_object(child))
                VEC_NEXT(pending) = child;
        }
    }
    free(pending.items);
}

void v8_add_sample(struct v8_profile *profile, const json_t *id)
{
    int64_t number = -1;
    json_scaled(id, 1, &number);
    uint32_t place = place_of(profile, number);
    VEC_NEXT(profile->samples) = place;
}

static int64_t nanoseconds(const json_t *microseconds)
{
    int64_t time;
    return json_scaled(microseconds, 1000, &time) ? time : 0;
}

void v8_add_delta(struct v8_profile *profile, const json_t *delta)
{
    uint64_t last = (uint64_t)(profile->times_ns.count ? VEC_LAST(profile->times_ns) : profile->start_ns);
    VEC_NEXT(profile->times_ns) = (int64_t)(last + (uint64_t)nanoseconds(delta));
    profile->has_start = true;
}

void v8_add_time(struct v8_profile *profile, const json_t *time)
{
    VEC_NEXT(profile->times_ns) = nanoseconds(time);
}

bool v8_is_timed(const struct v8_profile *profile, const struct sink *sink)
{
    return profile->times_ns.count > !profile->has_start && !sink->options->samples;
}

static void emit_node(const struct v8_profile *profile, struct sink *sink, uint32_t place, struct decimal weight)
{
    size_t depth = sink->stack.count;
    for (size_t steps = 0; place && !sink->failed; place = profile->nodes.items[place - 1].parent) {
        const struct v8_node *node = &profile->nodes.items[place - 1];
        if (!node->is_defined || ++steps > profile->nodes.count)
            sink_fail(sink, "a sample's node is missing, or is its own caller");
        if (node->name)
            sink_push(sink, node->name);
    }
    sink_reverse(sink, depth);
    sink_emit_to(sink, AFTER, weight);
    sink_truncate(sink, depth);
}

void v8_emit(const struct v8_profile *profile, struct sink *sink)
{
    const int64_t *times = profile->times_ns.items;
    bool is_timed = v8_is_timed(profile, sink);
    /* Old files list the start among the times. */
    bool lists_start = !profile->has_start && profile->times_ns.count == profile->samples.count + 1;
    if (is_timed && !lists_start && profile->times_ns.count != profile->samples.count) {
        sink_fail(sink, "there are %zu samples, but %zu times", profile->samples.count, profile->times_ns.count);
        return;
    }
    /* A sample weighs the time since the one before. With no start, the first weighs as much as the second. */
    int64_t reached = profile->start_ns;
    if (lists_start)
        reached = *times++;
    else if (is_timed && !profile->has_start)
        reached = (int64_t)(2 * (uint64_t)times[0] - (uint64_t)times[1]);
    for (size_t i = 0; i < profile->samples.count && !sink->failed; i++) {
        sink->time_ns = i < profile->times_ns.count ? (uint64_t)MAX(times[i], 0) : NO_TIME;
        int64_t time = is_timed ? MAX(times[i], reached) : 0; /* V8's times now and then step back */
        emit_node(profile, sink, profile->samples.items[i],
                  is_timed ? (struct decimal){(uint64_t)time - (uint64_t)reached, 3} : decimal_whole(1));
        reached = time;
    }
    for (uint32_t i = 0; i < profile->nodes.count && !profile->samples.count; i++)
        if (profile->nodes.items[i].hits)
            emit_node(profile, sink, i + 1, decimal_whole(profile->nodes.items[i].hits));
}

void v8_free(struct v8_profile *profile)
{
    map_free(&profile->places);
    free(profile->nodes.items);
    free(profile->samples.items);
    free(profile->times_ns.items);
}
