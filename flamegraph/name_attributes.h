/* What --nameattr gives to frames: lines of a name, then `key=value` pairs, all separated by tabs. */
#pragma once

#include "core/diag.h"
#include "core/names.h"

struct attribute {
    struct slice key, value;
};

/* The attributes are all safe to write, and no key comes twice. The title is one of them. */
typedef VEC(struct attribute) attribute_list;

/* A zeroed struct gives no name any attributes. */
struct name_attributes {
    struct names *names;
    VEC(attribute_list) lists; /* by name */
    struct arena texts;
};

/* Reads the file, and notes each attribute that it leaves out as unsafe. Free `attributes` even if this fails. */
bool name_attributes_read(struct name_attributes *attributes, const char *path, struct diag *diag);
void name_attributes_free(struct name_attributes *attributes);

/* Returns the attributes of a name, or NULL if it has none. */
const attribute_list *name_attributes_of(const struct name_attributes *attributes, struct slice name);

/* Returns the value for a key, or NULL if the list has no such key. */
const struct slice *attribute_value(const attribute_list *list, struct slice key);
