/* Makes a profile from stacks that a program gives one at a time. They take the same way into it as a reader's do. */
#pragma once

#include "core/diag.h"
#include "profile/profile.h"

struct builder *builder_new(void);
void builder_free(struct builder *builder);

/* Applies to the stacks that follow. The unit may be empty. */
void builder_set_metric(struct builder *builder, struct slice name, struct slice unit);

struct given_stack {
    const char *const *frames; /* root first */
    size_t depth;
    uint64_t weight;
    uint64_t time_ns;    /* or NO_TIME */
    struct slice thread; /* may be empty */
};

/* A stack that is past a limit is refused, and changes nothing. */
bool builder_add(struct builder *builder, const struct given_stack *stack, struct diag *diag);

/* All the stacks so far, or NULL if there are none. The builder owns the profile, which lasts until it is next changed.
 */
const struct profile *builder_profile(struct builder *builder);

/* Forgets the stacks, but keeps the metric. */
void builder_clear(struct builder *builder);
