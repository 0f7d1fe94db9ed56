/* A family is a group of related formats, such as perf's text and perf.data. They share command-line options, and they
 * can make notes about all their inputs together. */
#pragma once

#include "collapse/read_options.h"
#include "profile/profile.h"

struct family {
    /* The heading of the family's options in --help. */
    const char *title;
    /* Optional. The family's options are stored in a struct of `settings_size` bytes, which starts as zeros. */
    const struct option_spec *specs;
    const struct option_spec *aliases; /* optional: other spellings of the options in read_options */
    size_t settings_size;
    void (*free_settings)(void *settings); /* optional: frees what the settings point to */

    /* Optional. Readers add what they learn to a summary of `summary_size` bytes, which starts as zeros; see
     * sink_lock_summary(). After the last input, `conclude` turns the summary into notes or fails the run, and frees
     * whatever the summary points to. Its `profile` is NULL if the run has already failed. */
    size_t summary_size;
    void (*conclude)(void *summary, struct profile *profile, const struct read_options *options, struct diag *diag);
};

/* Returns the family's settings, which are all zeros if none of its options was given. The result is never NULL. */
const void *family_settings(const struct read_options *options, const struct family *family);

/* Returns the struct in which the option parser stores the family's options. `options` owns it. */
void *family_option_target(struct read_options *options, const struct family *family);

void read_options_free(struct read_options *options);
