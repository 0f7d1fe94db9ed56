#include "collapse/shapes/v8_profile.h"

#define APPEND(vec, more)                                                                                              \
    VEC_EACH(item, more)                                                                                               \
    VEC_NEXT(vec) = *item

void v8_append(struct v8_profile *profile, const struct v8_profile *part)
{
    APPEND(profile->nodes, part->nodes);
    APPEND(profile->calls, part->calls);
    APPEND(profile->samples, part->samples);
    APPEND(profile->times_ns, part->times_ns);
    profile->has_deltas |= part->has_deltas;
    if (part->has_start) {
        profile->start_ns = part->start_ns;
        profile->has_start = true;
    }
}

bool v8_is_timed(const struct v8_profile *profile, const struct sink *sink)
{
    return profile->times_ns.count > !profile->has_deltas && !sink->options->samples;
}

/* A node in the call tree. These refer to each other by index, and index 0 is above all the profile's nodes. */
struct branch {
    uint64_t weight;  /* the weight that has yet to be emitted */
    uint32_t samples; /* how many samples make up that weight, if it is a time */
    uint32_t parent, first_child, next_sibling;
    frame_id name;
    bool is_defined, is_on_path;
};

struct walk {
    struct sink *sink;
    VEC(struct branch) branches;
    /* These give a branch's index from its node's id. V8 counts its ids up from 1, so an array serves. The map is for
     * files from other programs. */
    uint32_t *by_small_id;
    size_t small_id_count;
    struct map by_large_id;
    uint32_t current;      /* the branch whose stack the sink now has */
    VEC(uint32_t) descent; /* scratch space for move_to() */
    unsigned decimals;
    bool lacks_nodes;
};

static uint32_t add_branch(struct walk *walk)
{
    VEC_NEXT(walk->branches) = (struct branch){0};
    return (uint32_t)walk->branches.count - 1;
}

static inline uint32_t index_of(struct walk *walk, int64_t id)
{
    if ((uint64_t)id < walk->small_id_count) {
        if (!walk->by_small_id[id])
            walk->by_small_id[id] = add_branch(walk);
        return walk->by_small_id[id];
    }
    if (!map_get(&walk->by_large_id, (uint64_t)id))
        map_put(&walk->by_large_id, (uint64_t)id, add_branch(walk));
    return map_get(&walk->by_large_id, (uint64_t)id);
}

static void build_tree(struct walk *walk, const struct v8_profile *profile)
{
    walk->small_id_count = 2 * profile->nodes.count + 1;
    walk->by_small_id = NEW_ARRAY(uint32_t, walk->small_id_count);
    VEC_NEXT(walk->branches) = (struct branch){.is_defined = true, .is_on_path = true};
    VEC_EACH(node, profile->nodes) {
        uint32_t index = index_of(walk, node->id);
        walk->branches.items[index] =
            (struct branch){profile->samples.count ? 0 : node->hits, .name = node->name, .is_defined = true};
    }
    VEC_EACH(call, profile->calls) {
        uint32_t caller = index_of(walk, call->caller), callee = index_of(walk, call->callee);
        walk->branches.items[callee].parent = caller;
    }
}

/* Makes the sink's stack that of a branch, changing only the frames in which the two differ. */
static void move_to(struct walk *walk, uint32_t target)
{
    struct sink *sink = walk->sink;
    struct branch *branches = walk->branches.items;
    uint32_t shared = target;
    for (walk->descent.count = 0; !branches[shared].is_on_path; shared = branches[shared].parent) {
        if (walk->descent.count == walk->branches.count) {
            sink_fail(sink, "a sample's node is its own caller");
            return;
        }
        VEC_NEXT(walk->descent) = shared;
    }
    for (; walk->current != shared; walk->current = branches[walk->current].parent) {
        branches[walk->current].is_on_path = false;
        if (branches[walk->current].name)
            sink_truncate(sink, sink->stack.count - 1);
    }
    while (walk->descent.count) {
        struct branch *branch = &branches[walk->descent.items[--walk->descent.count]];
        branch->is_on_path = true;
        if (!branch->is_defined && !branch->name) {
            branch->name = sink_name(sink, SLICE("[unknown]"));
            walk->lacks_nodes = true;
        }
        if (branch->name)
            sink_push(sink, branch->name);
    }
    walk->current = target;
}

/* Emits the weight that a branch has gathered. */
static void emit_branch(struct walk *walk, uint32_t index)
{
    if (walk->sink->failed)
        return;
    move_to(walk, index);
    struct branch *branch = &walk->branches.items[index];
    walk->sink->samples = branch->samples;
    sink_emit_to(walk->sink, AFTER, (struct decimal){branch->weight, walk->decimals});
    branch->weight = branch->samples = 0;
}

/* Goes depth first, so that each frame is pushed once however deep the tree is. */
static void emit_tree(struct walk *walk)
{
    struct branch *branches = walk->branches.items;
    for (uint32_t i = (uint32_t)walk->branches.count - 1; i > 0; i--) {
        branches[i].next_sibling = branches[branches[i].parent].first_child;
        branches[branches[i].parent].first_child = i;
    }
    for (uint32_t at = branches[0].first_child; at;) {
        if (branches[at].weight)
            emit_branch(walk, at);
        uint32_t next = branches[at].first_child;
        for (; !next && at; at = branches[at].parent)
            next = branches[at].next_sibling;
        at = next;
    }
    /* Any weight that is left cannot be reached from the root, so its callers form a cycle. Trying to emit it reports
     * that error. */
    for (uint32_t i = 1; i < walk->branches.count; i++)
        if (branches[i].weight)
            emit_branch(walk, i);
}

/* Whether the first of the times is the start of the profile, and not a sample's. Old files are like that. */
static bool lists_start(const struct v8_profile *profile)
{
    return !profile->has_deltas && profile->times_ns.count == profile->samples.count + 1;
}

/* Returns the time at this index. `previous` is the time before it, which a delta counts from. */
static int64_t time_at(const struct v8_profile *profile, size_t index, int64_t previous)
{
    return (int64_t)((uint64_t)profile->times_ns.items[index] + (profile->has_deltas ? (uint64_t)previous : 0));
}

void v8_cover_time(const struct v8_profile *profile, struct sink *sink)
{
    size_t first = lists_start(profile), end = MIN(profile->times_ns.count, first + profile->samples.count);
    if (first >= end || !sink_wants_times(sink))
        return;
    int64_t time = profile->start_ns, earliest = INT64_MAX, latest = INT64_MIN;
    for (size_t i = first; i < end; i++) {
        time = time_at(profile, i, time);
        earliest = MIN(earliest, time);
        latest = MAX(latest, time);
    }
    sink_cover_time(sink, sink_signed_time(earliest), sink_signed_time(latest));
}

/* Gives each sample the time since the one before as its weight. Weights are summed on the branches, unless the output
 * needs each sample's time, thread or order; then they are emitted one by one.
 *
 * V8's clock now and then steps back. Such a sample weighs nothing, but is added to the sample count of a neighbour. */
static void weigh_samples(struct walk *walk, const struct v8_profile *profile)
{
    struct sink *sink = walk->sink;
    const int64_t *times = profile->times_ns.items;
    bool is_timed = v8_is_timed(profile, sink);
    bool keeps_order = sink->options->flame_chart || sink_wants_times(sink) || profile->threads.count;
    size_t first_time = lists_start(profile);
    if (is_timed && profile->times_ns.count != first_time + profile->samples.count) {
        sink_fail(sink, "there are %zu samples, but %zu times", profile->samples.count, profile->times_ns.count);
        return;
    }
    int64_t reached = profile->start_ns;
    if (first_time)
        reached = times[0];
    /* No start is given, so the first sample weighs as much as the second. */
    else if (is_timed && !profile->has_deltas)
        reached = (int64_t)(2 * (uint64_t)times[0] - (uint64_t)times[1]);
    int64_t time = reached;
    uint32_t last = 0, uncounted = 0; /* the last branch that got weight, and the number of samples since */
    walk->decimals = is_timed && profile->samples.count ? 3 : 0;
    for (size_t i = 0; i < profile->samples.count && !sink->failed; i++) {
        bool has_time = i < profile->times_ns.count;
        if (has_time)
            time = time_at(profile, first_time + i, time);
        uncounted += is_timed;
        if (is_timed && time <= reached)
            continue;
        if (keeps_order) {
            if (last)
                emit_branch(walk, last);
            sink->time_ns = has_time ? sink_signed_time(time) : NO_TIME;
            sink->thread = i < profile->threads.count ? profile->threads.items[i] : sink->thread;
        }
        last = index_of(walk, profile->samples.items[i]);
        walk->branches.items[last].weight += is_timed ? (uint64_t)time - (uint64_t)reached : 1;
        walk->branches.items[last].samples += uncounted;
        uncounted = 0;
        reached = time;
    }
    walk->branches.items[last].samples += uncounted;
    if (keeps_order && last)
        emit_branch(walk, last);
}

void v8_emit(const struct v8_profile *profile, struct sink *sink)
{
    struct walk walk = {sink};
    size_t depth = sink->stack.count;
    sink->time_ns = NO_TIME;
    build_tree(&walk, profile);
    weigh_samples(&walk, profile);
    emit_tree(&walk);
    sink_truncate(sink, depth);
    sink->samples = 0;
    if (walk.lacks_nodes)
        sink_note(sink, "the nodes of some samples are missing, and are shown as [unknown]");
    free(walk.branches.items);
    free(walk.by_small_id);
    map_free(&walk.by_large_id);
    free(walk.descent.items);
}

void v8_clear(struct v8_profile *profile)
{
    profile->nodes.count = profile->calls.count = profile->samples.count = profile->times_ns.count = 0;
    profile->threads.count = 0;
    profile->start_ns = 0;
    profile->has_deltas = profile->has_start = false;
}

void v8_free(struct v8_profile *profile)
{
    free(profile->nodes.items);
    free(profile->calls.items);
    free(profile->samples.items);
    free(profile->times_ns.items);
    free(profile->threads.items);
}
