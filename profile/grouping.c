#include "profile/grouping.h"

#include <inttypes.h>

const char *const grouping_names[] = {"function", "line", "file", "module", NULL};

/* Writes `function:file:line`. A mark such as `_[k]` stays at the very end, where palettes look for it. */
static void spell_line(const struct profile *profile, struct frame frame, struct buffer *out)
{
    struct slice name = profile_text(profile, frame.name);
    struct slice mark = frame_mark(frame_drop_mark(&name));
    buffer_add(out, frame.function ? profile_text(profile, frame.function) : name);
    buffer_add_byte(out, ':');
    buffer_add(out, profile_text(profile, frame.file));
    if (frame.line)
        buffer_printf(out, ":%" PRIu32, frame.line);
    buffer_add(out, mark);
}

frame_id grouping_frame(struct profile *profile, frame_id id, enum grouping grouping, struct buffer *scratch)
{
    struct frame frame = frames_get(&profile->frames, id);
    if (grouping == GROUP_BY_FUNCTION || frame.kind == KIND_TASK || (grouping == GROUP_BY_LINE && !frame.file))
        return id;
    scratch->size = 0;
    if (grouping == GROUP_BY_LINE) {
        spell_line(profile, frame, scratch);
        if (!frame.function) {
            struct slice function = profile_text(profile, frame.name);
            frame_drop_mark(&function);
            frame.function = names_intern(profile->names, function);
        }
    } else {
        frame = (struct frame){.module = frame.module, .file = grouping == GROUP_BY_FILE ? frame.file : NO_NAME};
        struct slice module = frame.module ? profile_text(profile, frame.module) : SLICE("[unknown]");
        if (frame.file)
            buffer_add(scratch, profile_text(profile, frame.file));
        else if (grouping == GROUP_BY_MODULE || slice_starts(module, "["))
            buffer_add(scratch, module);
        else /* code with no source file is shown as [module] */
            buffer_printf(scratch, "[%s]", module.data);
    }
    frame.name = names_intern(profile->names, buffer_slice(scratch));
    return frames_intern(&profile->frames, frame);
}

bool grouping_is_possible(const struct profile *profile, enum grouping grouping)
{
    VEC_EACH(id, profile->frames.by_key) {
        struct frame frame = frames_get(&profile->frames, *id);
        if (grouping == GROUP_BY_MODULE ? frame.module : frame.file)
            return true;
    }
    return grouping == GROUP_BY_FUNCTION;
}
