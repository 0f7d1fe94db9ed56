#include "collapse/formats/perf/tasks.h"

#include "collapse/formats/perf/sample.h"

#include <inttypes.h>
#include <stdio.h>

#define KERNEL_NAME "[kernel.kallsyms]"

static void set_kernel(struct tasks *tasks, struct build_id build_id)
{
    if (!build_id.size)
        build_id = recording_build_id(tasks->recording, SLICE(KERNEL_NAME));
    tasks->kernel_binary = binaries_get(tasks->binaries, BINARY_KERNEL, SLICE(KERNEL_NAME), &build_id);
}

void tasks_init(struct tasks *tasks, struct recording *recording, struct binaries *binaries)
{
    *tasks = (struct tasks){recording, binaries, .kernel.users = 1, .texts = names_new()};
    set_kernel(tasks, (struct build_id){0});
}

static void release(struct space *space)
{
    if (!space || --space->users)
        return;
    free(space->now.items);
    free(space->past.items);
    free(space);
}

/* Keeps a space alive until tasks_forget_past(), since samples in the current batch may still point to it. */
static void keep_until_batch_ends(struct tasks *tasks, struct space *space)
{
    space->users++;
    VEC_NEXT(tasks->changed) = space;
}

static void set_space(struct tasks *tasks, struct task *task, struct space *space)
{
    if (space)
        space->users++;
    if (task->space)
        keep_until_batch_ends(tasks, task->space);
    release(task->space);
    task->space = space;
}

static struct slice keep_text(struct tasks *tasks, struct slice text)
{
    name_id id = names_intern(tasks->texts, text);
    return names_text(tasks->texts, id);
}

static struct task *entry_of(struct tasks *tasks, uint32_t pid, uint32_t tid)
{
    if (!map_get(&tasks->places, tid)) {
        VEC_NEXT(tasks->all) = (struct task){.pid = pid, .tid = tid, .comm = tid ? SLICE("") : SLICE("swapper")};
        map_put(&tasks->places, tid, (uint32_t)tasks->all.count);
    }
    struct task *task = &tasks->all.items[map_get(&tasks->places, tid) - 1];
    if (!task->comm.size && !task->space) {
        char name[16];
        snprintf(name, sizeof name, ":%" PRId32, (int32_t)tid);
        task->comm = keep_text(tasks, slice_of(name));
    }
    return task;
}

struct task *tasks_get(struct tasks *tasks, uint32_t pid, uint32_t tid)
{
    struct task *task = entry_of(tasks, pid, tid);
    if (task->space && task->pid == pid)
        return task;
    struct task *leader = entry_of(tasks, pid, pid);
    if (!leader->space)
        set_space(tasks, leader, NEW(struct space));
    struct space *space = leader->space;
    task = entry_of(tasks, pid, tid);
    task->pid = pid;
    task->root = NO_NAME;
    set_space(tasks, task, space);
    return task;
}

static size_t first_ending_after(const struct space *space, uint64_t address)
{
    size_t low = 0, high = space->now.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (space->now.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct mapping *space_find(const struct space *space, uint64_t address, uint64_t moment)
{
    size_t at = first_ending_after(space, address);
    if (at < space->now.count && space->now.items[at].start <= address && space->now.items[at].since <= moment)
        return &space->now.items[at];
    VEC_EACH(mapping, space->past)
        if (address >= mapping->start && address < mapping->end && moment >= mapping->since && moment < mapping->until)
            return mapping;
    return NULL;
}

/* Adds a mapping in place of whatever it overlaps. If an old mapping sticks out at either end, that part of it
 * stays. */
static void add_mapping(struct tasks *tasks, struct space *space, struct mapping added)
{
    added.since = ++tasks->moment;
    size_t first = first_ending_after(space, added.start), last = first, count = 0;
    for (; last < space->now.count && space->now.items[last].start < added.end; last++) {
        if (!space->past.count)
            keep_until_batch_ends(tasks, space);
        VEC_NEXT(space->past) = space->now.items[last];
        VEC_LAST(space->past).until = added.since;
        tasks->past_count++;
    }
    struct mapping pieces[3];
    if (last > first && space->now.items[first].start < added.start) {
        pieces[count] = space->now.items[first];
        pieces[count++].end = added.start;
    }
    pieces[count++] = added;
    if (last > first && space->now.items[last - 1].end > added.end) {
        pieces[count] = space->now.items[last - 1];
        pieces[count].file_offset += added.end - pieces[count].start;
        pieces[count++].start = added.end;
    }
    size_t after = space->now.count - last;
    VEC_RESERVE(space->now, first + count + after);
    memmove(space->now.items + first + count, space->now.items + last, after * sizeof added);
    memcpy(space->now.items + first, pieces, count * sizeof added);
    space->now.count = first + count + after;
}

static bool is_anonymous(struct slice path)
{
    return slice_starts(path, "//anon") || slice_starts(path, "/dev/zero") || slice_starts(path, "/anon_hugepage") ||
           slice_starts(path, "[stack") || slice_starts(path, "/SYSV") || slice_is(path, "[heap]") ||
           slice_starts(path, "[anon") || slice_starts(path, "/memfd:");
}

static struct binary *user_binary(struct tasks *tasks, const struct space *space, struct mapped_file *mapped,
                                  bool is_code)
{
    char map_path[32];
    if (is_code && is_anonymous(mapped->path)) {
        snprintf(map_path, sizeof map_path, "/tmp/perf-%" PRIu32 ".map", mapped->pid);
        struct mapped_file map = {slice_of(map_path), .pid = mapped->pid, .time = mapped->time};
        return binaries_get_jit(tasks->binaries, &map, space->started);
    }
    bool is_file = is_code && slice_starts(mapped->path, "/");
    if (!mapped->build_id.size) {
        mapped->build_id = recording_build_id(tasks->recording, mapped->path);
        if (is_file && mapped->build_id.size && proof_was_replaced_while_recording(&tasks->binaries->origin, mapped))
            mapped->build_id = (struct build_id){0};
    }
    if (is_file)
        return binaries_get_file(tasks->binaries, mapped);
    return binaries_get(tasks->binaries, slice_is(mapped->path, "[vdso]") ? BINARY_VDSO : BINARY_NONE, mapped->path,
                        &mapped->build_id);
}

static struct file_identity read_identity(struct slice bytes)
{
    struct cursor cursor = {bytes};
    struct file_identity identity = {.major = cursor_u32(&cursor)};
    identity.minor = cursor_u32(&cursor);
    identity.inode = cursor_u64(&cursor);
    identity.generation = cursor_u64(&cursor);
    return identity;
}

static bool apply_mapping(struct tasks *tasks, const struct perf_record *record)
{
    enum { IS_DATA = 1 << 13, HAS_BUILD_ID = 1 << 14 };
    struct cursor cursor = {record->body};
    uint32_t pid = cursor_u32(&cursor), tid = cursor_u32(&cursor);
    struct mapping mapping = {.start = cursor_u64(&cursor)};
    uint64_t size = cursor_u64(&cursor);
    mapping.end = mapping.start + MIN(size, ~mapping.start);
    mapping.file_offset = cursor_u64(&cursor);
    struct slice identity = cursor_bytes(&cursor, record->type == RECORD_MMAP2 ? 32 : 0),
                 path = perf_string(cursor.rest);
    if (cursor.overrun)
        return false;
    struct build_id build_id = build_id_of(
        slice_first(slice_from(identity, 4), record->misc & HAS_BUILD_ID ? (uint8_t)slice_at(identity, 0) : 0));
    bool in_kernel = (record->misc & MODE_MASK) == MODE_KERNEL;
    if (in_kernel && slice_take(&path, KERNEL_NAME)) {
        tasks->binaries->origin.kernel_anchor = keep_text(tasks, path);
        tasks->binaries->origin.kernel_anchor_address = mapping.file_offset;
        tasks->binaries->origin.kernel_end = mapping.end;
        set_kernel(tasks, build_id);
        mapping.binary = tasks->kernel_binary;
    } else if (in_kernel) {
        mapping.binary = binaries_get(tasks->binaries, BINARY_NONE, path, &build_id);
    } else {
        struct mapped_file mapped = {path,          build_id,    .pid = pid,
                                     mapping.start, mapping.end, perf_record_time(tasks->recording, record)};
        if (!(record->misc & HAS_BUILD_ID))
            mapped.identity = read_identity(identity);
        mapping.binary = user_binary(tasks, tasks_get(tasks, pid, tid)->space, &mapped, !(record->misc & IS_DATA));
    }
    if (mapping.end > mapping.start)
        add_mapping(tasks, in_kernel ? &tasks->kernel : tasks_get(tasks, pid, tid)->space, mapping);
    return true;
}

/* A function that the kernel generates, such as a BPF program, becomes a mapping of its own until it is removed or
 * replaced. */
static bool apply_kernel_function(struct tasks *tasks, const struct perf_record *record)
{
    enum { IS_REMOVED = 1 };
    struct cursor cursor = {record->body};
    struct mapping mapping = {.start = cursor_u64(&cursor)};
    uint64_t size = cursor_u32(&cursor);
    mapping.end = mapping.start + MIN(size, ~mapping.start);
    cursor_u16(&cursor); /* ksym_type */
    bool is_removed = cursor_u16(&cursor) & IS_REMOVED;
    if (cursor.overrun)
        return false;
    mapping.binary = binaries_get(tasks->binaries, is_removed ? BINARY_NONE : BINARY_KERNEL_FUNCTION,
                                  is_removed ? SLICE(KERNEL_NAME) : perf_string(cursor.rest), &(struct build_id){0});
    if (mapping.end > mapping.start)
        add_mapping(tasks, &tasks->kernel, mapping);
    return true;
}

static void apply_fork(struct tasks *tasks, uint32_t pid, uint32_t tid, struct task parent, bool copies_mappings)
{
    struct space *space = pid == parent.pid ? parent.space : NEW(struct space);
    if (pid != parent.pid && copies_mappings)
        VEC_EACH(mapping, parent.space->now)
            VEC_NEXT(space->now) = *mapping;
    struct task *child = entry_of(tasks, pid, tid);
    set_space(tasks, child, space);
    *child = (struct task){space, slice_starts(parent.comm, ":") ? child->comm : parent.comm, pid, tid};
}

bool tasks_apply(struct tasks *tasks, const struct perf_record *record)
{
    enum {
        IS_SYNTHESIZED_FORK = 1 << 13
        /* For each process that was already running, perf makes up a fork and then lists the process's own mappings. */
    };
    enum { IS_EXEC = 1 << 13 };
    if (record->type == RECORD_KSYMBOL)
        return apply_kernel_function(tasks, record);
    if (record->type == RECORD_MMAP || record->type == RECORD_MMAP2)
        return apply_mapping(tasks, record);
    struct cursor cursor = {record->body};
    if (record->type == RECORD_COMM) {
        uint32_t pid = cursor_u32(&cursor), tid = cursor_u32(&cursor);
        struct task *task = tasks_get(tasks, pid, tid);
        *task = (struct task){task->space, keep_text(tasks, slice_trim(perf_string(cursor.rest))), pid, tid};
        if (record->misc & IS_EXEC)
            task->space->started = perf_record_time(tasks->recording, record);
    } else if (record->type == RECORD_FORK || record->type == RECORD_EXIT) {
        uint32_t pid = cursor_u32(&cursor), parent_pid = cursor_u32(&cursor);
        uint32_t tid = cursor_u32(&cursor), parent_tid = cursor_u32(&cursor);
        if (record->type == RECORD_FORK) {
            apply_fork(tasks, pid, tid, *tasks_get(tasks, parent_pid, parent_tid),
                       !(record->misc & IS_SYNTHESIZED_FORK));
            if (pid != parent_pid)
                tasks_get(tasks, pid, tid)->space->started = perf_record_time(tasks->recording, record);
        } else {
            tasks_get(tasks, pid, tid)->exited_at = ++tasks->exit_count;
            VEC_NEXT(tasks->exited) = tid;
        }
    }
    return !cursor.overrun;
}

/* Frees the address spaces of threads that have exited. A thread is still sampled for a moment after its exit is
 * recorded, so the last KEPT of them are spared. */
static void forget_exited(struct tasks *tasks)
{
    enum { KEPT = 1000 };
    if (tasks->exited.count < 2 * KEPT)
        return;
    size_t gone = tasks->exited.count - KEPT;
    for (size_t i = 0; i < gone; i++) {
        struct task *task = &tasks->all.items[map_get(&tasks->places, tasks->exited.items[i]) - 1];
        if (task->exited_at && task->exited_at + KEPT <= tasks->exit_count && task->space &&
            (task->tid != task->pid || task->space->users == 1))
            set_space(tasks, task, NULL);
    }
    memmove(tasks->exited.items, tasks->exited.items + gone, KEPT * sizeof(uint32_t));
    tasks->exited.count = KEPT;
}

void tasks_forget_past(struct tasks *tasks)
{
    forget_exited(tasks);
    binaries_hold_jit_maps(tasks->binaries);
    VEC_EACH(space, tasks->changed) {
        (*space)->past.count = 0;
        release(*space);
    }
    tasks->changed.count = tasks->past_count = 0;
}

void tasks_free(struct tasks *tasks)
{
    tasks_forget_past(tasks);
    VEC_EACH(task, tasks->all)
        release(task->space);
    free(tasks->kernel.now.items);
    free(tasks->kernel.past.items);
    free(tasks->all.items);
    free(tasks->changed.items);
    free(tasks->exited.items);
    map_free(&tasks->places);
    names_free(tasks->texts);
}
