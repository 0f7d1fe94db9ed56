/* V8's .cpuprofile, from `node --cpu-prof` and from DevTools:
 *
 *     {"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},…],"samples":[2,7],"timeDeltas":[3583,1375]}
 */
#include "collapse/shapes/v8_profile.h"

static enum match probe(const struct head *head)
{
    struct slice start = json_start(head);
    return slice_starts(start, "{") && slice_holds(start, "\"functionName\"") && !slice_holds(start, "\"ph\"")
               ? MATCH_CERTAIN
               : MATCH_NO;
}

static void parse(const void *layout, struct sink *sink)
{
    struct json_reader json = {sink};
    struct v8_profile profile = {0};
    json_begin(&json);
    json_enter(&json, '{');
    for (struct slice key; json_next_member(&json, &key);) {
        void (*add)(struct v8_profile *, const json_t *) = slice_is(key, "samples")      ? v8_add_sample
                                                           : slice_is(key, "timeDeltas") ? v8_add_delta
                                                           : slice_is(key, "timestamps") ? v8_add_time
                                                                                         : NULL;
        if (add) {
            JSON_EACH(element, &json)
                add(&profile, element);
        } else if (slice_is(key, "nodes")) {
            JSON_EACH(node, &json)
                v8_add_node(&profile, sink, node);
        } else if (slice_is(key, "head")) {
            v8_add_node(&profile, sink, json_read(&json));
        } else {
            json_skip(&json);
        }
    }
    json_end(&json);
    sink->metric = v8_is_timed(&profile, sink) ? sink_metric(sink, SLICE("time"), SLICE("microseconds"))
                                               : sink_metric(sink, SLICE("samples"), SLICE("samples"));
    v8_emit(&profile, sink);
    v8_free(&profile);
}

const struct format format_cpuprofile = {
    .name = "cpuprofile",
    .summary = "V8 .cpuprofile, from Node.js and DevTools",
    .probe = probe,
    .parse = parse,
};
