/* A graph that flamegraph drew, read back from the profile packed inside it. docs/svg-format.md describes it.
 * A graph with no such profile may be another tool's, whose picture is read instead. */
#include "collapse/formats/svg_picture.h"
#include "collapse/syntax/xml_reader.h"
#include "core/base64.h"
#include "core/deflate.h"
#include "profile/packed.h"

/* A `scaled` element. */
struct scaling {
    name_id metric; /* the sink's name */
    struct decimal real_totals[SIDE_COUNT];
    struct decimal stored_before; /* the total of the scaled weights that the graph holds */
};

/* Of all inputs. */
struct scalings {
    VEC(struct scaling) all;
};

struct reader {
    struct xml_reader xml;
    size_t profile_depth; /* of the open profile element, or 0 */
    bool has_profile;
    unsigned version;
    struct buffer deflated;
    VEC(struct scaling) scalings; /* of the open profile element */
    struct svg_picture picture;
};

/* What `--to html` puts around the SVG. */
static bool is_page(struct slice line)
{
    return slice_starts(line, "<html class=\"flashover-page\"");
}

static bool is_root(struct slice line)
{
    return slice_starts(line, "<svg") || is_page(line);
}

static enum match probe(const struct head *head)
{
    return is_root(xml_root(head)) ? MATCH_CERTAIN : MATCH_NO;
}

static void read_scaling(struct reader *reader, const char **attributes)
{
    struct slice metric = xml_value(attributes, "metric");
    struct scaling scaling = {metric.size ? sink_name(reader->xml.sink, metric) : NO_NAME};
    if (decimal_parse(xml_value(attributes, "before"), &scaling.real_totals[BEFORE]) &&
        decimal_parse(xml_value(attributes, "after"), &scaling.real_totals[AFTER]) &&
        scaling.real_totals[BEFORE].digits && scaling.real_totals[AFTER].digits)
        VEC_NEXT(reader->scalings) = scaling;
    else
        xml_fail(&reader->xml, "the graph's data is damaged");
}

static struct decimal before_total(const struct profile *profile, size_t metric)
{
    size_t column = column_of(metric, BEFORE);
    return tree_decimal_in(profile->tree, column, tree_total(profile->tree, column));
}

static void report_scalings(struct reader *reader, const struct profile *profile)
{
    struct sink *sink = reader->xml.sink;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        name_id name = profile->metrics.items[i].name;
        name = name ? sink_name(sink, profile_text(profile, name)) : NO_NAME;
        VEC_EACH(scaling, reader->scalings) {
            if (scaling->metric != name)
                continue;
            scaling->stored_before = before_total(profile, i);
            struct scalings *scalings = sink_lock_summary(sink);
            VEC_NEXT(scalings->all) = *scaling;
            sink_unlock_summary(sink);
        }
    }
}

/* A graph's factor holds only while no other input adds to its Before. A comparison takes no Before from a graph. */
static void restore_scalings(void *summary, struct profile *profile, const struct read_options *options,
                             struct diag *diag)
{
    static const char mixed[] = "Before is scaled in some of the inputs, so its weights are not the measured ones.";
    struct scalings *scalings = summary;
    bool is_mixed = false;
    for (size_t i = 0; profile && profile->differential && !options->diff && i < profile->metrics.count; i++) {
        struct metric *metric = &profile->metrics.items[i];
        VEC_EACH(scaling, scalings->all) {
            if (scaling->metric && scaling->metric != metric->name)
                continue;
            if (decimal_to_double(scaling->stored_before) == decimal_to_double(before_total(profile, i)))
                memcpy(metric->real_totals, scaling->real_totals, sizeof metric->real_totals);
            else
                is_mixed = true;
        }
    }
    if (is_mixed) {
        profile_add_caveat(profile, mixed);
        diag_note(diag, "%s", mixed);
    }
    free(scalings->all.items);
}

static const struct family graphs = {
    .title = "Graphs", .summary_size = sizeof(struct scalings), .conclude = restore_scalings};

static void enter(struct xml_reader *xml, const char *element, const char **attributes)
{
    struct reader *reader = xml->context;
    xml->wants_text = reader->profile_depth && strcmp(element, "piece") == 0;
    if (!reader->has_profile)
        svg_picture_enter(&reader->picture, xml, element, attributes);
    if (reader->profile_depth && strcmp(element, "scaled") == 0)
        read_scaling(reader, attributes);
    if (strcmp(element, "profile") != 0 || reader->profile_depth)
        return;
    uint64_t version = 0;
    if (!slice_to_u64(xml_value(attributes, "version"), &version) || !version || version > PACKED_VERSION)
        xml_fail(xml, "the graph's data is of a version that this program does not know; a newer one may read it");
    struct slice metric = xml_value(attributes, "metric"), caveat = xml_value(attributes, "caveat");
    if (metric.size) /* version 1 names it only here */
        xml->sink->metric = sink_metric(xml->sink, metric, xml_value(attributes, "unit"));
    if (caveat.size)
        sink_caveat(xml->sink, caveat.data);
    reader->profile_depth = xml->depth;
    reader->has_profile = true;
    reader->version = (unsigned)version;
}

/* Passes an unpacked profile, which has names and numbers of its own, to the sink. */
struct replay {
    struct sink *sink;
    struct profile *profile;
    frame_id *frames; /* by the profile's frame: the sink's, once it has been used */
    struct metric_id *metrics;
    bool *wanted;
    VEC(node_id) path, scratch;
};

static frame_id sink_frame_of(struct replay *replay, frame_id id)
{
    const struct profile *profile = replay->profile;
    if (replay->frames[id])
        return replay->frames[id];
    struct frame frame = frames_get(&profile->frames, id);
    struct frame_details details = {profile_text(profile, frame.function), profile_text(profile, frame.module),
                                    profile_text(profile, frame.file), frame.line, frame.kind};
    name_id name = sink_name(replay->sink, profile_text(profile, frame.name));
    return replay->frames[id] = id == frame.name ? name : sink_describe(replay->sink, name, &details);
}

/* Makes the sink's stack that of this node. */
static void go_to(struct replay *replay, node_id node)
{
    const struct node *nodes = replay->profile->tree->nodes.items;
    /* Numbers fall towards the root, so the old stack and the new meet at the first node that they have in common. */
    while (node != (replay->path.count ? VEC_LAST(replay->path) : ROOT)) {
        if (replay->path.count && VEC_LAST(replay->path) > node) {
            replay->path.count--;
        } else {
            VEC_NEXT(replay->scratch) = node;
            node = nodes[node].parent;
        }
    }
    size_t hidden = replay->sink->options->no_comm; /* the first frame, which is the process */
    sink_truncate(replay->sink, replay->path.count - MIN(replay->path.count, hidden));
    while (replay->scratch.count) {
        node = replay->scratch.items[--replay->scratch.count];
        VEC_NEXT(replay->path) = node;
        if (nodes[node].frame && replay->path.count > hidden)
            sink_push(replay->sink, sink_frame_of(replay, nodes[node].frame));
    }
}

/* Without a log only each metric's whole count of samples is known, so its first stacks carry all of it. A chart
 * would take that for their own. */
static void emit_self(struct replay *replay, node_id node, size_t metric, enum side side)
{
    const struct tree *tree = replay->profile->tree;
    struct sink *sink = replay->sink;
    size_t column = column_of(metric, side);
    weight_t weight = tree_self(tree, node, column);
    uint64_t *samples_left = &replay->profile->metrics.items[metric].samples[side];
    sink->samples = weight && !sink->options->flame_chart ? (uint32_t)MIN(*samples_left, UINT32_MAX) : 0;
    *samples_left -= sink->samples;
    sink->metric = replay->metrics[metric];
    sink_emit_to(sink, side, tree_decimal_in(tree, column, weight));
}

static void emit_tree(struct replay *replay)
{
    const struct profile *profile = replay->profile;
    for (node_id node = 0; node < profile->tree->nodes.count && !replay->sink->failed; node++) {
        for (size_t metric = 0; tree_has_self(profile->tree, node) && metric < profile->metrics.count; metric++) {
            if (!replay->wanted[metric])
                continue;
            go_to(replay, node);
            emit_self(replay, node, metric, AFTER);
            if (profile->differential)
                emit_self(replay, node, metric, BEFORE);
        }
    }
}

/* Times other than spans' were rounded down to a tick, so a window that ends between two ticks gains or loses some
 * samples. That is refused where they could be much of it. */
static void check_window(struct sink *sink, const struct sample_log *log)
{
    enum { FEWEST_TICKS = 20 };
    const struct time_window *window = &sink->options->time;
    if (!window->is_set || window->from_ns > log->duration_ns ||
        (window->from_ns % log->tick_ns == 0 &&
         (window->to_ns > log->duration_ns || window->to_ns % log->tick_ns == 0)))
        return;
    bool has_rounded_times = false;
    VEC_EACH(sample, log->samples)
        has_rounded_times |= !sample->is_span;
    double tick = (double)log->tick_ns / 1e9;
    if (has_rounded_times && (MIN(window->to_ns, log->duration_ns) - window->from_ns) / log->tick_ns < FEWEST_TICKS)
        sink_fail(sink, "this graph keeps times in steps of %g s; give --time multiples of that", tick);
    else if (has_rounded_times)
        sink_note(sink, "this graph keeps times in steps of %g s, so --time is only as exact as that", tick);
}

static int compare_times(const void *left, const void *right)
{
    const struct sample *a = *(const struct sample *const *)left, *b = *(const struct sample *const *)right;
    return a->time_ns != b->time_ns ? ORDER(a->time_ns, b->time_ns) : ORDER(a, b);
}

/* A thread that changes its name is stored once for each name, but has one lane in a chart. So each input's samples,
 * which lie together, are put in time order. */
static void order_for_chart(const struct profile *profile, const struct sample **samples, size_t count)
{
    const struct thread *threads = profile->threads.items;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && threads[samples[end]->thread].input == threads[samples[start]->thread].input)
            end++;
        qsort((void *)(samples + start), end - start, sizeof(const struct sample *), compare_times);
    }
}

static void emit_samples(struct replay *replay)
{
    const struct profile *profile = replay->profile;
    const struct sample_log *log = &profile->log;
    struct sink *sink = replay->sink;
    if (log->has_times) {
        sink_cover_time(sink, 0, log->duration_ns);
        check_window(sink, log);
    }
    VEC(const struct sample *) order = {0};
    VEC_EACH(sample, log->samples)
        if (replay->wanted[sample->column / SIDE_COUNT])
            VEC_NEXT(order) = sample;
    if (sink->options->flame_chart)
        order_for_chart(profile, order.items, order.count);
    thread_id last_thread = NO_THREAD;
    for (size_t i = 0; i < order.count && !sink->failed; i++) {
        const struct sample *sample = order.items[i];
        const struct thread *thread = &profile->threads.items[sample->thread];
        if (sample->thread != last_thread)
            sink->thread = sink_thread(sink, profile_text(profile, thread->name), profile_text(profile, thread->id),
                                       profile_text(profile, thread->process));
        last_thread = sample->thread;
        go_to(replay, sample->node);
        sink->metric = replay->metrics[sample->column / SIDE_COUNT];
        sink->time_ns = log->has_times ? sample->time_ns : NO_TIME;
        sink->is_span = sample->is_span;
        sink->samples = sample->count;
        sink_emit_to(sink, AFTER, tree_decimal_in(profile->tree, sample->column, sample->digits));
    }
    free((void *)order.items);
    sink->time_ns = NO_TIME;
    sink->thread = NO_THREAD;
    sink->is_span = false;
}

static void emit_profile(struct sink *sink, struct profile *profile)
{
    size_t count = profile->metrics.count;
    struct replay replay = {sink, profile, NEW_ARRAY(frame_id, names_count(profile->names)),
                            NEW_ARRAY(struct metric_id, count), NEW_ARRAY(bool, count)};
    for (size_t i = 0; i < count; i++) {
        const struct metric *metric = &profile->metrics.items[i];
        replay.metrics[i] =
            metric->name ? sink_metric(sink, profile_text(profile, metric->name), profile_text(profile, metric->unit))
                         : sink->metric;
        replay.wanted[i] = true;
    }
    if (count > 1)
        sink_offer_metrics(sink, replay.metrics, count, 0, replay.wanted);
    if (profile->log.samples.count && (sink_wants_times(sink) || sink_wants_threads(sink)))
        emit_samples(&replay);
    else
        emit_tree(&replay);
    free(replay.frames);
    free(replay.metrics);
    free(replay.wanted);
    free(replay.path.items);
    free(replay.scratch.items);
}

static void leave(struct xml_reader *xml, const char *element)
{
    struct reader *reader = xml->context;
    if (!reader->has_profile) {
        svg_picture_leave(&reader->picture, xml, element);
        return;
    }
    if (xml->wants_text &&
        (!base64_decode(&reader->deflated, buffer_slice(&xml->text)) || reader->deflated.size > MAX_UNPACKED_SIZE))
        xml_fail(xml, "the graph's data is damaged");
    if (xml->depth != reader->profile_depth)
        return;
    struct buffer inflated = {0};
    struct profile *profile = inflate_whole(buffer_slice(&reader->deflated), MAX_UNPACKED_SIZE, &inflated)
                                  ? packed_read(buffer_slice(&inflated), reader->version)
                                  : NULL;
    buffer_free(&inflated);
    if (profile) {
        report_scalings(reader, profile);
        emit_profile(xml->sink, profile);
    } else {
        xml_fail(xml, "the graph's data is damaged, or unpacks to more than the limit of 256 MiB");
    }
    profile_free(profile);
    reader->profile_depth = reader->deflated.size = reader->scalings.count = 0;
}

static void read_document(struct sink *sink)
{
    enum { PROLOGUE_SIZE = 256 };
    struct head head = {.bytes = slice_first(source_peek(sink_source(sink), PROLOGUE_SIZE), PROLOGUE_SIZE)};
    struct reader reader = {.xml = {sink, enter, leave, &reader, is_page(xml_root(&head)) ? "html" : "svg"}};
    if (xml_read(&reader.xml) && !reader.has_profile) {
        if (reader.picture.frames.count)
            svg_picture_emit(&reader.picture, sink);
        else
            sink_fail(sink, "this SVG holds no stacks: it was drawn with --static, or by a tool other than "
                            "flamegraph.pl and inferno");
    }
    svg_picture_free(&reader.picture);
    buffer_free(&reader.deflated);
    free(reader.scalings.items);
}

static void parse(const void *layout, struct sink *sink)
{
    xml_each_document(sink, read_document);
}

const struct format format_svg = {
    .name = "svg",
    .summary = "A graph that flamegraph, flamegraph.pl or inferno drew",
    .family = &graphs,
    .probe = probe,
    .is_telling = is_root,
    .parse = parse,
};
