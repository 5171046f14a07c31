/* The Ledger view: the runs, and the selected one's timeline and slices. */
#include "ui/views/ledger.h"

#include "core/ledger/advice.h"
#include "ui/dialogs/dialog.h"
#include "ui/marks.h"

enum { LEDGER_RUNS, LEDGER_DIAGNOSIS, LEDGER_TIMELINE, LEDGER_SLICES };
enum { GAP_CELLS = 12 };

static Pane *pane_of(App *app, guint index)
{
    return app_pane(app, VIEW_LEDGER, index);
}

static void forget_details(LedgerView *view)
{
    g_clear_pointer(&view->timeline, timeline_free);
    g_clear_pointer(&view->states, g_ptr_array_unref);
    g_clear_pointer(&view->contradictions, g_ptr_array_unref);
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    Instant first = (*(const Run *const *)a)->updated, second = (*(const Run *const *)b)->updated;
    return (first < second) - (first > second);
}

/* `selected_path` is the ledger to stay on, or NULL for the first. */
static void sort_runs(App *app, const char *selected_path)
{
    enum { HOLDS_UP_OTHERS, NEEDS_ATTENTION, ACTIVE, AT_REST, RANKS };
    LedgerView *view = app->ledger;
    Instant now = g_get_real_time();
    GPtrArray *ranks[RANKS];
    for (int rank = 0; rank < RANKS; rank++)
        ranks[rank] = g_ptr_array_new();
    view->sorted_until = G_MAXINT64;
    EACH (Run, run, app->workspace->inputs.runs) {
        Diagnosis diagnosis = run_diagnose(run, now);
        bool urgent = run_state_needs_attention(diagnosis.state);
        g_ptr_array_add(ranks[urgent ? (diagnosis.holds_lock ? HOLDS_UP_OTHERS : NEEDS_ATTENTION)
                              : run_is_active(run) ? ACTIVE
                                                   : AT_REST],
                        run);
        view->sorted_until =
            diagnosis.deadline >= now ? MIN(view->sorted_until, diagnosis.deadline) : view->sorted_until;
    }
    view->urgent = ranks[HOLDS_UP_OTHERS]->len + ranks[NEEDS_ATTENTION]->len;
    g_ptr_array_set_size(view->runs, 0);
    for (int rank = 0; rank < RANKS; rank++) {
        g_ptr_array_sort(ranks[rank], newest_first);
        g_ptr_array_extend_and_steal(view->runs, ranks[rank]);
    }
    List *list = &pane_of(app, LEDGER_RUNS)->list;
    list->cursor = 0;
    for (guint i = 0; i < view->runs->len; i++)
        if (str_is(((const Run *)view->runs->pdata[i])->document->path, selected_path))
            list->cursor = i;
    view->selected = view->runs->len ? view->runs->pdata[list->cursor] : NULL;
}

static guint count_runs(App *app)
{
    LedgerView *view = app->ledger;
    if (g_get_real_time() > view->sorted_until) {
        g_autofree char *path = g_steal_pointer(&view->wanted);
        sort_runs(app, path ? path : view->selected ? view->selected->document->path : NULL);
    }
    return view->runs->len;
}

const Run *ledger_run(App *app)
{
    LedgerView *view = app->ledger;
    const Run *run = count_runs(app) ? view->selected : NULL;
    if (!run || view->timeline)
        return run;
    view->timeline = timeline_read(run);
    view->states = states_in(run->directory);
    g_autofree char *named = run_state_file(run);
    const cJSON *state = NULL;
    EACH (const Document, document, view->states)
        state = str_is(document->path, named) ? document_root(document) : state;
    view->contradictions = run_contradictions(run, state);
    if (app->views[VIEW_LEDGER].focus != LEDGER_TIMELINE)
        pane_of(app, LEDGER_TIMELINE)->list.cursor = FAR; /* the latest events matter most */
    return run;
}

static void select_run(App *app, G_GNUC_UNUSED int direction)
{
    LedgerView *view = app->ledger;
    view->selected = view->runs->pdata[pane_of(app, LEDGER_RUNS)->list.cursor];
    view->next_call = 0;
    pane_of(app, LEDGER_DIAGNOSIS)->scroll = 0;
    forget_details(view);
}

static void draw_run(App *app, Pen *pen, guint index)
{
    const Run *run = app->ledger->runs->pdata[index];
    Instant now = g_get_real_time();
    Diagnosis diagnosis = run_diagnose(run, now);
    Role role = mark_run_role(&diagnosis);
    g_autofree char *quiet =
        g_strdup_printf(" %7s ", run->updated ? clock_span(now - run->updated).text : "");
    g_autofree char *state =
        g_strdup_printf(" %s%s", diagnosis.holds_lock ? "lock · " : "", run_state_label(run, &diagnosis));
    pen_put(pen, role, role == ROLE_BAD ? " ! " : role == ROLE_ACCENT ? " ▸ " : " · ");
    pen_put_right(pen, ROLE_MUTED, quiet, 30);
    pen_put_right(pen, role, state, 8);
    pen_put(pen, ROLE_TEXT, run->id);
}

static void draw_runs_title(App *app, Pen *pen)
{
    guint count = count_runs(app), urgent = app->ledger->urgent;
    pen_put(pen, ROLE_STRONG, " Runs ");
    pen_printf(pen, ROLE_MUTED, "%u ", count);
    if (urgent)
        pen_printf(pen, ROLE_BAD, "· %u need%s attention ", urgent, urgent == 1 ? "s" : "");
}

static bool run_matches(App *app, guint index, const Needle *needle)
{
    return needle_in(needle, ((const Run *)app->ledger->runs->pdata[index])->id);
}

static void describe_no_runs(App *app, Page *page)
{
    page_line(page, ROLE_MUTED,
              app->workspace->needs & NEED_RUNS ? "There is no run under .atlas/state or .talos/state."
                                                : "checking…");
}

static void open_state(App *app, const Document *state)
{
    g_autoptr(Request) request = request_new(app->workspace->inputs.request->directory);
    g_ptr_array_add(request->paths,
                    g_strdup(str_or(path_below(request->directory, state->path), state->path)));
    if (!app->workspace->slice || !g_str_equal(app->workspace->slice->state->document->path, state->path))
        live_retarget(app->live, request);
    app_show(app, VIEW_FINDINGS);
}

static guint count_states(App *app)
{
    return ledger_run(app) ? app->ledger->states->len : 0;
}

static void open_slice(App *app)
{
    guint count = count_states(app);
    if (count)
        open_state(app, app->ledger->states->pdata[MIN(pane_of(app, LEDGER_SLICES)->list.cursor, count - 1)]);
    else
        app_flash(app, ROLE_MUTED, "This run has no slice to open.");
}

static void open_run(App *app)
{
    if (count_states(app) > 1)
        app->views[VIEW_LEDGER].focus = LEDGER_SLICES;
    else
        open_slice(app);
}

static void draw_state(App *app, Pen *pen, guint index)
{
    const Document *state = app->ledger->states->pdata[index];
    const cJSON *root = document_root(state);
    const Slice *open = app->workspace->slice;
    int files = cJSON_GetArraySize(json_get(root, "files_changed"));
    pen_printf(pen, ROLE_TEXT, " %s ", path_name(state->path));
    if (document_fault(state))
        pen_put(pen, ROLE_BAD, " broken ");
    pen_printf(pen, ROLE_MUTED, " %d file%s ", files, plural((gsize)files));
    pen_put(pen, ROLE_ACCENT,
            open && g_str_equal(open->state->document->path, state->path) ? " open now" : "");
}

static void describe_no_slices(G_GNUC_UNUSED App *app, Page *page)
{
    page_line(page, ROLE_MUTED, "No state file yet.");
}

static guint count_moments(App *app)
{
    return ledger_run(app) ? app->ledger->timeline->moments->len : 0;
}

/* The time from an event to the next, or from the last to now while the run is waiting for something. */
static gint64 gap_after(App *app, guint index)
{
    const GPtrArray *moments = app->ledger->timeline->moments;
    Instant next = index + 1 < moments->len               ? ((const Moment *)moments->pdata[index + 1])->at
                   : run_is_active(app->ledger->selected) ? g_get_real_time()
                                                          : 0;
    return MAX(next - ((const Moment *)moments->pdata[index])->at, 0);
}

static void draw_moment(App *app, Pen *pen, guint index)
{
    const Timeline *timeline = app->ledger->timeline;
    const Moment *moment = timeline->moments->pdata[index];
    gint64 gap = gap_after(app, index),
           longest = MAX(MAX(timeline->longest_gap, gap_after(app, timeline->moments->len - 1)), 1);
    int cells = (int)((double)gap * GAP_CELLS / (double)longest);
    Role role = gap == longest ? ROLE_WARN : ROLE_MUTED;
    pen_printf(pen, ROLE_MUTED, " %s ", clock_local(moment->at, moment->at).text);
    pen_printf(pen, role, "%8s ", gap >= G_TIME_SPAN_SECOND ? clock_span(gap).text : "");
    int text_column = pen->x + GAP_CELLS + 1;
    pen_repeat(pen, role, cells ? "█" : "┊", MAX(cells, 1));
    pen_pad_to(pen, text_column);
    pen_printf(pen, ROLE_MUTED, "%-10s ", moment->source);
    pen_flow(pen, moment->refused ? ROLE_BAD : ROLE_TEXT, moment->summary);
}

static void draw_timeline_title(App *app, Pen *pen)
{
    const Timeline *timeline = ledger_run(app) ? app->ledger->timeline : NULL;
    pen_put(pen, ROLE_STRONG, " Timeline ");
    pen_put(pen, ROLE_MUTED, "with the wait after each event ");
    pen_put(pen, ROLE_WARN, timeline && timeline->ledger_is_cut ? "· cut: the ledger keeps its last 8 " : "");
    pen_put(pen, ROLE_WARN, timeline && timeline->log_is_cut ? "· only the end of the log " : "");
}

static char *moment_json(App *app)
{
    guint count = count_moments(app), cursor = pane_of(app, LEDGER_TIMELINE)->list.cursor;
    return count ? json_format(
                       ((const Moment *)app->ledger->timeline->moments->pdata[MIN(cursor, count - 1)])->node,
                       JSON_INDENTED)
                 : NULL;
}

static void open_moment(App *app)
{
    g_autofree char *json = moment_json(app);
    Page *page = page_new();
    page_line(page, ROLE_TEXT, str_or(json, "There is no event."));
    pager_open(app, "Event", page);
}

static void start(App *app)
{
    app->ledger = g_memdup2(&(LedgerView){.runs = g_ptr_array_new()}, sizeof(LedgerView));
}

static void refresh(App *app, G_GNUC_UNUSED const Workspace *earlier)
{
    LedgerView *view = app->ledger;
    const Run *run = view->selected && view->complete ? view->selected : app->workspace->inputs.named_run;
    if (run && !view->wanted)
        view->wanted = g_strdup(run->document->path);
    view->complete = app->workspace->needs & NEED_RUNS;
    view->selected = NULL;
    view->sorted_until = 0;
    forget_details(view);
}

static void stop(App *app)
{
    forget_details(app->ledger);
    g_ptr_array_unref(app->ledger->runs);
    g_free(app->ledger->wanted);
    g_free(app->ledger);
}

const ViewType LEDGER_VIEW = {
    .name = "Ledger",
    .panes =
        {
            &(const PaneType){.title = draw_runs_title,
                              .weight = 3,
                              .stacked_weight = 5,
                              .count = count_runs,
                              .row = draw_run,
                              .select = select_run,
                              .matches = run_matches,
                              .shrinks = true,
                              .page = describe_no_runs,
                              .open = open_run,
                              .copy = diagnosis_copy_call},
            &(const PaneType){.title = diagnosis_draw_title,
                              .on_right = true,
                              .weight = 3,
                              .stacked_weight = 12,
                              .page = diagnosis_describe,
                              .copy = diagnosis_copy_call},
            &(const PaneType){.title = draw_timeline_title,
                              .on_right = true,
                              .weight = 2,
                              .stacked_weight = 4,
                              .count = count_moments,
                              .row = draw_moment,
                              .open = open_moment,
                              .copy = moment_json},
            &(const PaneType){.name = "Slices",
                              .is_minor = true,
                              .weight = 1,
                              .stacked_weight = 2,
                              .count = count_states,
                              .row = draw_state,
                              .page = describe_no_slices,
                              .open = open_slice},
        },
    .left_percent = 32,
    .hints = (const Hint[]){{"down", "next"},
                            {"copy", "copy the remedy"},
                            {"open", "open"},
                            {"next-pane", "pane"},
                            {"zoom", "zoom"},
                            {"search", "search"},
                            {0}},
    .start = start,
    .refresh = refresh,
    .stop = stop,
};
