/* What the panes of the Findings view share. */
#pragma once

#include "ui/views/views.h"

typedef struct FindingsView {
    GPtrArray *rows; /* Finding, or NULL for the heading of a group */
    Finding *selected;
    GHashTable *chosen; /* the findings that were selected with space */
    Order order;
    bool grouped;
    char *query;
    Filter *filter; /* NULL when the query is empty */
    guint listed;
    GArray *steps; /* SarifPlace, of the selected finding; may be NULL */
    int step;      /* the one that the diff shows, or -1 for the finding itself */

    guint read_ahead; /* the idle source that reads the next finding's hunks */

    struct Tree *tree;
    struct LensPanel *lenses;
} FindingsView;

/* The one whose pin has the cursor, else the one in the list, else NULL. */
Finding *findings_current(App *app);
/* The selected findings, else that one. */
GPtrArray *findings_targets(App *app);
void findings_clear_selection(App *app);
void findings_next_open(App *app);
Reader *findings_reader(App *app);

/* Shows the list, or the file tree in its place. */
void findings_show_files(App *app, bool files);

/* Opens the selected finding's file at its line. */
void findings_show_selected(App *app);
/* What to say above its code, or NULL. */
char *findings_remark_on(Finding *finding);
void findings_add_pins(Reader *reader, gpointer data);

extern const PaneType FINDINGS_DIFF_PANE, FILES_PANE, DETAIL_PANE, LENSES_PANE;

struct Tree *tree_new(void);
void tree_free(struct Tree *tree);
void tree_refresh(App *app);

/* Lists only these paths; with NULL, all. */
void tree_restrict(App *app, const GPtrArray *paths);

struct LensPanel *lens_panel_new(void);
void lens_panel_free(struct LensPanel *panel);
void lenses_forget(App *app);
void lenses_tick(App *app);

/* The question under the cursor, if that panel has the focus. */
const char *lenses_question(App *app);

/* The fields of a finding, with the source's text under any that a person edited. */
void detail_add_fields(Page *page, Finding *finding, Field first, Field last);
