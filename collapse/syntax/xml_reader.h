/* Streams an XML input through expat. Entities are refused, so nothing is fetched and nothing expands. */
#pragma once

#include "collapse/reader.h"

/* The caller sets the fields from `sink` to `root`, and leaves the rest zero. */
struct xml_reader {
    struct sink *sink;
    void (*enter)(struct xml_reader *reader, const char *element, const char **attributes);
    void (*leave)(struct xml_reader *reader, const char *element);
    void *context;
    const char *root; /* the name that the outermost element must have */

    size_t depth;    /* of the element being entered or left; the root's is 1 */
    bool wants_text; /* `enter` sets this to have the element's text in `text` when `leave` is called */
    struct buffer text;
    void *parser;
    uint64_t size; /* the document's size in bytes, once its outermost element has ended */
};

/* Calls `read_document` at the start of each document in the sink's source. Any lines between documents are counted as
 * unreadable. */
void xml_each_document(struct sink *sink, void (*read_document)(struct sink *sink));

/* Reads one document from the sink's source, calling `enter` and `leave` for each element. Returns false if the sink
 * has failed. */
bool xml_read(struct xml_reader *reader);

/* Fails the sink, at the current line. */
void xml_fail(struct xml_reader *reader, const char *cause);

/* Returns the value of the attribute with this name, or an empty slice if there is none. */
struct slice xml_value(const char **attributes, const char *name);

/* Returns the element's text as a whole number. Any other text fails the sink. */
uint64_t xml_number(struct xml_reader *reader);

/* For probes: returns the head from its first element on, or an empty slice if it is not XML. */
struct slice xml_root(const struct head *head);
