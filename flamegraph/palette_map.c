#include "flamegraph/palette_map.h"

#include "core/output_file.h"
#include "flamegraph/table_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

static struct slice *value_of(struct palette_map *map, struct slice name)
{
    name_id id = names_intern(map->names, name);
    VEC_EXTEND(map->values, id + 1);
    return &map->values.items[id];
}

static const char *read_line(void *context, struct slice line)
{
    struct palette_map *map = context;
    struct slice name, value;
    if (!slice_cut_last(line, "->", &name, &value))
        return "NAME->rgb(R,G,B)";
    *value_of(map, name) = arena_copy(&map->texts, value);
    return NULL;
}

static bool add_entries(struct palette_map *map, struct diag *diag)
{
    return (access(map->path, F_OK) != 0 && errno == ENOENT) || table_file_read(map->path, read_line, map, diag);
}

bool palette_map_read(struct palette_map *map, const char *path, struct diag *diag)
{
    *map = (struct palette_map){path, names_new()};
    return add_entries(map, diag);
}

bool palette_map_lock(struct palette_map *map, struct diag *diag)
{
    /* The lock is on the folder, because the file may not exist yet, and each writer replaces it. */
    map->folder_fd = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    map->has_folder = map->folder_fd >= 0;
    if (!map->has_folder || flock(map->folder_fd, LOCK_EX) != 0)
        return diag_fail(diag, "cannot lock the folder of %s: %s", map->path, strerror(errno));
    return add_entries(map, diag);
}

color palette_map_color(struct palette_map *map, struct slice name, color fresh)
{
    struct slice *value = value_of(map, name);
    color kept;
    if (value->size)
        return color_parse(slice_trim(*value), &kept) ? kept : fresh;
    char text[sizeof "rgb(255,255,255)"];
    snprintf(text, sizeof text, "rgb(%u,%u,%u)", fresh >> 16 & 255, fresh >> 8 & 255, fresh & 255);
    *value = arena_copy(&map->texts, slice_of(text));
    map->has_changed = true;
    return fresh;
}

bool palette_map_write(const struct palette_map *map, struct diag *diag)
{
    struct output output;
    if (!map->has_changed)
        return true;
    if (!output_open(&output, map->path, diag))
        return false;
    size_t count = names_count(map->names) - 1;
    name_id *sorted = NEW_ARRAY(name_id, count);
    for (name_id i = 0; i < count; i++)
        sorted[i] = i + 1;
    names_sort(map->names, sorted, count);
    for (size_t i = 0; i < count && output_drain(&output); i++) {
        buffer_add(&output.text, names_text(map->names, sorted[i]));
        buffer_add_text(&output.text, "->");
        buffer_add(&output.text, map->values.items[sorted[i]]);
        buffer_add_byte(&output.text, '\n');
    }
    free(sorted);
    return output_commit(&output, diag);
}

void palette_map_free(struct palette_map *map)
{
    names_free(map->names);
    free(map->values.items);
    arena_free(&map->texts);
    if (map->has_folder)
        close(map->folder_fd);
    *map = (struct palette_map){0};
}
