#include "collapse/symbols/elf_symbols.h"

#include "collapse/symbols/demangle.h"
#include "core/map.h"

enum rank { WEAK, LOCAL, GLOBAL };

static Elf_Scn *next_of_type(Elf *elf, Elf_Scn *section, GElf_Word type, GElf_Shdr *header)
{
    while ((section = elf_nextscn(elf, section)))
        if (gelf_getshdr(section, header) && header->sh_type == type)
            return section;
    return NULL;
}

bool elf_has_symtab(Elf *elf)
{
    GElf_Shdr header;
    return next_of_type(elf, NULL, SHT_SYMTAB, &header) != NULL;
}

Elf_Scn *elf_section_named(Elf *elf, const char *name)
{
    size_t section_names;
    GElf_Shdr header;
    if (elf_getshdrstrndx(elf, &section_names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *title = gelf_getshdr(section, &header) ? elf_strptr(elf, section_names, header.sh_name) : NULL;
        if (title && strcmp(title, name) == 0)
            return section;
    }
    return NULL;
}

static bool is_code_symbol(const GElf_Sym *symbol, const GElf_Shdr *section, const char *name)
{
    int type = GELF_ST_TYPE(symbol->st_info), visibility = GELF_ST_VISIBILITY(symbol->st_other);
    /* Arm marks stretches of code and data with $x and $d. */
    bool is_label = type == STT_NOTYPE && visibility != STV_HIDDEN && visibility != STV_INTERNAL && name[0] != '$';
    return section->sh_flags & SHF_EXECINSTR &&
           (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT || is_label);
}

static bool add_symbols(Elf *elf, GElf_Word type, struct symbol_table *table)
{
    GElf_Shdr header, home = {0};
    Elf_Scn *section = next_of_type(elf, NULL, type, &header);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    size_t home_index = SHN_UNDEF;
    for (int i = 1; data && gelf_getsym(data, i, &symbol); i++) {
        if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= SHN_LORESERVE)
            continue;
        if (symbol.st_shndx != home_index && !gelf_getshdr(elf_getscn(elf, home_index = symbol.st_shndx), &home))
            home.sh_flags = 0;
        const char *name = home.sh_flags & SHF_EXECINSTR ? elf_strptr(elf, header.sh_link, symbol.st_name) : NULL;
        int binding = GELF_ST_BIND(symbol.st_info);
        if (name && *name && is_code_symbol(&symbol, &home, name))
            symbol_table_add(table, symbol.st_value, symbol.st_size, home.sh_addr + home.sh_size, name,
                             binding == STB_GLOBAL ? GLOBAL
                             : binding == STB_WEAK ? WEAK
                                                   : LOCAL);
    }
    return data != NULL;
}

/* The functions that the dynamic linker writes into the global offset table. */
struct imports {
    struct map places; /* from a slot's address to its index in `names`, plus 1 */
    VEC(const char *) names;
};

static void read_relocations(Elf *elf, struct imports *imports)
{
    GElf_Shdr header, symbols_header;
    for (Elf_Scn *section = NULL; (section = next_of_type(elf, section, SHT_RELA, &header));) {
        Elf_Scn *symbols = elf_getscn(elf, header.sh_link);
        if (!gelf_getshdr(symbols, &symbols_header))
            continue;
        Elf_Data *data = elf_getdata(section, NULL), *symbol_data = elf_getdata(symbols, NULL);
        GElf_Rela relocation;
        GElf_Sym symbol;
        for (int i = 0; data && symbol_data && gelf_getrela(data, i, &relocation); i++) {
            uint64_t type = GELF_R_TYPE(relocation.r_info);
            bool is_slot = type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_AARCH64_JUMP_SLOT;
            if (is_slot && gelf_getsym(symbol_data, (int)GELF_R_SYM(relocation.r_info), &symbol)) {
                VEC_NEXT(imports->names) = elf_strptr(elf, symbols_header.sh_link, symbol.st_name);
                map_put(&imports->places, relocation.r_offset, (uint32_t)imports->names.count);
            }
        }
    }
}

/* Returns the address of the slot in the global offset table that a PLT entry jumps through, or 0. This decodes the
 * entry's instructions, because the Nth entry does not always belong to the Nth relocation. */
static uint64_t slot_of(GElf_Half machine, uint64_t address, struct slice entry)
{
    uint32_t words[2];
    if (machine == EM_AARCH64 && entry.size >= sizeof words) { /* adrp, ldr */
        memcpy(words, entry.data, sizeof words);
        int64_t pages = (int32_t)((words[0] >> 5 << 2 | (words[0] >> 29 & 3)) << 11) >> 11;
        return (address & ~0xFFFULL) + (uint64_t)(pages * 4096) + (words[1] >> 10 & 0xFFF) * 8ULL;
    }
    struct slice rest = entry;
    slice_take(&rest, "\xf3\x0f\x1e\xfa"); /* endbr64 */
    slice_take(&rest, "\xf2");             /* bnd */
    if (machine != EM_X86_64 || !slice_take(&rest, "\xff\x25") || rest.size < 4)
        return 0;
    memcpy(words, rest.data, 4);
    return address + (entry.size - rest.size) + 4 + (uint64_t)(int64_t)(int32_t)words[0];
}

static void add_plt_entries(Elf *elf, struct symbol_table *table)
{
    GElf_Ehdr file;
    GElf_Shdr header;
    size_t section_names;
    if (!gelf_getehdr(elf, &file) || elf_getshdrstrndx(elf, &section_names) != 0)
        return;
    struct imports imports = {0};
    struct buffer name = {0};
    read_relocations(elf, &imports);
    for (Elf_Scn *section = NULL; (section = next_of_type(elf, section, SHT_PROGBITS, &header));) {
        const char *title = elf_strptr(elf, section_names, header.sh_name);
        Elf_Data *data = title && slice_starts(slice_of(title), ".plt") ? elf_getdata(section, NULL) : NULL;
        size_t step = header.sh_entsize == 8 ? 8 : 16;
        for (size_t at = 0; data && data->d_buf && at + step <= data->d_size; at += step) {
            struct slice entry = {(const char *)data->d_buf + at, step};
            uint32_t place = map_get(&imports.places, slot_of(file.e_machine, header.sh_addr + at, entry));
            if (!place || !imports.names.items || !imports.names.items[place - 1])
                continue;
            name.size = 0;
            buffer_printf(&name, "%s@plt", imports.names.items[place - 1]);
            symbol_table_add(table, header.sh_addr + at, step, 0, arena_copy(&table->texts, buffer_slice(&name)).data,
                             LOCAL);
        }
    }
    buffer_free(&name);
    map_free(&imports.places);
    free(imports.names.items);
}

static void measure_demangled(const char *name, size_t *underscores, size_t *length)
{
    struct buffer readable = {0};
    if (demangle(&readable, slice_of(name)))
        name = buffer_string(&readable);
    *underscores = strspn(name, "_");
    *length = strlen(name);
    buffer_free(&readable);
}

/* A C++ constructor or destructor has a symbol for each of its variants, as in `_ZN4ShopC1Ev` and `_ZN4ShopC2Ev`. Most
 * aliases are such pairs, and they need no demangling, since both come out as the same name. */
static bool is_same_but_for_variant(const char *name, const char *other)
{
    size_t at = 0;
    while (name[at] && name[at] == other[at])
        at++;
    return at && is_one_of(name[at - 1], "CD") && is_one_of(name[at], "12") && is_one_of(other[at], "12") &&
           strcmp(name + at + 1, other + at + 1) == 0;
}

/* Whether `name` is a better name than `other` for the same function. The one with fewer leading underscores is better,
 * and then the longer one. */
static bool prefers(const char *name, const char *other)
{
    size_t underscores[2], lengths[2];
    if (strcmp(name, other) == 0 || is_same_but_for_variant(name, other))
        return false;
    measure_demangled(name, &underscores[0], &lengths[0]);
    measure_demangled(other, &underscores[1], &lengths[1]);
    return underscores[0] != underscores[1] ? underscores[0] < underscores[1] : lengths[0] > lengths[1];
}

bool elf_read_symbols(Elf *code, Elf *debug, Elf *mini_debug, struct symbol_table *table)
{
    bool has_symtab = add_symbols(debug, SHT_SYMTAB, table) || add_symbols(code, SHT_SYMTAB, table) ||
                      (mini_debug && add_symbols(mini_debug, SHT_SYMTAB, table));
    add_symbols(code, SHT_DYNSYM, table);
    add_plt_entries(code, table);
    symbol_table_finish(table, prefers);
    return has_symtab;
}
