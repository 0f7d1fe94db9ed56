/* What a library's profile holds: the profiles that it has read, and the stacks that were added to it. Each use reads
 * them all again, as a command reads its inputs. That gives it a profile of its own, which it may filter and change. */
#pragma once

#include "collapse/builder.h"
#include "collapse/read_options.h"

struct holdings {
    VEC(struct profile *) parts;
    struct builder *added;
};

void holdings_init(struct holdings *holdings);
void holdings_free(struct holdings *holdings);

bool holdings_are_comparison(const struct holdings *holdings);

/* Adds a profile that was read, and takes ownership of it. On failure, it frees that profile and changes nothing. */
bool holdings_add(struct holdings *holdings, struct profile *part, struct diag *diag);

/* Replaces all that was held with a profile that was made from it, and takes ownership of that profile. */
void holdings_replace(struct holdings *holdings, struct profile *whole);

/* Returns a new profile of all that is held, which the caller owns, or NULL on failure. */
struct profile *holdings_load(struct holdings *holdings, const struct read_options *options, struct diag *diag);
