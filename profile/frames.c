#include "profile/frames.h"

void frames_init(struct frames *frames, struct names *names)
{
    *frames = (struct frames){names, names_new()};
}

void frames_free(struct frames *frames)
{
    names_free(frames->keys);
    free(frames->by_key.items);
    free(frames->key_by_frame.items);
}

frame_id frames_intern(struct frames *frames, struct frame frame)
{
    if (frame.function == frame.name)
        frame.function = NO_NAME;
    if (!frame.function && !frame.module && !frame.file && !frame.line && !frame.kind)
        return frame.name;
    name_id key = names_intern(frames->keys, (struct slice){(const char *)&frame, sizeof frame});
    if (key > frames->by_key.count) {
        frame_id id = VEC_NEXT(frames->by_key) = names_add_alias(frames->names, frame.name);
        VEC_EXTEND(frames->key_by_frame, (size_t)id + 1);
        frames->key_by_frame.items[id] = key;
    }
    return frames->by_key.items[key - 1];
}

struct frame frames_get(const struct frames *frames, frame_id id)
{
    struct frame frame = {id};
    if (id < frames->key_by_frame.count && frames->key_by_frame.items[id])
        memcpy(&frame, names_text(frames->keys, frames->key_by_frame.items[id]).data, sizeof frame);
    return frame;
}

int frames_compare(const struct frames *frames, frame_id a, frame_id b)
{
    struct frame left = frames_get(frames, a), right = frames_get(frames, b);
    const name_id pairs[][2] = {
        {left.name, right.name}, {left.module, right.module}, {left.file, right.file}, {left.function, right.function}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return slice_compare(names_text(frames->names, pairs[i][0]), names_text(frames->names, pairs[i][1]));
    return left.line != right.line ? ORDER(left.line, right.line) : ORDER(left.kind, right.kind);
}

static const char *const marks[KIND_COUNT] = {
    [KIND_KERNEL] = "_[k]", [KIND_JIT] = "_[j]", [KIND_INLINED] = "_[i]", [KIND_WAKER] = "_[w]"};

struct slice frame_mark(enum frame_kind kind)
{
    return slice_of(marks[kind] ? marks[kind] : "");
}

enum frame_kind frame_drop_mark(struct slice *name)
{
    for (enum frame_kind kind = 0; kind < KIND_COUNT && slice_last(*name) == ']'; kind++)
        if (marks[kind] && slice_drop_suffix(name, marks[kind]))
            return kind;
    return KIND_PLAIN;
}

void frames_replace_paths(struct frames *frames, const name_id *files, const name_id *modules)
{
    struct names *keys = names_new();
    VEC_EACH(id, frames->by_key) {
        struct frame frame = frames_get(frames, *id);
        frame.file = files[frame.file];
        frame.module = modules[frame.module];
        size_t count = names_count(keys);
        name_id key = names_intern(keys, (struct slice){(const char *)&frame, sizeof frame});
        if (key < count) /* Two frames may have become equal. An alias keeps the later keys at their old numbers. */
            names_add_alias(keys, key);
    }
    names_free(frames->keys);
    frames->keys = keys;
}
