/* What the panes of the Repair view share. */
#pragma once

#include "ui/views/views.h"

typedef struct RepairView {
    int link;   /* the one that the diff follows, or -1 */
    bool whole; /* show the slice's diff, not the repair's */
} RepairView;

/* The list has the chains, then the unclaimed changes. At most one of these two is not NULL. */
Chain *repair_chain(App *app);
const Unclaimed *repair_unclaimed(App *app);

extern const PaneType CHAIN_PANE, CHAIN_FINDING_PANE;
