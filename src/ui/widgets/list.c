#include "ui/widgets/list.h"

bool list_move(List *list, guint count, int rows)
{
    guint before = list->cursor;
    list->cursor = (guint)CLAMP((gint64)before + rows, 0, (gint64)MAX(count, 1) - 1);
    return list->cursor != before;
}

void list_follow(List *list, guint count, int height)
{
    gint64 margin = height > 8 ? 2 : height > 4, top = list->top;
    list_move(list, count, 0);
    top = MIN(top, list->cursor - margin);
    top = MAX(top, list->cursor + margin + 1 - height);
    list->top = (guint)MAX(MIN(top, (gint64)count - height), 0);
}

void list_reveal(List *list, guint index, int height)
{
    list->cursor = index;
    if (index < list->top || index >= list->top + (guint)height)
        list->top = index - MIN(index, (guint)height / 3);
}

Pen list_row_pen(const List *list, Rect area, guint index, bool focused)
{
    Pen pen = pen_at(area, (int)(index - list->top));
    if (index == list->cursor)
        pen.base = style_of(focused ? ROLE_SELECTION : ROLE_SELECTION_IDLE);
    pen_put(&pen, ROLE_ACCENT, index == list->cursor ? "▶" : " ");
    return pen;
}
