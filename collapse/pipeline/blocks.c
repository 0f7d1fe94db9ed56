#include "collapse/pipeline/blocks.h"

#include "core/parallel.h"

#include <inttypes.h>

/* A block fits well within one core's cache, so its bytes are still there when they are parsed. */
enum { BLOCK_SIZE = 256 << 10, BLOCKS_PER_THREAD = 4, PAGE = 4096 };

/* The seam is the text between the last whole record of one block and the first whole record of a later one. Finding a
 * boundary between records takes two whole lines, and each of them may be as long as MAX_RECORD_SIZE. */
enum { MAX_SEAM_SIZE = 4 * MAX_RECORD_SIZE };

struct block {
    struct buffer before, after; /* the text before and after its whole records, which goes to the seam */
    struct batch batch;
    const char *read_error;
    bool has_boundary, is_ready;
};

struct driver {
    const struct format *format;
    const void *plan;
    struct source *source;
    struct input *input;
    struct sink *first_sink;
    size_t block_size;

    pthread_mutex_t source_lock; /* taken before `lock` */
    pthread_mutex_t lock;
    pthread_cond_t has_room;
    /* How many blocks have been given to a thread, and how many of those are in the profile. */
    uint64_t claimed, committed;
    bool is_committing, is_exhausted, has_failed;
    struct block *ring;
    size_t ring_size;

    /* These belong to the thread that is committing. */
    struct buffer seam;
    size_t open_line_size; /* of the unfinished line at the end of the seam */
    struct batch seam_batch;
};

static const char *line_start(const char *text, const char *within)
{
    while (within > text && within[-1] != '\n')
        within--;
    return within;
}

static bool starts_record(const struct driver *driver, const char *previous, const char *line, const char *next)
{
    return driver->format->starts_record(driver->plan, slice_trim_right(slice_between(previous, line - 1)),
                                         slice_trim_right(slice_between(line, next - 1)));
}

/* Finds the text from the first boundary between records to the last. Returns false if there is no boundary. The first
 * and last lines of the text may be cut, so a boundary counts only if the lines on both sides of it are whole. */
static bool find_records(const struct driver *driver, struct slice text, struct slice *records)
{
    const char *starts[3] = {0}, *end = slice_end(text);
    for (const char *at = text.data; !starts[0] || !starts_record(driver, starts[0], starts[1], starts[2]);) {
        const char *newline = slice_find_byte(slice_between(at, end), '\n');
        if (!newline)
            return false;
        starts[0] = starts[1];
        starts[1] = starts[2];
        starts[2] = at = newline + 1;
    }
    const char *next = line_start(text.data, end), *line = line_start(text.data, next - 1);
    while (line > starts[1]) {
        const char *previous = line_start(text.data, line - 1);
        if (starts_record(driver, previous, line, next))
            break;
        next = line;
        line = previous;
    }
    *records = slice_between(starts[1], line);
    return true;
}

static void parse(const struct driver *driver, struct sink *sink, struct slice text, struct batch *batch)
{
    sink_begin_block(sink, text, batch);
    driver->format->parse(driver->plan, sink);
    sink_end(sink);
}

static bool commit_seam(struct driver *driver, struct sink *sink, size_t size)
{
    parse(driver, sink, slice_first(buffer_slice(&driver->seam), size), &driver->seam_batch);
    buffer_drop_front(&driver->seam, size);
    return sink_commit(sink, &driver->seam_batch);
}

/* Commits the whole records in the seam. A seam that has grown over several blocks can have boundaries that none of
 * those blocks showed by itself. */
static bool shorten_seam(struct driver *driver, struct sink *sink)
{
    struct slice records;
    if (find_records(driver, buffer_slice(&driver->seam), &records) &&
        !commit_seam(driver, sink, (size_t)(slice_end(records) - driver->seam.data)))
        return false;
    return driver->seam.size < MAX_SEAM_SIZE ||
           diag_fail(driver->input->accounts.diag, "%s: line %" PRIu64 ": a sample is longer than the limit of %d MiB",
                     driver->input->accounts.name, driver->input->accounts.line_count + 1, MAX_SEAM_SIZE >> 20);
}

static bool extend_seam(struct driver *driver, struct slice bytes)
{
    const char *newline = slice_find_byte(bytes, '\n');
    if (driver->open_line_size + (newline ? (size_t)(newline - bytes.data) : bytes.size) > MAX_RECORD_SIZE) {
        uint64_t line = driver->input->accounts.line_count + 1;
        for (struct slice rest = buffer_slice(&driver->seam); slice_cut(rest, "\n", NULL, &rest);)
            line++;
        return diag_fail(driver->input->accounts.diag, "%s: line %" PRIu64 " is longer than the limit of %d MiB",
                         driver->input->accounts.name, line, MAX_RECORD_SIZE >> 20);
    }
    driver->open_line_size = newline ? (size_t)(slice_end(bytes) - line_start(bytes.data, slice_end(bytes)))
                                     : driver->open_line_size + bytes.size;
    buffer_add(&driver->seam, bytes);
    return true;
}

static bool commit(struct driver *driver, struct sink *sink, struct block *block)
{
    if (block->read_error)
        return diag_fail(driver->input->accounts.diag, "%s: %s", driver->input->accounts.name, block->read_error);
    size_t old_size = driver->seam.size;
    if (!extend_seam(driver, buffer_slice(&block->before)))
        return false;
    /* The seam is searched for boundaries only when its size passes a power of two, which keeps the work linear. */
    bool passed_power_of_two = (old_size ^ driver->seam.size) > old_size;
    if (!block->has_boundary)
        return !passed_power_of_two || shorten_seam(driver, sink);
    return commit_seam(driver, sink, driver->seam.size) && sink_commit(sink, &block->batch) &&
           extend_seam(driver, buffer_slice(&block->after));
}

/* Marks a block as parsed. Then commits all the blocks whose turn has come, unless another thread is doing so
 * already. */
static void hand_in(struct driver *driver, struct sink *sink, struct block *block)
{
    pthread_mutex_lock(&driver->lock);
    block->is_ready = true;
    while (!driver->is_committing && !driver->has_failed &&
           (block = &driver->ring[driver->committed % driver->ring_size])->is_ready) {
        driver->is_committing = true;
        pthread_mutex_unlock(&driver->lock);
        bool ok = commit(driver, sink, block);
        pthread_mutex_lock(&driver->lock);
        driver->is_committing = block->is_ready = false;
        driver->has_failed = !ok;
        driver->committed++;
        pthread_cond_broadcast(&driver->has_room);
    }
    pthread_mutex_unlock(&driver->lock);
}

static bool claim(struct driver *driver, uint64_t *index)
{
    pthread_mutex_lock(&driver->lock);
    while (!driver->has_failed && driver->claimed - driver->committed == driver->ring_size)
        pthread_cond_wait(&driver->has_room, &driver->lock);
    uint64_t file_size = driver->source->file_size;
    bool claimed = !driver->has_failed && (!file_size || driver->claimed * driver->block_size < file_size);
    *index = driver->claimed;
    driver->claimed += claimed;
    pthread_mutex_unlock(&driver->lock);
    return claimed;
}

/* Claims the next block and reads it into `bytes`. Returns NULL if there is none. Threads read a regular file at the
 * same time, each at its own offset, but take turns with a pipe or a decoder. */
static struct block *read_block(struct driver *driver, char *bytes, size_t *size)
{
    struct source *source = driver->source;
    uint64_t index;
    if (source->file_size) {
        if (!claim(driver, &index))
            return NULL;
        struct block *block = &driver->ring[index % driver->ring_size];
        *size = MIN(driver->block_size, source->file_size - index * driver->block_size);
        block->read_error = source_read_at(source, index * driver->block_size, bytes, *size);
        if (block->read_error)
            *size = 0;
        return block;
    }
    pthread_mutex_lock(&driver->source_lock);
    bool claimed = !driver->is_exhausted && claim(driver, &index);
    if (claimed) {
        *size = source_read(source, bytes, driver->block_size);
        driver->is_exhausted = *size < driver->block_size;
    }
    pthread_mutex_unlock(&driver->source_lock);
    return claimed ? &driver->ring[index % driver->ring_size] : NULL;
}

static void work(void *context, size_t index, unsigned worker)
{
    struct driver *driver = context;
    struct sink *sink = driver->first_sink;
    if (worker) {
        sink = sink_new(driver->input->collector->options);
        sink_begin_input(sink, driver->input);
    }
    char *bytes = allocated(aligned_alloc(PAGE, (driver->block_size + PAGE - 1) / PAGE * PAGE));
    size_t size;
    for (struct block *block; (block = read_block(driver, bytes, &size));) {
        struct slice text = {bytes, size}, records = slice_from(text, size);
        block->has_boundary = find_records(driver, text, &records);
        buffer_set(&block->before, slice_between(bytes, records.data));
        buffer_set(&block->after, slice_between(slice_end(records), slice_end(text)));
        parse(driver, sink, records, &block->batch);
        hand_in(driver, sink, block);
    }

    free(bytes);
    if (worker)
        sink_free(sink);
}

bool blocks_read(struct input *input, struct source *source, struct sink *sink, unsigned threads)
{
    struct driver driver = {
        .format = input->format,
        .plan = input->plan,
        .source = source,
        .input = input,
        .first_sink = sink,
        .block_size = sink->options->block_size ? sink->options->block_size : BLOCK_SIZE,
        .source_lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_room = PTHREAD_COND_INITIALIZER,
        .ring_size = (size_t)threads * BLOCKS_PER_THREAD,
    };
    driver.ring = NEW_ARRAY(struct block, driver.ring_size);
    parallel_run(work, &driver, threads, threads);
    bool ok = !driver.has_failed && source_check(source, input->accounts.diag) &&
              commit_seam(&driver, sink, driver.seam.size);

    for (size_t i = 0; i < driver.ring_size; i++) {
        buffer_free(&driver.ring[i].before);
        buffer_free(&driver.ring[i].after);
        batch_free(&driver.ring[i].batch);
    }
    free(driver.ring);

    buffer_free(&driver.seam);
    batch_free(&driver.seam_batch);
    return ok;
}
