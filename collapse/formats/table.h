/* The one table of formats. */
#pragma once

#include "collapse/reader.h"

/* All the formats, in their order of preference. The list ends with NULL. */
extern const struct format *const formats[];

/* Returns the format that has this name or alias, or NULL. Formats that are only refused cannot be named. */
const struct format *format_named(struct slice name);

/* Appends the names that --format takes, as a list for a message. */
void format_list_names(struct buffer *out);

/* Whether an entry of the table is recognised by its structure or its first bytes, as binary files, XML and JSON are,
 * and not by weighing its lines. */
bool format_is_structured(const struct format *const *entry);

/* Whether an entry is the first in the table to have its family. This lets a loop visit each family once. */
bool format_starts_family(const struct format *const *entry);
