#include "ui/app.h"

enum { STACK_BELOW_COLUMNS = 100, FEWEST_ROWS = 1 };

static bool is_shown(const App *app, const View *view, guint index, bool stacked)
{
    const Pane *pane = &view->panes[index];
    return pane->type && !pane->hidden &&
           (index == view->focus || !(app->zoomed || (stacked && pane->type->is_minor)));
}

static int weight_of(const View *view, guint index, bool stacked)
{
    const PaneType *type = view->panes[index].type;
    /* With few rows to share, the pane in use gets more; not the first, so that the usual picture is even. */
    return stacked ? type->stacked_weight * (index == view->focus && index > view->panes[0].hidden ? 2 : 1)
                   : type->weight;
}

/* Stacks the panes whose bit is set in `members`. */
static void share_column(App *app, View *view, unsigned members, Rect column, bool stacked)
{
    int border = stacked ? 1 : 2, heights[MOST_PANES] = {0}, rows = column.height, weights = 0;
    for (guint i = 0; i < MOST_PANES; i++)
        weights += members >> i & 1 ? weight_of(view, i, stacked) : 0;
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < MOST_PANES; i++) {
            const PaneType *type = view->panes[i].type;
            if (!(members >> i & 1) || heights[i] || !weights)
                continue;
            int weight = weight_of(view, i, stacked),
                share = MIN(MAX(rows * weight / weights, border + FEWEST_ROWS), rows);
            guint count = type->shrinks ? type->count(app) : 0;
            bool shrinks =
                type->shrinks && weight < weights && (gint64)count + border < share && (count || !type->page);
            if (pass == 0 && !shrinks)
                continue;
            heights[i] = pass == 0 ? (int)MAX(count, 1) + border : share;
            rows -= heights[i];
            weights -= weight;
        }
    }
    for (guint i = 0; i < MOST_PANES; i++) {
        if (!(members >> i & 1))
            continue;
        Pane *pane = &view->panes[i];
        pane->frame =
            (Rect){.top = column.top, .left = column.left, .height = heights[i], .width = column.width};
        pane->area =
            stacked ? (Rect){column.top + 1, column.left, MAX(heights[i] - 1, 0), MAX(column.width - 1, 0)}
                    : rect_inset(pane->frame, 1, 1);
        column.top += heights[i];
    }
}

static void draw_page(App *app, Pane *pane, Role border)
{
    g_autoptr(Page) page = page_new();
    if (pane->type->page)
        pane->type->page(app, page);
    int height = page_draw(page, rect_inset(pane->area, 0, 1), &pane->scroll, app->needle, pane->follows);
    pane->follows = false;
    canvas_scrollbar(pane->area, (guint)pane->scroll, (guint)height, border);
}

static void draw_list(App *app, Pane *pane, guint count, bool focused, Role border)
{
    list_follow(&pane->list, count, pane->area.height);
    for (guint i = pane->list.top; i < MIN(pane->list.top + (guint)pane->area.height, count); i++) {
        Pen pen = list_row_pen(&pane->list, pane->area, i, focused);
        pen.needle = app->needle;
        pane->type->row(app, &pen, i);
        pen_finish(&pen);
    }
    canvas_scrollbar(pane->area, pane->list.top, count, border);
}

static void draw_pane(App *app, Pane *pane, bool focused, bool stacked)
{
    Role border = focused ? ROLE_BORDER_FOCUS : ROLE_BORDER, thumb = focused ? ROLE_ACCENT : ROLE_MUTED;
    Reader *reader = pane->reader;
    if (reader) {
        bool reflows = reader->area.width != pane->area.width;
        reader->area = pane->area;
        if (reflows)
            reader_reflow(reader);
    }
    Pen title = stacked ? canvas_rule(pane->frame, border) : canvas_box(pane->frame, border);
    if (pane->type->title)
        pane->type->title(app, &title);
    else
        pen_printf(&title, ROLE_STRONG, " %s ", pane->type->name);

    guint count = pane->type->count ? pane->type->count(app) : 0;
    if (reader && reader->file) {
        reader_draw(reader, focused, app->needle);
        canvas_scrollbar(pane->area, reader->list.top, reader->layout.rows->len, thumb);
    } else if (count) {
        draw_list(app, pane, count, focused, thumb);
    } else {
        draw_page(app, pane, thumb);
    }
}

void panes_draw(App *app, Rect body)
{
    View *view = &app->views[app->view];
    bool stacked = body.width < STACK_BELOW_COLUMNS;
    unsigned sides[2] = {0};
    if (view->panes[view->focus].hidden)
        view->focus = view->panes[0].hidden;
    for (guint i = 0; i < MOST_PANES; i++) {
        view->panes[i].frame = (Rect){0};
        if (is_shown(app, view, i, stacked))
            sides[!stacked && !app->zoomed && view->panes[i].type->on_right] |= 1U << i;
    }
    Rect left = body, right = body;
    /* Two sides of a diff need the room more than a list does. */
    int percent =
        VIEWS[app->view]->left_percent * (app->reading.split && app->view <= VIEW_REPAIR ? 2 : 3) / 3;
    left.width = sides[1] ? MAX(body.width * percent / 100, 34) : body.width;
    right.left += left.width;
    right.width -= left.width;
    share_column(app, view, sides[0], left, stacked);
    share_column(app, view, sides[1], right, stacked);
    for (guint i = 0; i < MOST_PANES; i++)
        if (is_shown(app, view, i, stacked))
            draw_pane(app, &view->panes[i], i == view->focus, stacked);
}

void pane_move(App *app, Pane *pane, int rows)
{
    guint count = pane->type->count ? pane->type->count(app) : 0;
    if (pane->reader && pane->reader->file)
        reader_move(pane->reader, rows);
    else if (!count)
        pane->scroll = (int)CLAMP((gint64)pane->scroll + rows, 0, FAR);
    else if (list_move(&pane->list, count, rows) && pane->type->select)
        pane->type->select(app, rows < 0 ? -1 : 1);
}

void pane_click(App *app, Pane *pane, int y, int x)
{
    guint index = pane->list.top + (guint)(y - pane->area.top);
    if (!rect_holds(pane->area, y, x))
        return;
    if (pane->reader && pane->reader->file)
        reader_click(pane->reader, y, x);
    else if (pane->type->count && index < pane->type->count(app))
        pane_move(app, pane, (int)index - (int)pane->list.cursor);
}

static char *row_text(App *app, const Pane *pane, guint index)
{
    Pen pen = pen_capturing(g_string_new(NULL));
    pane->type->row(app, &pen, index);
    return g_strstrip(g_string_free(pen.capture, false));
}

static bool row_matches(App *app, const Pane *pane, guint index)
{
    if (pane->type->matches)
        return pane->type->matches(app, index, app->needle);
    g_autofree char *text = row_text(app, pane, index);
    return needle_in(app->needle, text);
}

bool pane_search(App *app, Pane *pane, int direction)
{
    guint count = pane->type->count(app);
    for (guint step = 1; step <= count; step++) {
        guint index = (pane->list.cursor + (direction > 0 ? step : count - step)) % count;
        if (row_matches(app, pane, index)) {
            pane_move(app, pane, (int)index - (int)pane->list.cursor);
            return true;
        }
    }
    return false;
}

char *pane_text(App *app, Pane *pane)
{
    if (pane->type->copy)
        return pane->type->copy(app);
    if (pane->reader) {
        Line line = reader_text(pane->reader);
        return g_strndup(line.text, (gsize)(line.end - line.text));
    }
    if (pane->type->count)
        return pane->list.cursor < pane->type->count(app) ? row_text(app, pane, pane->list.cursor) : NULL;
    g_autoptr(Page) page = page_new();
    pane->type->page(app, page);
    return page_text(page);
}
