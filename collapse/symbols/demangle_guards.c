#include "collapse/symbols/demangle_guards.h"

#ifdef HAVE_LIBIBERTY
#include "core/buffer.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

static bool is_base_62(char c)
{
    return is_digit(c) || is_letter(c);
}

/* `FG` or `DG`, a number and `_` declare that many lifetimes, which the demangler counts through one by one. */
static bool looks_like_many_lifetimes(struct slice text)
{
    return (slice_take(&text, "FG") || slice_take(&text, "DG")) && slice_take_while(&text, is_base_62).size > 1 &&
           slice_starts(text, "_");
}

struct trial {
    size_t printed;
    jmp_buf give_up;
};

static void count_output(const char *text, size_t size, void *opaque)
{
    struct trial *trial = opaque;
    trial->printed += size;
    if (trial->printed > MAX_DEMANGLED_SIZE)
        longjmp(trial->give_up, 1);
}

static bool is_valid_rust(const char *symbol)
{
    struct trial trial = {0};
    if (setjmp(trial.give_up) != 0)
        return false;
    return rust_demangle_callback(symbol, DMGL_ANSI, count_output, &trial);
}

/* The same letters can be part of an ordinary name, as in `3CFG8add_edge`. To tell the two apart, each such `G` is
 * changed to `H`. A name is still valid then, but a declaration of lifetimes is not. */
bool is_safe_to_demangle_rust(const char *symbol)
{
    struct slice text = slice_of(symbol);
    char *changed = NULL;
    for (size_t at = 0; slice_starts(text, "_R") && at < text.size; at++) {
        if (!looks_like_many_lifetimes(slice_from(text, at)))
            continue;
        changed = changed ? changed : allocated(strdup(symbol));
        changed[at + 1] = 'H';
    }
    bool is_safe = !changed || is_valid_rust(changed);
    free(changed);
    return is_safe;
}

/* A parsed C++ name. Its parts all lie in one array, which has room for two parts for each byte of the symbol. */
struct parsed_name {
    const struct demangle_component *parts;
    size_t room;
    VEC(const struct demangle_component *) unvisited;
};

/* Queues a part. Returns false if the pointer leads to something other than a part, such as the description of a
 * built-in type. */
static bool visit_later(struct parsed_name *name, const struct demangle_component *part)
{
    bool is_part = (uintptr_t)part - (uintptr_t)name->parts < name->room * sizeof *part;
    if (is_part)
        VEC_NEXT(name->unvisited) = part;
    return is_part || !part;
}

static void visit_children_later(struct parsed_name *name, const struct demangle_component *part)
{
    switch (part->type) {
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
    case DEMANGLE_COMPONENT_CTOR:
    case DEMANGLE_COMPONENT_DTOR:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_CHARACTER:
        break;
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
        visit_later(name, part->u.s_unary_num.sub);
        break;
    default:
        if (visit_later(name, part->u.s_binary.left))
            visit_later(name, part->u.s_binary.right);
    }
}

/* The demangler searches a parameter pack's expansion for the pack, and follows every back reference each time that it
 * meets it. So the parts are counted in that same way. */
bool is_safe_to_demangle_cxx(const char *symbol)
{
    struct slice text = slice_of(symbol);
    if (text.size > DEMANGLE_RECURSION_LIMIT / 2) /* libiberty refuses it in any case */
        return false;
    bool may_have_pack =
        slice_holds(text, "Dp") || slice_holds(text, "sp") || slice_holds(text, "sZ") || slice_holds(text, "sP");
    if (!may_have_pack)
        return true;
    void *parts = NULL;
    const struct demangle_component *root = cplus_demangle_v3_components(symbol, DMGL_ANSI, &parts);
    if (!root)
        return false;
    struct parsed_name name = {parts, 2 * text.size};
    VEC_NEXT(name.unvisited) = root;
    /* A name with more parts than this would be too long to keep. */
    for (size_t visits = 0; name.unvisited.count && visits < MAX_DEMANGLED_SIZE; visits++)
        visit_children_later(&name, name.unvisited.items[--name.unvisited.count]);
    bool is_safe = !name.unvisited.count;
    free((void *)name.unvisited.items);
    free(parts);
    return is_safe;
}
#endif
