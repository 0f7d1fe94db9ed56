#include "flamegraph/svg.h"

#include "core/base64.h"
#include "core/parallel.h"
#include "flamegraph/picture.h"
#include "flamegraph/surround.h"
#include "profile/packed.h"

#include <strings.h>

/* Made from share/viewer by the build. */
extern const char viewer_style[], viewer_script[];

/* libxml2 refuses a text node past 10 MB. */
enum { PIECE_BYTES = 750000 };

/* The page is also well-formed XML, so that it can be read back as an SVG can. The viewer and the reader of graphs
 * recognise it by its class. */
static void open_page(struct xml *xml, const char *title)
{
    buffer_add_text(xml->out, "<!DOCTYPE html>\n<html class=\"flashover-page\" lang=\"en\">\n"
                              "<head>\n<meta charset=\"utf-8\"/>\n<title>");
    xml_text(xml, slice_of(title));
    /* With no icon of its own, a browser would ask the server for one. */
    buffer_add_text(xml->out, "</title>\n<link rel=\"icon\" href=\"data:,\"/>\n"
                              "<style>html,body{height:100%;margin:0}body>svg{display:block}</style>\n"
                              "</head>\n<body>\n");
}

static void close_root(struct xml *xml, const struct draw_options *options)
{
    xml_line(xml, -1, "</svg>\n%s", options->form == FORM_HTML ? "</body>\n</html>\n" : "");
}

static struct xml open_root(const struct draw_options *options, const char *title, unsigned height, struct buffer *out)
{
    struct xml xml = {out, options->encoding && strcasecmp(options->encoding, "UTF-8") != 0, options->pretty, 1};
    if (options->form == FORM_HTML)
        open_page(&xml, title);
    else if (options->encoding)
        buffer_printf(out, "<?xml version=\"1.0\" encoding=\"%s\"?>\n", options->encoding);
    /* Alone on its line, the tag starts an HTML block in Markdown. */
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"flashover\" width=\"%u\" height=\"%u\" "
                  "viewBox=\"0 0 %u %u\" font-size=\"%g\"",
                  options->width, height, options->width, height, options->font_size);
    xml_attribute(&xml, "font-family", slice_of(options->font_type));
    buffer_add_byte(out, '>');
    if (options->notes) {
        xml_line(&xml, 0, "<desc>");
        xml_text(&xml, slice_of(options->notes));
        buffer_add_text(out, "</desc>");
    }
    return xml;
}

static void write_text_setting(struct xml *xml, const char *name, const char *value)
{
    if (value)
        xml_attribute(xml, name, slice_of(value));
}

static void write_flag(struct xml *xml, const char *name, bool is_set)
{
    write_text_setting(xml, name, is_set ? "" : NULL);
}

static void write_color_setting(struct xml *xml, const char *name, struct optional_color setting)
{
    if (setting.is_set)
        buffer_printf(xml->out, " %s=\"#%06x\"", name, setting.value);
}

static void write_decimal_setting(struct xml *xml, const char *name, struct decimal value)
{
    buffer_printf(xml->out, " %s=\"", name);
    decimal_print(xml->out, value);
    buffer_add_byte(xml->out, '"');
}

static void write_name_setting(struct xml *xml, const char *name, const struct profile *profile, name_id value)
{
    if (value)
        xml_attribute(xml, name, profile_text(profile, value));
}

static void write_settings(struct xml *xml, const struct graph *graph)
{
    const struct draw_options *options = graph->options;
    const struct profile *profile = graph->profile;
    struct surround surround = surround_of(options);
    write_name_setting(xml, "metric", profile, profile_shown_metric(profile)->name);
    write_name_setting(xml, "unit", profile, profile_shown_metric(profile)->unit);
    write_name_setting(xml, "caveat", profile, profile->caveat);
    write_text_setting(xml, "title", graph_title(graph));
    write_text_setting(xml, "subtitle", options->subtitle);
    write_text_setting(xml, "nametype", options->name_type);
    write_text_setting(xml, "countname", options->count_name);
    if (options->factor.digits != 1 || options->factor.decimals)
        write_decimal_setting(xml, "factor", options->factor);
    if (graph->full_width > graph_weight(graph, ROOT))
        write_decimal_setting(xml, "total", options->total);
    buffer_printf(xml->out, " rowheight=\"%u\" fontsize=\"%g\" fontwidth=\"%g\"", options->row_height,
                  options->font_size, options->font_width);
    write_text_setting(xml, "fonttype", options->font_type);
    write_flag(xml, "chart", profile->is_chart);
    write_flag(xml, "opens-on-chart", options->is_timed_chart);
    write_flag(xml, "inverted", options->inverted);
    write_flag(xml, "negate", options->negate);
    write_flag(xml, "diffusion", options->diffusion && !profile->differential);
    write_flag(xml, "wakers", graph->wakers != NULL);
    write_flag(xml, "waits", graph->waits != NULL);
    write_flag(xml, "truncate-right", options->truncate_right);
    write_text_setting(xml, "sort", order_names[profile->is_chart ? ORDER_BY_NAME : options->order]);
    write_text_setting(xml, "theme", theme_names[surround.theme]);
    write_color_setting(xml, "background", (struct optional_color){true, surround.paper});
    write_color_setting(xml, "search-color", options->search_color);
    write_color_setting(xml, "ui-color", options->ui_color);
    write_color_setting(xml, "stroke-color", options->stroke_color);
    buffer_add_text(xml->out, " fills=\"");
    VEC_EACH(fill, graph->fills)
        buffer_printf(xml->out, "%s#%06x", fill == graph->fills.items ? "" : " ", *fill);
    buffer_add_byte(xml->out, '"');
}

static void write_name_attributes(struct xml *xml, const struct graph *graph)
{
    static const char *const keys[] = {"title", "href", "target", "class"};
    for (size_t rank = 1, number = 0; rank < graph->whole_outline->sorted.count; rank++) {
        name_id name = packed_new_name(graph->whole_outline, rank);
        if (!name)
            continue;
        number++;
        const attribute_list *list = name_attributes_of(graph->attributes, profile_text(graph->whole, name));
        if (!list)
            continue;
        xml_line(xml, 0, "<attributes name=\"%zu\"", number);
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            const struct slice *value = attribute_value(list, slice_of(keys[i]));
            if (value)
                xml_attribute(xml, keys[i], *value);
        }
        buffer_add_text(xml->out, "/>");
    }
}

static void write_scalings(struct xml *xml, const struct graph *graph)
{
    struct buffer note = {0};
    VEC_EACH(metric, graph->whole->metrics) {
        if (!metric_is_scaled(metric))
            continue;
        xml_line(xml, 0, "<scaled");
        write_name_setting(xml, "metric", graph->whole, metric->name);
        write_decimal_setting(xml, "before", metric->real_totals[BEFORE]);
        write_decimal_setting(xml, "after", metric->real_totals[AFTER]);
        note.size = 0;
        graph_describe_scaling(graph, metric, &note);
        xml_attribute(xml, "note", buffer_slice(&note));
        buffer_add_text(xml->out, "/>");
    }
    buffer_free(&note);
}

static void write_data(struct xml *xml, const struct graph *graph, struct slice packed, struct output *output)
{
    xml_line(xml, 1, "<metadata><profile xmlns=\"urn:flashover:profile\" version=\"%d\"", PACKED_VERSION);
    write_settings(xml, graph);
    buffer_add_byte(xml->out, '>');
    for (struct slice rest = packed; rest.size; rest = slice_from(rest, PIECE_BYTES)) {
        xml_line(xml, 0, "<piece>");
        base64_encode(xml->out, slice_first(rest, PIECE_BYTES));
        buffer_add_text(xml->out, "</piece>");
        output_drain(output);
    }
    write_name_attributes(xml, graph);
    write_scalings(xml, graph);
    xml_line(xml, -1, "</profile></metadata>");
}

/* The viewer is most of a small graph's size, so it is written directly, without being copied into the buffer. */
static void write_viewer(struct xml *xml, struct output *output)
{
    xml_line(xml, 0, "<style><![CDATA[\n");
    output_write(output, slice_of(viewer_style));
    buffer_add_text(xml->out, "]]></style>");
    xml_line(xml, 0, "<script><![CDATA[\n(() => {\n\"use strict\";\n");
    output_write(output, slice_of(viewer_script));
    buffer_add_text(xml->out, "})();\n]]></script>");
}

/* Task 0 draws the picture, while task 1 packs the profile. */
static void make_part(void *context, size_t index, unsigned worker)
{
    struct svg *svg = context;
    const struct graph *graph = svg->graph;
    if (index) {
        svg->is_too_large = !packed_write(graph->whole_outline, graph->name_fills, svg->threads, &svg->packed);
        return;
    }
    struct layout layout = layout_graph(graph);
    svg->xml = open_root(graph->options, graph_title(graph), picture_height(graph, &layout), svg->xml.out);
    picture_write(&svg->xml, graph, &layout);
    layout_free(&layout);
}

bool svg_begin(struct svg *svg, const struct graph *graph, struct output *output, struct diag *diag)
{
    *svg = (struct svg){graph, output_threads(output), {&output->text}};
    parallel_run(make_part, svg, graph->options->is_static ? 1 : 2, svg->threads);
    return !svg->is_too_large ||
           diag_fail(
               diag,
               "the graph could not be read back: its tree is past the limit of %d MiB, or of %d frames in a stack, or "
               "of %d samples that differ; "
               "make it smaller with --minwidth, --max-depth or --no-timeline, or draw only the picture with --static",
               MAX_UNPACKED_SIZE >> 20, MAX_DEPTH, MAX_PACKED_SAMPLES);
}

void svg_finish(struct svg *svg, struct output *output)
{
    if (!svg->graph->options->is_static) {
        write_data(&svg->xml, svg->graph, buffer_slice(&svg->packed), output);
        write_viewer(&svg->xml, output);
    }
    close_root(&svg->xml, svg->graph->options);
}

void svg_free(struct svg *svg)
{
    buffer_free(&svg->packed);
}

void svg_write_message(const struct draw_options *options, const char *message, struct buffer *out)
{
    struct surround surround = surround_of(options);
    struct xml xml = open_root(options, message, (unsigned)(options->font_size * 5), out);
    xml_line(&xml, 0, "<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>", surround.paper);
    xml_line(&xml, 0, "<text x=\"50%%\" y=\"55%%\" text-anchor=\"middle\" fill=\"#%06x\">", surround.ink);
    xml_text(&xml, slice_of(message));
    buffer_add_text(xml.out, "</text>");
    close_root(&xml, options);
}
