#include "tests/unit/support.h"

#include "export/folded.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void assert_text_at(struct slice actual, const char *expected, const char *file, int line)
{
    struct buffer text = {0};
    buffer_add(&text, actual);
    _assert_string_equal(buffer_string(&text), expected, file, line);
    buffer_free(&text);
}

uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

static struct buffer read_all(FILE *file)
{
    struct buffer content = {0};
    assert_non_null(file);
    for (size_t size; (size = fread(buffer_room(&content, 4096), 1, 4096, file));)
        content.size += size;
    fclose(file);
    return content;
}

struct buffer read_file(const char *path)
{
    return read_all(fopen(path, "rb"));
}

const char *write_scratch(struct slice content)
{
    static int fd = -1;
    static char path[32];
    if (fd < 0)
        fd = memfd_create("scratch", 0);
    snprintf(path, sizeof path, "/dev/fd/%d", fd);
    assert_int_equal(pwrite(fd, content.data, content.size, 0), content.size);
    assert_int_equal(ftruncate(fd, (off_t)content.size), 0);
    return path;
}

void trial_prepare(struct trial *trial, const char *options, const char *path)
{
    *trial = (struct trial){.command.name = "test"};
    char *argv[32] = {"test", "-q", (char *)path};
    buffer_add_text(&trial->words, options);
    char *rest = NULL;
    for (size_t count = 3; (argv[count] = strtok_r(count == 3 ? buffer_string(&trial->words) : NULL, " ", &rest));)
        count++;
    assert_true(command_parse(&trial->command, argv));
}

void trial_load(struct trial *trial)
{
    trial->profile = command_load(&trial->command, trial->command.job.reading.needs);
}

void trial_free(struct trial *trial)
{
    profile_free(trial->profile);
    diag_free(&trial->command.job.diag);
    command_end(&trial->command);
    buffer_free(&trial->words);
}

struct output capture_begin(void)
{
    FILE *file = allocated(tmpfile());
    struct output output = {.fd = dup(fileno(file))};
    fclose(file);
    return output;
}

struct buffer capture_end(struct output *output)
{
    output_flush(output);
    buffer_free(&output->text);
    lseek(output->fd, 0, SEEK_SET);
    return read_all(fdopen(output->fd, "rb"));
}

struct buffer folded_text(const struct profile *profile)
{
    struct output output = capture_begin();
    (profile->keeps_order ? folded_write_timeline : folded_write)(profile, &output);
    return capture_end(&output);
}

struct buffer fold(const char *options, struct slice input)
{
    struct trial trial;
    trial_prepare(&trial, options, write_scratch(input));
    trial_load(&trial);
    struct buffer result = {0};
    struct slice cause = buffer_slice(&trial.command.job.diag.error);
    if (slice_starts(cause, "/dev/fd/"))
        slice_cut(cause, ": ", NULL, &cause);
    if (trial.profile)
        result = folded_text(trial.profile);
    else
        buffer_printf(&result, "error: %.*s", (int)cause.size, cause.data);
    trial_free(&trial);
    return result;
}

void assert_folds_at(const char *options, const char *input, const char *expected, const char *file, int line)
{
    struct buffer result = fold(options, slice_of(input));
    bool is_error = slice_starts(slice_of(expected), "error: ");
    assert_text_at(slice_first(buffer_slice(&result), is_error ? strlen(expected) : SIZE_MAX), expected, file, line);
    buffer_free(&result);
}

struct buffer svg_of(const struct graph *graph, unsigned threads)
{
    struct output output = capture_begin();
    struct diag diag = {0};
    struct svg svg;
    output.threads = threads;
    assert_true(svg_begin(&svg, graph, &output, &diag));
    svg_finish(&svg, &output);
    svg_free(&svg);
    return capture_end(&output);
}
