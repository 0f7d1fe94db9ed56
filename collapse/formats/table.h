/* The one table of formats. */
#pragma once

#include "collapse/reader.h"

/* Ends with NULL. */
extern const struct format *const formats[];

const struct format *format_named(struct slice name);
void format_list_names(struct buffer *out);

/* Whether an entry of the table is binary, XML or JSON, and so is known by its structure and not by its lines. */
bool format_is_structured(const struct format *const *entry);

/* Whether the entry is the first of a family. */
bool format_starts_family(const struct format *const *entry);
