/* What a library's profile holds: the profiles that it has read, and the stacks that were added to it. Each use reads
 * them all again, as a command reads its inputs. That gives it a profile of its own, which it may filter and change. */
#pragma once

#include "collapse/builder.h"
#include "collapse/read_options.h"

struct holdings {
    VEC(struct profile *) parts;
    struct builder *added;
};

/* What must be kept of an input for any output to be possible later. */
extern const struct needs holdings_needs;

void holdings_init(struct holdings *holdings);
void holdings_free(struct holdings *holdings);

bool holdings_are_comparison(const struct holdings *holdings);

/* Takes over the profile. On failure, frees it and changes nothing. */
bool holdings_add(struct holdings *holdings, struct profile *part, struct diag *diag);

/* Takes over the profile, in the place of all that was held. */
void holdings_replace(struct holdings *holdings, struct profile *whole);

/* A new profile of all that is held, or NULL on failure. */
struct profile *holdings_load(struct holdings *holdings, const struct read_options *options, struct diag *diag);
