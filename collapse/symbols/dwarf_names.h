/* The full names of functions in one binary's DWARF, such as `(anonymous namespace)::Parser::run`. */
#pragma once

#include <elfutils/libdw.h>

struct dwarf_names *dwarf_names_new(void);
void dwarf_names_free(struct dwarf_names *names);

/* Returns the name of a function or of an inlined call. It may be mangled. It is valid until `names` or the DWARF is
 * freed. */
const char *dwarf_names_of_function(struct dwarf_names *names, Dwarf_Die function);
