/* Recovers stacks from the picture in an SVG that flamegraph.pl or inferno drew. Those hold no other data. */
#pragma once

#include "collapse/syntax/xml_reader.h"

/* The frames of one document. All zeros is an empty picture. */
struct svg_picture {
    VEC(struct drawn_frame) frames;
    struct buffer tooltip, unit;
    bool awaits_rectangle; /* no element has ended since the tooltip */
    bool is_differential, has_other_tooltips;
};

/* Call these for each element of the document. */
void svg_picture_enter(struct svg_picture *picture, struct xml_reader *xml, const char *element,
                       const char **attributes);
void svg_picture_leave(struct svg_picture *picture, struct xml_reader *xml, const char *element);

/* Emits the stacks from left to right. The picture must have a frame. */
void svg_picture_emit(struct svg_picture *picture, struct sink *sink);

void svg_picture_free(struct svg_picture *picture);
