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

/* False if the record is too short for its fields, or is of no known event. */
bool perf_read_sample(const struct recording *recording, const struct perf_record *record, struct perf_sample *sample);

/* The thread and time that any other record ends in. False if it has none. */
bool perf_read_trailer(const struct recording *recording, const struct perf_record *record, struct perf_sample *sample);

/* 0 if the record has none. */
uint64_t perf_record_time(const struct recording *recording, const struct perf_record *record);
