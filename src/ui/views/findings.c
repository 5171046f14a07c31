/* The Findings view and its list: order, filter and selection. */
#include "ui/views/findings.h"

#include "core/review/drift.h"
#include "core/review/sarif.h"
#include "ui/actions.h"
#include "ui/dialogs/dialog.h"
#include "ui/marks.h"

static const char ONLY_CHANGED[] = "is:changed";

static Pane *list_pane(App *app)
{
    return app_pane(app, VIEW_FINDINGS, FINDINGS_LIST);
}

Reader *findings_reader(App *app)
{
    return app_pane(app, VIEW_FINDINGS, FINDINGS_DIFF)->reader;
}

static void read_steps(App *app)
{
    FindingsView *view = app->findings;
    const Finding *finding = view->selected;
    g_clear_pointer(&view->steps, g_array_unref);
    view->steps =
        finding && finding->origin->sarif ? sarif_steps(finding->origin->sarif, finding->node) : NULL;
    g_autoptr(GArray) edits =
        view->steps && view->steps->len ? drift_edits(app->workspace->review, finding) : NULL;
    for (guint i = 0; edits && i < view->steps->len; i++) {
        SarifPlace *step = &g_array_index(view->steps, SarifPlace, i);
        if (str_is(places_find(&app->workspace->review->places, step->path, MATCH_SUFFIX), finding->path))
            step->line = edits_carry(edits, step->line, NULL);
    }
    if (!view->steps || view->step >= (int)view->steps->len)
        view->step = -1;
}

static gboolean read_ahead(gpointer data)
{
    App *app = data;
    const GPtrArray *rows = app->findings->rows;
    guint next = list_pane(app)->list.cursor + 1;
    const Finding *finding = next < rows->len ? rows->pdata[next] : NULL;
    if (finding && finding->origin->diff && finding_path(finding))
        file_diff_unref(diff_file(finding->origin->diff, finding_path(finding), app->reading.ignore_space));
    app->findings->read_ahead = 0;
    return G_SOURCE_REMOVE;
}

static void select_row(App *app, int direction)
{
    FindingsView *view = app->findings;
    List *list = &list_pane(app)->list;
    list_move(list, view->rows->len, 0);
    if (view->rows->len && !view->rows->pdata[list->cursor])
        list_move(list, view->rows->len, list->cursor ? direction : 1);
    view->selected = view->rows->len ? view->rows->pdata[list->cursor] : NULL;
    view->step = -1;
    read_steps(app);
    app_pane(app, VIEW_FINDINGS, FINDINGS_DETAIL)->scroll = 0;
    if (view->selected && !list_pane(app)->hidden)
        findings_show_selected(app);
    if (!view->read_ahead)
        view->read_ahead = g_idle_add(read_ahead, app);
}

/* The cursor stays on the selected finding if that is still listed, and else at its place in the list. */
static void arrange(App *app)
{
    FindingsView *view = app->findings;
    Review *review = app->workspace->review;
    g_autoptr(GPtrArray) findings = query_findings(review, view->filter, view->order);
    g_ptr_array_set_size(view->rows, 0);
    view->listed = findings->len;
    const char *group = NULL;
    EACH (Finding, finding, findings) {
        if (view->grouped && !str_is(group, order_group(view->order, review, finding))) {
            group = order_group(view->order, review, finding);
            g_ptr_array_add(view->rows, NULL);
        }
        g_ptr_array_add(view->rows, finding);
    }
    guint index;
    if (view->selected && g_ptr_array_find(view->rows, view->selected, &index))
        list_pane(app)->list.cursor = index;
    else
        select_row(app, 1);
}

void findings_rearrange(App *app, bool reshaped)
{
    FindingsView *view = app->findings;
    const Finding *before = view->selected;
    if (reshaped || view->filter || view->order == ORDER_STATUS)
        arrange(app);
    if (reshaped && before && before == view->selected && !list_pane(app)->hidden)
        findings_show_selected(app);
    else if (reshaped)
        reader_reflow(findings_reader(app));
}

static bool set_query(App *app, const char *query);

static bool step_filtering(App *app, gpointer query, gint64 deadline)
{
    bool done = review_measure(app->workspace->review, deadline);
    if (done)
        set_query(app, query);
    return done;
}

static bool set_query(App *app, const char *query)
{
    FindingsView *view = app->findings;
    g_autoptr(GError) error = NULL;
    g_autoptr(Filter) filter = str_blank(query) ? NULL : filter_parse(query, &error);
    if (error) {
        app_flash(app, ROLE_WARN, "%s", error->message);
        return false;
    }
    if (filter && filter_needs_reach(filter) && !review_measure(app->workspace->review, 0)) {
        app_start_task(app, (Task){.step = step_filtering,
                                   .free = g_free,
                                   .data = g_strdup(query),
                                   .label = "Comparing findings with hunks"});
        return true;
    }
    char *trimmed = str_trim(query);
    g_free(view->query);
    view->query = trimmed;
    g_clear_pointer(&view->filter, filter_free);
    view->filter = g_steal_pointer(&filter);
    list_pane(app)->list = (List){0};
    arrange(app);
    return true;
}

void findings_show_files(App *app, bool files)
{
    list_pane(app)->hidden = files;
    app_pane(app, VIEW_FINDINGS, FINDINGS_FILES)->hidden = !files;
    app->views[VIEW_FINDINGS].focus = files ? FINDINGS_FILES : FINDINGS_LIST;
    app_pane(app, VIEW_FINDINGS, FINDINGS_DETAIL)->scroll = 0;
    if (files)
        tree_refresh(app);
    else if (app->findings->selected)
        findings_show_selected(app);
}

void findings_go_to(App *app, Finding *finding)
{
    guint index;
    if (finding && !g_ptr_array_find(app->findings->rows, finding, NULL))
        set_query(app, "");
    if (!finding || !g_ptr_array_find(app->findings->rows, finding, &index))
        return;
    app_show(app, VIEW_FINDINGS);
    findings_show_files(app, false);
    list_reveal(&list_pane(app)->list, index, list_pane(app)->area.height);
    select_row(app, 1);
}

void findings_show_task(App *app, const char *task, const GPtrArray *files)
{
    g_autofree char *query = g_strconcat("task:", task, NULL);
    app_show(app, VIEW_FINDINGS);
    set_query(app, query);
    tree_restrict(app, files);
    findings_show_files(app, !app->findings->listed);
    app_flash(app, ROLE_MUTED, "Task %s: %u finding%s, %u file%s. %s switches between them; %s shows all.",
              task, app->findings->listed, plural(app->findings->listed), files->len, plural(files->len),
              action_key(app, "files").text, action_key(app, "back").text);
}

void findings_next_open(App *app)
{
    const GPtrArray *rows = app->findings->rows;
    List *list = &list_pane(app)->list;
    for (guint step = 0; !list_pane(app)->hidden && step < rows->len; step++) {
        const Finding *finding = rows->pdata[(list->cursor + step) % rows->len];
        if (finding && finding_is_open(finding)) {
            list->cursor = (list->cursor + step) % rows->len;
            select_row(app, 1);
            return;
        }
    }
}

GPtrArray *findings_targets(App *app)
{
    const FindingsView *view = app->findings;
    GPtrArray *targets = g_ptr_array_new();
    EACH (Finding, finding, g_hash_table_size(view->chosen) ? app->workspace->review->findings : NULL)
        if (g_hash_table_contains(view->chosen, finding))
            g_ptr_array_add(targets, finding);
    if (!targets->len && findings_current(app))
        g_ptr_array_add(targets, findings_current(app));
    return targets;
}

void findings_clear_selection(App *app)
{
    g_hash_table_remove_all(app->findings->chosen);
}

void findings_toggle_selection(App *app, G_GNUC_UNUSED int unused)
{
    FindingsView *view = app->findings;
    if (app_focused(app)->type == &LENSES_PANE) {
        lenses_tick(app);
    } else if (view->selected && !list_pane(app)->hidden) {
        if (!g_hash_table_remove(view->chosen, view->selected))
            g_hash_table_add(view->chosen, view->selected);
        pane_move(app, list_pane(app), 1);
    }
}

void findings_select_all(App *app, G_GNUC_UNUSED int unused)
{
    FindingsView *view = app->findings;
    bool had_some = g_hash_table_size(view->chosen) > 0;
    findings_clear_selection(app);
    EACH (Finding, finding, had_some || list_pane(app)->hidden ? NULL : view->rows)
        if (finding && finding_needs_triage(finding))
            g_hash_table_add(view->chosen, finding);
}

void findings_back(App *app)
{
    if (g_hash_table_size(app->findings->chosen)) {
        findings_clear_selection(app);
        return;
    }
    tree_restrict(app, NULL);
    if (app->findings->filter)
        set_query(app, "");
}

static bool accept_query(App *app, const char *text, G_GNUC_UNUSED gpointer unused)
{
    app_cancel_task(app);
    return set_query(app, text);
}

static void preview_query(App *app, const char *text, G_GNUC_UNUSED gpointer unused)
{
    if (accept_query(app, text, NULL) && !*text)
        app_flash(
            app, ROLE_MUTED,
            "text  p0,p1  status:untriaged  file:src  task:T01  rule:x  is:open,changed,stale  -negates");
}

void findings_ask_filter(App *app, G_GNUC_UNUSED int unused)
{
    findings_show_files(app, false);
    prompt_open(app, (PromptSpec){.label = "Filter:",
                                  .text = app->findings->query,
                                  .accept = accept_query,
                                  .change = preview_query});
    if (!app->findings->filter)
        preview_query(app, "", NULL);
}

void findings_toggle_changed(App *app, G_GNUC_UNUSED int unused)
{
    g_autoptr(GString) query = g_string_new(app->findings->query);
    if (!g_string_replace(query, ONLY_CHANGED, "", 0))
        g_string_append_printf(query, " %s", ONLY_CHANGED);
    if (app_await_git(app))
        set_query(app, query->str);
}

static void accept_order(App *app, const MenuItem *item, G_GNUC_UNUSED gpointer unused)
{
    app->findings->order = (Order)(item->number % ORDER_COUNT);
    app->findings->grouped = item->number >= ORDER_COUNT;
    arrange(app);
}

void findings_ask_order(App *app, G_GNUC_UNUSED int unused)
{
    Menu *menu = menu_open(app, (MenuSpec){.title = "Order", .accept = accept_order});
    for (guint choice = 0; choice < 2 * ORDER_COUNT; choice++) {
        g_autofree char *text = g_strconcat(choice < ORDER_COUNT ? "sort by " : "group by ",
                                            ORDER_NAMES[choice % ORDER_COUNT], NULL);
        menu_add(menu, (MenuItem){.text = text, .number = choice});
        if (choice == app->findings->order + app->findings->grouped * ORDER_COUNT)
            menu_select_last(menu);
    }
}

static guint count_rows(App *app)
{
    return app->findings->rows->len;
}

static void draw_row(App *app, Pen *pen, guint index)
{
    const FindingsView *view = app->findings;
    Finding *finding = view->rows->pdata[index];
    if (!finding) {
        pen_put(pen, ROLE_ACCENT,
                order_group(view->order, app->workspace->review, view->rows->pdata[index + 1]));
        return;
    }
    if (g_hash_table_size(view->chosen))
        pen_put(pen, ROLE_ACCENT, g_hash_table_contains(view->chosen, finding) ? "[x]" : "[ ]");
    mark_status(pen, finding);
    const GPtrArray *faults = report_about(app->workspace->report, finding->node);
    if (faults && ((const Item *)faults->pdata[0])->level == LEVEL_VIOLATION)
        pen_put(pen, ROLE_BAD, "! ");
    if (finding_note(finding))
        pen_put_right(pen, ROLE_ACCENT, " note", 20);
    if (pen->right - pen->x > 70) {
        g_autofree char *place = finding_place(finding);
        g_autofree char *brief = g_strconcat(" ", path_name(place), " ", NULL);
        pen_put_right(pen, ROLE_MUTED, brief, 50);
    }
    mark_finding(pen, finding, finding_is_open(finding) ? ROLE_TEXT : ROLE_MUTED);
}

static void draw_list_title(App *app, Pen *pen)
{
    const FindingsView *view = app->findings;
    pen_put(pen, ROLE_STRONG, " Findings ");
    if (view->filter)
        pen_printf(pen, ROLE_WARN, "%u of %u: %s ", view->listed, app->workspace->review->findings->len,
                   view->query);
    if (g_hash_table_size(view->chosen))
        pen_printf(pen, ROLE_ACCENT, "%u selected ", g_hash_table_size(view->chosen));
    if (view->order != ORDER_SEVERITY)
        pen_printf(pen, ROLE_MUTED, "by %s ", ORDER_NAMES[view->order]);
}

static void describe_empty_list(App *app, Page *page)
{
    page_start(page, 0);
    if (app->findings->filter)
        page_printf(page, ROLE_MUTED, "No finding matches. %s clears the filter.",
                    action_key(app, "back").text);
    else
        page_printf(page, ROLE_MUTED,
                    "There are no findings. %s shows the files, and %s adds a finding at the cursor.",
                    action_key(app, "files").text, action_key(app, "add").text);
}

static bool row_matches(App *app, guint index, const Needle *needle)
{
    Finding *finding = app->findings->rows->pdata[index];
    return finding && finding_mentions(finding, needle);
}

static char *copy_finding(App *app)
{
    Finding *finding = app->findings->selected;
    if (!finding)
        return NULL;
    g_autofree char *place = finding_place(finding);
    g_autoptr(Page) page = page_new();
    page_start(page, 0);
    page_printf(page, ROLE_TEXT, "%s: %s %s", place, severity_name(finding_severity(finding)),
                finding_headline(finding));
    detail_add_fields(page, finding, FIELD_SUMMARY, FIELD_VALIDATION);
    return page_text(page);
}

static const PaneType LIST_PANE = {.title = draw_list_title,
                                   .weight = 2,
                                   .stacked_weight = 6,
                                   .count = count_rows,
                                   .row = draw_row,
                                   .select = select_row,
                                   .matches = row_matches,
                                   .shrinks = true,
                                   .page = describe_empty_list,
                                   .copy = copy_finding};

static void start(App *app)
{
    FindingsView view = {.rows = g_ptr_array_new(),
                         .chosen = g_hash_table_new(NULL, NULL),
                         .order = app->config.order,
                         .query = g_strdup(""),
                         .step = -1,
                         .tree = tree_new(),
                         .lenses = lens_panel_new()};
    app->findings = g_memdup2(&view, sizeof view);
    app_pane(app, VIEW_FINDINGS, FINDINGS_DIFF)->reader = reader_new(&app->reading, findings_add_pins, app);
    app_pane(app, VIEW_FINDINGS, FINDINGS_FILES)->hidden = true;
    app_pane(app, VIEW_FINDINGS, FINDINGS_LENSES)->hidden = true;
}

static void carry_selection(App *app, const Workspace *earlier)
{
    FindingsView *view = app->findings;
    g_autoptr(GHashTable) chosen = view->chosen;
    view->chosen = g_hash_table_new(NULL, NULL);
    EACH (Finding, finding, earlier && g_hash_table_size(chosen) ? earlier->review->findings : NULL) {
        Finding *same = g_hash_table_contains(chosen, finding)
                            ? review_counterpart(app->workspace->review, earlier->review, finding)
                            : NULL;
        if (same)
            g_hash_table_add(view->chosen, same);
    }
    view->selected = earlier && view->selected
                         ? review_counterpart(app->workspace->review, earlier->review, view->selected)
                         : NULL;
}

static void refresh(App *app, const Workspace *earlier)
{
    FindingsView *view = app->findings;
    Workspace *workspace = app->workspace;
    Reader *reader = findings_reader(app);
    const Finding *before = earlier ? view->selected : NULL;
    bool shows_it = before && !list_pane(app)->hidden && view->step < 0 &&
                    g_strcmp0(reader->file ? reader->file->path : NULL, finding_path(before)) == 0 &&
                    reader->diff == before->origin->diff;
    carry_selection(app, earlier);
    Finding *kept = view->selected;
    lenses_forget(app);
    read_steps(app);
    if (earlier) {
        reader_refresh(reader, shows_it && kept ? kept->origin->diff : workspace->diff);
    } else {
        reader_open(reader, workspace->diff, NULL, SIDE_NEW, 0, NULL);
        tree_restrict(app, NULL);
        list_pane(app)->list = (List){0};
    }
    arrange(app);
    g_autofree char *remark = shows_it && kept == view->selected && kept ? findings_remark_on(kept) : NULL;
    if (shows_it && kept == view->selected && kept &&
        (g_strcmp0(remark, reader->remark) != 0 || g_strcmp0(finding_path(kept), finding_path(before)) != 0 ||
         finding_line(kept) != finding_line(before)))
        findings_show_selected(app);

    bool has_findings = workspace->review->findings->len > 0;
    if (!earlier || has_findings != (earlier->review->findings->len > 0))
        findings_show_files(app, !has_findings);
    else if (list_pane(app)->hidden)
        tree_refresh(app);
}

static void stop(App *app)
{
    FindingsView *view = app->findings;
    g_clear_handle_id(&view->read_ahead, g_source_remove);
    reader_free(findings_reader(app));
    g_ptr_array_unref(view->rows);
    g_hash_table_unref(view->chosen);
    g_clear_pointer(&view->filter, filter_free);
    g_clear_pointer(&view->steps, g_array_unref);
    tree_free(view->tree);
    lens_panel_free(view->lenses);
    g_free(view->query);
    g_free(view);
}

const ViewType FINDINGS_VIEW = {
    .name = "Findings",
    .panes = {&LIST_PANE, &FILES_PANE, &FINDINGS_DIFF_PANE, &DETAIL_PANE, &LENSES_PANE},
    .left_percent = 42,
    .hints = (const Hint[]){{"confirm", "confirm"},
                            {"refute", "refute"},
                            {"needs-evidence", "needs evidence"},
                            {"undo", "undo"},
                            {"export", "export"},
                            {"note", "note"},
                            {"next-hunk", "hunk"},
                            {"files", "files"},
                            {"filter", "filter"},
                            {"search", "search"},
                            {"lenses", "lenses"},
                            {"editor", "$EDITOR"},
                            {0}},
    .start = start,
    .refresh = refresh,
    .stop = stop,
};
