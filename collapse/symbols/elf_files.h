/* Loading a program, a library or the vDSO: from the file that ran, or from a copy with its build id. */
#pragma once

#include "collapse/symbols/binary.h"

void load_elf_files(struct binary *binary);
