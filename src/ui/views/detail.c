/* All that is known about the selected finding, or with none, about the slice. */
#include "core/review/sarif.h"
#include "core/review/triage.h"
#include "ui/actions.h"
#include "ui/dialogs/dialog.h"
#include "ui/marks.h"
#include "ui/views/findings.h"

void detail_add_fields(Page *page, Finding *finding, Field first, Field last)
{
    for (Field field = first; field <= last; field++) {
        const char *text = finding_text(finding, field), *said = finding_said(finding, field);
        bool edited = said && !g_str_equal(text, said);
        if (field >= FIELD_SUMMARY || edited)
            page_field(page, FIELDS[field].label, ROLE_TEXT, edited && str_blank(text) ? "(cleared)" : text);
        page_field(page, "  source", ROLE_CLAIM, edited ? said : NULL);
    }
}

static void add_staleness(App *app, Page *page, Finding *finding)
{
    const Anchor *anchor = subject_anchor(finding->subject);
    bool gone = finding->origin->kind == ORIGIN_GONE;
    if (!anchor || !finding_is_by_person(finding) || (!finding_is_stale(finding) && !gone))
        return;
    g_autofree char *text = g_strdup_printf("The code has changed since the verdict. %s renews it.",
                                            action_key(app, "accept").text);
    page_field(page, gone ? "Gone" : "Stale", ROLE_WARN, gone ? "The verdict is kept." : text);
    g_autofree char *was = str_trim(anchor->code);
    page_field(page, "  was", ROLE_BAD, was);
    g_autoptr(Content) content = finding->path && finding->origin->diff
                                     ? diff_new_content(finding->origin->diff, finding->path)
                                     : NULL;
    Line line = content ? content_line(content, finding->line) : (Line){0};
    g_autofree char *now =
        content ? g_strstrip(g_strndup(line.text, (gsize)MIN(line.end - line.text, 200))) : NULL;
    page_field(page, "  now", ROLE_GOOD, str_is(now, was) ? "the same line, among other lines" : now);
}

static void add_faults(App *app, Page *page, Finding *finding)
{
    EACH (const Item, item, report_about(app->workspace->report, finding->node))
        page_field(page, item->level == LEVEL_VIOLATION ? "Faulty" : "Warning",
                   item->level == LEVEL_VIOLATION ? ROLE_BAD : ROLE_WARN, item->message);
    g_autofree char *moved =
        finding_rests_on_code(finding) && finding->line != finding->said_line
            ? g_strdup_printf("from line %u: the file has changed since the report.", finding->said_line)
            : NULL;
    page_field(page, "Moved", ROLE_WARN, moved);
    page_field(page, "Stale", ROLE_WARN,
               finding->said_stale && !finding_is_by_person(finding)
                   ? "Its source's verdict was about other code."
                   : NULL);
    page_field(page, "Cut", ROLE_WARN,
               finding->origin->is_cut ? "The ledger cut this text short, and coldread never saw it whole."
                                       : NULL);
}

static void add_sarif(App *app, Page *page, const Finding *finding)
{
    const FindingsView *view = app->findings;
    g_auto(SarifResult) result = sarif_result(finding->origin->sarif, finding->node);
    g_autofree char *rule = g_strdup_printf("%s%s%s", finding->origin->tool, result.rule_id ? ": " : "",
                                            str_or(result.rule_id, ""));
    g_autofree char *fixes = sarif_fixes(finding->node);
    page_field(page, "Rule", ROLE_TEXT, rule);
    page_field(page, "Suggests", ROLE_TEXT, fixes);
    for (guint i = 0; finding == view->selected && i < view->steps->len; i++) {
        const SarifPlace *step = &g_array_index(view->steps, SarifPlace, i);
        g_autofree char *label = g_strdup_printf("Step %u", i + 1);
        g_autofree char *text = g_strdup_printf("%s%s (%s:%u)", (int)i == view->step ? "▶ " : "",
                                                step->message, path_name(str_or(step->uri, "?")), step->line);
        page_field(page, label, (int)i == view->step ? ROLE_ACCENT : ROLE_TEXT, text);
        if ((int)i == view->step)
            page_set_landmark(page);
    }
    const char *help = str_or(json_string(result.rule, "help.text"),
                              str_or(json_string(result.rule, "fullDescription.text"),
                                     json_string(result.rule, "shortDescription.text")));
    page_field(page, "Help", ROLE_TEXT, str_is(help, result.message) ? NULL : help);
    page_field(page, "More", ROLE_MUTED, json_string(result.rule, "helpUri"));
}

static void G_GNUC_PRINTF(4, 5) add_hint(App *app, Page *page, const char *action, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    page_start(page, 2);
    page_printf(page, ROLE_KEY, "%s ", action_key(app, action).text);
    page_put(page, ROLE_MUTED, text);
}

static guint count_remarks(const Review *review)
{
    guint count = 0;
    EACH (const Origin, origin, review->origins)
        count += origin->sarif ? 0
                               : (guint)(cJSON_GetArraySize(json_get(origin->root, "observations")) +
                                         cJSON_GetArraySize(json_get(origin->root, "boundary_violations")));
    return count;
}

static void add_hints(App *app, Page *page, Finding *finding)
{
    Workspace *workspace = app->workspace;
    g_autoptr(GPtrArray) duplicates = triage_duplicates(workspace->review, finding);
    Finding *merged = review_merged_into(workspace->review, finding), *alike = merged ? merged
                                                                               : duplicates->len
                                                                                   ? duplicates->pdata[0]
                                                                                   : NULL;
    const Chain *chain = walk_chain_of(workspace->walk, finding);
    page_gap(page);
    if (alike)
        add_hint(app, page, "merge",
                 merged ? "parts it from %s, which it was merged into"
                        : "merges %s, which looks like a duplicate",
                 str_or(alike->id, finding_headline(alike)));
    if (finding->said_status && !finding_is_by_person(finding))
        add_hint(app, page, "accept", "accepts the source's %s as your own",
                 STATUS_NAMES[finding->said_status]);
    if (finding == app->findings->selected && app->findings->steps && app->findings->steps->len)
        add_hint(app, page, "next-step", "follows the steps in the code");
    if (chain && chain->entry)
        add_hint(app, page, "to-repair", "walks its repair, which the agent calls \"%s\"",
                 str_or(chain->entry->status, "nothing"));
    if (!finding_is_attributed(finding))
        add_hint(app, page, "older", "takes back the mark: older than the slice");
    else if (finding->path && finding->line && workspace->diff && workspace->diff->changes->len &&
             !finding->origin->predates_diff && finding_reach(finding) == REACH_OUTSIDE)
        add_hint(app, page, "older", "marks it as older than the slice: its line is outside every hunk");
}

static void describe_finding(App *app, Page *page, Finding *finding)
{
    const char *title = finding_text(finding, FIELD_TITLE),
               *task = review_task(app->workspace->review, finding);
    page_line(page, ROLE_STRONG, str_blank(title) ? NULL : title);
    add_staleness(app, page, finding);
    page_field(page, "Note", ROLE_ACCENT, finding_note(finding));
    add_faults(app, page, finding);
    detail_add_fields(page, finding, 0, FIELD_VALIDATION);
    if (finding->origin->sarif)
        add_sarif(app, page, finding);
    bool derived = str_blank(finding_text(finding, FIELD_TASK));
    g_autofree char *origin =
        g_strdup_printf("%s%s%s%s", str_or(task, "none"), task && derived ? " (derived)" : "",
                        str_blank(title) ? "; the title is derived" : "",
                        finding->earlier                ? "; seen in both attempts"
                        : finding->origin->attempt == 2 ? "; from attempt 2"
                                                        : "");
    page_field(page, "Task", ROLE_MUTED, task && !finding->origin->sarif ? origin : NULL);
    add_hints(app, page, finding);
}

static void describe_slice(App *app, Page *page)
{
    const Workspace *workspace = app->workspace;
    const Slice *slice = workspace->slice;
    g_autofree char *files = workspace->diff ? g_strdup_printf("%u file%s", workspace->diff->changes->len,
                                                               plural(workspace->diff->changes->len))
                                             : NULL;
    page_field(page, "State", ROLE_TEXT, slice ? slice->state->document->name : NULL);
    page_field(page, "Diff", ROLE_TEXT, workspace->range);
    page_field(page, "Changed", ROLE_TEXT, files);
    page_field(page, "Executor", ROLE_TEXT, slice ? json_string(slice->state->root, "executor_skill") : NULL);
    page_field(page, "Written", ROLE_TEXT, slice ? json_string(slice->state->root, "executed_at") : NULL);
}

static void describe(App *app, Page *page)
{
    if (findings_current(app))
        describe_finding(app, page, findings_current(app));
    else
        describe_slice(app, page);
    guint remarks = count_remarks(app->workspace->review);
    if (remarks)
        add_hint(app, page, "observations", "shows the validator's %u remark%s on the slice as a whole",
                 remarks, plural(remarks));
}

static void draw_title(App *app, Pen *pen)
{
    Finding *finding = findings_current(app);
    if (!finding) {
        pen_put(pen, ROLE_STRONG, app->workspace->slice ? " Slice " : " Review ");
        return;
    }
    g_autofree char *status = mark_status_text(finding);
    g_autofree char *place = finding_place(finding);
    pen_printf(pen, ROLE_STRONG, finding->id ? " %s · " : " ", finding->id);
    pen_put(pen,
            finding_is_stale(finding) ? ROLE_WARN
            : finding_status(finding) && !finding_is_by_person(finding)
                ? ROLE_CLAIM
                : mark_status_role(finding_status(finding)),
            status);
    pen_printf(pen, ROLE_TEXT, " · %s ", place);
}

const PaneType DETAIL_PANE = {.title = draw_title, .weight = 3, .stacked_weight = 6, .page = describe};

static void add_event(Page *page, const Event *event)
{
    page_start(page, 4);
    page_printf(page, ROLE_MUTED, "%s  ", clock_local(event->batch->at, 0).text);
    page_printf(page, ROLE_STRONG, "%s ", event->batch->by);
    if (str_is(event->name, SET_ADDED))
        page_put(page, ROLE_TEXT, "added it");
    else
        page_printf(page, ROLE_TEXT, str_blank(event->value) ? "cleared %s" : "set %s to %s", event->name,
                    event->value);
    page_put(page, ROLE_WARN, event->batch->undone ? " (undone)" : "");
}

void show_history(App *app, G_GNUC_UNUSED int unused)
{
    Finding *finding = findings_current(app);
    if (!finding) {
        app_flash(app, ROLE_WARN, "No finding is selected.");
        return;
    }
    Page *page = page_new();
    page_field(page, "Key", ROLE_TEXT, review_key(app->workspace->review, finding));
    page_field(page, "From", ROLE_TEXT,
               finding->origin->document ? finding->origin->document->name : finding->origin->tool);
    page_gap(page);
    for (const Event *event = finding->subject ? finding->subject->latest : NULL; event;
         event = event->earlier)
        add_event(page, event);
    page_line(page, ROLE_MUTED, finding->subject ? NULL : "Nobody has said anything about it yet.");
    pager_open(app, "History, newest first", page);
}

static void add_remarks(Page *page, const Origin *origin, const char *key, const char *heading)
{
    const cJSON *remarks = origin->sarif ? NULL : json_get(origin->root, key);
    if (!json_first(remarks))
        return;
    page_gap(page);
    page_start(page, 0);
    page_printf(page, ROLE_STRONG, origin->attempt ? "%s, attempt %d" : "%s", heading, origin->attempt);
    JSON_EACH (remark, remarks) {
        int line = json_count(remark, "line", 0);
        page_start(page, 2);
        page_printf(page, ROLE_ACCENT, line ? "· %s:%d " : "· %s ", str_or(json_string(remark, "file"), ""),
                    line);
        page_put(page, ROLE_TEXT,
                 str_or(remark->valuestring,
                        str_or(json_string(remark, "msg"), str_or(json_string(remark, "reason"), ""))));
    }
}

void show_observations(App *app, G_GNUC_UNUSED int unused)
{
    Page *page = page_new();
    EACH (const Origin, origin, app->workspace->review->origins) {
        add_remarks(page, origin, "boundary_violations", "Boundary violations");
        add_remarks(page, origin, "observations", "Observations");
    }
    page_line(page, ROLE_MUTED,
              page->paragraphs->len ? NULL : "No loaded packet has an observation or a boundary violation.");
    pager_open(app, "What else the validator said", page);
}
