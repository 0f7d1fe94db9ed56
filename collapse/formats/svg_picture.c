/* A frame is a rectangle with a tooltip. The earliest versions of flamegraph.pl put the tooltip in an event handler, on
 * the rectangle or on its group:
 *
 *     <g><title>parse (1,200 samples, 60.00%)</title><rect x="10.0" y="37" width="708.0" height="15.0"/></g>
 *     <rect x="10.0" y="37" width="708.0" height="15.0" onmouseover="s('parse (1200 samples, 60.00%)')"/>
 *
 * The tooltip gives the total weight. Frames come in any order, so only their places say which calls which. */
#include "collapse/formats/svg_picture.h"

#include <math.h>

#define NO_FRAME SIZE_MAX

struct drawn_frame {
    name_id name;
    bool is_root;
    uint64_t total;
    double change; /* in a differential, the change in self weight, as a share of the root's total */
    double x, y, width;
    double distance; /* from the root's row to this frame's */

    /* Set once the frames are sorted. */
    bool is_placed; /* it is connected to the root through its callers */
    size_t caller, first_callee, next_sibling;
    uint64_t self, emitted;
    double bare_width; /* the part that no callee covers */
    double covered;    /* the width of the callees that have been emitted */
};

static bool parse_number(struct slice text, double *number)
{
    struct decimal size;
    bool is_negative = slice_take(&text, "-");
    slice_take(&text, "+");
    slice_drop_suffix(&text, "%");
    if (!decimal_parse(text, &size))
        return false;
    *number = is_negative ? -decimal_to_double(size) : decimal_to_double(size);
    return true;
}

static bool parse_grouped(struct slice text, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != ',' && (!is_digit(text.data[i]) || __builtin_mul_overflow(*number, 10, number) ||
                                    __builtin_add_overflow(*number, text.data[i] - '0', number)))
            return false;
    return is_digit(slice_at(text, 0));
}

/* Reads `NAME (COUNT UNIT, SHARE%)`, where a differential adds `; CHANGE%`. The name and the unit may hold brackets. */
static bool read_tooltip(struct svg_picture *picture, struct sink *sink, struct slice text, struct drawn_frame *frame)
{
    struct slice name, shares, change, weight;
    if (!slice_drop_suffix(&text, "%)") || !slice_cut_last(text, ", ", &text, &shares))
        return false;
    for (name = text; slice_cut_last(name, " (", &name, &weight);) {
        if (!parse_grouped(slice_take_word(&weight), &frame->total))
            continue;
        if (slice_cut(shares, "; ", NULL, &change)) {
            if (!parse_number(change, &frame->change))
                return false;
            frame->change /= 100;
            picture->is_differential = true;
        }
        /* Only the root's share is written with no decimals. */
        frame->is_root = slice_is(shares, "100");
        if (frame->is_root) {
            buffer_set(&picture->unit, slice_trim(slice_between(weight.data, slice_end(text))));
        } else if (name.size) {
            frame->name = sink_name(sink, name);
        }
        return true;
    }
    return false;
}

static void read_rectangle(struct svg_picture *picture, struct sink *sink, const char **attributes)
{
    struct drawn_frame frame = {.caller = NO_FRAME, .first_callee = NO_FRAME, .next_sibling = NO_FRAME};
    /* Newer versions of inferno also give the place exactly, in units of weight. */
    bool is_exact = xml_value(attributes, "fg:w").size;
    if (parse_number(xml_value(attributes, is_exact ? "fg:x" : "x"), &frame.x) &&
        parse_number(xml_value(attributes, is_exact ? "fg:w" : "width"), &frame.width) &&
        parse_number(xml_value(attributes, "y"), &frame.y) &&
        read_tooltip(picture, sink, buffer_slice(&picture->tooltip), &frame))
        VEC_NEXT(picture->frames) = frame;
    else
        picture->has_other_tooltips = true;
}

static void keep_tooltip(struct svg_picture *picture, struct slice text)
{
    buffer_set(&picture->tooltip, text);
    picture->awaits_rectangle = true;
}

void svg_picture_enter(struct svg_picture *picture, struct xml_reader *xml, const char *element,
                       const char **attributes)
{
    enum { DEPTH_IN_GROUP = 3 }; /* a title above this is the document's */
    xml->wants_text = xml->depth >= DEPTH_IN_GROUP && strcmp(element, "title") == 0;
    struct slice handler = xml_value(attributes, "onmouseover");
    if (slice_take(&handler, "s('") && slice_drop_suffix(&handler, "')"))
        keep_tooltip(picture, handler);
    if (picture->awaits_rectangle && strcmp(element, "rect") == 0)
        read_rectangle(picture, xml->sink, attributes);
}

void svg_picture_leave(struct svg_picture *picture, struct xml_reader *xml, const char *element)
{
    picture->awaits_rectangle = false;
    if (xml->wants_text && strcmp(element, "title") == 0)
        keep_tooltip(picture, buffer_slice(&xml->text));
}

static int compare_places(const void *left, const void *right)
{
    const struct drawn_frame *a = left, *b = right;
    if (a->distance != b->distance)
        return ORDER(a->distance, b->distance);
    return a->x != b->x ? ORDER(a->x, b->x) : ORDER(a->width, b->width);
}

/* Puts the root first, and then each row from left to right. Returns false unless there is exactly one root, alone in
 * its row. */
static bool sort_frames(struct svg_picture *picture)
{
    size_t roots = 0;
    double root_y = 0;
    VEC_EACH(frame, picture->frames) {
        roots += frame->is_root;
        root_y = frame->is_root ? frame->y : root_y;
    }
    VEC_EACH(frame, picture->frames) {
        frame->distance = fabs(frame->y - root_y);
        frame->bare_width = frame->width;
    }
    qsort(picture->frames.items, picture->frames.count, sizeof(struct drawn_frame), compare_places);
    return roots == 1 && (picture->frames.count == 1 || picture->frames.items[1].distance > 0);
}

/* Finds each frame's caller, and returns false if one has none. Rounding keeps edges in order, so the caller is the
 * last frame in the previous row that starts no further right.
 *
 * A frame whose width was rounded to 0 may lie on the border between two possible callers. It is left out, so that its
 * weight stays with the true one. */
static bool find_callers(struct drawn_frame *frames, size_t count)
{
    const double most_rounding = 0.25, least_step = 1e-6;
    frames[0].is_placed = true;
    for (size_t i = 1, row = 0, callers_row = 0, caller = 0; i < count; i++) {
        struct drawn_frame *frame = &frames[i];
        if (frame->distance != frames[row].distance) {
            caller = callers_row = row;
            row = i;
        }
        while (caller + 1 < row && frames[caller + 1].x <= frame->x)
            caller++;
        if (frame->x < frames[caller].x ||
            frame->x + frame->width > frames[caller].x + frames[caller].width + most_rounding)
            return false;
        bool is_on_border = frame->width == 0 && caller > callers_row &&
                            frames[caller - 1].x + frames[caller - 1].width > frame->x - least_step;
        frame->caller = caller;
        frame->is_placed = frames[caller].is_placed && !is_on_border;
    }
    return true;
}

static void link_callees(struct drawn_frame *frames, size_t count)
{
    for (size_t i = count - 1; i > 0; i--) {
        if (!frames[i].is_placed)
            continue;
        struct drawn_frame *caller = &frames[frames[i].caller];
        frames[i].next_sibling = caller->first_callee;
        caller->first_callee = i;
        caller->bare_width -= frames[i].width;
    }
}

/* Sets each frame's self weight to its total less its callees'. Fractional weights were rounded one by one, so the
 * callees may add up to more than their caller. Then each loses 1 until they fit, which keeps the root's total true. */
static void find_self_weights(struct drawn_frame *frames, size_t count)
{
    for (struct drawn_frame *frame = frames; frame < frames + count; frame++) {
        weight_t claimed = 0;
        for (size_t i = frame->first_callee; i != NO_FRAME; i = frames[i].next_sibling)
            claimed += frames[i].total;
        frame->self = frame->total;
        for (size_t i = frame->first_callee; i != NO_FRAME; i = frames[i].next_sibling) {
            bool gives_back = claimed > frame->total && frames[i].total;
            claimed -= gives_back;
            frames[i].total = MIN(frames[i].total - gives_back, frame->self);
            frame->self -= frames[i].total;
        }
    }
}

/* Returns the factor that turns a frame's `change` into a weight. flamegraph.pl's --negate flips the signs and leaves
 * no mark of that. It can be detected only where a frame would have gained more weight than it has. */
static double scale_of_changes(const struct svg_picture *picture)
{
    double total = (double)picture->frames.items[0].total, rounding = total / 10000 + 1;
    bool fits_as_is = true, fits_negated = true;
    VEC_EACH(frame, picture->frames) {
        fits_as_is &= frame->change * total <= (double)frame->self + rounding;
        fits_negated &= -frame->change * total <= (double)frame->self + rounding;
    }
    return !fits_as_is && fits_negated ? -total : total;
}

static uint64_t rounded(double weight)
{
    return weight <= 0 ? 0 : weight >= (double)UINT64_MAX ? UINT64_MAX : (uint64_t)round(weight);
}

/* Emits a frame's own weight. The root's own weight is that of outermost frames that were too thin to be drawn. */
static void emit_own(struct sink *sink, const struct drawn_frame *frame, enum side side, uint64_t weight)
{
    if (!weight)
        return;
    if (frame->is_root)
        sink_push_text(sink, SLICE("[not drawn]"));
    sink_emit_to(sink, side, decimal_whole(weight));
    if (frame->is_root)
        sink_truncate(sink, 0);
}

/* In a chart, a frame's own weight lies in the gaps between its callees. This emits what lies before one of them. */
static void emit_gap(struct sink *sink, struct drawn_frame *frame, const struct drawn_frame *callee)
{
    double share = frame->bare_width > 0 ? (callee->x - frame->x - frame->covered) / frame->bare_width : 0;
    uint64_t due = MAX(frame->emitted, MIN(frame->self, rounded((double)frame->self * share)));
    emit_own(sink, frame, AFTER, due - frame->emitted);
    frame->emitted = due;
    frame->covered += callee->width;
}

static void emit_frames(struct svg_picture *picture, struct sink *sink)
{
    struct drawn_frame *frames = picture->frames.items;
    double scale = scale_of_changes(picture);
    for (size_t at = 0; at != NO_FRAME && !sink->failed;) {
        struct drawn_frame *frame = &frames[at];
        if (frame->first_callee != NO_FRAME) {
            at = frame->first_callee;
            frame->first_callee = frames[at].next_sibling;
            if (sink->options->flame_chart)
                emit_gap(sink, frame, &frames[at]);
            if (frames[at].name)
                sink_push(sink, frames[at].name);
            continue;
        }
        emit_own(sink, frame, AFTER, frame->self - frame->emitted);
        if (picture->is_differential)
            emit_own(sink, frame, BEFORE, rounded((double)frame->self - frame->change * scale));
        if (frame->name)
            sink_truncate(sink, sink->stack.count - 1);
        at = frame->caller;
    }
}

static void add_caveat(const struct svg_picture *picture, struct sink *sink)
{
    enum { LONGEST_UNIT = 40 };
    struct buffer caveat = {0};
    struct slice unit = buffer_slice(&picture->unit);
    buffer_add_text(
        &caveat, "Read from another tool's picture: frames that it left out as too thin count as their caller's own.");
    /* Those tools call any weight "samples" unless they are told otherwise, so that unit is not worth repeating. */
    if (unit.size && unit.size <= LONGEST_UNIT && !slice_is(unit, "samples")) {
        buffer_add_text(&caveat, " Its weights are in ");
        buffer_add(&caveat, unit);
        buffer_add_byte(&caveat, '.');
    }
    if (picture->is_differential)
        buffer_add_text(&caveat, " Before is estimated from rounded percentages, lacks stacks that vanished, and may "
                                 "be wrong if the picture was drawn with --negate.");
    sink_caveat(sink, buffer_string(&caveat));
    buffer_free(&caveat);
}

void svg_picture_emit(struct svg_picture *picture, struct sink *sink)
{
    if (picture->has_other_tooltips) {
        sink_fail(sink, "some of this graph's tooltips are not of the form 'NAME (COUNT UNIT, SHARE%%)', so their "
                        "frames have no weight");
        return;
    }
    if (!sort_frames(picture) || !find_callers(picture->frames.items, picture->frames.count)) {
        sink_fail(sink, "this graph's frames do not stand on one root, as flamegraph.pl and inferno draw them");
        return;
    }
    link_callees(picture->frames.items, picture->frames.count);
    find_self_weights(picture->frames.items, picture->frames.count);
    /* Like the folded text that it was drawn from, a picture names no metric, so it compares with any profile. */
    sink->metric = (struct metric_id){NO_NAME, NO_NAME};
    add_caveat(picture, sink);
    emit_frames(picture, sink);
}

void svg_picture_free(struct svg_picture *picture)
{
    free(picture->frames.items);
    buffer_free(&picture->tooltip);
    buffer_free(&picture->unit);
}
