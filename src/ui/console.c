/* Starts the console, feeds it events and ends it. */
#include "ui/console.h"

#include "ui/actions.h"
#include "ui/dialogs/dialog.h"
#include "ui/term/terminal.h"

#include <glib-unix.h>
#include <stdio.h>

enum { WHEEL_ROWS = 3, CLOCK_MS = 1000 };

bool console_prepare(GError **error)
{
    return terminal_prepare(error);
}

static void handle_mouse(App *app, const Input *input)
{
    View *view = &app->views[app->view];
    for (ViewId tab = 0; input->key == PRESS_CLICK && input->y == 1 && tab < VIEW_COUNT; tab++)
        if (input->x >= app->tab_edges[tab] && input->x < app->tab_edges[tab + 1])
            app_show(app, tab);
    for (guint i = 0; i < MOST_PANES; i++) {
        Pane *pane = &view->panes[i];
        if (!rect_holds(pane->frame, input->y, input->x))
            continue;
        if (input->key == PRESS_CLICK) {
            view->focus = i;
            pane_click(app, pane, input->y, input->x);
        } else {
            pane_move(app, pane, input->key == PRESS_WHEEL_UP ? -WHEEL_ROWS : WHEEL_ROWS);
        }
        break;
    }
}

static void handle(App *app, const Input *input)
{
    if (input->key == PRESS_NONE)
        return;
    g_clear_pointer(&app->flash, g_free);
    if (!input->pasted && input->key == CONTROL('z')) {
        terminal_suspend();
    } else if (!input->pasted && input->key == CONTROL('c') && dialog_takes_text(app)) {
        dialog_handle(app, &(Input){.key = PRESS_ESCAPE});
    } else if (input->alt && !dialog_takes_text(app)) {
        /* It is Esc and a key in quick succession; but Alt and a digit was meant for the window manager. */
        if (input->key < '0' || input->key > '9') {
            handle(app, &(Input){.key = PRESS_ESCAPE, .pasted = input->pasted});
            handle(app, &(Input){.key = input->key, .pasted = input->pasted});
        }
    } else if (!input->pasted && input->key == CONTROL('c')) {
        app->quitting = true;
    } else if (app->dialogs->len) {
        dialog_handle(app, input);
    } else if (input->pasted) {
        app_flash(app, ROLE_WARN, "Pasted text is not taken as keys.");
    } else if (input->key >= PRESS_CLICK) {
        handle_mouse(app, input);
    } else {
        actions_dispatch(app, input->key);
    }
}

static gboolean on_keyboard(G_GNUC_UNUSED int descriptor, GIOCondition condition, gpointer data)
{
    App *app = data;
    app->quitting |= (condition & (G_IO_HUP | G_IO_ERR | G_IO_NVAL)) != 0;
    for (Input input; !app->quitting && terminal_read(&input);)
        handle(app, &input);
    if (!app->quitting)
        app_draw(app);
    return G_SOURCE_CONTINUE;
}

static gboolean on_end(gpointer app)
{
    ((App *)app)->quitting = true;
    return G_SOURCE_CONTINUE;
}

/* While an editor has the terminal, Ctrl-C is meant for it. */
static gboolean on_interrupt(gpointer app)
{
    return ((App *)app)->away ? G_SOURCE_CONTINUE : on_end(app);
}

static gboolean on_resize(gpointer app)
{
    if (!((App *)app)->away)
        terminal_resize();
    app_redraw(app);
    return G_SOURCE_CONTINUE;
}

static gboolean on_clock(gpointer data)
{
    App *app = data;
    if (app->workspace->inputs.runs->len)
        app_redraw(app);
    return G_SOURCE_CONTINUE;
}

static void on_store_grew(gpointer app)
{
    app_sync(app);
}

static void on_colours(gpointer app)
{
    app_redraw(app);
}

/* A console with nothing at all to show would only hide the reason. */
static bool has_something_to_show(const Workspace *workspace, GError **error)
{
    const Inputs *inputs = &workspace->inputs;
    bool readable = workspace->slice || inputs->runs->len;
    EACH (const Document, document, inputs->named)
        readable |= document->json != NULL;
    if (inputs->request->base && !workspace->diff)
        return fail(error, ERROR_CANNOT_RUN, "%s",
                    (workspace->sources.repo ? workspace->refusal : workspace->git_error)->message);
    if (workspace->refusal && (!readable || workspace->review->over_limit))
        return fail(error, (ErrorCode)workspace->refusal->code, "%s", workspace->refusal->message);
    return readable || workspace->sources.repo ||
           fail(error, ERROR_CANNOT_RUN, "%s. To look around first, try `coldread demo`",
                workspace->git_error->message);
}

static bool open_terminal(App *app, GError **error)
{
    g_autoptr(GError) fault = NULL;
    config_load(&app->config, app->notices);
    if (!terminal_start(app->config.mouse, error))
        return false;
    if (!theme_use(app->config.theme, terminal_depth(), &fault)) {
        g_ptr_array_add(app->notices, g_strdup(fault->message));
        theme_use("dark", terminal_depth(), NULL);
    }
    app->reading = (Reading){
        .split = app->config.split,
        .wrap = app->config.wrap,
        .context = app->config.context,
        .syntax = app->config.syntax && terminal_depth() >= DEPTH_256 ? syntax_new(on_colours, app) : NULL};
    return true;
}

static void choose_first_view(App *app)
{
    const Workspace *first = app->workspace;
    const Run *run = workspace_run(first);
    Diagnosis diagnosis = run ? run_diagnose(run, g_get_real_time()) : (Diagnosis){0};
    bool is_empty = !first->review->findings->len;
    if (is_empty && !first->slice && first->inputs.runs->len && !first->inputs.request->base)
        app->view = VIEW_LEDGER;
    else if (is_empty &&
             (first->refusal || (!first->slice && first->problems->len && first->inputs.named->len)))
        app->view = VIEW_CHECKS;
    else if (run && run_state_needs_attention(diagnosis.state))
        app_flash(app, ROLE_WARN, "This run needs attention: %s says why, and what to do.",
                  action_key(app, "ledger-view").text);
}

static void run_loop(App *app, Workspace *first)
{
    for (ViewId view = 0; view < VIEW_COUNT; view++) {
        for (guint i = 0; i < MOST_PANES; i++)
            app_pane(app, view, i)->type = VIEWS[view]->panes[i];
        VIEWS[view]->start(app);
    }
    app_adopt(first, app);
    choose_first_view(app);
    app_draw(app);

    app->live = live_start(first, NEED_ALL,
                           (LiveHandlers){.loaded = app_adopt, .store_grew = on_store_grew, .data = app});
    workspace_unref(first);
    guint sources[] = {g_unix_fd_add(terminal_descriptor(), G_IO_IN | G_IO_HUP | G_IO_ERR, on_keyboard, app),
                       g_timeout_add(CLOCK_MS, on_clock, app)};
    while (!app->quitting)
        g_main_context_iteration(NULL, true);
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++)
        g_source_remove(sources[i]);

    terminal_stop();
    app_cancel_task(app);
    g_ptr_array_set_size(app->dialogs, 0);
    live_stop(app->live);
    for (ViewId view = 0; view < VIEW_COUNT; view++)
        VIEWS[view]->stop(app);
}

static void clear_app(App *app)
{
    terminal_stop();
    g_clear_handle_id(&app->draw_source, g_source_remove);
    g_clear_pointer(&app->workspace, workspace_unref);
    g_clear_pointer(&app->reading.syntax, syntax_free);
    g_clear_pointer(&app->needle, needle_free);
    if (app->scratch)
        file_remove_tree(app->scratch, NULL);
    config_clear(&app->config);
    g_ptr_array_unref(app->dialogs);
    g_ptr_array_unref(app->notices);
    g_array_unref(app->undo);
    g_free(app->scratch);
    g_free(app->search);
    g_free(app->flash);
}

bool console_run(Request *request, const char *greeting, GError **error)
{
    repo_warm_up();
    App app = {.dialogs = g_ptr_array_new_with_free_func(dialog_free),
               .notices = g_ptr_array_new_with_free_func(g_free),
               .undo = g_array_new(false, false, sizeof(Key)),
               .flash = g_strdup(greeting),
               .flash_role = ROLE_ACCENT};
    /* Standard input is read before the screen is taken, so that a slow analyzer can be seen and interrupted.
     */
    bool reads_stream = false;
    EACH (const char, path, request->paths)
        reads_stream |= document_is_stream(path);
    g_autoptr(Workspace) first = reads_stream ? workspace_load(request, NEED_REVIEW, NULL) : NULL;
    /* Before curses starts, which would otherwise install handlers of its own. */
    guint signals[] = {g_unix_signal_add(SIGWINCH, on_resize, &app),
                       g_unix_signal_add(SIGINT, on_interrupt, &app),
                       g_unix_signal_add(SIGTERM, on_end, &app), g_unix_signal_add(SIGHUP, on_end, &app)};
    bool opened = open_terminal(&app, error);
    if (opened && !first)
        first = workspace_load(request, NEED_REVIEW, NULL);
    opened = opened && has_something_to_show(first, error);
    if (opened)
        run_loop(&app, g_steal_pointer(&first));
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        g_source_remove(signals[i]);
    clear_app(&app);
    repo_await_library();
    return opened;
}
