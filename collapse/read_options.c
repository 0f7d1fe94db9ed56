#include "collapse/read_options.h"

#include "core/system.h"

const struct read_options keep_everything = {.needs = {.details = true, .all_metrics = true, .timeline = true},
                                             .workers = 1};

/* `cycles` also asks for `cycles:u` and `cycles/period=9/`, and `bytes` for `@bytes`. */
bool read_options_ask_for(const struct read_options *options, struct slice metric)
{
    if (!options->metric)
        return false;
    if (options->metric[0] != '@')
        slice_take(&metric, "@");
    return slice_take(&metric, options->metric) && (!metric.size || is_one_of(metric.data[0], ":/"));
}

static unsigned workers_up_to(const struct read_options *options, unsigned most_by_default)
{
    if (options->workers)
        return options->workers;
    unsigned processors = system_processors();
    return MIN(processors, most_by_default);
}

/* Only one thread at a time adds stacks to the tree. That is up to a seventh of the work on one input, and a sixteenth
 * when threads also unpack and detect their own inputs. More threads than these would only wait for it. */
enum { MOST_WITHIN_AN_INPUT = 8, MOST_ACROSS_INPUTS = 16 };

unsigned workers_for(const struct read_options *options, bool is_large)
{
    return is_large ? workers_up_to(options, MOST_WITHIN_AN_INPUT) : MAX(options->workers, 1);
}

unsigned workers_for_many_inputs(const struct read_options *options)
{
    return workers_up_to(options, MOST_ACROSS_INPUTS);
}
