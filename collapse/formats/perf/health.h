/* Says why a perf recording makes a poor graph, where a notable share of it does. docs/troubleshooting.md has more. */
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
    struct map metric_places; /* from 1 */
    VEC(struct known_cause {
        const char *text;
        name_id name; /* of the module's nameless frame; NO_NAME for the kernel */
    })
    causes;
};

/* For a format's `review`, of stacks with the tags of chain_check_tag(). */
void health_review(struct sink *sink, const struct emitted *stacks, size_t count);

/* The same for one derived stack, since those are not reviewed. */
void health_add(struct sink *sink, name_id metric, uint64_t tag, double weight);

/* Says why a module has no names. The text is static. */
void health_explain(struct sink *sink, name_id frame, const char *cause);

/* The family's `conclude`: makes the notes about the metric that is shown. */
void health_conclude(void *summary, struct profile *profile, const struct read_options *options, struct diag *diag);
