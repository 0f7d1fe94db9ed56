#include "flamegraph/palette.h"

#include "core/hash.h"
#include "profile/frames.h"

enum family { HOT, MEMORY, IO, RED, GREEN, BLUE, AQUA, YELLOW, PURPLE, ORANGE, AMBER, SKY, SLATE };

/* A family's shades lie on a gradient through three colours, all light enough for black labels. */
static const color families[][3] = {
    [HOT] = {0xEE5A3C, 0xF5922F, 0xF7CE46},    [MEMORY] = {0x5BC850, 0x3FCB92, 0x45CFCF},
    [IO] = {0x7F8CF0, 0x8FA3F5, 0xA9A6F2},     [RED] = {0xE85D5D, 0xF27069, 0xF78B83},
    [GREEN] = {0x4DBD57, 0x66CF62, 0x8ADB70},  [BLUE] = {0x6B8FF2, 0x7CA3F7, 0x96BAFA},
    [AQUA] = {0x3FB8BE, 0x52CACB, 0x79D9D6},   [YELLOW] = {0xCFC23F, 0xE0D24A, 0xEDE06A},
    [PURPLE] = {0xC06FDB, 0xD083E6, 0xDF9CEE}, [ORANGE] = {0xE5801F, 0xF2952E, 0xF9AB4A},
    [AMBER] = {0xE69F00, 0xEBC120, 0xF0E442},  [SKY] = {0x4A9FE0, 0x56B4E9, 0x8CCDF2},
    [SLATE] = {0xB9B9C4, 0xC9C4D6, 0xDAD6E3},
};

static bool starts_with_any(struct slice name, const char *prefixes)
{
    for (struct slice rest = slice_of(prefixes); rest.size;) {
        struct slice prefix = slice_take_word(&rest);
        if (slice_equal(slice_first(name, prefix.size), prefix))
            return true;
    }
    return false;
}

static enum family native_family(struct slice name, enum frame_kind kind)
{
    return kind == KIND_KERNEL ? ORANGE : slice_holds(name, "::") ? YELLOW : RED;
}

static enum family java_family(struct slice name, enum frame_kind kind)
{
    if (kind == KIND_INLINED)
        return AQUA;
    struct slice class = name;
    slice_take(&class, "L");
    if (kind == KIND_JIT || slice_holds(name, ":::") ||
        starts_with_any(class, "java/ javax/ jdk/ net/ org/ com/ io/ sun/ java. javax. jdk. org. com. sun."))
        return GREEN;
    return native_family(name, kind);
}

static enum family js_family(struct slice name, enum frame_kind kind)
{
    struct slice path;
    if (kind == KIND_JIT)
        return slice_holds(name, "/") ? GREEN : AQUA;
    if (kind == KIND_KERNEL || slice_holds(name, "::"))
        return native_family(name, kind);
    if (slice_cut(name, "/", NULL, &path) && slice_holds(path, ".js"))
        return GREEN;
    return slice_holds(name, ":") ? AQUA : RED;
}

static enum family perl_family(struct slice name, enum frame_kind kind)
{
    bool is_perl = slice_holds(name, "Perl") || slice_holds(name, ".pl");
    return is_perl && !slice_holds(name, "::") ? GREEN : native_family(name, kind);
}

static enum family python_family(struct slice name, enum frame_kind kind)
{
    if (kind == KIND_KERNEL)
        return ORANGE;
    if (slice_holds(name, "site-packages") || slice_holds(name, "dist-packages"))
        return AQUA;
    /* The standard library lies in a folder such as `python3.11/` or `Python311\`. */
    for (struct slice rest = name; slice_cut(rest, "ython", NULL, &rest);) {
        while (is_digit(slice_at(rest, 0)) || slice_at(rest, 0) == '.')
            rest = slice_from(rest, 1);
        if (is_one_of(slice_at(rest, 0), "/\\"))
            return YELLOW;
    }
    return starts_with_any(name, "<built-in <method") || slice_holds(name, "<frozen") ? YELLOW : RED;
}

static enum family rust_family(struct slice name, enum frame_kind kind)
{
    slice_cut(name, "`", NULL, &name);
    slice_take(&name, "<");
    /* The user's own async functions run inside this type. */
    if (starts_with_any(name, "core:: std:: alloc::") && !slice_holds(name, "from_generator::GenFuture"))
        return ORANGE;
    return slice_holds(name, "::") ? AQUA : YELLOW;
}

static enum family chain_family(struct slice name, enum frame_kind kind)
{
    return kind == KIND_WAKER ? AQUA : BLUE;
}

/* Distinguishes kinds by blue against yellow, and by lightness. People with red-green colour blindness see both. */
static enum family colorblind_family(struct slice name, enum frame_kind kind)
{
    return kind == KIND_KERNEL || kind == KIND_WAKER ? SKY : kind != KIND_PLAIN ? SLATE : AMBER;
}

enum { PAPER = 0xFFFCF5, PALE_YELLOW = 0xFAF8DC, PALE_BLUE = 0xEEF1FD, PALE_GREEN = 0xEEF9EE, PALE_GREY = 0xF3F3F3 };

#define PALETTES(X)                                                                                                    \
    X("hot", HOT, NULL, PAPER)                                                                                         \
    X("mem", MEMORY, NULL, PALE_GREEN)                                                                                 \
    X("io", IO, NULL, PALE_BLUE)                                                                                       \
    X("wakeup", AQUA, NULL, PALE_BLUE)                                                                                 \
    X("chain", BLUE, chain_family, PALE_BLUE)                                                                          \
    X("java", RED, java_family, PAPER)                                                                                 \
    X("js", RED, js_family, PAPER)                                                                                     \
    X("perl", RED, perl_family, PAPER)                                                                                 \
    X("python", RED, python_family, PAPER)                                                                             \
    X("rust", YELLOW, rust_family, PAPER)                                                                              \
    X("red", RED, NULL, PALE_GREY)                                                                                     \
    X("green", GREEN, NULL, PALE_GREY)                                                                                 \
    X("blue", BLUE, NULL, PALE_GREY)                                                                                   \
    X("aqua", AQUA, NULL, PALE_GREY)                                                                                   \
    X("yellow", YELLOW, NULL, PALE_GREY)                                                                               \
    X("purple", PURPLE, NULL, PALE_GREY)                                                                               \
    X("orange", ORANGE, NULL, PALE_GREY)                                                                               \
    X("colorblind", AMBER, colorblind_family, PAPER)

#define NAME(name, family, choose, background) name,
#define ROW(name, family, choose, background) {choose, family, background},

const char *const palette_names[] = {PALETTES(NAME) NULL};

static const struct palette {
    enum family (*choose)(struct slice name, enum frame_kind kind);
    enum family family;
    color background;
} palettes[] = {PALETTES(ROW)};

static color along(const color *stops, unsigned step, unsigned steps)
{
    double place = 2.0 * step / (steps - 1);
    return place <= 1 ? color_mix(stops[0], stops[1], place) : color_mix(stops[1], stops[2], place - 1);
}

color palette_color(unsigned number, bool by_hash, struct slice name, uint64_t seed)
{
    enum { HUES = 12, TINTS = 2 };
    if (slice_is(name, "--"))
        return 0xA0A0A0;
    if (slice_is(name, "-"))
        return 0xC8C8C8;
    const struct palette *palette = &palettes[number];
    enum frame_kind kind = frame_drop_mark(&name);
    enum family family = palette->choose ? palette->choose(name, kind) : palette->family;
    if (by_hash) {
        slice_cut(name, "`", NULL, &name);
        name = slice_first(name, 3);
    }
    uint64_t hash = hash_bytes(name, seed);
    return color_mix(along(families[family], hash % HUES, HUES), 0xFFFFFF, 0.16 * (double)(hash / HUES % TINTS));
}

color palette_background(unsigned palette)
{
    return palettes[palette].background;
}

bool palette_background_named(const char *name, color *background)
{
    static const struct {
        const char *name;
        color value;
    } named[] = {{"yellow", PALE_YELLOW}, {"blue", PALE_BLUE}, {"green", PALE_GREEN}, {"grey", PALE_GREY}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (strcmp(name, named[i].name) == 0) {
            *background = named[i].value;
            return true;
        }
    }
    return false;
}

color palette_waiting_shade(unsigned shade)
{
    return along((const color[]){0x86B6E8, 0x9FCBEA, 0xA9BDF0}, shade, WAITING_SHADES);
}

color palette_width_step(unsigned step)
{
    return along((const color[]){0xFBE3D5, 0xF7A183, 0xEE5A48}, step, SCALE_STEPS);
}

color palette_change_step(unsigned step)
{
    return along((const color[]){0x4F8FEA, 0xE9E6E1, 0xF0584A}, step, SCALE_STEPS);
}
