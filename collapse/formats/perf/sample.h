/* The fields of a sample record, and the time of any record. */
#pragma once

#include "collapse/formats/perf/recording.h"

/* The slices point into the record. */
struct perf_sample {
    size_t event;
    uint64_t ip, time_ns, period;
    uint32_t pid, tid;
    uint16_t mode;
    bool is_32_bit;
    struct slice chain, raw, registers, stack;
};

/* Splits a sample record into its fields. Returns false if it is too short for them, or belongs to no known event. */
bool perf_read_sample(const struct recording *recording, const struct perf_record *record, struct perf_sample *sample);

/* Reads the thread and the time at the end of a record that is not a sample. Returns false if it does not have them. */
bool perf_read_trailer(const struct recording *recording, const struct perf_record *record, struct perf_sample *sample);

/* Returns the time of any record, or 0 if it has none. */
uint64_t perf_record_time(const struct recording *recording, const struct perf_record *record);
