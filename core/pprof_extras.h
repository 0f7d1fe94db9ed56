/* What our pprof files hold beyond profile.proto. Both the writer and the reader follow this. */
#pragma once

/* Other programs pass over fields that they do not know, and these numbers are far from any that pprof uses. */
enum {
    PPROF_FIRST_EXTRA = 1000,
    PPROF_LINE_KIND = PPROF_FIRST_EXTRA, /* in a Line: its frame_kind plus one */
    PPROF_LINE_FUNCTION,                 /* in a Line: the string of the bare function, if the name holds more */
    PPROF_SAMPLE_COUNTS,                 /* in a Sample: for each value, how many of the profiler's samples it is */
    PPROF_CAVEAT,                        /* in the Profile: the string of a sentence to show with the graph */
    PPROF_END_OF_EXTRAS
};

/* The keys of the labels that give a sample's thread. */
#define PPROF_THREAD_KEYS                                                                                              \
    {                                                                                                                  \
        "thread", "tid", "pid"                                                                                         \
    }
enum { PPROF_THREAD_NAME, PPROF_THREAD_ID, PPROF_THREAD_PROCESS, PPROF_THREAD_PARTS };
