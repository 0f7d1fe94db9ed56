/* Reads an input that holds JSON profiles of one kind: one, or several that were joined, with or without the lines of
 * a log around them. */
#pragma once

#include "collapse/reader.h"
#include "collapse/syntax/json_number.h"
#include "collapse/syntax/json_parser.h"
#include "collapse/syntax/json_search.h"

/* Judges the head by the first profile in it. */
enum match json_probe(const struct head *head, enum json_kind kind);

/* Passes over the lines before the next profile, and runs that through the parser. False at the end of the input, or
 * after a failure; a profile of another kind is one. */
bool json_read_document(struct sink *sink, enum json_kind kind, struct json_parser *parser);

/* Interns a name from a profile, without the private parts of any URL in it. */
name_id json_name(struct sink *sink, struct slice text);
