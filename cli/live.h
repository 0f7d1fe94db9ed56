/* Reading a recording while perf makes it, for --record and --attach. */
#pragma once

#include "collapse/read_options.h"
#include "core/output_file.h"
#include "profile/profile.h"
#include "record/options.h"

/* Set the first three, and leave the rest zero. */
struct live {
    const struct record_options *options;
    const string_list *words; /* of the command to record */
    struct diag *diag;

    struct output kept;  /* the file of --keep, which is replaced only if the whole run succeeds */
    int standard_output; /* the descriptor that the recorded command's standard output goes to */
    int status;          /* the recorded command's exit status */
};

/* Opens the file of --keep. If that or the result goes to standard output, the recorded command's own output is sent to
 * standard error instead. */
bool live_prepare(struct live *live, const struct output *result);

/* Records, and reads the recording as it is made. Returns a profile that the caller owns, or NULL on failure. */
struct profile *live_load(struct live *live, const struct read_options *options);

/* Commits the file of --keep if all went well. */
void live_end(struct live *live);
