#include "collapse/symbols/demangle.h"

#include "collapse/symbols/demangle_guards.h"
#include "core/utf8.h"

#ifdef HAVE_LIBIBERTY
#include <libiberty/demangle.h>
#include <setjmp.h>

struct job {
    char mangled[MAX_MANGLED_SIZE], readable[MAX_DEMANGLED_SIZE];
    size_t size;
    jmp_buf give_up;
};

static void print(const char *text, size_t size, void *opaque)
{
    struct job *job = opaque;
    if (size > sizeof job->readable - job->size)
        longjmp(job->give_up, 1);
    if (size) /* Rust's demangler may pass no text at all */
        memcpy(job->readable + job->size, text, size);
    job->size += size;
}

static bool run(struct job *job)
{
    if (setjmp(job->give_up) != 0)
        return false;
    /* Rust's older names are also valid C++, so Rust goes first. */
    job->size = 0;
    if (is_safe_to_demangle_rust(job->mangled) && rust_demangle_callback(job->mangled, DMGL_ANSI, print, job))
        return true;
    job->size = 0;
    return is_safe_to_demangle_cxx(job->mangled) && cplus_demangle_v3_callback(job->mangled, DMGL_ANSI, print, job);
}

bool demangle(struct buffer *out, struct slice symbol)
{
    if (slice_starts(symbol, "__Z") || slice_starts(symbol, "__R")) /* Mach-O's extra underscore */
        symbol = slice_from(symbol, 1);
    if ((!slice_starts(symbol, "_Z") && !slice_starts(symbol, "_R")) || symbol.size >= MAX_MANGLED_SIZE)
        return false;
    struct slice rest = symbol, name = slice_take_until(&rest, '@');
    struct job job;
    memcpy(job.mangled, name.data, name.size);
    job.mangled[name.size] = '\0';
    if (!run(&job))
        return false;
    buffer_add(out, (struct slice){job.readable, job.size});
    buffer_add(out, slice_from(symbol, name.size));
    return true;
}
#else
bool demangle(struct buffer *out, struct slice symbol)
{
    return false;
}
#endif

static bool drop_rust_hash(struct slice *symbol)
{
    enum { HASH_DIGITS = 16 };
    struct slice rest = *symbol;
    if (slice_holds(rest, ".llvm.") && !slice_cut_last(rest, " (.llvm.", &rest, NULL))
        slice_cut_last(rest, ".llvm.", &rest, NULL);
    if (slice_drop_while(&rest, is_hex).size != HASH_DIGITS || !slice_drop_suffix(&rest, "::h"))
        return false;
    *symbol = rest;
    return true;
}

/* Takes a leading `$…$` escape and returns the character that it stands for, or returns 0 if there is none. */
static uint32_t take_escape(struct slice *text)
{
    static const char *const codes[] = {"$LT$", "$GT$", "$LP$", "$RP$", "$RF$", "$BP$", "$SP$", "$C$"};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (slice_take(text, codes[i]))
            return (uint32_t) "<>()&*@,"[i];
    struct slice rest = *text;
    uint64_t code;
    if (!slice_take(&rest, "$u") || !slice_hex_to_u64(slice_take_while(&rest, is_hex), &code) ||
        !slice_take(&rest, "$") || code < ' ' || code > 0x10FFFF)
        return 0;
    *text = rest;
    return (uint32_t)code;
}

void demangle_rust_remains(struct buffer *out, struct slice symbol)
{
    /* Java and JavaScript names have dollars too, so ask for a sign of Rust. */
    if (!drop_rust_hash(&symbol) && !slice_holds(symbol, "$LT$") && !slice_holds(symbol, "$u7b$")) {
        buffer_add(out, symbol);
        return;
    }
    for (bool starts_part = true; symbol.size;) {
        if (starts_part && slice_starts(symbol, "_$")) /* the underscore only made it an identifier */
            symbol = slice_from(symbol, 1);
        uint32_t escaped = symbol.data[0] == '$' ? take_escape(&symbol) : 0;
        starts_part = !escaped && (slice_take(&symbol, "..") || slice_take(&symbol, "::"));
        if (escaped) {
            utf8_add(out, escaped);
        } else if (starts_part) {
            buffer_add_text(out, "::");
        } else {
            buffer_add_byte(out, symbol.data[0]);
            symbol = slice_from(symbol, 1);
        }
    }
}
