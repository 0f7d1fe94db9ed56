/* Makes a profile from stacks that a program gives one at a time. They pass through a sink, as a reader's do. */
#pragma once

#include "core/diag.h"
#include "profile/profile.h"

struct builder *builder_new(void);
void builder_free(struct builder *builder);

/* Sets the metric of the stacks that are added from now on. The unit may be empty. */
void builder_set_metric(struct builder *builder, struct slice name, struct slice unit);

struct given_stack {
    const char *const *frames; /* root first */
    size_t depth;
    uint64_t weight;
    uint64_t time_ns;    /* or NO_TIME */
    struct slice thread; /* may be empty */
};

/* Adds a stack, which may be earlier in time than those before it. A stack that would exceed a limit is refused, and
 * changes nothing. */
bool builder_add(struct builder *builder, const struct given_stack *stack, struct diag *diag);

/* Returns a profile of all the stacks so far, or NULL if there are none. The builder owns the profile, which is valid
 * until the builder is next changed. */
const struct profile *builder_profile(struct builder *builder);

/* Replaces the stacks with a filtered copy of builder_profile(), which the builder then owns. Stacks that are added
 * later are still on the same clock. */
void builder_replace(struct builder *builder, struct profile *filtered);

/* Forgets the stacks, but keeps the metric. */
void builder_clear(struct builder *builder);
