#include "cli/live.h"

#include "collapse/load.h"
#include "record/recorder.h"

#include <sys/stat.h>
#include <unistd.h>

static bool stat_folder(const char *path, struct stat *folder)
{
    struct buffer name = {0};
    buffer_printf(&name, "%.*s.", (int)(slice_basename(slice_of(path)).data - path), path);
    bool ok = stat(buffer_string(&name), folder) == 0;
    buffer_free(&name);
    return ok;
}

/* The files need not exist yet, so this compares their folders and their names. */
static bool have_same_place(const struct output *a, const struct output *b)
{
    if (!output_replaces_file(a) || !output_replaces_file(b))
        return a->fd == b->fd;
    struct stat a_folder, b_folder;
    return strcmp(slice_basename(slice_of(a->target)).data, slice_basename(slice_of(b->target)).data) == 0 &&
           stat_folder(a->target, &a_folder) && stat_folder(b->target, &b_folder) &&
           a_folder.st_dev == b_folder.st_dev && a_folder.st_ino == b_folder.st_ino;
}

static bool open_kept(struct live *live, const char *path, const struct output *result)
{
    struct output *kept = &live->kept;
    VEC_EACH(word, *live->words)
        if (is_same_file(*word, path))
            return diag_misuse(live->diag, "%s is part of the command, so --keep cannot replace it", path);
    if (!output_open(kept, strcmp(path, "-") == 0 ? "./-" : path, live->diag))
        return false;
    if (output_replaces_file(kept))
        fchmod(kept->fd, S_IRUSR | S_IWUSR); /* copies of the stack may hold secrets */
    return !have_same_place(kept, result) || diag_misuse(live->diag, "--keep and the output need a file each");
}

bool live_prepare(struct live *live, const struct output *result)
{
    if (live->options->keep && !open_kept(live, live->options->keep, result))
        return false;
    bool is_taken = result->fd == STDOUT_FILENO || live->kept.fd == STDOUT_FILENO;
    live->standard_output = is_taken ? STDERR_FILENO : STDOUT_FILENO;
    return true;
}

struct feed {
    struct recorder *recorder;
    struct output *kept; /* may be NULL */
};

static size_t fill_from_recorder(struct source *source, char *out, size_t room)
{
    const struct feed *feed = source->state;
    size_t size = recorder_read(feed->recorder, out, room);
    if (!feed->kept)
        return size;
    buffer_add(&feed->kept->text, (struct slice){out, size});
    output_flush(feed->kept);
    int error = feed->kept->write_error;
    return error ? source_fail(source, "cannot write %s: %s", feed->kept->name, strerror(error)) : size;
}

struct profile *live_load(struct live *live, const struct read_options *options)
{
    struct feed feed = {
        recorder_start(live->options, live->words, live->standard_output, live->diag),
        live->options->keep ? &live->kept : NULL,
    };
    if (!feed.recorder)
        return NULL;
    struct source *source = NEW(struct source);
    *source = (struct source){"the recording", .fill = fill_from_recorder, .state = &feed, .fd = -1};
    /* If perf failed, that is the cause of whatever the reader found wrong, so it is reported first. */
    struct diag reading = {0};
    struct profile *profile = load_source(source, options, &reading);
    live->status = recorder_finish(feed.recorder, live->diag);
    diag_append(live->diag, &reading);
    diag_free(&reading);
    if (live->diag->status == EXIT_OK)
        return profile;
    profile_free(profile);
    return NULL;
}

void live_end(struct live *live)
{
    if (live->kept.name && live->diag->status == EXIT_OK)
        output_commit(&live->kept, live->diag);
    output_abandon(&live->kept);
}
