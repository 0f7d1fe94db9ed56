/* The command line of `perf record`. */
#pragma once

#include "record/options.h"

#include <sys/types.h>

/* What to ask for that this system may refuse. */
struct perf_demands {
    unsigned buffer_pages; /* for each processor; 0 for perf's own choice */
    bool kernel_stacks;
    bool build_ids; /* in each mapping's record, as proof of which file ran */
};

/* The most that might be granted. */
struct perf_demands perf_demands_first(void);

/* Gives up the demand that perf's messages complain of. False if asking for less cannot help. */
bool perf_demands_lower(struct perf_demands *demands, struct slice messages);

/* Whether perf's messages say that the kernel would not let it open an event. */
bool perf_was_refused(struct slice messages);

/* Whether each switch gets a short copy of the stack beside the whole one, so that the whole one can be turned off. */
enum { SHORT_STACK_BYTES = 1024 };
bool perf_can_shorten_stacks(const struct record_options *options, const struct perf_demands *demands);

/* Adds the words, each of which the caller frees. perf will follow the process and its children, write the pipe form
 * to standard output, and take orders on PROCESS_EXTRA_FD. */
void perf_line_build(const struct record_options *options, const struct perf_demands *demands, pid_t target,
                     string_list *words);
