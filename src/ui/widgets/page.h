/* Styled paragraphs, wrapped to fit. A page is built afresh for each frame. */
#pragma once

#include "ui/term/canvas.h"

typedef struct {
    GString *text;
    GArray *runs, *paragraphs;
    int label_width; /* of page_field() */
    int landmark;    /* a paragraph to keep in sight, or -1 */
} Page;

Page *page_new(void);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

/* Starts a paragraph whose later lines are indented by `hang`. */
void page_start(Page *page, int hang);

/* These add to the paragraph that is open. */
void page_put(Page *page, Role role, const char *text);
void page_printf(Page *page, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A paragraph of its own. Nothing is added when `text` is NULL. */
void page_line(Page *page, Role role, const char *text);

/* A label with text beside it. Nothing is added when `text` is blank. */
void page_field(Page *page, const char *label, Role role, const char *text);

/* A symbol with text beside it. */
void page_bullet(Page *page, Role role, const char *symbol, const char *text);

/* A blank line, which is left out where rows are short. */
void page_gap(Page *page);

/* Marks the open paragraph as the one that page_draw() keeps in sight when `follow` is set. */
void page_set_landmark(Page *page);

int page_height(const Page *page, int width);

/* Clamps `scroll`, and returns the page's height. */
int page_draw(const Page *page, Rect area, int *scroll, const Needle *needle, bool follow);

/* Scrolls to the next row with the needle. False if there is none. */
bool page_search(const Page *page, Rect area, int *scroll, const Needle *needle, int direction);

char *page_text(const Page *page);
