/* What the panes of the Ledger view share. */
#pragma once

#include "core/ledger/timeline.h"
#include "ui/views/views.h"

typedef struct LedgerView {
    GPtrArray *runs; /* those that need attention first */
    guint urgent;    /* how many those are */
    const Run *selected;
    char *wanted;         /* the ledger to select when they are next sorted */
    bool complete;        /* all runs had been read */
    Instant sorted_until; /* the next deadline, when the order may change */
    guint next_call;      /* that `y` copies */

    /* Of the selected run, read when first drawn. */
    Timeline *timeline;
    GPtrArray *states; /* Document */
    GPtrArray *contradictions;
} LedgerView;

/* The selected run, with the rest of LedgerView filled in. NULL when there is none. */
const Run *ledger_run(App *app);

void diagnosis_describe(App *app, Page *page);
void diagnosis_draw_title(App *app, Pen *pen);
char *diagnosis_copy_call(App *app);
