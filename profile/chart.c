#include "profile/chart.h"

#include "core/map.h"
#include "profile/transform.h"

uint32_t *chart_number_threads(const struct profile *profile, size_t *lane_count)
{
    uint32_t *lanes = NEW_ARRAY(uint32_t, profile->threads.count);
    struct map known = {0};
    VEC_EACH(sample, profile->log.samples) {
        if (lanes[sample->thread])
            continue;
        const struct thread *thread = &profile->threads.items[sample->thread];
        uint64_t key = (uint64_t)thread->input << 32 | (thread->id ? thread->id : thread->name);
        if (!map_get(&known, key))
            map_put(&known, key, (uint32_t)(*lane_count += 1));
        lanes[sample->thread] = map_get(&known, key);
    }
    map_free(&known);
    return lanes;
}

void chart_group_threads(struct profile *profile)
{
    struct sample_log *log = &profile->log;
    size_t lane_count = 0;
    uint32_t *lanes = chart_number_threads(profile, &lane_count);
    if (lane_count > 1) {
        size_t *starts = NEW_ARRAY(size_t, lane_count + 1);
        VEC_EACH(sample, log->samples)
            starts[lanes[sample->thread]]++;
        for (size_t i = 1; i < lane_count; i++)
            starts[i] += starts[i - 1];
        struct sample *grouped = NEW_ARRAY(struct sample, log->samples.count);
        VEC_EACH(sample, log->samples)
            grouped[starts[lanes[sample->thread] - 1]++] = *sample;
        free(log->samples.items);
        log->samples.items = grouped;
        log->samples.capacity = log->samples.count;
        free(starts);
    }
    free(lanes);
}

bool chart_walk_next(struct chart_walk *walk)
{
    const struct profile *profile = walk->profile;
    const struct sample *samples = profile->log.samples.items;
    if (walk->next == profile->log.samples.count) {
        tree_path_free(&walk->path);
        return false;
    }
    node_id node = samples[walk->next].node;
    for (walk->weight = 0; walk->next < profile->log.samples.count && samples[walk->next].node == node; walk->next++)
        walk->weight += samples[walk->next].digits;
    tree_path_move(&walk->path, profile->tree, node);
    return true;
}

void chart_build(struct profile *profile)
{
    profile_keep_metrics(profile, &(size_t){0}, 1);
    transform_forget_details(profile);
    struct tree *chart = tree_new();
    VEC(node_id) open = {0};
    VEC_NEXT(open) = ROOT;
    /* A stack's weight is added one step late. Only the next stack shows whether its last frame gets children, in which
     * case the weight must go into a gap. */
    struct decimal pending = {0};
    for (struct chart_walk walk = {profile};;) {
        bool has_next = chart_walk_next(&walk);
        node_id last = VEC_LAST(open);
        bool is_parent = last + 1 < chart->nodes.count || (has_next && walk.path.shared + 1 == open.count);
        if (pending.digits)
            tree_add(chart, is_parent ? tree_append(chart, last, NO_NAME) : last, AFTER, pending);
        if (!has_next)
            break;
        for (open.count = walk.path.shared + 1; open.count <= walk.path.nodes.count;) {
            node_id node = tree_append(chart, VEC_LAST(open),
                                       profile->tree->nodes.items[walk.path.nodes.items[open.count - 1]].frame);
            VEC_NEXT(open) = node;
        }
        pending = tree_decimal(profile->tree, walk.weight);
    }
    free(open.items);
    tree_free(profile->tree);
    profile->tree = chart;
    sample_log_free(&profile->log);
    profile->is_chart = true;
}
