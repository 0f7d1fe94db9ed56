/* perf.data, in its file form and its pipe form. What this reader does not cover goes through `perf script`. */
#include "collapse/formats/perf/inlined.h"
#include "collapse/formats/perf/samples_reader.h"
#include "collapse/formats/table.h"
#include "collapse/io/open.h"
#include "core/output.h"
#include "core/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static enum match probe(const struct head *head)
{
    return slice_starts(head->bytes, "PERFILE2") || slice_starts(head->bytes, "2ELIFREP") ? MATCH_CERTAIN : MATCH_NO;
}

/* Copies a source that is not a regular file to a temporary one. The file form keeps part of its header at its end, and
 * `perf script` needs a file too. */
static bool make_seekable(struct source **source, struct diag *diag)
{
    enum { STEP = 1 << 20 };
    if ((*source)->file_size)
        return true;
    struct buffer path = {0};
    struct output copy = {.fd = process_temporary_file(&path)};
    copy.write_error = copy.fd < 0 ? errno : 0;
    unlink(path.data);
    while (!copy.write_error && (copy.text.size = source_read(*source, buffer_room(&copy.text, STEP), STEP)))
        output_flush(&copy);
    bool ok = source_check(*source, diag) &&
              (!copy.write_error ||
               diag_fail(diag, "%s: cannot copy it to %s: %s", (*source)->name, path.data, strerror(copy.write_error)));
    if (ok) {
        const char *name = (*source)->name;
        source_free(*source);
        lseek(copy.fd, 0, SEEK_SET);
        *source = source_of_fd(copy.fd, name, NULL);
    } else if (copy.fd >= 0) {
        close(copy.fd);
    }
    buffer_free(&copy.text);
    buffer_free(&path);
    return ok;
}

/* A running `perf script`, whose output is read in place of the recording. */
struct script {
    pid_t pid; /* 0 once it has ended */
    struct source *recording;
};

static size_t fill_from_script(struct source *source, char *out, size_t room)
{
    struct script *script = source->state;
    size_t size = source_read(source->inner, out, room);
    int status = size ? 0 : process_wait(script->pid);
    script->pid = size ? script->pid : 0;
    return status ? source_fail(source, "perf script failed with status %d", status) : size;
}

static void close_script(struct source *source)
{
    struct script *script = source->state;
    if (script->pid) {
        kill(script->pid, SIGKILL);
        process_wait(script->pid);
    }
    source_free(script->recording);
    free(script);
}

static string_list script_arguments(const struct read_options *options, const char *path, const char *reason,
                                    bool with_inlines)
{
    /* env clears DEBUGINFOD_URLS, or perf would download debug information from the servers that it names. */
    const char *const always[] = {"env",     "DEBUGINFOD_URLS=",   "perf", "script",
                                  "--force", "--show-lost-events", "-i",   path};
    const char *const optional[] = {
        "--show-switch-events",
        "--show-task-events",
        "--ns",
        with_inlines ? "--inline" : "--no-inline",
        options->pid || options->tid ? "--fields=+pid" : NULL,
        perf_wants_lines(options) ? "--fields=+srcline" : NULL,
        options->no_demangle ? "--no-demangle" : NULL,
        strstr(reason, "hardware trace") ? "--itrace=i100usg" : NULL,
        perf_options(options)->symfs ? "--symfs" : NULL,
        perf_options(options)->symfs,
    };
    string_list arguments = {0};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        VEC_NEXT(arguments) = always[i];
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (optional[i])
            VEC_NEXT(arguments) = optional[i];
    return arguments;
}

/* Replaces the source with the output of `perf script`. `reason` names what the recording has that we cannot read. */
static bool start_script(struct source **source, const char *reason, bool with_inlines,
                         const struct read_options *options, struct diag *diag)
{
    const char *name = (*source)->name;
    if (options->is_embedded)
        return diag_fail(diag, "%s: reading %s takes `perf script`; run that, and pass its output", name, reason);
    if (!process_can_run("perf"))
        return diag_fail(diag, "%s: reading %s takes `perf script`, and perf is not installed", name, reason);
    int ends[2];
    if (!make_seekable(source, diag) || (pipe(ends) != 0 && !diag_fail(diag, "%s: %s", name, strerror(errno))))
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    int inherited = dup((*source)->fd);
    lseek(inherited, 0, SEEK_SET);
    struct buffer path = {0};
    buffer_printf(&path, "/dev/fd/%d", inherited);
    string_list arguments = script_arguments(options, buffer_string(&path), reason, with_inlines);
    struct script *script = NEW(struct script);
    int error = process_start(&arguments, ends[1], &script->pid);
    close(inherited);
    close(ends[1]);
    free(arguments.items);
    buffer_free(&path);

    script->recording = *source;
    script->pid = error ? 0 : script->pid;
    *source = NEW(struct source);
    **source = (struct source){name,
                               .fill = fill_from_script,
                               .close = close_script,
                               .inner = source_of_fd(ends[0], name, NULL),
                               .state = script,
                               .fd = -1};
    diag_note(diag, "%s: read through `perf script`, which is slower, because of %s", name, reason);
    return !error || diag_fail(diag, "%s: cannot start perf script: %s", name, strerror(error));
}

static bool convert(struct source **source, const struct format **format, const struct read_options *options,
                    struct diag *diag)
{
    enum { PIPE_HEADER_SIZE = 16 }; /* the magic number, and then the header's size */
    struct cursor header = {source_peek(*source, PIPE_HEADER_SIZE)};
    cursor_u64(&header);
    bool is_pipe_form = cursor_u64(&header) == PIPE_HEADER_SIZE;
    struct recording recording = {0};
    bool ok = (is_pipe_form || make_seekable(source, diag)) && recording_read(&recording, *source, diag);
    const char *reason = recording.unsupported;
    bool with_inlines = perf_wants_inlines(options, options->is_live || recording.has_stack_copies);
    recording_free(&recording);
#ifndef HAVE_ELFUTILS
    reason = "perf.data in a build without elfutils";
#endif
    if (!ok || !reason)
        return ok;
    *format = format_named(SLICE("perf"));
    return start_script(source, reason, with_inlines, options, diag);
}

struct plan {
    struct waits *waits;
};

static void *open_input(const struct head *head, struct sink *sink)
{
    struct plan *plan = NEW(struct plan);
    plan->waits = waits_new();
    return plan;
}

static void review(void *opaque, struct sink *sink, struct emitted *stacks, size_t count)
{
    const struct plan *plan = opaque;
    health_review(sink, stacks, count);
    waits_review(plan->waits, sink, stacks, count);
}

static void close_input(void *opaque)
{
    struct plan *plan = opaque;
    waits_free(plan->waits);
    free(plan);
}

static void parse(const void *opaque, struct sink *sink)
{
#ifdef HAVE_ELFUTILS
    const struct plan *plan = opaque;
    struct recording recording = {0};
    struct diag known = {0}; /* `convert` has reported any fault in the header */
    if (recording_read(&recording, sink_source(sink), &known))
        perf_read_samples(&recording, plan->waits, sink);
    else
        sink_fail(sink, "this does not start as a perf.data file does");
    diag_free(&known);
    recording_free(&recording);
#endif
}

const struct format format_perf_data = {
    .name = "perf-data",
    .summary = "perf.data, from perf record",
    .probe = probe,
    .convert = convert,
    .parse = parse,
    .open = open_input,
    .close = close_input,
    .review = review,
    .family = &perf_family,
    .cure_for_loss = PERF_CURE_FOR_LOSS,
};
