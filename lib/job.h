/* One run from inputs to a filtered profile. The commands and the library do this alike; they differ only in where the
 * inputs come from and where the result goes. */
#pragma once

#include "collapse/read_options.h"
#include "profile/filter.h"
#include "profile/profile.h"

/* All zeros is a job with the default options. */
struct job {
    struct read_options reading;
    struct filter_options filters;
    struct diag diag;
    bool output_has_details;
    struct buffer why_empty; /* a reason to give if the filtered profile has no weight */
};

typedef VEC(struct option_group) option_groups;

/* These append the job's options to a list for options_parse(). The reading options apply only while a profiler's
 * output is being read. The filter options also work on a profile that has been read already. */
void job_list_reading_options(struct job *job, option_groups *groups);
void job_list_filter_options(struct job *job, option_groups *groups);

/* Call this before reading. It asks the readers for what the output will use, and for what the filters need besides. */
void job_settle_needs(struct job *job, struct needs of_output);

/* Applies the filters to the profile that was read, and returns it. On failure, frees it and returns NULL. The profile
 * may be NULL, if reading failed. */
struct profile *job_filter(struct job *job, struct profile *profile);

/* How many threads are worth starting to write this profile. */
unsigned job_threads_for(const struct job *job, const struct profile *profile);

void job_free(struct job *job);
