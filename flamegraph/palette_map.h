/* palette.map, which keeps colours the same across graphs and tools: lines of `name->rgb(r,g,b)`. */
#pragma once

#include "core/diag.h"
#include "core/names.h"
#include "flamegraph/color.h"

#define PALETTE_MAP_PATH "palette.map"

struct palette_map {
    const char *path;
    struct names *names;
    VEC(struct slice) values; /* by name, as written: one that is no colour to us may be one to another tool */
    struct arena texts;
    bool has_changed, has_folder;
    int folder_fd; /* holds the lock */
};

/* An absent file is an empty map. Free the map even if this fails. */
bool palette_map_read(struct palette_map *map, const char *path, struct diag *diag);

/* Makes other runs in the current folder wait until the map is freed, and reads what they have added so far. */
bool palette_map_lock(struct palette_map *map, struct diag *diag);

/* The name's colour in the map, where `fresh` is put if it has none. */
color palette_map_color(struct palette_map *map, struct slice name, color fresh);

bool palette_map_write(const struct palette_map *map, struct diag *diag);
void palette_map_free(struct palette_map *map);
