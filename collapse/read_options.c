#include "collapse/read_options.h"

#include "core/system.h"

/* `cycles` also asks for `cycles:u` and `cycles/period=9/`, and `bytes` for `@bytes`. */
bool read_options_ask_for(const struct read_options *options, struct slice metric)
{
    if (!options->metric)
        return false;
    if (options->metric[0] != '@')
        slice_take(&metric, "@");
    return slice_take(&metric, options->metric) && (!metric.size || is_one_of(metric.data[0], ":/"));
}

unsigned workers_for(const struct read_options *options, bool is_large)
{
    /* Past this many, the thread that commits is the limit, and more would only add their caches. */
    enum { MOST_BY_DEFAULT = 8 };
    if (options->workers || !is_large)
        return MAX(options->workers, 1);
    unsigned processors = system_processors();
    return MIN(processors, MOST_BY_DEFAULT);
}
