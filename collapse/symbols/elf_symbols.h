/* An ELF file's symbols, chosen as perf chooses them, and its PLT entries. */
#pragma once

#include "collapse/symbols/symbol_table.h"

#include <gelf.h>

bool elf_has_symtab(Elf *elf);

/* Returns NULL if there is no such section. */
Elf_Scn *elf_section_named(Elf *elf, const char *name);

/* Fills and finishes the table. Its names point into the ELF files, which must stay open. Returns false if the binary
 * is stripped, so that only dynamic symbols were found. `mini_debug` may be NULL. */
bool elf_read_symbols(Elf *code, Elf *debug, Elf *mini_debug, struct symbol_table *table);
