/* Recognises what programs and their logs print among a profile's lines. */
#pragma once

#include "core/log_prefix.h"

/* Whether a line is a frame of a Java, JavaScript or Python exception, or a line such as `... 3 more` among them. */
bool noise_is_trace_frame(struct slice line);

/* Whether a line names an exception, as the line above its frames does. */
bool noise_names_exception(struct slice line);

/* Whether a text reads as a sentence, and not as the name of a function. */
bool noise_is_prose(struct slice text);
