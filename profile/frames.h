/* Frames: a name, and whatever else the input says about the code. One thread at a time. */
#pragma once

#include "core/names.h"

/* Frames are numbered among the names, and names_text() gives a frame's name. A frame with nothing but a name has that
 * name's own number, so input without details pays nothing for them. */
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
    VEC(frame_id) by_key; /* the other way round from `key_by_frame` */
    VEC(name_id) key_by_frame;
};

void frames_init(struct frames *frames, struct names *names);
void frames_free(struct frames *frames);

frame_id frames_intern(struct frames *frames, struct frame frame);
struct frame frames_get(const struct frames *frames, frame_id id);

static inline bool frames_have_details(const struct frames *frames)
{
    return frames->by_key.count > 0;
}

/* By name, and then by the texts of the details, so the order never depends on which frame was seen first. */
int frames_compare(const struct frames *frames, frame_id a, frame_id b);

/* Folded text shows a kind as a mark at the end of the name: `_[k]`, `_[j]`, `_[i]` or `_[w]`. */
struct slice frame_mark(enum frame_kind kind);

/* Removes any mark, and gives the kind that it stood for. */
enum frame_kind frame_drop_mark(struct slice *name);

/* Gives each frame the file and module that these arrays, by name, hold for its own. */
void frames_replace_paths(struct frames *frames, const name_id *files, const name_id *modules);
