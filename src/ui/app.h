/* The console's state. Views draw from `workspace` and never change it, except through the store. */
#pragma once

#include "core/workspace/live.h"
#include "ui/config.h"
#include "ui/pane.h"
#include "ui/term/keys.h"

typedef enum { VIEW_FINDINGS, VIEW_REPAIR, VIEW_CHECKS, VIEW_PLAN, VIEW_LEDGER, VIEW_COUNT } ViewId;

enum { MOST_PANES = 5 };

typedef struct {
    const char *name;
    const PaneType *panes[MOST_PANES]; /* in the order of Tab, and of stacking */
    int left_percent;
    const Hint *hints; /* for the footer, most useful first */
    void (*start)(App *app);
    /* After the workspace was replaced. `earlier` is the old one, or NULL if it had another slice. */
    void (*refresh)(App *app, const Workspace *earlier);
    void (*stop)(App *app);
} ViewType;

extern const ViewType *const VIEWS[VIEW_COUNT];

typedef struct {
    Pane panes[MOST_PANES];
    guint focus;
} View;

/* Long work, done in slices between keys. `step` returns true when it is over. */
typedef struct {
    bool (*step)(App *app, gpointer data, gint64 deadline);
    GDestroyNotify free;
    gpointer data;
    const char *label;
} Task;

struct App {
    Workspace *workspace;
    Live *live;
    Config config;
    Reading reading;
    ViewId view;
    View views[VIEW_COUNT];
    bool zoomed;
    Progress progress;
    int tab_edges[VIEW_COUNT + 1]; /* where the header drew them */

    struct FindingsView *findings;
    struct RepairView *repair;
    struct ChecksView *checks;
    struct PlanView *plan;
    struct LedgerView *ledger;

    GPtrArray *dialogs; /* the last has the keyboard */
    Needle *needle;
    char *search;
    char *flash; /* in the footer until the next key */
    Role flash_role;
    GPtrArray *notices; /* the console's own, beside the workspace's problems */
    GArray *undo;       /* the Key of each step that this console saved */
    char *scratch;      /* a directory for the editor's copies, or NULL */

    Task task;
    guint task_source, draw_source;
    gint64 slack_ends; /* zero until this frame first asks for slack */
    bool away;         /* another program has the terminal */
    bool quitting;
};

void app_flash(App *app, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);
void app_redraw(App *app);
void app_show(App *app, ViewId view);

/* Whether this frame has time for a row that needs a diff. If not, another frame follows. */
bool app_has_slack(App *app);

Pane *app_pane(App *app, ViewId view, guint index);
Pane *app_focused(App *app);

/* The open view's diff reader, if it has a file. Otherwise it says so and returns NULL. */
Reader *app_reader(App *app);

/* Waits a little for git's first answer. False, after saying so, if it does not come. */
bool app_await_git(App *app);

/* Replaces the task that is running, and does the first slice at once. */
void app_start_task(App *app, Task task);
void app_cancel_task(App *app);

/* Ends a write through `workspace`, which may be an older one: says if it failed, and remembers it for undo.
 */
bool app_saved(App *app, Workspace *workspace, Key step, const GError *error);

/* Takes in what the store has gained. */
void app_sync(App *app);

/* Makes `workspace` the one on screen. */
void app_adopt(Workspace *workspace, gpointer data);

/* Draws one frame: see chrome.c. */
void app_draw(App *app);

/* Everything that is wrong or missing. The strings are borrowed. */
GPtrArray *app_notices(const App *app);
