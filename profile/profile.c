#include "profile/profile.h"

struct profile *profile_new(void)
{
    struct profile *profile = NEW(struct profile);
    profile->names = names_new();
    profile->tree = tree_new();
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    names_free(profile->names);
    tree_free(profile->tree);
    free(profile->timeline.items);
    free(profile);
}

void profile_add_caveat(struct profile *profile, const char *sentence)
{
    struct slice old = profile_text(profile, profile->caveat);
    if (slice_holds(old, sentence))
        return;
    struct buffer both = {0};
    buffer_printf(&both, "%s%s%s", old.data, old.size ? " " : "", sentence);
    profile->caveat = names_intern(profile->names, buffer_slice(&both));
    buffer_free(&both);
}
