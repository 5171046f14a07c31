/* Drawing: a pen writes one row from left to right, and never past its edge. */
#pragma once

#include "core/base/strings.h"
#include "ui/term/text.h"
#include "ui/term/theme.h"

typedef struct {
    int top, left, height, width;
} Rect;

static inline bool rect_holds(Rect rect, int y, int x)
{
    return y >= rect.top && y < rect.top + rect.height && x >= rect.left && x < rect.left + rect.width;
}

static inline Rect rect_inset(Rect rect, int rows, int columns)
{
    return (Rect){rect.top + rows, rect.left + columns, MAX(rect.height - 2 * rows, 0),
                  MAX(rect.width - 2 * columns, 0)};
}

typedef struct {
    int y, x, right;
    int column; /* in the text, for tabs */
    int skip;   /* columns that are scrolled off to the left */
    bool clipped;
    Style base;
    const Needle *needle; /* its matches are highlighted; may be NULL */
    GString *capture;     /* if set, text goes here and nothing is drawn */
} Pen;

/* Clears the screen and returns its extent. */
Rect canvas_begin(void);

/* Sends the frame. The cursor shows only if canvas_place_cursor() was called for it. */
void canvas_end(void);
void canvas_place_cursor(int y, int x);

Pen pen_at(Rect area, int row);
Pen pen_capturing(GString *text);

void pen_span(Pen *pen, Style style, const char *text, const char *end);
void pen_put(Pen *pen, Role role, const char *text);
void pen_printf(Pen *pen, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Text from a file, with its line breaks and runs of space as single spaces. */
void pen_flow(Pen *pen, Role role, const char *text);

void pen_repeat(Pen *pen, Role role, const char *symbol, int count);

/* Pads with spaces up to screen column `x`. */
void pen_pad_to(Pen *pen, int x);

/* Draws `text` at the right edge if `keep` cells remain beside it, and moves the edge in. */
void pen_put_right(Pen *pen, Role role, const char *text, int keep);

/* Fills the rest of the row, or marks it as clipped. */
void pen_finish(Pen *pen);

void canvas_blank(Rect area);

/* A border round the area, and a pen for its title. */
Pen canvas_box(Rect area, Role border);

/* A line across the top of the area, and a pen for its title. */
Pen canvas_rule(Rect area, Role border);

/* A thumb in the column just right of `area`, if not all of `total` rows fit. */
void canvas_scrollbar(Rect area, guint first, guint total, Role role);
