/* Frames: a name, and whatever else the input says about the code. These functions are not thread-safe. */
#pragma once

#include "core/names.h"

/* Frames and names share one series of numbers, and names_text() of a frame gives its name. A frame that has nothing
 * but a name uses the name's own number, so input without details needs no memory for frames. */
typedef name_id frame_id;

/* The packed form stores these numbers. */
enum frame_kind { KIND_PLAIN, KIND_KERNEL, KIND_JIT, KIND_INLINED, KIND_WAKER, KIND_TASK, KIND_COUNT };

/* A part that is not known is 0. KIND_TASK is a root frame that names a process or a thread. */
struct frame {
    name_id name;     /* as folded text spells it, with any mark such as `_[k]` */
    name_id function; /* the bare function, where the name also holds a module or a location */
    name_id module, file;
    uint32_t line;
    uint32_t kind;
};

struct frames {
    struct names *names;  /* borrowed */
    struct names *keys;   /* the bytes of each struct frame that has details */
    VEC(frame_id) by_key; /* the frame of each key; key 1 is at index 0 */
    VEC(name_id) key_by_frame;
};

void frames_init(struct frames *frames, struct names *names);
void frames_free(struct frames *frames);

/* Returns the frame's number, which is the same for all equal frames. frames_get() is the reverse. */
frame_id frames_intern(struct frames *frames, struct frame frame);
struct frame frames_get(const struct frames *frames, frame_id id);

static inline bool frames_have_details(const struct frames *frames)
{
    return frames->by_key.count > 0;
}

/* Orders two frames by name, and then by the text of their details, so that the order never depends on which frame was
 * seen first. */
int frames_compare(const struct frames *frames, frame_id a, frame_id b);

/* Returns the mark that folded text puts at the end of a name of this kind: `_[k]`, `_[j]`, `_[i]`, `_[w]` or
 * nothing. */
struct slice frame_mark(enum frame_kind kind);

/* Removes any mark from the end of the name, and returns the kind that it stood for. */
enum frame_kind frame_drop_mark(struct slice *name);

/* Replaces each frame's file with `files[file]`, and its module with `modules[module]`. Frames keep their numbers. */
void frames_replace_paths(struct frames *frames, const name_id *files, const name_id *modules);
