/* A profile's drop_frames and keep_frames, which cut uninteresting leaves off its stacks. */
#pragma once

#include "collapse/sink.h"

#include <regex.h>

/* All zeros prunes nothing. */
struct pruning {
    regex_t drop, keep;
    bool has_drop, has_keep;
    struct map verdicts; /* by name */
};

void pruning_init(struct pruning *pruning, struct sink *sink, struct slice drop, struct slice keep);

/* Cuts the sink's stack, whose functions start at `depth`. */
void pruning_apply(struct pruning *pruning, struct sink *sink, size_t depth);

void pruning_free(struct pruning *pruning);
