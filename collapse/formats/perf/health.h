/* Adds up what chain_check.h found, and tells the user why a recording makes a poor graph, if enough of its weight is
 * affected. See "My graph looks wrong" in docs/guides.md. */
#pragma once

#include "collapse/formats/perf/chain_check.h"
#include "collapse/reader.h"
#include "core/map.h"

/* How much of one metric's weight each trouble affects. */
struct metric_health {
    name_id metric;
    uint64_t samples;
    double total, affected[TROUBLE_COUNT];
    struct map suspect_places;
    VEC(struct suspect {
        double weight;
        name_id name;
        enum trouble trouble;
    })
    suspects;
};

/* The summary of perf's family. */
struct health {
    VEC(struct metric_health) metrics;
    struct map metric_places; /* from a metric's name to its index in `metrics`, plus 1 */
    VEC(struct known_cause {
        const char *text;
        name_id name; /* of the module's nameless frame; NO_NAME for the kernel */
    })
    causes;
};

/* Adds stacks that are tagged by chain_check_tag() to the summary. Call it from the format's `review`. */
void health_review(struct sink *sink, const struct emitted *stacks, size_t count);

/* Adds one derived stack to the summary, since derived stacks do not pass through `review`. */
void health_add(struct sink *sink, name_id metric, uint64_t tag, double weight);

/* Records why a module has no names, so that the note can give that cause instead of general advice. `frame` is the
 * module's nameless frame, or NO_NAME for the kernel. `cause` is not copied, so it must be a string literal. */
void health_explain(struct sink *sink, name_id frame, const char *cause);

/* The family's `conclude`: makes the notes about the metric that is shown. */
void health_conclude(void *summary, struct profile *profile, const struct read_options *options, struct diag *diag);
