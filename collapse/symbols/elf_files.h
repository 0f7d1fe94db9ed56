/* Finding a binary's ELF files: itself, its copy in perf's cache, and its separate debug file. */
#pragma once

#include "collapse/symbols/binary.h"

void load_elf_files(struct binary *binary);
