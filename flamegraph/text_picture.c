#include "flamegraph/text_picture.h"

#include "core/utf8.h"
#include "flamegraph/caption.h"
#include "flamegraph/label.h"

#include <math.h>

#define LEFT_EDGE "\xe2\x96\x8f"
#define VERTICAL_ELLIPSIS "\xe2\x8b\xae"

/* A graph of more than COMFORTABLE_ROWS is shortened, by leaving out runs of at least FEWEST_OMITTED_ROWS. A frame
 * narrower than LABELLED_COLUMNS has no room for a name. */
enum { COMFORTABLE_ROWS = 40, LABELLED_COLUMNS = 5, FEWEST_OMITTED_ROWS = 3 };

/* A box, rounded to whole columns. */
struct span {
    size_t from, to;
    node_id node;
    bool is_thin_run;
};

struct row {
    VEC(struct span) spans;
    const struct lane_place *lane; /* if this row is for a thread's name */
    bool is_omitted;
};

struct text_picture {
    const struct graph *graph;
    enum terminal_colors colors;
    struct buffer *out;
    struct layout layout;
    struct row *rows; /* from the root */
    size_t row_count, columns;
    struct buffer text, label;
};

static struct span span_of(const struct box *box)
{
    return (struct span){(size_t)lround(box->x - MARGIN), (size_t)lround(box->x + box->width - MARGIN), box->node,
                         box->is_thin_run};
}

static void fill_rows(struct text_picture *picture)
{
    VEC_EACH(box, picture->layout.boxes) {
        struct span span = span_of(box);
        struct row *row = &picture->rows[box->row];
        if (row->spans.count) /* sums of widths are not exact, so neighbours may round into each other */
            span.from = MAX(span.from, VEC_LAST(row->spans).to);
        if (span.from < span.to)
            VEC_NEXT(row->spans) = span;
    }
    VEC_EACH(lane, picture->layout.lanes)
        picture->rows[lane->row].lane = lane;
    while (picture->row_count > 1 && !picture->rows[picture->row_count - 1].spans.count)
        picture->row_count--;
}

static bool is_labelled(const struct span *span)
{
    return !span->is_thin_run && span->to - span->from >= LABELLED_COLUMNS;
}

static bool has_labels(const struct row *row)
{
    VEC_EACH(span, row->spans)
        if (is_labelled(span))
            return true;
    return false;
}

/* Whether each named frame passes all its width, give or take a column, to one frame of the next row. */
static bool only_passes_on(const struct row *row, const struct row *next)
{
    size_t at = 0;
    VEC_EACH(span, row->spans) {
        if (!is_labelled(span))
            continue;
        size_t widest = 0;
        for (; at < next->spans.count && next->spans.items[at].from < span->to; at++) {
            const struct span *callee = &next->spans.items[at];
            if (callee->from >= span->from && !callee->is_thin_run)
                widest = MAX(widest, callee->to - callee->from);
        }
        if (widest + 1 < span->to - span->from)
            return false;
    }
    return row->spans.count > 0;
}

/* Finds the longest run of rows in which no frame ends or forks, and omits enough of its middle to save `excess` lines,
 * or else all of it. Returns the lines saved; one line is needed to say that rows are missing. */
static size_t omit_longest_chain(struct text_picture *picture, size_t excess)
{
    struct row *rows = picture->rows;
    size_t longest = 0, end = 0;
    for (size_t i = 1, length = 0; i + 1 < picture->row_count; i++) {
        bool is_link =
            !rows[i].is_omitted && only_passes_on(&rows[i - 1], &rows[i]) && only_passes_on(&rows[i], &rows[i + 1]);
        length = is_link ? length + 1 : 0;
        if (length > longest) {
            longest = length;
            end = i + 1;
        }
    }
    if (longest < FEWEST_OMITTED_ROWS)
        return 0;
    size_t count = MIN(longest, MAX(excess + 1, FEWEST_OMITTED_ROWS)), start = end - count - (longest - count) / 2;
    for (size_t i = start; i < start + count; i++)
        rows[i].is_omitted = true;
    return count - 1;
}

/* Omits the rows that say least: first the outermost ones that are too narrow for names, then plain chains of calls. */
static void shorten(struct text_picture *picture)
{
    size_t lines = picture->row_count, named = picture->row_count;
    while (named > 1 && !has_labels(&picture->rows[named - 1]) && !picture->rows[named - 1].lane)
        named--;
    if (lines > COMFORTABLE_ROWS && lines - named >= FEWEST_OMITTED_ROWS) {
        for (size_t i = named; i < lines; i++)
            picture->rows[i].is_omitted = true;
        lines = named + 1;
    }
    for (size_t saved = 1; lines > COMFORTABLE_ROWS && saved; lines -= saved)
        saved = omit_longest_chain(picture, lines - COMFORTABLE_ROWS);
}

static void repeat(struct buffer *out, char c, size_t count)
{
    while (count--)
        buffer_add_byte(out, c);
}

/* Returns the character that replaces a meaningful colour when there are no colours, or 0 if the frame needs none. */
static char mark_of(const struct graph *graph, node_id node)
{
    weight_t after = totals_get(&graph->totals[AFTER], node), before = totals_get(&graph->totals[BEFORE], node);
    if (graph->profile->differential && after != before)
        return after > before ? '+' : '-';
    return graph->waits && graph->waits[node] ? '~' : 0;
}

/* Writes a label that fills exactly these columns. Text has no tooltips, so the share is added if there is room. */
static void write_label(struct text_picture *picture, node_id node, size_t columns)
{
    const struct graph *graph = picture->graph;
    struct buffer *text = &picture->text;
    text->size = 0;
    utf8_add_printable(text, caption_name(graph, node));
    label_fit(&picture->label, buffer_slice(text), columns, graph->options->truncate_right);
    struct slice label = buffer_slice(&picture->label);
    size_t left = columns - terminal_take_text(picture->out, &label, columns);
    text->size = 0;
    if (!graph->options->is_timed_chart)
        caption_share(graph, node, 1, text);
    if (text->size >= left)
        text->size = 0;
    repeat(picture->out, ' ', left - text->size);
    buffer_add(picture->out, buffer_slice(text));
}

/* Neighbours may have the same colour, so each frame starts with an edge. */
static void write_colored_frame(struct text_picture *picture, node_id node, size_t columns)
{
    terminal_paint(picture->out, picture->colors, picture->graph->fills.items[graph_fill(picture->graph, node)]);
    buffer_add_text(picture->out, LEFT_EDGE);
    write_label(picture, node, columns - 1);
    terminal_reset(picture->out, picture->colors);
}

static void write_plain_frame(struct text_picture *picture, node_id node, size_t columns)
{
    char mark = mark_of(picture->graph, node);
    if (columns == 1) {
        buffer_add_byte(picture->out, (char)(mark ? mark : '|'));
        return;
    }
    size_t marks = mark && columns > 2;
    buffer_add_byte(picture->out, '[');
    repeat(picture->out, mark, marks);
    write_label(picture, node, columns - 2 - marks);
    buffer_add_byte(picture->out, ']');
}

/* Writes the text that has been gathered, if there is any. */
static void write_paragraph(struct text_picture *picture)
{
    terminal_paragraph(picture->out, buffer_slice(&picture->text), picture->columns);
    picture->text.size = 0;
}

static void write_lane_heading(struct text_picture *picture, const struct lane_place *lane)
{
    VEC_EACH(box, lane->sparse) {
        struct span span = span_of(box);
        repeat(&picture->text, ' ', span.from - picture->text.size);
        repeat(&picture->text, '_', span.to - span.from);
    }
    write_paragraph(picture);
    if (lane->thread != NO_THREAD)
        caption_lane(picture->graph, lane, &picture->text);
    write_paragraph(picture);
}

static void write_row(struct text_picture *picture, const struct row *row)
{
    size_t column = 0;
    VEC_EACH(span, row->spans) {
        repeat(picture->out, ' ', span->from - column);
        if (span->is_thin_run)
            repeat(picture->out, '.', span->to - span->from);
        else if (picture->colors == COLORS_NONE)
            write_plain_frame(picture, span->node, span->to - span->from);
        else
            write_colored_frame(picture, span->node, span->to - span->from);
        column = span->to;
    }
    buffer_add_byte(picture->out, '\n');
    picture->text.size = 0;
}

static void write_rows(struct text_picture *picture)
{
    for (size_t line = 0, omitted = 0; line <= picture->row_count; line++) {
        size_t index = picture->graph->options->inverted ? line : picture->row_count - 1 - line;
        const struct row *row = line < picture->row_count ? &picture->rows[index] : NULL;
        if (row && row->is_omitted) {
            omitted++;
            continue;
        }
        if (omitted)
            buffer_printf(&picture->text, VERTICAL_ELLIPSIS " %zu rows not shown", omitted);
        write_paragraph(picture);
        omitted = 0;
        if (row && row->lane)
            write_lane_heading(picture, row->lane);
        else if (row)
            write_row(picture, row);
    }
}

static void write_axis(struct text_picture *picture)
{
    const struct layout *layout = &picture->layout;
    struct buffer *text = &picture->text;
    if (picture->graph->options->is_timed_chart) {
        buffer_add_text(text, "Time runs from ");
        caption_seconds(text, layout->from_ns, layout->pixel_ns);
        buffer_add_text(text, " to ");
        caption_seconds(text, layout_time_at(layout, (double)picture->columns + MARGIN), layout->pixel_ns);
        buffer_add_text(text, ". Each column shows the stack that dominates its time, and has _ if mostly idle");
        if (layout->lanes.count < layout->thread_count)
            buffer_printf(text, ". The busiest %zu of %zu threads", layout->lanes.count, layout->thread_count);
    } else if (picture->graph->profile->is_chart) {
        buffer_add_text(text, CAPTION_UNTIMED_AXIS);
    }
    write_paragraph(picture);
}

static void write_captions(struct text_picture *picture)
{
    const struct graph *graph = picture->graph;
    struct buffer *text = &picture->text;
    caption_total(graph, text);
    if (picture->colors != COLORS_NONE)
        caption_colors(graph, text);
    else if (graph->profile->differential)
        buffer_add_text(text, ". + grew, - shrank; widths are before and after together");
    else if (graph->waits)
        buffer_add_text(text, ". Frames with ~ mostly wait; the others mostly run");
    if (picture->layout.is_cut)
        buffer_printf(text, ". Only the first %d rows are drawn", MAX_ROWS);
    write_paragraph(picture);
    if (metric_is_scaled(profile_shown_metric(graph->profile)))
        graph_describe_scaling(graph, profile_shown_metric(graph->profile), text);
    write_paragraph(picture);
    if (graph->profile->caveat)
        buffer_add(text, profile_text(graph->profile, graph->profile->caveat));
    write_paragraph(picture);
}

void text_picture_write(const struct graph *graph, enum terminal_colors colors, struct buffer *out)
{
    const struct draw_options *options = graph->options;
    struct text_picture picture = {graph, colors, out, layout_graph(graph), .columns = options->width - 2 * MARGIN};
    picture.row_count = picture.layout.rows;
    picture.rows = NEW_ARRAY(struct row, picture.layout.rows);
    fill_rows(&picture);
    shorten(&picture);
    terminal_paragraph(out, slice_of(graph_title(graph)), picture.columns);
    if (options->subtitle)
        terminal_paragraph(out, slice_of(options->subtitle), picture.columns);
    write_rows(&picture);
    write_axis(&picture);
    write_captions(&picture);
    for (size_t i = 0; i < picture.layout.rows; i++)
        free(picture.rows[i].spans.items);
    free(picture.rows);
    layout_free(&picture.layout);
    buffer_free(&picture.text);
    buffer_free(&picture.label);
}
