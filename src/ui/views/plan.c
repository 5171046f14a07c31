/* The Plan view: what the slice promised, against the evidence for it. */
#include "core/plan/plan.h"
#include "ui/views/views.h"

enum { PLAN_LIST, PLAN_PROMISE, PLAN_DOCUMENTS };

typedef struct PlanView {
    Plan *plan; /* read when the view is first drawn after a reload */
} PlanView;

static const struct {
    const char *symbol, *word;
    Role role;
} COVERAGES[] = {
    [COVERAGE_FAILED] = {"×", "failed", ROLE_BAD},     [COVERAGE_NONE] = {"!", "uncovered", ROLE_WARN},
    [COVERAGE_UNKNOWN] = {"○", "unknown", ROLE_MUTED}, [COVERAGE_CLAIMED] = {"●", "claimed", ROLE_CLAIM},
    [COVERAGE_REFERENCE] = {"§", "", ROLE_MUTED},
};

static const Plan *current_plan(App *app)
{
    Workspace *workspace = app->workspace;
    if (!app->plan->plan && workspace->slice)
        app->plan->plan = plan_read(workspace->slice, workspace->tracked, workspace->review->places.prefix);
    return app->plan->plan;
}

static guint count_promises(App *app)
{
    return current_plan(app) ? current_plan(app)->promises->len : 0;
}

static const Promise *current_promise(App *app)
{
    guint cursor = app_pane(app, VIEW_PLAN, PLAN_LIST)->list.cursor;
    return cursor < count_promises(app) ? current_plan(app)->promises->pdata[cursor] : NULL;
}

static void draw_promise(App *app, Pen *pen, guint index)
{
    const Promise *promise = current_plan(app)->promises->pdata[index];
    pen_printf(pen, COVERAGES[promise->coverage].role, " %s %-9s ", COVERAGES[promise->coverage].symbol,
               COVERAGES[promise->coverage].word);
    pen_printf(pen, ROLE_MUTED, "%-10s ", promise->kind);
    pen_printf(pen, ROLE_STRONG, "%s ", promise->id);
    pen_flow(pen, ROLE_TEXT, str_or(promise->text, ""));
}

static void select_promise(App *app, G_GNUC_UNUSED int direction)
{
    app_pane(app, VIEW_PLAN, PLAN_PROMISE)->scroll = 0;
}

static void open_promise(App *app)
{
    const Promise *promise = current_promise(app);
    if (promise && g_str_equal(promise->kind, "task"))
        findings_show_task(app, promise->id, promise->files);
    else
        app->views[VIEW_PLAN].focus = PLAN_PROMISE;
}

static void add_list(Page *page, const char *label, Role role, const GPtrArray *strings)
{
    for (guint i = 0; i < MIN(strings->len, 200); i++)
        page_field(page, i ? "" : label, role, strings->pdata[i]);
    page_field(page, "", ROLE_MUTED, strings->len > 200 ? "and more" : NULL);
}

static void describe_promise(App *app, Page *page)
{
    const Promise *promise = current_promise(app);
    if (!promise)
        return;
    page_line(page, ROLE_STRONG, promise->text);
    page_line(page, COVERAGES[promise->coverage].role, promise->standing);
    page_line(page, ROLE_WARN, promise->caveat);
    page_gap(page);
    add_list(page, "Expected", ROLE_TEXT, promise->expected);
    add_list(page, "Checks", ROLE_CLAIM, promise->checks);
    add_list(page, "Files", ROLE_TEXT, promise->files);
    page_gap(page);
    page_line(page, ROLE_ACCENT, promise->source);
    page_line(page, ROLE_TEXT, promise->excerpt);
}

static void draw_promise_title(App *app, Pen *pen)
{
    const Promise *promise = current_promise(app);
    pen_printf(pen, ROLE_STRONG, promise ? " %s %s " : " Promise ", promise ? promise->kind : "",
               promise ? promise->id : "");
}

static void describe_documents(App *app, Page *page)
{
    const Plan *plan = current_plan(app);
    if (!plan)
        return;
    page_line(page, ROLE_TEXT, plan->plan_note);
    page_line(page, plan->backlog_blocks ? ROLE_BAD : ROLE_TEXT, plan->backlog_note);
}

static void describe_empty(App *app, Page *page)
{
    page_line(page, ROLE_MUTED,
              app->workspace->slice ? "The state lists no task, obligation or reference."
                                    : "No slice is open, so there is no plan.");
}

static void start(App *app)
{
    app->plan = g_new0(PlanView, 1);
}

static void refresh(App *app, G_GNUC_UNUSED const Workspace *earlier)
{
    g_clear_pointer(&app->plan->plan, plan_free);
}

static void stop(App *app)
{
    refresh(app, NULL);
    g_free(app->plan);
}

const ViewType PLAN_VIEW = {
    .name = "Plan",
    .panes =
        {
            &(const PaneType){.name = "Promises, uncovered first",
                              .weight = 4,
                              .stacked_weight = 9,
                              .count = count_promises,
                              .row = draw_promise,
                              .select = select_promise,
                              .shrinks = true,
                              .page = describe_empty,
                              .open = open_promise},
            &(const PaneType){.title = draw_promise_title,
                              .on_right = true,
                              .weight = 1,
                              .stacked_weight = 8,
                              .page = describe_promise},
            &(const PaneType){
                .name = "Documents", .weight = 1, .stacked_weight = 4, .page = describe_documents},
        },
    .left_percent = 52,
    .hints = (const Hint[]){{"down", "next"},
                            {"open", "a task's hunks and findings"},
                            {"next-pane", "pane"},
                            {"search", "search"},
                            {0}},
    .start = start,
    .refresh = refresh,
    .stop = stop,
};
