/* Reads an input that holds one or more JSON profiles of the same kind. Lines of a log may lie around them. */
#pragma once

#include "collapse/reader.h"
#include "collapse/syntax/json_number.h"
#include "collapse/syntax/json_parser.h"
#include "collapse/syntax/json_search.h"

/* A format's `probe`: matches if the first JSON profile in the head is of this kind. */
enum match json_probe(const struct head *head, enum json_kind kind);

/* Skips the lines before the next profile, and runs that profile through the parser. Returns false at the end of the
 * input, or if the sink has failed. A profile of another kind fails the sink. */
bool json_read_document(struct sink *sink, enum json_kind kind, struct json_parser *parser);

/* Interns a name from a profile, without the private parts of any URL in it. */
name_id json_name(struct sink *sink, struct slice text);
