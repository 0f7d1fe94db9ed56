/* Gathers batches into one profile, keeping to one metric. All threads share it. */
#pragma once

#include "collapse/formats/perf/health.h"
#include "collapse/pipeline/batch.h"
#include "collapse/read_options.h"
#include "core/map.h"
#include "profile/profile.h"

#include <pthread.h>

struct collector {
    const struct read_options *options;
    struct profile *profile;

    pthread_mutex_t names_lock;

    pthread_mutex_t lock; /* of all below, and of the profile's tree */
    bool has_plain, has_differential, has_unitless;
    bool has_unlike_input; /* one that has nothing of the chosen metric */
    struct health health;
    uint32_t thread_count;
    VEC(name_id) metrics; /* all that were offered, in order */
    struct map metric_seen;
    VEC(name_id) stack; /* the last record's */
    VEC(node_id) path;  /* the nodes of its first `path.count - 1` frames, after the root */
};

/* The reading of one input. Its batches must be committed in order. */
struct input {
    struct collector *collector;
    const char *name;
    struct diag *diag;
    const struct format *format;
    bool is_guess;         /* nothing in its first bytes was peculiar to that format */
    const void *layout;    /* what the format's `open` gave */
    struct tree *own_tree; /* if set, takes the stacks in place of the profile's tree */
    /* If set, sees each batch in order before its commit, and may change the records' metrics. */
    void (*review)(struct input *input, struct batch *batch);
    void *review_state;

    name_id prefix;  /* a root frame for all its stacks, or NO_NAME */
    bool is_before;  /* the first of two to compare */
    bool has_health; /* the records' tags are chain_check_tag()'s */
    bool has_first_time;
    uint64_t first_time_ns;
    struct map threads; /* from their names to their numbers, from 1 */
    bool left_out;      /* some of it, for being of another metric */

    name_id caveat;
    uint64_t line_count;
    struct batch_findings findings; /* of all batches, with lines counted from the start */
    bool has_columns[COLUMN_COUNT];
    bool has_records;
};

void collector_init(struct collector *collector, const struct read_options *options);

/* Gives up the profile, or NULL if the inputs do not make one. */
struct profile *collector_finish(struct collector *collector, struct diag *diag);

/* The text must hold no semicolon or newline. */
name_id collector_name(struct collector *collector, struct slice text);
struct slice collector_text(struct collector *collector, name_id name);

/* Which of these to read: the one asked for, else the one read so far, else `usual`. `count` if none fits. */
size_t collector_choose_metric(struct collector *collector, const struct metric_id *metrics, size_t count,
                               size_t usual);

bool collector_has_metric(struct collector *collector);

/* Records why a module has no names, for the note on nameless frames. The text is static. */
void collector_explain(struct collector *collector, name_id frame, const char *cause);

/* Takes the batch in, and clears it. */
bool input_commit(struct input *input, struct batch *batch);

/* Adds the input's own tree to the profile. `rename_leaf`, if given, changes the last frame of each stack. */
bool input_merge_own_tree(struct input *input, bool keep_before, name_id (*rename_leaf)(struct collector *, name_id));

/* Reports what was left out. */
bool input_finish(struct input *input);

void input_free(struct input *input);
