/* Applies a profile's drop_frames and keep_frames, two patterns that cut uninteresting leaves off its stacks. */
#pragma once

#include "collapse/sink.h"

#include <regex.h>

/* All zeros prunes nothing. */
struct pruning {
    regex_t drop, keep;
    bool has_drop, has_keep;
    struct map verdicts; /* from a name to whether it is dropped */
};

void pruning_init(struct pruning *pruning, struct sink *sink, struct slice drop, struct slice keep);

/* Cuts the sink's stack at the first frame that is to be dropped. The first `depth` frames are labels, and are not
 * tested. */
void pruning_apply(struct pruning *pruning, struct sink *sink, size_t depth);

void pruning_free(struct pruning *pruning);
