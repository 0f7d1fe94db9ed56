/* libdw's own search reads through a whole unit for each address. This instead indexes each unit and function by
 * address, the first time that it is needed. */
#include "collapse/symbols/inlines.h"

#include "collapse/symbols/dwarf_names.h"
#include "core/parallel.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

struct range {
    uint64_t start, end;
    size_t place; /* the index of its scope in `scopes` */
};

typedef VEC(struct range) range_list;

/* A compilation unit, a function or an inlined call. */
struct scope {
    Dwarf_Die die;
    range_list inner; /* the address ranges of the scopes directly inside it, sorted */
    const char *name; /* NULL until it is needed */
    bool is_indexed;
};

struct inline_index {
    range_list units;
    VEC(struct scope) scopes;
    struct dwarf_names *names;
};

static int compare_ranges(const void *left, const void *right)
{
    const struct range *a = left, *b = right;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->place, b->place);
}

static void add_scope(struct inline_index *index, range_list *list, Dwarf_Die *ranged, Dwarf_Die die)
{
    size_t before = list->count;
    Dwarf_Addr base, start, end;
    /* Code that the linker threw away is left at address 0. */
    for (ptrdiff_t next = 0; (next = dwarf_ranges(ranged, next, &base, &start, &end)) > 0;)
        if (start && start < end)
            VEC_NEXT(*list) = (struct range){start, end, index->scopes.count};
    if (list->count > before)
        VEC_NEXT(index->scopes) = (struct scope){die};
}

static struct inline_index *index_units(Dwarf *dwarf)
{
    struct inline_index *index = NEW(struct inline_index);
    index->names = dwarf_names_new();
    Dwarf_Die die, split;
    uint8_t type;
    for (Dwarf_CU *unit = NULL; dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, &split) == 0;)
        add_scope(index, &index->units, &die, type == DW_UT_skeleton && split.addr ? split : die);
    VEC_SORT(index->units, compare_ranges);
    return index;
}

static bool may_hold_functions(int tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_lexical_block || tag == DW_TAG_module ||
           tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_enumeration_type || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

/* Moves `die` past itself and its children, to the next entry in the file. `depth` goes down by one for each list of
 * children that ends on the way, and the result is false once it reaches 0. Asking libdw for the parent's sibling would
 * be simpler, but would read all the parent's children again. */
static bool pass_entry(Dwarf_Die *die, size_t *depth)
{
    Dwarf *dwarf = dwarf_cu_getdwarf(die->cu);
    Dwarf_Die next;
    int status = dwarf_siblingof(die, &next);
    if (status < 0 || (status > 0 && !next.addr))
        return false;
    /* After a last child, libdw gives the place of the zero byte that ends the list. */
    while (*(const char *)next.addr == 0)
        if (!--*depth || !dwarf_die_addr_die(dwarf, (char *)next.addr + 1, &next) || next.cu != die->cu)
            return false;
    *die = next;
    return true;
}

/* Fills a scope's `inner`. For a unit, that is all its functions, even those declared inside others, such as lambdas.
 * For a function or an inlined call, it is the calls that were inlined directly into it. */
static void index_scope(struct inline_index *index, size_t place, bool is_unit)
{
    range_list inner = {0};
    Dwarf_Die die, child;
    size_t depth = 1;
    for (bool has_entry = dwarf_child(&index->scopes.items[place].die, &die) == 0; has_entry;) {
        int tag = dwarf_tag(&die);
        bool is_function = is_unit && tag == DW_TAG_subprogram && !dwarf_hasattr(&die, DW_AT_declaration);
        if (is_function || (!is_unit && tag == DW_TAG_inlined_subroutine))
            add_scope(index, &inner, &die, die);
        if ((is_function || may_hold_functions(tag)) && dwarf_child(&die, &child) == 0) {
            die = child;
            depth++;
        } else {
            has_entry = pass_entry(&die, &depth);
        }
    }
    VEC_SORT(inner, compare_ranges);
    index->scopes.items[place].inner = inner;
    index->scopes.items[place].is_indexed = true;
}

static bool find_range(const range_list *list, uint64_t address, size_t *place)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || address >= list->items[low - 1].end)
        return false;
    *place = list->items[low - 1].place;
    return true;
}

static void set_call_site(struct source_frame *caller, Dwarf_Die *unit, Dwarf_Die *call)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &caller->line) == 0 &&
        dwarf_getsrcfiles(unit, &files, NULL) == 0)
        caller->file = dwarf_filesrc(files, file, NULL, NULL);
}

static void descend(struct inline_index *index, size_t place, uint64_t address, bool with_lines, source_frames *frames)
{
    Dwarf_Die unit = index->scopes.items[place].die;
    for (size_t depth = 0;; depth++) {
        if (!index->scopes.items[place].is_indexed)
            index_scope(index, place, !depth);
        if (!find_range(&index->scopes.items[place].inner, address, &place))
            break;
        if (!depth)
            continue;
        struct scope *call = &index->scopes.items[place];
        if (with_lines)
            set_call_site(&VEC_LAST(*frames), &unit, &call->die);
        if (!call->name)
            call->name = dwarf_names_of_function(index->names, call->die);
        VEC_NEXT(*frames) = (struct source_frame){call->name};
    }
    Dwarf_Line *row = with_lines ? dwarf_getsrc_die(&unit, address) : NULL;
    int line;
    if (row && dwarf_lineno(row, &line) == 0) {
        VEC_LAST(*frames).file = dwarf_linesrc(row, NULL, NULL);
        VEC_LAST(*frames).line = (uint64_t)line;
    }
    Dwarf_Attribute folder;
    VEC_EACH(frame, *frames)
        frame->folder = frame->file ? dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &folder)) : NULL;
}

void inlines_at(struct binary *binary, uint64_t address, bool with_lines, source_frames *frames)
{
    frames->count = 0;
    VEC_NEXT(*frames) = (struct source_frame){0};
    parallel_lock_briefly(&binary->lock);
    if (!binary->inline_index)
        binary->inline_index = index_units(binary_dwarf(binary));
    size_t unit;
    if (find_range(&binary->inline_index->units, address, &unit))
        descend(binary->inline_index, unit, address, with_lines, frames);
    pthread_mutex_unlock(&binary->lock);
}

void inline_index_free(struct inline_index *index)
{
    if (!index)
        return;
    VEC_EACH(scope, index->scopes)
        free(scope->inner.items);
    free(index->scopes.items);
    free(index->units.items);
    dwarf_names_free(index->names);
    free(index);
}
