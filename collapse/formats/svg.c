/* A graph that flamegraph drew, read back from the profile packed inside it. docs/svg-format.md describes it.
 * A graph with no such profile may be another tool's, whose picture is read instead. */
#include "collapse/formats/svg_picture.h"
#include "collapse/shapes/replay.h"
#include "collapse/syntax/xml_reader.h"
#include "core/base64.h"
#include "core/deflate.h"
#include "profile/packed.h"

/* A `scaled` element, which says that a differential's Before weights were scaled, and gives the true totals. */
struct scaling {
    name_id metric; /* a name in the sink */
    struct decimal real_totals[SIDE_COUNT];
    struct decimal stored_before; /* the total of the scaled weights that the graph holds */
};

/* The family's summary: the scalings of all inputs. */
struct scalings {
    VEC(struct scaling) all;
};

struct reader {
    struct xml_reader xml;
    size_t profile_depth; /* the depth of the open profile element, or 0 */
    bool has_profile;
    unsigned version;
    struct buffer deflated;
    VEC(struct scaling) scalings; /* those in the open profile element */
    struct svg_picture picture;
};

/* Whether a line starts the HTML page that `--to html` puts around the SVG. */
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

/* Gives each metric of the finished profile the true totals that its graph recorded. They hold only if no other input
 * added to that metric's Before; otherwise the user is told. With --diff there is nothing to restore, since Before then
 * comes from the first input and not from a graph's own Before. */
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
        replay_profile(xml->sink, profile, 0);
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

static void parse(const void *plan, struct sink *sink)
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
