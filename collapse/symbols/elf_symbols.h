/* An ELF file's symbols, chosen as perf chooses them, and its PLT entries. */
#pragma once

#include "collapse/symbols/symbol_table.h"

#include <gelf.h>

bool elf_has_symtab(Elf *elf);

/* NULL if there is none. */
Elf_Scn *elf_section_named(Elf *elf, const char *name);

/* Fills and finishes the table, whose names then live in the files. False if there are only dynamic symbols.
 * `mini_debug` may be NULL. */
bool elf_read_symbols(Elf *code, Elf *debug, Elf *mini_debug, struct symbol_table *table);
