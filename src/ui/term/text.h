/* How bytes become cells. All measuring, clipping, wrapping and drawing goes through glyph_at(), so that they
 * cannot disagree, and so that nothing from a file reaches the terminal as a control sequence. */
#pragma once

#include "core/base/base.h"

typedef struct {
    const char *next;
    int width;
    bool is_escape; /* it stands for something that cannot be drawn as it is */
    char shown[12]; /* what to draw: one character, or `width` ASCII ones */
} Glyph;

/* With this off, as in a locale without UTF-8, only ASCII is drawn. */
void text_use_unicode(bool unicode);

/* `column` is where it falls, for tabs. */
Glyph glyph_at(const char *text, const char *end, int column);

/* How many bytes, up to `most`, are each one plain cell. */
gsize text_plain_run(const char *text, const char *end, gsize most);

int text_width(const char *text, const char *end);

static inline int string_width(const char *text)
{
    return text_width(text, text + strlen(text));
}

typedef enum { BREAK_ANYWHERE, BREAK_AT_WORDS } BreakStyle;

/* The end of what fits in `width` cells: at least one glyph. Between words, a line feed ends it too. */
const char *text_break(const char *text, const char *end, int width, BreakStyle style);
