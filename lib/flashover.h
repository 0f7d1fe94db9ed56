/* libflashover: collects stacks or reads profiles, and writes flame graphs, reports and exports.
 *
 * The library prints nothing, installs no signal handler, and changes nothing about the process. It starts threads only
 * if it is given "--threads". If memory runs out, it says so on standard error and ends the process.
 *
 * Only one thread at a time may use a profile. Separate profiles may be used from separate threads at once. A
 * function's `profile` must come from fo_new(); only fo_free() accepts NULL for it.
 *
 * Where a function takes `options`, they are the words of a command line, as `stackcollapse --help` and
 * `flamegraph --help` list them, followed by NULL: for example {"--focus", "parse", "--max-depth=20", NULL}. Pass NULL
 * for none. The library keeps no pointer to anything that it is given. */
#ifndef FLASHOVER_H
#define FLASHOVER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct fo_profile fo_profile;

/* These are also the commands' exit statuses. A call that fails leaves the profile as it was. */
typedef enum fo_status {
    FO_OK,
    FO_FAILED,   /* the input is bad or past a limit, or the callback stopped the call */
    FO_MISUSED,  /* an argument or an option is wrong, or there is nothing to draw */
    FO_REGRESSED /* the report was written, and "--fail-above" found a regression */
} fo_status;

/* The library's version, such as "0.2.0". */
const char *fo_version(void);

/* Makes an empty profile. */
fo_profile *fo_new(void);

/* Frees a profile, which may be NULL. */
void fo_free(fo_profile *profile);

/* Returns why the last call on this profile did not give FO_OK, or "" if it did. The profile owns the text, which is
 * valid until it is next passed to a function other than fo_error() and fo_note(). */
const char *fo_error(const fo_profile *profile);

/* Returns one of the last call's notes, such as how many lines it skipped, or NULL if `index` is past the last one. The
 * first has index 0. The text is valid for as long as that of fo_error(). */
const char *fo_note(const fo_profile *profile, size_t index);

/* Says what the weights of the stacks that are added from now on measure. Until then, that is "samples". Each metric is
 * kept apart from the others. A graph formats the units "bytes", "seconds", "milliseconds", "microseconds" and
 * "nanoseconds", and shows any other as it is. The unit may be NULL. A profile can have 64 metrics. */
fo_status fo_set_metric(fo_profile *profile, const char *name, const char *unit);

#define FO_NO_TIME UINT64_MAX

/* Adds weight to a stack, whose frames are given root first. `time_ns` may be on any clock, or FO_NO_TIME. `thread` is
 * a thread's name, or NULL. Stacks may come in any order of time. A stack with no weight is ignored.
 *
 * Times are kept only if every stack has one. Threads are kept only if every stack has a time or a thread. */
fo_status fo_add_stack(fo_profile *profile, const char *const *frames, size_t depth, uint64_t weight, uint64_t time_ns,
                       const char *thread);

/* These add a profiler's output, in any format and compression that the commands read. They take the options for
 * reading, for choosing samples and for filtering, which then apply to this input alone. The path "-" is standard
 * input. */
fo_status fo_read_file(fo_profile *profile, const char *path, const char *const *options);
fo_status fo_read_buffer(fo_profile *profile, const void *bytes, size_t size, const char *const *options);

/* Applies options for choosing samples and for filtering to the profile itself, permanently. It fails if they would
 * leave no samples. fo_walk(), fo_write() and fo_draw() take those options too, but apply them only to their output. */
fo_status fo_filter(fo_profile *profile, const char *const *options);

/* Turns `profile` into a comparison, in which its own stacks are the "after" side. Nothing more can be added to it
 * then. `before` is not changed, and may be freed afterwards. */
fo_status fo_compare(fo_profile *profile, fo_profile *before);

/* Callbacks run on the thread that made the call, and must not use that profile. They return 0 to go on, and anything
 * else to stop the call. What they are given lasts only until they return. */
typedef int fo_visitor(void *context, const char *const *frames, size_t depth, double weight, double weight_before);
typedef int fo_writer(void *context, const void *bytes, size_t size);

/* Calls the visitor for each distinct stack, in the order of folded text. The weight is that of the stack itself,
 * without those of its callees. `weight_before` is 0 unless the profile is a comparison. */
fo_status fo_walk(fo_profile *profile, const char *const *options, fo_visitor *visit, void *context);

/* Writes what stackcollapse would with these options: folded text, a report such as "--top", or "--to pprof". */
fo_status fo_write(fo_profile *profile, const char *const *options, fo_writer *write, void *context);

/* Writes what flamegraph would with these options: an SVG, or "--to html" or "--to text". */
fo_status fo_draw(fo_profile *profile, const char *const *options, fo_writer *write, void *context);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
