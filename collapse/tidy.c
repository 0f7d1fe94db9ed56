#include "collapse/tidy.h"

#include "collapse/symbols/demangle.h"

struct slice tidy_drop_offset(struct slice symbol)
{
    struct slice rest = symbol;
    return slice_drop_while(&rest, is_hex).size && slice_drop_suffix(&rest, "+0x") ? rest : symbol;
}

static bool drop_number(struct slice *text, uint64_t *number)
{
    struct slice rest = *text;
    if (!slice_to_u64(slice_drop_while(&rest, is_digit), number) || !slice_drop_suffix(&rest, ":") || !rest.size)
        return false;
    *text = rest;
    return true;
}

bool tidy_read_location(struct slice location, struct frame_details *details)
{
    uint64_t line, before_column;
    if (!drop_number(&location, &line))
        return false;
    if (drop_number(&location, &before_column))
        line = before_column;
    details->file = location;
    details->line = line <= UINT32_MAX ? (uint32_t)line : 0;
    return true;
}

struct slice tidy_module(struct slice path)
{
    slice_drop_suffix(&path, " (deleted)");
    return slice_is(path, "[unknown]") ? SLICE("") : path;
}

static bool is_class_name_byte(char c)
{
    return !is_one_of(c, ";() ");
}

/* Whether the text after a `(` is a Java signature, such as `ILjava/lang/String;)V`. Long lines in a perf map are cut
 * off, so the signature may stop anywhere. */
static bool is_java_signature(struct slice text)
{
    bool closed = false;
    while (text.size) {
        char type = text.data[0];
        text = slice_from(text, 1);
        if (type == 'L') {
            slice_take_while(&text, is_class_name_byte);
            if (text.size && !slice_take(&text, ";"))
                return false;
        } else if (type == ')' && !closed) {
            closed = true;
        } else if (!is_one_of(type, "[BCDFIJSVZ")) {
            return false;
        }
    }
    return true;
}

static struct slice drop_qualifiers(struct slice symbol)
{
    static const char *const qualifiers[] = {" noexcept", " &&", " &", " restrict", " volatile", " const"};
    if (slice_last(symbol) == ']')
        slice_cut(symbol, " [clone ", &symbol, NULL);
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
        slice_drop_suffix(&symbol, qualifiers[i]);
    return symbol;
}

struct slice tidy_drop_arguments(struct slice symbol)
{
    struct slice name, rest;
    if (!slice_cut(symbol, "(", &name, &rest))
        return symbol;
    if (is_not_blank(slice_last(name)) && name.size && slice_last(rest) != ')' && is_java_signature(rest))
        return name;

    name = drop_qualifiers(symbol);
    if (slice_last(name) != ')')
        return symbol;
    size_t depth = 0;
    do {
        char c = name.data[--name.size];
        depth += (size_t)((c == ')') - (c == '('));
    } while (depth && name.size);
    bool is_operator = slice_ends(name, "operator") && !is_word(slice_at(name, name.size - sizeof "operator")) &&
                       slice_starts(slice_from(symbol, name.size), "()");
    /* An argument list comes directly after a name. The parentheses in `Stub (1)`, `pkg.(*T)` and `app/(cart)` are part
     * of the name. */
    return !name.size || is_operator || is_one_of(slice_last(name), " ./:") ? symbol : name;
}

void tidy_symbol(struct buffer *out, struct slice symbol, const struct read_options *options)
{
    size_t start = out->size;
    if (options->no_demangle || !demangle(out, symbol))
        demangle_rust_remains(out, tidy_drop_arguments(symbol));
    else /* the demangler leaves the arguments on a thunk's name */
        out->size = start + tidy_drop_arguments(slice_from(buffer_slice(out), start)).size;
}

name_id tidy_name_in(struct sink *sink, struct slice module, struct slice symbol)
{
    if (!symbol.size)
        return tidy_nameless_name(sink, module);
    /* The module and the symbol are hashed before they are joined. Hashing the joined copy is slower, because the
     * processor stalls when it reads bytes that it has only just written. */
    uint64_t hash = hash_bytes(symbol, module.size ? hash_bytes(module, sink->seed) : sink->seed + NAME_TIDIED);
    unsigned variant = module.size ? NAME_IN_MODULE : NAME_TIDIED;
    frame_cache_prefetch_entry(&sink->name_cache, hash);
    struct buffer *text = &sink->tidied;
    text->size = 0;
    if (module.size) {
        buffer_add(text, module);
        buffer_add_byte(text, '`');
        buffer_add(text, symbol);
    }
    size_t key_size = text->size;
    const struct cached_frames *known =
        frame_cache_find(&sink->name_cache, hash, key_size ? buffer_slice(text) : symbol, variant);
    if (known)
        return known->frames[0];
    buffer_add(text, module);
    if (module.size)
        buffer_add_byte(text, '`');
    tidy_symbol(text, symbol, sink->options);
    name_id name = sink_name(sink, slice_from(buffer_slice(text), key_size));
    frame_cache_add(&sink->name_cache, hash, key_size ? slice_first(buffer_slice(text), key_size) : symbol, variant,
                    &name, 1, 0);
    return name;
}

void tidy_nameless(struct buffer *out, struct slice module_path)
{
    struct slice module = slice_basename(tidy_module(module_path));
    buffer_add_byte(out, '[');
    buffer_add(out, module.size ? module : SLICE("unknown"));
    buffer_add_byte(out, ']');
}

struct slice tidy_take_inlined(struct slice *chain)
{
    struct slice text = *chain;
    size_t depth = 0;
    bool may_be_chain = slice_holds(text, "->") && !slice_holds(slice_first(text, 12), "RegExp");
    for (size_t at = 0; may_be_chain && at + 2 < text.size; at++) {
        char c = text.data[at];
        if (c == '-' && text.data[at + 1] == '>') {
            struct slice method = slice_first(text, at++);
            if (depth || !method.size || is_blank(slice_last(method)) || slice_ends(method, "operator"))
                continue;
            *chain = slice_from(text, at + 1);
            return method;
        }
        if (is_one_of(c, "<({"))
            depth++;
        else if (depth && is_one_of(c, ">)}"))
            depth--;
    }
    *chain = slice_from(text, text.size);
    return text;
}

void tidy_push_chain(struct sink *sink, struct slice symbol, struct dressing dressing)
{
    struct buffer *text = &sink->tidied;
    do {
        struct slice method = tidy_take_inlined(&symbol);
        if (dressing.in_java && slice_find_byte(method, '/'))
            slice_take(&method, "L");
        buffer_set(text, dressing.prefix);
        tidy_symbol(text, method, sink->options);
        size_t function_end = text->size;
        if (!slice_equal(slice_from(buffer_slice(text), text->size - dressing.mark.size), dressing.mark))
            buffer_add(text, dressing.mark);
        sink_push(sink, sink_name(sink, buffer_slice(text)));
        struct frame_details details = {.module = dressing.module, .kind = dressing.kind};
        if (dressing.prefix.size || slice_starts(dressing.mark, "+"))
            details.function = slice_from(slice_first(buffer_slice(text), function_end), dressing.prefix.size);
        sink_describe_leaf(sink, &details);
        dressing.prefix.size = 0;
        dressing.kind = KIND_INLINED;
        dressing.mark = frame_mark(KIND_INLINED);
    } while (symbol.size && sink->stack.count <= MAX_DEPTH);
}

name_id tidy_nameless_name(struct sink *sink, struct slice module_path)
{
    sink->tidied.size = 0;
    tidy_nameless(&sink->tidied, module_path);
    return sink_name(sink, buffer_slice(&sink->tidied));
}
