/* One layout of a file's diff, which drawing, scrolling and the cursor all go by. */
#pragma once

#include "core/review/finding.h"

typedef enum { SIDE_OLD, SIDE_NEW, SIDE_COUNT } Side;

typedef struct {
    guint first, last; /* lines of the new side */
} Stretch;

/* Something shown under a line. */
typedef struct {
    Side side;
    guint line;
    Finding *finding; /* or NULL, for `text` alone */
    char *text;
    bool current;
} Pin;

typedef enum { ROW_NOTE, ROW_GAP, ROW_CODE, ROW_PIN } RowKind;

typedef struct {
    guint line[SIDE_COUNT]; /* zero on a side that the row lacks; of a gap, the first that it hides */
    guint32 from[SIDE_COUNT], to[SIDE_COUNT]; /* which bytes of the line, or of a note */
    guint
        detail; /* a note's or pin's index, a gap's length, or the line that a changed one is compared with */
    guint8 kind;
    bool changed, continued;
} Row;

typedef struct {
    guint row; /* of its first changed line */
    guint first_edit, edits;
} Hunk;

typedef struct {
    const FileDiff *file;
    const GPtrArray *notes;
    const GArray *opened; /* Stretches to show besides the hunks */
    const GArray *pins;   /* by side, then line */
    guint context;
    bool split, wrap;
    int width;
} Shape;

typedef struct {
    GArray *rows, *hunks;
    int digits;     /* of a line number */
    int code_width; /* of one side */
} Layout;

enum { HUNK_CONTEXT = 3 };

void layout_build(Layout *layout, const Shape *shape);
void layout_clear(Layout *layout);

/* The row that shows a line, or else the nearest one before it. */
guint layout_find(const Layout *layout, Side side, guint line);

/* The hunk that a row is in or nearest after; zero when there are none. */
guint layout_hunk_at(const Layout *layout, guint row);

/* The text of a line as it is shown: within the limit, and without the CR of a file that ends all lines so.
 */
Line shown_line(const FileDiff *file, Side side, guint number);

static inline const Content *side_content(const FileDiff *file, Side side)
{
    return side == SIDE_OLD ? file->old : file->new;
}

static inline Side row_side(const Row *row)
{
    return row->line[SIDE_NEW] ? SIDE_NEW : SIDE_OLD;
}
