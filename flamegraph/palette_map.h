/* palette.map, which keeps colours the same across graphs and tools: lines of `name->rgb(r,g,b)`. */
#pragma once

#include "core/diag.h"
#include "core/names.h"
#include "flamegraph/color.h"

#define PALETTE_MAP_PATH "palette.map"

struct palette_map {
    const char *path;
    struct names *names;
    VEC(struct slice) values; /* by name; kept as text, since another tool may understand a colour that we do not */
    struct arena texts;
    bool has_changed, has_folder;
    int folder_fd; /* holds the lock */
};

/* Reads the file. If it does not exist, the map is empty. Free the map even if this fails. */
bool palette_map_read(struct palette_map *map, const char *path, struct diag *diag);

/* Takes a lock that makes other runs in the current folder wait until the map is freed. Then it reads the file again,
 * for what they have added in the meantime. */
bool palette_map_lock(struct palette_map *map, struct diag *diag);

/* Returns the name's colour in the map. A name that has none is added with the colour `fresh`. */
color palette_map_color(struct palette_map *map, struct slice name, color fresh);

/* Replaces the file, if any name was added. */
bool palette_map_write(const struct palette_map *map, struct diag *diag);
void palette_map_free(struct palette_map *map);
