#include "ui/dialogs/dialog.h"

enum { COLUMN_WIDTH = 76 };

typedef struct {
    char *title;
    Page *page;
    int scroll, height;
    void (*accept)(App *app, gpointer data);
    Closure closure;
} Pager;

static void draw(G_GNUC_UNUSED App *app, gpointer state, Rect screen)
{
    Pager *pager = state;
    int width = MIN(COLUMN_WIDTH, screen.width - 4), rows = page_height(pager->page, width),
        room = screen.height - 4;
    /* Where two columns show all of it at once, they are better than scrolling. */
    bool two_columns = rows > room && rows <= 2 * room && screen.width >= 2 * COLUMN_WIDTH + 6;
    int height = two_columns ? (rows + 1) / 2 : rows;
    const char *keys = pager->accept   ? "y yes, esc no, j/k scroll"
                       : height > room ? "j/k scroll, space next page, esc close"
                                       : "esc close";
    Rect inside = dialog_box(screen, height, two_columns ? 2 * width + 4 : width + 2, pager->title, keys);
    Rect column = {inside.top, inside.left + 1, inside.height, MAX(width, 0)};
    pager->height = inside.height;
    pager->scroll = two_columns ? 0 : pager->scroll;
    page_draw(pager->page, column, &pager->scroll, NULL, false);
    if (two_columns)
        page_draw(pager->page, (Rect){column.top, column.left + width + 2, rows - height, width}, &height,
                  NULL, false);
    else
        canvas_scrollbar(inside, (guint)pager->scroll, (guint)rows, ROLE_ACCENT);
}

static void handle(App *app, gpointer state, const Input *input)
{
    Pager *pager = state;
    gunichar key = input->pasted ? PRESS_NONE : input->key;
    pager->scroll = (int)CLAMP((gint64)pager->scroll + dialog_motion(input, pager->height, true), 0, FAR);
    if (key == 'y' && pager->accept)
        pager->accept(app, pager->closure.data);
    if (key == PRESS_ESCAPE || key == 'q' ||
        (pager->accept ? key == 'y' || key == 'n' : key == PRESS_ENTER || key == '?'))
        dialog_close(app, pager);
}

static void free_pager(gpointer state)
{
    Pager *pager = state;
    closure_clear(&pager->closure);
    page_free(pager->page);
    g_free(pager->title);
    g_free(pager);
}

void confirm_open(App *app, const char *title, Page *page, void (*accept)(App *app, gpointer data),
                  Closure closure)
{
    static const DialogType type = {.draw = draw, .handle = handle, .free = free_pager};
    Pager pager = {.title = g_strdup(title), .page = page, .accept = accept, .closure = closure};
    dialog_open(app, &type, g_memdup2(&pager, sizeof pager));
}

void pager_open(App *app, const char *title, Page *page)
{
    confirm_open(app, title, page, NULL, (Closure){0});
}
