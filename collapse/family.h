/* What related formats share beyond one input: their options, and notes on all their inputs together. */
#pragma once

#include "collapse/read_options.h"
#include "profile/profile.h"

struct family {
    const char *title;
    const struct option_spec *specs;   /* optional: into a struct of `settings_size` bytes, which starts as zeros */
    const struct option_spec *aliases; /* optional: the family's own spellings of read_options */
    size_t settings_size;
    void (*free_settings)(void *settings); /* optional: frees what the settings point to */

    /* Optional. Readers add to a summary, which starts as zeros; see sink_lock_summary(). At the end, `conclude` makes
     * its notes or fails the run, and frees what the summary points to. The profile is NULL if the run has failed. */
    size_t summary_size;
    void (*conclude)(void *summary, struct profile *profile, const struct read_options *options, struct diag *diag);
};

/* Never NULL: without options, the settings are all zeros. */
const void *family_settings(const struct read_options *options, const struct family *family);

/* Where the family's options are to be stored. */
void *family_option_target(struct read_options *options, const struct family *family);

void read_options_free(struct read_options *options);
