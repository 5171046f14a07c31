/* A pane is a list, a page or a diff reader. Moving, clicking, searching and copying work alike in all three.
 */
#pragma once

#include "ui/diff/reader.h"
#include "ui/widgets/page.h"

typedef struct App App;

typedef struct {
    const char *action, *label;
} Hint;

typedef struct {
    const char *name; /* the title, unless `title` draws one */
    void (*title)(App *app, Pen *pen);
    const Hint *hints; /* for the footer while it is the first pane, instead of the view's */
    bool on_right;
    bool is_minor;              /* when panes are stacked, it shows only with the focus */
    int weight, stacked_weight; /* its share of the height beside others, and when all are stacked */

    guint (*count)(App *app); /* these make it a list */
    void (*row)(App *app, Pen *pen, guint index);
    void (*select)(App *app, int direction); /* the cursor has moved; may be NULL, like all below */
    bool (*matches)(App *app, guint index, const Needle *needle); /* else the row's text is searched */
    bool shrinks; /* to its rows, leaving the rest to its neighbours */

    void (*page)(App *app,
                 Page *page); /* makes it a page; in a list or reader, what to say when it is empty */
    void (*open)(App *app);   /* Enter */
    char *(*copy)(App *app);  /* else the row's or page's text is copied */
} PaneType;

typedef struct {
    const PaneType *type; /* NULL in unused slots */
    bool hidden;
    Rect frame, area;
    List list;
    int scroll;
    bool follows; /* the page's landmark, at the next frame */
    Reader *reader;
} Pane;

/* Shares `body` among the open view's panes and draws them. */
void panes_draw(App *app, Rect body);

void pane_move(App *app, Pane *pane, int rows);
void pane_click(App *app, Pane *pane, int y, int x);

/* Puts a list's cursor on the next row with the needle. False if there is none. */
bool pane_search(App *app, Pane *pane, int direction);

char *pane_text(App *app, Pane *pane);
