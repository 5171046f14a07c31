/* Dialogs lie over the view and take the keyboard. They outlive reloads, so each holds what it refers to. */
#pragma once

#include "ui/app.h"
#include "ui/widgets/entry.h"

typedef struct {
    void (*draw)(App *app, gpointer state, Rect screen);
    void (*handle)(App *app, gpointer state, const Input *input);
    GDestroyNotify free;
    bool takes_text;
} DialogType;

void dialog_open(App *app, const DialogType *type, gpointer state);
void dialog_close(App *app, gpointer state);
void dialog_free(gpointer data);
void dialog_handle(App *app, const Input *input);
bool dialog_takes_text(const App *app);
void dialogs_draw(App *app, Rect screen);

/* A box in the middle, at most this large inside, with `keys` in the footer. Returns its inside. */
Rect dialog_box(Rect screen, int height, int width, const char *title, const char *keys);

/* How far a key moves in a window of `height` rows, or zero. With `letters`, j, k, g and G count too. */
int dialog_motion(const Input *input, int height, bool letters);

/* What a dialog's callbacks are about. `free` may be NULL. */
typedef struct {
    gpointer data;
    GDestroyNotify free;
} Closure;

void closure_clear(Closure *closure);

/* One line of text in the footer. */
typedef struct {
    const char *label;
    const char *text;                                          /* to start with */
    bool (*accept)(App *app, const char *text, gpointer data); /* false keeps it open */
    void (*change)(App *app, const char *text,
                   gpointer data); /* may be NULL; on Esc it gets the first text */
    bool is_long;                  /* Ctrl-O sends it through $EDITOR */
    Closure closure;
} PromptSpec;

void prompt_open(App *app, PromptSpec spec);

typedef struct {
    const char *text, *detail;
    gconstpointer data;
    guint number;
} MenuItem;

typedef struct {
    const char *title;
    bool filters; /* by what is typed */
    void (*accept)(App *app, const MenuItem *item, gpointer data);
    void (*preview)(App *app, const MenuItem *item, gpointer data); /* may be NULL; on Esc, `item` is NULL */
    Closure closure;
} MenuSpec;

typedef struct Menu Menu;

Menu *menu_open(App *app, MenuSpec spec);

/* Copies the strings. */
void menu_add(Menu *menu, MenuItem item);
void menu_select_last(Menu *menu);
void menu_set_title(Menu *menu, const char *title);
guint menu_count(const Menu *menu);

/* Takes `page`. */
void pager_open(App *app, const char *title, Page *page);

/* The same, as a question that `y` answers. */
void confirm_open(App *app, const char *title, Page *page, void (*accept)(App *app, gpointer data),
                  Closure closure);
