#include "flamegraph/picture.h"

#include "core/sort.h"
#include "flamegraph/caption.h"
#include "flamegraph/label.h"
#include "flamegraph/surround.h"

#include <math.h>

/* A frame narrower than POINTABLE_WIDTH gets no tooltip: it is hard to point at, and such tooltips would be most of the
 * file. Tooltips are cut to TITLE_COLUMNS, since the viewer has every name in full. */
enum { POINTABLE_WIDTH = 8, TITLE_COLUMNS = 120, LABEL_PADDING = 3, TICK_HEIGHT = 4 };

/* libxml2 refuses an attribute's value past 10 MB. */
enum { MOST_BOXES_IN_PATH = 20000 };

struct picture {
    struct xml *xml;
    const struct graph *graph;
    const struct draw_options *options;
    const struct layout *layout;
    struct surround surround;
    struct buffer text;
};

static unsigned line_height(const struct draw_options *options)
{
    return (unsigned)ceil(options->font_size * 1.5);
}

/* A timed chart may be tall, so it has an axis above its frames as well as below. */
static unsigned header_height(const struct draw_options *options)
{
    return line_height(options) * ((options->subtitle ? 3U : 2U) + options->is_timed_chart) + MARGIN;
}

static bool is_scaled(const struct graph *graph)
{
    return metric_is_scaled(profile_shown_metric(graph->profile));
}

/* Returns how many lines of text a chart needs below its frames, to explain its horizontal axis. */
static unsigned axis_lines(const struct graph *graph)
{
    return graph->options->is_timed_chart ? 2 : graph->profile->is_chart;
}

unsigned picture_height(const struct graph *graph, const struct layout *layout)
{
    const struct draw_options *options = graph->options;
    return header_height(options) + layout->rows * options->row_height +
           line_height(options) * (1U + axis_lines(graph) + is_scaled(graph) + (graph->profile->caveat != NO_NAME)) +
           MARGIN;
}

static unsigned top_of(const struct picture *picture, const struct box *box)
{
    unsigned rows_above = picture->options->inverted ? box->row : picture->layout->rows - 1 - box->row;
    return header_height(picture->options) + rows_above * picture->options->row_height;
}

static double tenths(double pixels)
{
    return round(pixels * 10) / 10;
}

/* Leaves half a pixel of background between neighbours, if the frame is wide enough to spare it. */
static double drawn_width(const struct box *box)
{
    return box->width < 1 ? box->width : tenths(box->width - (box->width >= 3 ? 0.5 : 0));
}

static struct slice name_of(const struct picture *picture, const struct box *box)
{
    return caption_name(picture->graph, box->node);
}

static void describe(struct picture *picture, const struct box *box)
{
    const struct graph *graph = picture->graph;
    struct buffer *text = &picture->text;
    label_fit(text, name_of(picture, box), picture->options->is_static ? SIZE_MAX : TITLE_COLUMNS, false);
    buffer_add_byte(text, ' ');
    if (graph->options->is_timed_chart && box->node != ROOT) {
        buffer_add_byte(text, '(');
        const struct layout *layout = picture->layout;
        caption_seconds(text, layout_time_at(layout, box->x), 10 * layout->pixel_ns);
        buffer_add_text(text, " to ");
        caption_seconds(text, layout_time_at(layout, box->x + box->width), 10 * layout->pixel_ns);
        buffer_add_byte(text, ')');
    } else {
        caption_weights(graph, box->node, text);
    }
}

static void write_rect(struct picture *picture, const struct box *box, const attribute_list *attributes)
{
    struct xml *xml = picture->xml;
    const struct slice *title = attributes ? attribute_value(attributes, SLICE("title")) : NULL;
    bool is_link = attributes && attribute_value(attributes, SLICE("href"));
    if (attributes) {
        xml_line(xml, 1, is_link ? "<a" : "<g");
        VEC_EACH(attribute, *attributes)
            if (&attribute->value != title)
                xml_attribute(xml, attribute->key.data, attribute->value);
        if (is_link && !attribute_value(attributes, SLICE("target")))
            xml_attribute(xml, "target", SLICE("_top")); /* else it would open inside an <object> */
        buffer_add_byte(xml->out, '>');
    }
    xml_line(xml, 0, "<rect");
    xml_length_attribute(xml, "x", tenths(box->x));
    xml_length_attribute(xml, "y", top_of(picture, box));
    xml_length_attribute(xml, "width", drawn_width(box));
    xml_length_attribute(xml, "height", picture->options->row_height - 1);
    buffer_add_text(xml->out, "><title>");
    describe(picture, box);
    xml_text(xml, title ? *title : buffer_slice(&picture->text));
    buffer_add_text(xml->out, "</title></rect>");
    if (attributes)
        xml_line(xml, -1, is_link ? "</a>" : "</g>");
}

static void write_subpath(struct picture *picture, const struct box *box)
{
    double width = drawn_width(box);
    const double numbers[] = {box->width < 1 ? box->x : tenths(box->x), top_of(picture, box), width,
                              picture->options->row_height - 1, -width};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_add_byte(picture->xml->out, "M hvh"[i]);
        xml_length(picture->xml, numbers[i]);
    }
    buffer_add_byte(picture->xml->out, 'z');
}

static const attribute_list *attributes_of(const struct picture *picture, const struct box *box)
{
    return box->node == ROOT ? NULL : name_attributes_of(picture->graph->attributes, name_of(picture, box));
}

static bool is_rect(const struct picture *picture, const struct box *box)
{
    return box->width >= POINTABLE_WIDTH || attributes_of(picture, box);
}

static void write_one_color(struct picture *picture, color fill, const uint64_t *keys, size_t count)
{
    const struct box *boxes = picture->layout->boxes.items;
    size_t in_path = 0;
    xml_line(picture->xml, 1, "<g fill=\"#%06x\">", fill);
    for (size_t i = 0; i < count; i++) {
        const struct box *box = &boxes[(uint32_t)keys[i]];
        if (is_rect(picture, box))
            continue;
        if (!in_path++)
            xml_line(picture->xml, 0, "<path d=\"");
        write_subpath(picture, box);
        if (in_path == MOST_BOXES_IN_PATH) {
            buffer_add_text(picture->xml->out, "\"/>");
            in_path = 0;
        }
    }
    if (in_path)
        buffer_add_text(picture->xml->out, "\"/>");
    for (size_t i = 0; i < count; i++) {
        const struct box *box = &boxes[(uint32_t)keys[i]];
        if (is_rect(picture, box))
            write_rect(picture, box, attributes_of(picture, box));
    }
    xml_line(picture->xml, -1, "</g>");
}

static void write_frames(struct picture *picture)
{
    struct xml *xml = picture->xml;
    VEC(uint64_t) keys = {0}; /* the fill in the high half, and the box's index in the low half */
    xml_line(xml, 0, "<path class=\"fo-thin\" fill=\"#%06x\" d=\"", picture->surround.thin_frames);
    for (size_t i = 0; i < picture->layout->boxes.count; i++) {
        const struct box *box = &picture->layout->boxes.items[i];
        if (!box->is_thin_run)
            VEC_NEXT(keys) = (uint64_t)graph_fill(picture->graph, box->node) << 32 | i;
        else if (box->width >= 0.5)
            write_subpath(picture, box);
    }
    buffer_add_text(xml->out, "\"/>");

    xml_line(xml, 1, "<g class=\"fo-frames\"");
    if (picture->options->stroke_color.is_set)
        buffer_printf(xml->out, " stroke=\"#%06x\" stroke-width=\"0.5\"", picture->options->stroke_color.value);
    buffer_add_byte(xml->out, '>');
    sort_numbers(keys.items, keys.count);
    for (size_t start = 0, end = 0; start < keys.count; start = end) {
        uint64_t fill = keys.items[start] >> 32;
        while (end < keys.count && keys.items[end] >> 32 == fill)
            end++;
        write_one_color(picture, picture->graph->fills.items[fill], keys.items + start, end - start);
    }
    xml_line(xml, -1, "</g>");
    free(keys.items);
}

static void write_text(struct xml *xml, double x, double y, const char *attributes, struct slice text)
{
    xml_line(xml, 0, "<text");
    xml_length_attribute(xml, "x", tenths(x));
    xml_length_attribute(xml, "y", round(y));
    buffer_add_text(xml->out, attributes);
    buffer_add_byte(xml->out, '>');
    xml_text(xml, text);
    buffer_add_text(xml->out, "</text>");
}

static size_t columns_in(const struct draw_options *options, double pixels)
{
    return (size_t)MAX(0, (pixels - 2 * LABEL_PADDING) / (options->font_size * options->font_width));
}

static void write_labels(struct picture *picture)
{
    const struct draw_options *options = picture->options;
    xml_line(picture->xml, 1, "<g class=\"fo-labels\" fill=\"#000\" pointer-events=\"none\">");
    VEC_EACH(box, picture->layout->boxes) {
        if (box->is_thin_run)
            continue;
        label_fit(&picture->text, name_of(picture, box), columns_in(options, box->width), options->truncate_right);
        if (!picture->text.size)
            continue;
        bool is_dark = color_is_dark(picture->graph->fills.items[graph_fill(picture->graph, box->node)]);
        write_text(picture->xml, box->x + LABEL_PADDING,
                   top_of(picture, box) + (options->row_height - 1) / 2.0 + options->font_size * 0.34,
                   is_dark ? " fill=\"#fff\"" : "", buffer_slice(&picture->text));
    }
    xml_line(picture->xml, -1, "</g>");
}

/* Rounds up to the next of 1, 2, 5, 10, 20, 50 and so on. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void write_time_axis(struct picture *picture, double tick_top, double baseline)
{
    enum { LABEL_EMS = 8 };
    const struct layout *layout = picture->layout;
    const struct draw_options *options = picture->options;
    double room = LABEL_EMS * options->font_size, step = round_step(MAX(1, room * layout->pixel_ns));
    double first = ceil(layout->from_ns / step) * step;
    for (unsigned i = 0; i < options->width; i++) {
        double time = first + i * step, x = MARGIN + (time - layout->from_ns) / layout->pixel_ns;
        if (x > options->width - MARGIN - room / 3)
            break;
        xml_line(picture->xml, 0, "<path d=\"M%g %gh1v%dh-1z\"/>", round(x), tick_top, TICK_HEIGHT);
        picture->text.size = 0;
        caption_seconds(&picture->text, time, step);
        write_text(picture->xml, x, baseline, x < room / 3 ? "" : " text-anchor=\"middle\"",
                   buffer_slice(&picture->text));
    }
}

static void write_lane_names(struct picture *picture)
{
    VEC_EACH(lane, picture->layout->lanes) {
        picture->text.size = 0;
        caption_lane(picture->graph, lane, &picture->text);
        unsigned top = top_of(picture, &(struct box){.row = (uint16_t)lane->row});
        if (lane->thread != NO_THREAD)
            write_text(picture->xml, MARGIN, top + picture->options->row_height * 0.75, "",
                       buffer_slice(&picture->text));
    }
}

static void write_axis(struct picture *picture, double top)
{
    const struct layout *layout = picture->layout;
    struct buffer *text = &picture->text;
    if (picture->graph->options->is_timed_chart) {
        write_lane_names(picture);
        double above = header_height(picture->options) - TICK_HEIGHT - 1;
        write_time_axis(picture, above, above - 2);
        write_time_axis(picture, top, top + line_height(picture->options) * 0.85);
        text->size = 0;
        if (layout->lanes.count < layout->thread_count)
            buffer_printf(text, "The busiest %zu of %zu threads. ", layout->lanes.count, layout->thread_count);
        buffer_add_text(text, "Each pixel shows the stack that dominates its time, and is pale if mostly idle");
    } else {
        text->size = 0;
        buffer_add_text(text, CAPTION_UNTIMED_AXIS);
    }
    write_text(picture->xml, MARGIN, top + line_height(picture->options) * axis_lines(picture->graph), "",
               buffer_slice(text));
}

/* Makes the mostly idle columns pale. Otherwise a thread that runs briefly in every pixel would look as busy as one
 * that never rests. */
static void veil_sparse_columns(struct picture *picture)
{
    VEC_EACH(lane, picture->layout->lanes) {
        unsigned row = picture->options->inverted ? lane->row + 1 : lane->row + lane->rows - 1;
        unsigned top = top_of(picture, &(struct box){.row = (uint16_t)row});
        xml_line(picture->xml, 0, "<path class=\"fo-paper\" fill=\"#%06x\" opacity=\".4\" pointer-events=\"none\" d=\"",
                 picture->surround.paper);
        VEC_EACH(box, lane->sparse)
            buffer_printf(picture->xml->out, "M%g %uh%gv%uh-%gz", box->x, top, box->width,
                          (lane->rows - 1) * picture->options->row_height, box->width);
        buffer_add_text(picture->xml->out, "\"/>");
    }
}

static void write_captions(struct picture *picture)
{
    const struct draw_options *options = picture->options;
    const struct graph *graph = picture->graph;
    struct xml *xml = picture->xml;
    double middle = options->width / 2.0, line = line_height(options);
    double bottom = header_height(options) + picture->layout->rows * options->row_height;
    xml_line(xml, 1, "<g class=\"fo-ink\" fill=\"#%06x\" font-family=\"sans-serif\" font-size=\"%g\">",
             picture->surround.ink, options->font_size * 1.4);
    write_text(xml, middle, line * 1.5, " text-anchor=\"middle\"", slice_of(graph_title(graph)));
    xml_line(xml, -1, "</g>");

    xml_line(xml, 1, "<g class=\"fo-faint\" fill=\"#%06x\" font-family=\"sans-serif\">", picture->surround.faint_ink);
    if (options->subtitle)
        write_text(xml, middle, line * 2.5, " text-anchor=\"middle\"", slice_of(options->subtitle));
    if (axis_lines(graph))
        write_axis(picture, bottom);
    bottom += line * axis_lines(graph);
    picture->text.size = 0;
    caption_total(graph, &picture->text);
    caption_colors(graph, &picture->text);
    if (picture->layout->is_cut)
        buffer_printf(&picture->text, ". Only the first %d rows are shown", MAX_ROWS);
    write_text(xml, MARGIN, bottom + line, "", buffer_slice(&picture->text));
    if (is_scaled(graph)) {
        picture->text.size = 0;
        graph_describe_scaling(graph, profile_shown_metric(graph->profile), &picture->text);
        write_text(xml, MARGIN, bottom + line * 2, "", buffer_slice(&picture->text));
    }
    if (graph->profile->caveat)
        write_text(xml, MARGIN, bottom + line * (2 + is_scaled(graph)), "",
                   profile_text(graph->profile, graph->profile->caveat));
    xml_line(xml, -1, "</g>");
}

void picture_write(struct xml *xml, const struct graph *graph, const struct layout *layout)
{
    struct picture picture = {xml, graph, graph->options, layout, surround_of(graph->options)};
    bool follows_system_theme = picture.surround.theme == THEME_AUTO;
    xml_line(xml, 1, "<g class=\"fo-picture%s\">", follows_system_theme ? " fo-follows" : "");
    if (follows_system_theme)
        xml_line(
            xml, 0,
            "<style>@media(prefers-color-scheme:dark){.fo-follows .fo-paper{fill:#%06x}.fo-follows .fo-ink{fill:#%06x}"
            ".fo-follows .fo-faint{fill:#%06x}.fo-follows .fo-thin{fill:#%06x}}</style>",
            dark_surround.paper, dark_surround.ink, dark_surround.faint_ink, dark_surround.thin_frames);
    xml_line(xml, 0, "<rect class=\"fo-paper\" width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>",
             picture.surround.paper);
    write_captions(&picture);
    write_frames(&picture);
    veil_sparse_columns(&picture);
    write_labels(&picture);
    xml_line(xml, -1, "</g>");
    buffer_free(&picture.text);
}
