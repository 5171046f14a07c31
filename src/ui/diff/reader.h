/* The diff reader: one file of a diff at a time, with a cursor. */
#pragma once

#include "ui/diff/rows.h"
#include "ui/diff/syntax.h"
#include "ui/widgets/list.h"

/* How diffs are shown, in every view. */
typedef struct {
    bool split, wrap, ignore_space;
    guint context;
    Syntax *syntax; /* may be NULL */
} Reading;

typedef struct Reader Reader;

struct Reader {
    const Reading *reading;
    void (*add_pins)(Reader *reader, gpointer data); /* calls reader_pin() for the file that is open */
    gpointer data;

    Diff *diff;
    FileDiff *file; /* NULL when there is only `remark` to show */
    char *remark;   /* said above the code */
    GPtrArray *notes;
    GArray *opened, *pins;
    Layout layout;
    List list;
    Rect area;
    int shift;   /* columns scrolled sideways */
    gssize word; /* the offset of the word under the cursor, or -1 for the likeliest */

    bool stale; /* the layout must be built again, and then: */
    Side aim_side;
    guint aim_line; /* the cursor goes here, or with zero to the first hunk */
    int aim_row;    /* this far down the pane, or with -1 wherever reads best */
};

Reader *reader_new(const Reading *reading, void (*add_pins)(Reader *, gpointer), gpointer data);
void reader_free(Reader *reader);

/* Opens a file at a line, or with zero at its first hunk. `diff` or `path` may be NULL, and `remark` too. */
void reader_open(Reader *reader, Diff *diff, const char *path, Side side, guint line, const char *remark);

/* The same file from another diff or with other settings. The cursor stays on its line. */
void reader_refresh(Reader *reader, Diff *diff);

/* After its pins or its width have changed. */
void reader_reflow(Reader *reader);

/* Takes `text`. */
void reader_pin(Reader *reader, Pin pin);

/* Shows these lines too. */
void reader_expand(Reader *reader, Stretch stretch);
void reader_collapse(Reader *reader);

/* Brings `layout` up to date. The calls below do so themselves. */
void reader_settle(Reader *reader);

/* The row under the cursor, or NULL. */
const Row *reader_row(Reader *reader);

/* The new side's line at or nearest to the cursor, or zero. */
guint reader_line(Reader *reader);

/* The line of code under the cursor; empty on other rows. */
Line reader_text(Reader *reader);
Line reader_word(Reader *reader);

void reader_move(Reader *reader, int rows);
void reader_go_to_row(Reader *reader, guint row);
void reader_point_at(Reader *reader, gsize offset);
void reader_click(Reader *reader, int y, int x);

/* Goes to the next or previous changed file. False when there is none. */
bool reader_step_file(Reader *reader, int direction);

/* The same for hunks, going on into other files. */
bool reader_step_hunk(Reader *reader, int direction);

/* `label` says which diff this is, and may be NULL. */
void reader_draw_title(Reader *reader, Pen *pen, const char *label);
void reader_draw(Reader *reader, bool focused, const Needle *needle);
