/* The command line of `perf record`. */
#pragma once

#include "record/options.h"

#include <sys/types.h>

/* What we would like from perf, but can do without if the system refuses it. */
struct perf_demands {
    unsigned buffer_pages; /* for each processor; 0 for perf's own choice */
    bool kernel_stacks;
    bool build_ids; /* in each mapping's record, as proof of which file ran */
};

/* Returns the demands to try first: the most that might be granted. */
struct perf_demands perf_demands_first(void);

/* Gives up the demand that perf's messages complain of. False if asking for less cannot help. */
bool perf_demands_lower(struct perf_demands *demands, struct slice messages);

/* Whether perf's messages say that the kernel would not let it open an event. */
bool perf_was_refused(struct slice messages);

/* perf_can_shorten_stacks() says whether --wall can record two events at each context switch: one with the whole stack,
 * and one with only this many bytes of it. If switches then come too fast, the first event can be turned off. */
enum { SHORT_STACK_BYTES = 1024 };
bool perf_can_shorten_stacks(const struct record_options *options, const struct perf_demands *demands);

/* Appends the words of the command to `words`; the caller frees each. The command makes perf follow the target and its
 * children, write the recording to standard output, and take orders on PROCESS_EXTRA_FD. */
void perf_line_build(const struct record_options *options, const struct perf_demands *demands, pid_t target,
                     string_list *words);
