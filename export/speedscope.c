#include "export/speedscope.h"

#include "export/json.h"
#include "profile/chart.h"
#include "profile/outline.h"
#include "profile/units.h"

/* A time during which a thread had one stack. The turns of one lane become one of speedscope's profiles. */
struct turn {
    weight_t weight;
    uint64_t time_ns;
    size_t order; /* the position in the log, which orders turns with equal times */
    uint32_t lane;
    thread_id thread;
    node_id node;
};

typedef VEC(struct turn) turn_list;

static int compare_turns(const void *left, const void *right)
{
    const struct turn *a = left, *b = right;
    if (a->lane != b->lane)
        return ORDER(a->lane, b->lane);
    return a->time_ns != b->time_ns ? ORDER(a->time_ns, b->time_ns) : ORDER(a->order, b->order);
}

static turn_list turns_of_log(const struct profile *profile)
{
    turn_list turns = {0};
    size_t lane_count = 0, kept = 0;
    uint32_t *lanes = chart_number_threads(profile, &lane_count);
    VEC_EACH(sample, profile->log.samples) {
        struct turn turn = {sample->digits,        sample->time_ns, turns.count,
                            lanes[sample->thread], sample->thread,  sample->node};
        if (sample->column == AFTER && sample->digits)
            VEC_NEXT(turns) = turn;
    }
    free(lanes);
    VEC_SORT(turns, compare_turns);
    VEC_EACH(turn, turns) {
        if (kept && turns.items[kept - 1].thread == turn->thread && turns.items[kept - 1].node == turn->node)
            turns.items[kept - 1].weight += turn->weight;
        else
            turns.items[kept++] = *turn;
    }
    turns.count = kept;
    return turns;
}

static turn_list turns_of_tree(const struct outline *outline)
{
    turn_list turns = {0};
    for (struct walk walk = {outline}; walk_next(&walk);) {
        weight_t weight = tree_self(outline->profile->tree, walk.node, AFTER);
        if (weight)
            VEC_NEXT(turns) = (struct turn){.weight = weight, .node = walk.node};
    }
    return turns;
}

static void write_frames(const struct outline *outline, struct output *output)
{
    for (size_t rank = 1; rank < outline->sorted.count; rank++) {
        buffer_add_text(&output->text, rank > 1 ? ",\n{\"name\":" : "\n{\"name\":");
        json_add_string(&output->text, profile_text(outline->profile, outline->sorted.items[rank]));
        buffer_add_byte(&output->text, '}');
        output_drain(output);
    }
}

/* Adds a title such as `worker 4711`, or the metric's name if there are no threads. */
static void add_title(const struct profile *profile, thread_id id, struct buffer *out)
{
    struct buffer title = {0};
    if (id) {
        const struct thread *thread = &profile->threads.items[id];
        buffer_add(&title, profile_text(profile, thread->name));
        buffer_add_text(&title, thread->name && thread->id ? " " : "");
        buffer_add(&title, profile_text(profile, thread->id));
    } else {
        buffer_add(&title, profile_text(profile, profile_shown_metric(profile)->name));
    }
    json_add_string(out, title.size ? buffer_slice(&title) : SLICE("all"));
    buffer_free(&title);
}

static void write_stacks(const struct outline *outline, const struct turn *turns, size_t count, struct output *output)
{
    VEC(node_id) path = {0};
    for (size_t i = 0; i < count && output_drain(output); i++) {
        for (node_id node = turns[i].node; node != ROOT; node = outline->profile->tree->nodes.items[node].parent)
            VEC_NEXT(path) = node;
        buffer_add_text(&output->text, i ? ",\n[" : "\n[");
        while (path.count) {
            decimal_print(&output->text, decimal_whole(outline_rank(outline, path.items[--path.count]) - 1));
            if (path.count)
                buffer_add_byte(&output->text, ',');
        }
        buffer_add_byte(&output->text, ']');
    }
    free(path.items);
}

/* Writes one of speedscope's profiles, and returns its weight. A thread that was renamed has its last name. */
static weight_t write_lane(const struct outline *outline, const struct turn *turns, size_t count, struct output *output)
{
    const struct profile *profile = outline->profile;
    struct buffer *out = &output->text;
    struct slice unit = profile_text(profile, profile_shown_metric(profile)->unit);
    buffer_add_text(out, "\n{\"type\":\"sampled\",\"name\":");
    add_title(profile, turns[count - 1].thread, out);
    buffer_add_text(out, ",\"unit\":");
    json_add_string(out, unit_named(unit).kind == UNIT_OTHER ? SLICE("none") : unit);
    buffer_add_text(out, ",\"samples\":[");
    write_stacks(outline, turns, count, output);
    buffer_add_text(out, "],\n\"weights\":[");
    weight_t total = 0;
    for (size_t i = 0; i < count && output_drain(output); i++) {
        buffer_add_text(out, i ? "," : "");
        decimal_print(out, tree_decimal(profile->tree, turns[i].weight));
        total += turns[i].weight;
    }
    buffer_add_text(out, "],\"startValue\":0,\"endValue\":");
    decimal_print(out, tree_decimal(profile->tree, total));
    buffer_add_byte(out, '}');
    return total;
}

/* Writes all lanes. Returns the index of the heaviest, for speedscope to open on. */
static size_t write_lanes(const struct outline *outline, const turn_list *turns, struct output *output)
{
    size_t heaviest = 0;
    weight_t most = 0;
    for (size_t start = 0, end = 0, index = 0; start < turns->count; start = end, index++) {
        while (end < turns->count && turns->items[end].lane == turns->items[start].lane)
            end++;
        buffer_add_text(&output->text, index ? "," : "");
        weight_t weight = write_lane(outline, turns->items + start, end - start, output);
        heaviest = weight > most ? index : heaviest;
        most = MAX(most, weight);
    }
    return heaviest;
}

bool speedscope_write(const struct profile *profile, struct output *output, struct diag *diag)
{
    if (profile->differential)
        return diag_fail(diag,
                         "speedscope has no form for a differential; write each profile apart, or use --to pprof");
    struct outline *outline = outline_new(profile);
    turn_list turns = profile->log.samples.count ? turns_of_log(profile) : turns_of_tree(outline);
    /* The `exporter` field comes before the frames, because our own reader uses it to decide how to read them. */
    buffer_add_text(&output->text, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
                                   "\"exporter\":\"flashover\",\"shared\":{\"frames\":[");
    write_frames(outline, output);
    buffer_add_text(&output->text, "]},\n\"profiles\":[");
    size_t heaviest = write_lanes(outline, &turns, output);
    buffer_printf(&output->text, "],\n\"activeProfileIndex\":%zu}\n", heaviest);
    free(turns.items);
    outline_free(outline);
    return true;
}
