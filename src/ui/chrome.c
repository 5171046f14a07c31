/* One frame: the header, the notices and the footer around the open view, and any dialog over it. */
#include "ui/actions.h"
#include "ui/dialogs/dialog.h"
#include "ui/marks.h"

enum { HEADER_ROWS = 2, PROGRESS_CELLS = 10, MOST_NOTICE_ROWS = 3 };

static void draw_standing(const Workspace *workspace, Pen *pen)
{
    static const struct {
        Role role;
        const char *text;
    } standings[] = {
        [STANDING_NOTHING] = {ROLE_MUTED, ""},
        [STANDING_CHECKING] = {ROLE_MUTED, " checking… "},
        [STANDING_VALID] = {ROLE_GOOD, " ✓ 0 violations "},
        [STANDING_NO_GATE] = {ROLE_MUTED, " no gate applies "},
        [STANDING_UNCHECKED] = {ROLE_WARN, " ? could not check "},
        [STANDING_VIOLATED] = {ROLE_BAD, " ✗ %u violation%s "},
        [STANDING_MOVED_ON] = {ROLE_MUTED, " moved on since it passed "},
        [STANDING_REPAIRING] = {ROLE_WARN, " repair in progress "},
    };
    Standing standing = workspace_standing(workspace);
    guint count = workspace->report ? workspace->report->items[LEVEL_VIOLATION]->len : 0;
    g_autofree char *text = g_strdup_printf(standings[standing].text, count, plural(count));
    pen_put_right(pen, standings[standing].role, text, 0);
}

/* With no slice, the run that holds the lock, or else the one that changed last. */
static const Run *run_in_header(const Workspace *workspace)
{
    const Run *run = workspace_run(workspace);
    if (run || workspace->slice || workspace->inputs.request->base)
        return run;
    EACH (const Run, other, workspace->inputs.runs)
        run = !run || other->updated > run->updated ? other : run;
    return workspace_lock_holder(workspace) ? workspace_lock_holder(workspace) : run;
}

static void draw_identity(const Workspace *workspace, Pen *pen)
{
    const Slice *slice = workspace->slice;
    const Run *run = run_in_header(workspace);
    pen_put(pen, ROLE_BRAND, " coldread ");
    draw_standing(workspace, pen);
    if (run) {
        Instant now = g_get_real_time();
        Diagnosis diagnosis = run_diagnose(run, now);
        bool waits = run->updated && (run_is_active(run) || run_state_needs_attention(diagnosis.state));
        g_autofree char *state = g_strconcat(" ", run_state_label(run, &diagnosis), waits ? ", quiet " : "",
                                             waits ? clock_span(now - run->updated).text : "", " ", NULL);
        pen_put_right(pen, mark_run_role(&diagnosis), state, 12);
    }
    if (slice)
        pen_printf(pen, ROLE_STRONG, " %s / %s", slice->run_id, slice->name);
    else
        pen_printf(pen, ROLE_STRONG, " %s", run ? run->id : path_name(workspace->inputs.root));
    if (workspace->range && (pen->right - pen->x >= string_width(workspace->range) + 2 || !run))
        pen_printf(pen, ROLE_MUTED, "  %s", workspace->range);
}

static Progress repair_progress(Walk *walk)
{
    Progress progress = {0};
    EACH (Chain, chain, walk->chains) {
        Word word = walk_word(walk, chain);
        progress.total += chain->entry || chain_is_blocker(chain) || word.status;
        progress.triaged += word.status && !word.stale;
    }
    return progress;
}

static void draw_tabs(App *app, Pen *pen)
{
    for (ViewId view = 0; view < VIEW_COUNT; view++) {
        Role role = view == app->view ? ROLE_TAB : ROLE_MUTED;
        const char *name = VIEWS[view]->name;
        app->tab_edges[view] = pen->x;
        pen_put(pen, role, " ");
        pen_span(pen, style_over(style_over(pen->base, role), ROLE_WORD), name, name + 1);
        pen_printf(pen, role, "%s ", name + 1);
    }
    app->tab_edges[VIEW_COUNT] = pen->x;

    Progress progress = app->view == VIEW_REPAIR ? repair_progress(app->workspace->walk) : app->progress;
    g_autofree char *count = g_strdup_printf(" %u of %u %s ", progress.triaged, progress.total,
                                             app->view == VIEW_REPAIR ? "judged" : "triaged");
    if (progress.total)
        pen_put_right(pen, progress.triaged == progress.total ? ROLE_GOOD : ROLE_TEXT, count, 0);
    guint cells = MIN(progress.total, PROGRESS_CELLS),
          full = cells ? (guint)((guint64)progress.triaged * cells / progress.total) : 0;
    for (guint cell = pen->right - pen->x > PROGRESS_CELLS ? cells : 0; cell-- > 0;)
        pen_put_right(pen, cell < full ? ROLE_GOOD : ROLE_MUTED, cell < full ? "▰" : "▱", 0);
    if (app->workspace->store->read_only)
        pen_put_right(pen, ROLE_WARN, " read-only ", 0);
}

static void draw_hint(const App *app, Pen *pen, const Hint *hint, int keep)
{
    KeyName key = action_key(app, hint->action);
    if (!*key.text || pen->x + string_width(key.text) + string_width(hint->label) + 3 + keep > pen->right)
        return;
    pen_printf(pen, ROLE_KEY, " %s", key.text);
    pen_printf(pen, ROLE_MUTED, " %s ", hint->label);
}

static void draw_footer(const App *app, Pen *pen)
{
    static const Hint always[] = {{"help", "help"}, {"quit", "quit"}};
    if (app->task.label) {
        pen_printf(pen, ROLE_WARN, " %s… any key stops it", app->task.label);
        return;
    }
    const View *view = &app->views[app->view];
    const Hint *own = view->panes[view->panes[0].hidden].type->hints;
    for (const Hint *hint = own ? own : VIEWS[app->view]->hints; hint->action; hint++)
        draw_hint(app, pen, hint, (int)strlen(" ? help  q quit "));
    for (gsize i = 0; i < G_N_ELEMENTS(always); i++)
        draw_hint(app, pen, &always[i], 0);
}

/* Takes rows from the bottom of `body`. */
static void draw_message(Rect *body, Role role, const char *symbol, const char *text)
{
    g_autoptr(Page) page = page_new();
    page_bullet(page, role, symbol, text);
    Rect area = rect_inset(*body, 0, 1);
    area.height = MIN(MIN(page_height(page, area.width), MOST_NOTICE_ROWS), body->height / 4);
    body->height -= area.height;
    area.top += body->height;
    canvas_blank((Rect){area.top, body->left, area.height, body->width});
    page_draw(page, area, &(int){0}, NULL, false);
}

static void draw_notices(const App *app, Rect *body)
{
    g_autoptr(GPtrArray) notices = app_notices(app);
    if (!notices->len)
        return;
    g_autofree char *more =
        g_strdup_printf(" (%s lists %u more)", action_key(app, "notices").text, notices->len - 1);
    g_autofree char *text = g_strconcat(notices->pdata[0], notices->len > 1 ? more : NULL, NULL);
    draw_message(body, ROLE_WARN, "!", text);
}

void app_draw(App *app)
{
    g_clear_handle_id(&app->draw_source, g_source_remove);
    app->slack_ends = 0;
    Rect screen = canvas_begin();
    Rect body = {.top = HEADER_ROWS,
                 .height = MAX(screen.height - HEADER_ROWS - 1, 0),
                 .width = screen.width},
         above_footer = body;
    Pen bars[] = {pen_at(screen, 0), pen_at(screen, 1),
                  pen_at(screen, screen.height > HEADER_ROWS ? screen.height - 1 : -1)};
    bars[0].base = bars[2].base = style_of(ROLE_BAR);
    draw_identity(app->workspace, &bars[0]);
    draw_tabs(app, &bars[1]);
    /* A short message takes the footer's place; a long one, or one during a dialog, goes above it. */
    bool in_footer = app->flash && !app->dialogs->len && string_width(app->flash) < screen.width - 1;
    if (in_footer)
        pen_printf(&bars[2], app->flash_role, " %s", app->flash);
    else if (!app->dialogs->len)
        draw_footer(app, &bars[2]);
    for (gsize i = 0; i < G_N_ELEMENTS(bars); i++)
        pen_finish(&bars[i]);
    draw_notices(app, &body);
    panes_draw(app, body);
    dialogs_draw(app, screen);
    if (app->flash && !in_footer)
        draw_message(&above_footer, app->flash_role, "▸", app->flash);
    canvas_end();
}
