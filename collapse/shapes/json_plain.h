/* A short cut past jansson for the small, plain objects that make up most of a large trace. */
#pragma once

#include "core/slice.h"

/* Finds the raw text of the named members of the object that the text starts with, quotes included; a missing one is
 * empty. Gives the object's size, or 0 if it is cut off or unusual in any way, and so is for jansson to judge. Nested
 * values are passed over by their brackets. */
size_t json_plain_members(struct slice text, const struct slice *keys, size_t count, struct slice *values);

/* Takes the quotes off a raw value. False if it is no string, or has escapes. */
bool json_plain_text(struct slice *value);

/* A raw value times 1000. False unless it is a number with no sign, no exponent and at most three decimals. */
bool json_plain_thousandths(struct slice value, int64_t *result);
