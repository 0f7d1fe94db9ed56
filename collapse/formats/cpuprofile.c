/* V8's .cpuprofile, from `node --cpu-prof` and from DevTools:
 *
 *     {"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},…],"samples":[2,7],"timeDeltas":[3583,1375]}
 *
 * Its .heapprofile, from `node --heap-prof`, has the same nodes, nested and with the bytes that each holds:
 *
 *     {"head":{"callFrame":{"functionName":"(root)"},"selfSize":0,"id":1,"children":[…]},"samples":[{"size":524320,…}]}
 */
#include "collapse/shapes/v8_json.h"

static const struct json_rule rules[] = {V8_PROFILE_RULES(JSON_TOP), {0}};
static const struct json_grammar grammar = {rules, v8_rules, v8_read_value, v8_read_open, v8_read_close};

static bool is_telling(struct slice line)
{
    return json_kind_of_line(line) == JSON_CPUPROFILE;
}

static enum match probe(const struct head *head)
{
    return json_probe(head, JSON_CPUPROFILE);
}

static void parse(const void *plan, struct sink *sink)
{
    struct v8_reader reader = {sink, json_parser_new(&grammar, &reader)};
    while (json_read_document(sink, JSON_CPUPROFILE, reader.parser)) {
        if (reader.has_sizes) {
            reader.profile.samples.count = 0; /* the nodes' sizes already add them up */
            sink->metric = sink_metric(sink, SLICE("inuse_space"), SLICE("bytes"));
        } else if (v8_is_timed(&reader.profile, sink)) {
            sink->metric = sink_metric(sink, SLICE("time"), SLICE("microseconds"));
        } else {
            sink->metric = sink_metric(sink, SLICE("samples"), SLICE("samples"));
        }
        v8_cover_time(&reader.profile, sink);
        v8_emit(&reader.profile, sink);
        v8_clear(&reader.profile);
        reader.has_sizes = false;
    }
    json_parser_free(reader.parser);
    v8_reader_free(&reader);
}

const struct format format_cpuprofile = {
    .name = "cpuprofile",
    .summary = "V8 .cpuprofile and .heapprofile, from Node.js and DevTools",
    .aliases = "heapprofile",
    .is_telling = is_telling,
    .probe = probe,
    .parse = parse,
};
