#include "ui/app.h"

#include "ui/views/views.h"

static const gint64 SLICE_TIME = 4 * G_TIME_SPAN_MILLISECOND;
static const gint64 GIT_PATIENCE = 3 * G_TIME_SPAN_SECOND;

const ViewType *const VIEWS[VIEW_COUNT] = {&FINDINGS_VIEW, &REPAIR_VIEW, &CHECKS_VIEW, &PLAN_VIEW,
                                           &LEDGER_VIEW};

void app_flash(App *app, Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(app->flash);
    app->flash = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    app->flash_role = role;
    app_redraw(app);
}

static gboolean draw_now(gpointer data)
{
    App *app = data;
    app->draw_source = 0;
    if (!app->away && !app->quitting)
        app_draw(app);
    return G_SOURCE_REMOVE;
}

void app_redraw(App *app)
{
    if (!app->draw_source)
        app->draw_source = g_idle_add_full(G_PRIORITY_DEFAULT, draw_now, app, NULL);
}

bool app_has_slack(App *app)
{
    gint64 now = g_get_monotonic_time();
    if (!app->slack_ends)
        app->slack_ends = now + SLICE_TIME;
    if (now >= app->slack_ends)
        app_redraw(app);
    return now < app->slack_ends;
}

void app_show(App *app, ViewId view)
{
    app->view = view;
    app->zoomed = false;
}

Pane *app_pane(App *app, ViewId view, guint index)
{
    return &app->views[view].panes[index];
}

Pane *app_focused(App *app)
{
    return app_pane(app, app->view, app->views[app->view].focus);
}

Reader *app_reader(App *app)
{
    for (guint i = 0; i < MOST_PANES; i++) {
        Reader *reader = app_pane(app, app->view, i)->reader;
        if (reader && reader->file)
            return reader;
    }
    app_flash(app, ROLE_WARN, "No file is on screen.");
    return NULL;
}

bool app_await_git(App *app)
{
    gint64 deadline = g_get_monotonic_time() + GIT_PATIENCE;
    while (!workspace_is_complete(app->workspace) && !app->quitting && g_get_monotonic_time() < deadline)
        g_main_context_iteration(NULL, true);
    if (!workspace_is_complete(app->workspace))
        app_flash(app, ROLE_BAD, "Nothing was done: this needs git's answer, which has not come yet.");
    return workspace_is_complete(app->workspace);
}

void app_cancel_task(App *app)
{
    g_clear_handle_id(&app->task_source, g_source_remove);
    if (app->task.free)
        app->task.free(app->task.data);
    app->task = (Task){0};
}

static gboolean step_task(gpointer data)
{
    App *app = data;
    if (app->task.step(app, app->task.data, g_get_monotonic_time() + SLICE_TIME))
        app_cancel_task(app);
    app_redraw(app);
    return G_SOURCE_CONTINUE;
}

void app_start_task(App *app, Task task)
{
    app_cancel_task(app);
    app->task = task;
    app->task_source = g_idle_add(step_task, app);
    step_task(app);
}

void app_sync(App *app)
{
    bool reshaped = review_sync(app->workspace->review);
    app->progress = review_progress(app->workspace->review);
    findings_rearrange(app, reshaped);
    app_redraw(app);
}

bool app_saved(App *app, Workspace *workspace, Key step, const GError *error)
{
    if (error) {
        app_flash(app, ROLE_BAD, "NOT SAVED: %s", error->message);
        return false;
    }
    if (*step.hex)
        g_array_append_val(app->undo, step);
    if (workspace != app->workspace)
        review_sync(workspace->review);
    app_sync(app);
    return true;
}

void app_adopt(Workspace *workspace, gpointer data)
{
    App *app = data;
    g_autoptr(Workspace) earlier = app->workspace;
    app->workspace = workspace_ref(workspace);
    review_sync(workspace->review); /* what was saved while it loaded */
    app->progress = review_progress(workspace->review);
    bool same_slice = earlier && g_str_equal(earlier->review->scope.hex, workspace->review->scope.hex);
    for (ViewId view = 0; view < VIEW_COUNT; view++)
        VIEWS[view]->refresh(app, same_slice ? earlier : NULL);
    app_redraw(app);
}

GPtrArray *app_notices(const App *app)
{
    GPtrArray *notices = g_ptr_array_new();
    g_ptr_array_extend(notices, app->notices, NULL, NULL);
    g_ptr_array_extend(notices, app->workspace->problems, NULL, NULL);
    return notices;
}
