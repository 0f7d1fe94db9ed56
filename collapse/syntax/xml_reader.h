/* Streams an XML input through expat. Entities are refused, so nothing is fetched and nothing expands. */
#pragma once

#include "collapse/reader.h"

struct xml_reader {
    struct sink *sink;
    void (*enter)(struct xml_reader *reader, const char *element, const char **attributes);
    void (*leave)(struct xml_reader *reader, const char *element);
    void *context;
    const char *root; /* the name that the outermost element must have */

    size_t depth;    /* of the element being entered or left; the root's is 1 */
    bool wants_text; /* set on entering an element to have its text on leaving it */
    struct buffer text;
    void *parser;
    uint64_t size; /* of the document, once its outermost element has ended */
};

/* Calls `read_document` at the start of each document in the sink's source. Lines around them are unreadable. */
void xml_each_document(struct sink *sink, void (*read_document)(struct sink *sink));

/* Reads one document from the sink's source. False if that or a callback failed. */
bool xml_read(struct xml_reader *reader);

/* Fails the sink, at the current line. */
void xml_fail(struct xml_reader *reader, const char *cause);

/* Empty if absent. */
struct slice xml_value(const char **attributes, const char *name);

/* The element's text as a number. Anything else fails the sink. */
uint64_t xml_number(struct xml_reader *reader);

/* For probes: the head from its first element on, or nothing if it is no XML. */
struct slice xml_root(const struct head *head);
