/* The tables that a pprof file's samples refer to: strings, mappings, functions and locations. An entry is made when
 * it is first used, so their order follows from that of the samples. */
#pragma once

#include "export/pprof_wire.h"
#include "profile/profile.h"

struct pprof_tables;

/* It borrows the profile. */
struct pprof_tables *pprof_tables_new(const struct profile *profile);
void pprof_tables_free(struct pprof_tables *tables);

/* Returns the text's index in the table of strings, and adds the text if it is new. */
uint32_t pprof_string(struct pprof_tables *tables, struct slice text);

/* Adds the ids of the locations of a node's stack, leaf first, as a packed run. */
void pprof_add_stack(struct pprof_tables *tables, node_id node, struct buffer *out);

/* Adds all the tables, as fields of the Profile message. */
void pprof_tables_write(const struct pprof_tables *tables, struct buffer *out);
