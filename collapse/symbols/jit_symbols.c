#include "collapse/symbols/jit_symbols.h"

#include "collapse/io/lines.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define FOREIGN "belongs to another user, so its names were not used. Read the recording as that user"
#define LEFT_OVER                                                                                                      \
    "was written by another process with the same id, so its names were not used. Record again, and have the JIT "     \
    "write its map"

/* Gives what follows the last `label` in a file of /proc/PID, up to the end of that line. */
static struct slice read_after(uint32_t pid, const char *file, const char *label, struct buffer *text)
{
    struct source *source = file_as_text(file_open("/proc/%" PRIu32 "/%s", pid, file));
    buffer_set(text, source ? source_peek(source, 64 << 10) : SLICE(""));
    source_free(source);
    struct slice rest = SLICE("");
    slice_cut_last(buffer_slice(text), label, NULL, &rest);
    return slice_take_line(&rest);
}

/* Returns when a process started, in nanoseconds since 1970, or 0 if there is no such process. */
static int64_t start_of_process(uint32_t pid, struct buffer *text)
{
    enum { FIELDS_BEFORE_START = 19 };
    struct slice fields = read_after(pid, "stat", ")", text);
    for (int i = 0; i < FIELDS_BEFORE_START; i++)
        slice_take_word(&fields);
    uint64_t ticks;
    if (!slice_to_u64(slice_take_word(&fields), &ticks))
        return 0;
    int64_t booted_at = nanoseconds_now(CLOCK_REALTIME) - nanoseconds_now(CLOCK_BOOTTIME);
    return booted_at + (int64_t)ticks * (1000000000 / sysconf(_SC_CLK_TCK));
}

static void ask_process(struct jit_process *jit, uint32_t pid, struct buffer *text)
{
    uint64_t number;
    struct slice ids = read_after(pid, "status", "\nNSpid:", text);
    if (slice_to_u64(slice_drop_word(&ids), &number))
        jit->inner_pid = (uint32_t)number;
    ids = read_after(pid, "status", "\nUid:", text);
    if (slice_to_u64(slice_drop_word(&ids), &number))
        jit->owner = (uid_t)number;
    text->size = 0;
    buffer_printf(text, "/proc/%" PRIu32 "/root/tmp", pid);
    jit->tmp_folder = open(buffer_string(text), O_PATH | O_DIRECTORY | O_CLOEXEC);
}

void jit_find_process(struct binary *binary, uint64_t started)
{
    struct jit_process *jit = &binary->jit;
    struct buffer text = {0};
    jit->inner_pid = binary->mapped.pid;
    jit->started_at = started ? origin_when(binary->origin, started).earliest : 0;
    int64_t running_since = start_of_process(binary->mapped.pid, &text);
    if (running_since > origin_when(binary->origin, binary->mapped.time).latest) {
        jit->succeeded_at = running_since;
    } else if (running_since) {
        jit->started_at = MAX(jit->started_at, running_since);
        ask_process(jit, binary->mapped.pid, &text);
    }
    buffer_free(&text);
}

/* Returns the reason why this file cannot be the process's own map, or NULL if it can be. */
static const char *objection_to(const struct jit_process *jit, int fd)
{
    struct stat file;
    /* Anyone can put a file in /tmp. */
    if (fstat(fd, &file) != 0 || (file.st_uid && geteuid() && file.st_uid != geteuid() && file.st_uid != jit->owner))
        return FOREIGN;
    int64_t written_at = nanoseconds_of(file.st_mtim);
    bool is_older = written_at < jit->started_at - FILE_TIME_STEP_NS;
    return is_older || (jit->succeeded_at && written_at > jit->succeeded_at) ? LEFT_OVER : NULL;
}

static int open_map(const struct binary *binary, const char **objection)
{
    const struct jit_process *jit = &binary->jit;
    char name[32];
    snprintf(name, sizeof name, "perf-%" PRIu32 ".map", jit->inner_pid);
    int fd = jit->tmp_folder >= 0 ? file_open_regular(jit->tmp_folder, name) : file_open("%s", binary->path.data);
    *objection = fd >= 0 ? objection_to(jit, fd) : NULL;
    if (*objection)
        file_close(&fd);
    return fd;
}

void jit_hold_map(struct binary *binary)
{
    const char *objection;
    if (binary->held < 0)
        binary->held = open_map(binary, &objection);
}

static int open_copy(const struct binary *binary)
{
    const char *symfs = binary->origin->symfs;
    if (!*symfs)
        return -1;
    int fd = file_open("%s%s", symfs, binary->path.data);
    return fd >= 0 ? fd : file_open("%s/%s", symfs, slice_basename(binary->path).data);
}

static bool take_hex(struct slice *line, uint64_t *value)
{
    struct slice word = slice_take_word(line);
    slice_take(&word, "0x");
    return slice_hex_to_u64(word, value);
}

void load_jit_symbols(struct binary *binary)
{
    int fd = open_copy(binary);
    if (fd < 0)
        fd = open_map(binary, &binary->problem);
    if (fd < 0 && binary->held >= 0)
        fd = fcntl(binary->held, F_DUPFD_CLOEXEC, 0);
    struct source *source = file_as_text(fd);
    binary->note = binary->problem = source ? NULL : binary->problem;
    if (!source)
        return;
    struct lines lines;
    lines_of_source(&lines, source);
    uint64_t start, size;
    for (struct slice line; lines_next(&lines, &line);)
        if (take_hex(&line, &start) && take_hex(&line, &size) && size)
            symbol_table_add(&binary->symbols, start, size, 0,
                             arena_copy(&binary->symbols.texts, slice_trim_left(line)).data, 0);
    symbol_table_finish(&binary->symbols, NULL);
    source_free(source);
}
