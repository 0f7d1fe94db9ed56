/* GCC records no mangled name for a function that is private to its file, so its full name has to be put together from
 * the scopes around its declaration. A DWARF entry does not point to its parent, and libdw reads a whole unit each time
 * it searches for one. So this keeps a list of each entry's children, and searches those. */
#include "collapse/symbols/dwarf_names.h"

#include "core/arena.h"
#include "core/buffer.h"
#include "core/map.h"

#include <dwarf.h>

/* References in a damaged file can go round in a circle. */
enum { MOST_REFERENCES = 16, MOST_SCOPES = 64 };

typedef VEC(Dwarf_Die) die_list;

/* Each map goes from an entry's address in memory to an index, plus 1, in `children` or `qualified`. */
struct dwarf_names {
    struct map child_places, name_places;
    VEC(die_list) children;
    VEC(const char *) qualified;
    struct arena texts;
};

struct dwarf_names *dwarf_names_new(void)
{
    return NEW(struct dwarf_names);
}

void dwarf_names_free(struct dwarf_names *names)
{
    if (!names)
        return;
    VEC_EACH(list, names->children)
        free(list->items);
    free(names->children.items);
    free(names->qualified.items);
    map_free(&names->child_places);
    map_free(&names->name_places);
    arena_free(&names->texts);
    free(names);
}

/* Returns an entry's children, in the order of the file. `names` owns the list. */
static die_list children_of(struct dwarf_names *names, Dwarf_Die *parent)
{
    if (!map_get(&names->child_places, (uintptr_t)parent->addr)) {
        die_list list = {0};
        Dwarf_Die die;
        for (int status = dwarf_child(parent, &die); status == 0; status = dwarf_siblingof(&die, &die))
            VEC_NEXT(list) = die;
        VEC_NEXT(names->children) = list;
        map_put(&names->child_places, (uintptr_t)parent->addr, (uint32_t)names->children.count);
    }
    return names->children.items[map_get(&names->child_places, (uintptr_t)parent->addr) - 1];
}

/* Returns the child that is or contains `die`, which is the last one that does not start after it. NULL if there is
 * none. */
static const Dwarf_Die *child_around(die_list children, const Dwarf_Die *die)
{
    size_t low = 0, high = children.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)children.items[middle].addr <= (uintptr_t)die->addr)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &children.items[low - 1] : NULL;
}

/* The innermost namespace, type or function around the entry. False if there is only its unit. */
static bool find_scope(struct dwarf_names *names, Dwarf_Die die, Dwarf_Die *scope)
{
    Dwarf_Die at;
    bool is_found = false;
    if (!dwarf_diecu(&die, &at, NULL, NULL))
        return false;
    for (const Dwarf_Die *child; (child = child_around(children_of(names, &at), &die)) && child->addr != die.addr;) {
        at = *child;
        if (dwarf_tag(&at) != DW_TAG_lexical_block) {
            *scope = at;
            is_found = true;
        }
    }
    return is_found;
}

static Dwarf_Die declaration_of(Dwarf_Die die)
{
    Dwarf_Attribute link;
    Dwarf_Die next;
    for (int i = 0; i < MOST_REFERENCES; i++) {
        bool has_link = dwarf_attr(&die, DW_AT_abstract_origin, &link) ||
                        dwarf_attr(&die, DW_AT_specification, &link) || dwarf_attr(&die, DW_AT_signature, &link);
        if (!has_link || !dwarf_formref_die(&link, &next))
            break;
        die = next;
    }
    return die;
}

/* DWARF does not number lambdas as mangled names do, so they are told apart by line and column. */
static void add_unnamed(struct buffer *text, Dwarf_Die *scope, Dwarf_Die *member)
{
    if (dwarf_tag(scope) == DW_TAG_namespace) {
        buffer_add_text(text, "(anonymous namespace)");
        return;
    }
    const char *member_name = dwarf_diename(member);
    bool is_lambda = member_name && slice_starts(slice_of(member_name), "operator()");
    int line = 0, column = 0;
    Dwarf_Die *placed = dwarf_hasattr(scope, DW_AT_decl_line) ? scope : member;
    dwarf_decl_line(placed, &line);
    dwarf_decl_column(placed, &column);
    buffer_printf(text, "{%s at %d:%d}", is_lambda ? "lambda" : "unnamed type", line, column);
}

static const char *qualify(struct dwarf_names *names, Dwarf_Die declaration, const char *name)
{
    Dwarf_Die path[MOST_SCOPES] = {declaration}, scope; /* innermost first */
    size_t count = 1;
    while (count < MOST_SCOPES && find_scope(names, path[count - 1], &scope))
        path[count++] = declaration_of(scope);
    struct buffer text = {0};
    while (--count) {
        const char *part = dwarf_diename(&path[count]);
        if (part)
            buffer_add_text(&text, part);
        else
            add_unnamed(&text, &path[count], &path[count - 1]);
        buffer_add_text(&text, "::");
    }
    buffer_add_text(&text, name);
    const char *qualified = arena_copy(&names->texts, buffer_slice(&text)).data;
    buffer_free(&text);
    return qualified;
}

static bool is_in_c(Dwarf_Die *die)
{
    Dwarf_Die unit;
    int language = dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 || language == DW_LANG_C11;
}

const char *dwarf_names_of_function(struct dwarf_names *names, Dwarf_Die function)
{
    Dwarf_Attribute attribute;
    const char *mangled = dwarf_formstring(dwarf_attr_integrate(&function, DW_AT_linkage_name, &attribute));
    if (mangled || (mangled = dwarf_formstring(dwarf_attr_integrate(&function, DW_AT_MIPS_linkage_name, &attribute))))
        return mangled;
    const char *name = dwarf_diename(&function);
    if (!name)
        return "[unknown]";
    Dwarf_Die declaration = declaration_of(function);
    if (is_in_c(&declaration)) /* C has no namespaces or classes */
        return name;
    if (!map_get(&names->name_places, (uintptr_t)declaration.addr)) {
        const char *qualified = qualify(names, declaration, name);
        VEC_NEXT(names->qualified) = qualified;
        map_put(&names->name_places, (uintptr_t)declaration.addr, (uint32_t)names->qualified.count);
    }
    return names->qualified.items[map_get(&names->name_places, (uintptr_t)declaration.addr) - 1];
}
