/* The parts of a profile that an output will use. The others are not kept. */
#pragma once

#include <stdbool.h>

struct needs {
    bool details;      /* each frame's module, file and kind, and the line of at least each leaf */
    bool caller_lines; /* the lines of all other frames too */
    bool all_metrics;
    bool timeline; /* the sample log and the threads */
};
