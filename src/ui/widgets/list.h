/* A cursor in a column of rows, and the window that follows it. */
#pragma once

#include "ui/term/canvas.h"

typedef struct {
    guint cursor, top;
} List;

/* A move this long goes to the end. */
enum { FAR = G_MAXINT / 2 };

/* Returns whether the cursor moved. */
bool list_move(List *list, guint count, int rows);

/* Scrolls no more than it takes to show the cursor, with a little room around it. */
void list_follow(List *list, guint count, int height);

/* Puts the cursor on `index`, a third of the way down if it was not in sight. */
void list_reveal(List *list, guint index, int height);

/* A pen for row `index`, which has drawn the cursor's mark and set its background. */
Pen list_row_pen(const List *list, Rect area, guint index, bool focused);
