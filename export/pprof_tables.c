#include "export/pprof_tables.h"

#include "core/pprof_extras.h"

enum { PROFILE_MAPPING = 3, PROFILE_LOCATION, PROFILE_FUNCTION, PROFILE_STRING };
enum { ENTRY_ID = 1 };
enum { MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINE_FRAMES = 10 };
enum { FUNCTION_NAME = 2, FUNCTION_FILE = 4 };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };

/* A location covers a node and, if that is inlined, its callers up to the function that it was inlined into. */
struct place {
    uint32_t location; /* 0 until it is needed */
    node_id caller;    /* the first node that it does not cover */
};

struct pprof_tables {
    const struct profile *profile;
    struct names *strings;
    struct names *mappings, *functions, *locations; /* each entry's encoded fields, except for its id */
    struct place *places;                           /* by node */
    uint32_t *plain_locations;                      /* by frame: the location that holds only that frame */
    struct buffer entry, line, location;
};

struct pprof_tables *pprof_tables_new(const struct profile *profile)
{
    struct pprof_tables *tables = alloc_zeroed(1, sizeof *tables);
    *tables = (struct pprof_tables){profile, names_new(), names_new(), names_new(), names_new()};
    tables->places = NEW_ARRAY(struct place, profile->tree->nodes.count);
    tables->plain_locations = NEW_ARRAY(uint32_t, names_count(profile->names));
    return tables;
}

void pprof_tables_free(struct pprof_tables *tables)
{
    names_free(tables->strings);
    names_free(tables->mappings);
    names_free(tables->functions);
    names_free(tables->locations);
    free(tables->places);
    free(tables->plain_locations);
    buffer_free(&tables->entry);
    buffer_free(&tables->line);
    buffer_free(&tables->location);
    free(tables);
}

uint32_t pprof_string(struct pprof_tables *tables, struct slice text)
{
    return text.size ? names_intern(tables->strings, text) : 0;
}

static void add_string_field(struct pprof_tables *tables, struct buffer *out, unsigned field, name_id name)
{
    wire_add_number(out, field, pprof_string(tables, profile_text(tables->profile, name)));
}

static uint32_t take_entry(struct names *table, struct buffer *entry)
{
    uint32_t id = names_intern(table, buffer_slice(entry));
    entry->size = 0;
    return id;
}

/* Returns the id of a module's mapping. The mapping says that it already has functions, files, lines and inlined
 * frames, so that pprof does not try to symbolize it. */
static uint32_t mapping_of(struct pprof_tables *tables, name_id module)
{
    add_string_field(tables, &tables->entry, MAPPING_FILE, module);
    for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINE_FRAMES; field++)
        wire_add_number(&tables->entry, field, true);
    return take_entry(tables->mappings, &tables->entry);
}

/* Adds a frame to the location that is being built. Its function gets no system name, which tells readers not to
 * demangle the name. */
static void add_line(struct pprof_tables *tables, struct frame frame)
{
    add_string_field(tables, &tables->entry, FUNCTION_NAME, frame.name);
    add_string_field(tables, &tables->entry, FUNCTION_FILE, frame.file);
    wire_add_number(&tables->line, LINE_FUNCTION, take_entry(tables->functions, &tables->entry));
    wire_add_number(&tables->line, LINE_NUMBER, frame.line);
    wire_add_number(&tables->line, PPROF_LINE_KIND, frame.kind + 1);
    add_string_field(tables, &tables->line, PPROF_LINE_FUNCTION, frame.function);
    wire_move(&tables->location, LOCATION_LINE, &tables->line);
}

static struct frame frame_at(const struct profile *profile, node_id node)
{
    return frames_get(&profile->frames, profile->tree->nodes.items[node].frame);
}

/* Whether the node is inlined and shares its caller's location. A location has one mapping, so both must be in the same
 * module. */
static bool joins_caller(const struct profile *profile, node_id node)
{
    node_id parent = profile->tree->nodes.items[node].parent;
    struct frame frame = frame_at(profile, node);
    return frame.kind == KIND_INLINED && parent != ROOT && frame_at(profile, parent).module == frame.module &&
           frame_at(profile, parent).kind != KIND_TASK;
}

static struct place make_place(struct pprof_tables *tables, node_id node)
{
    const struct profile *profile = tables->profile;
    const struct node *nodes = profile->tree->nodes.items;
    uint32_t *plain = joins_caller(profile, node) ? NULL : &tables->plain_locations[nodes[node].frame];
    if (plain && *plain)
        return (struct place){*plain, nodes[node].parent};
    wire_add_number(&tables->location, LOCATION_MAPPING, mapping_of(tables, frame_at(profile, node).module));
    for (; joins_caller(profile, node); node = nodes[node].parent)
        add_line(tables, frame_at(profile, node));
    add_line(tables, frame_at(profile, node));
    uint32_t location = take_entry(tables->locations, &tables->location);
    if (plain)
        *plain = location;
    return (struct place){location, nodes[node].parent};
}

void pprof_add_stack(struct pprof_tables *tables, node_id node, struct buffer *out)
{
    for (; node != ROOT; node = tables->places[node].caller) {
        if (!tables->places[node].location)
            tables->places[node] = make_place(tables, node);
        wire_add_varint(out, tables->places[node].location);
    }
}

static void write_table(const struct names *table, unsigned field, struct buffer *out)
{
    struct buffer entry = {0};
    for (name_id id = 1; id < names_count(table); id++) {
        wire_add_number(&entry, ENTRY_ID, id);
        buffer_add(&entry, names_text(table, id));
        wire_move(out, field, &entry);
    }
    buffer_free(&entry);
}

void pprof_tables_write(const struct pprof_tables *tables, struct buffer *out)
{
    write_table(tables->mappings, PROFILE_MAPPING, out);
    write_table(tables->locations, PROFILE_LOCATION, out);
    write_table(tables->functions, PROFILE_FUNCTION, out);
    for (name_id id = 0; id < names_count(tables->strings); id++)
        wire_add_bytes(out, PROFILE_STRING, names_text(tables->strings, id));
}
