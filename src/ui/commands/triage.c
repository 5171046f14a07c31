/* What a person says about findings. Nothing shows on screen before it is on disk. */
#include "core/review/triage.h"
#include "ui/actions.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/form.h"
#include "ui/marks.h"
#include "ui/views/findings.h"

/* The findings that a command is about. It holds their workspace, so a dialog can save after any reload. */
typedef struct {
    Workspace *workspace;
    GPtrArray *findings;
    Field field;
} Targets;

static void free_targets(Targets *targets)
{
    g_ptr_array_unref(targets->findings);
    workspace_unref(targets->workspace);
    g_free(targets);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Targets, free_targets)

static Closure closure_of(Targets *targets)
{
    return (Closure){.data = targets, .free = (GDestroyNotify)free_targets};
}

static Targets *targets_new(App *app, GPtrArray *taken)
{
    return g_memdup2(&(Targets){.workspace = workspace_ref(app->workspace), .findings = taken},
                     sizeof(Targets));
}

/* A record must describe the right code, which for a file outside HEAD only git's listing can tell. */
static bool needs_git(const GPtrArray *findings)
{
    const Finding *first = findings->len == 1 ? findings->pdata[0] : NULL;
    g_autoptr(Content) content = first && first->path && first->origin->diff
                                     ? diff_new_content(first->origin->diff, first->path)
                                     : NULL;
    return !first || (content ? content->kind == CONTENT_PENDING : first->origin->sarif != NULL);
}

static Targets *find_targets(App *app)
{
    g_autoptr(GPtrArray) findings = findings_targets(app);
    if (findings->len && !(app->workspace->needs & NEED_GIT) && needs_git(findings)) {
        g_clear_pointer(&findings, g_ptr_array_unref);
        if (!app_await_git(app))
            return NULL;
        findings = findings_targets(app);
    }
    if (findings->len)
        return targets_new(app, g_steal_pointer(&findings));
    app_flash(app, ROLE_WARN, "No finding is selected.");
    return NULL;
}

/* After a reload, what was typed is meant for the findings that the screen has followed, if it could. */
static void catch_up(App *app, Targets *targets)
{
    if (targets->workspace == app->workspace)
        return;
    g_autoptr(GPtrArray) now = g_ptr_array_new();
    EACH (Finding, finding, targets->findings) {
        Finding *same = review_counterpart(app->workspace->review, targets->workspace->review, finding);
        if (!same) {
            app_flash(app, ROLE_WARN,
                      "Saved, but that finding is no longer loaded: this shows if it comes back.");
            return;
        }
        g_ptr_array_add(now, same);
    }
    g_ptr_array_unref(targets->findings);
    targets->findings = g_steal_pointer(&now);
    workspace_unref(targets->workspace);
    targets->workspace = workspace_ref(app->workspace);
}

static bool save_remarks(App *app, const Targets *targets, GArray *remarks)
{
    g_autoptr(GError) error = NULL;
    Key step = {0};
    triage_save(&step, targets->workspace->review, remarks, &error);
    return app_saved(app, targets->workspace, step, error);
}

static bool set_on_all(App *app, Targets *targets, const char *name, const char *value)
{
    catch_up(app, targets);
    g_autoptr(GArray) remarks = remarks_new();
    EACH (Finding, finding, targets->findings)
        remarks_add(remarks, finding, name, value);
    return save_remarks(app, targets, remarks);
}

static void go_on(App *app, const Targets *targets, const char *what)
{
    guint count = targets->findings->len;
    if (count > 1 || targets->findings->pdata[0] != app->findings->selected)
        app_flash(app, ROLE_GOOD, "%u finding%s: %s. %s undoes it.", count, plural(count), what,
                  action_key(app, "undo").text);
    findings_clear_selection(app);
    if (app->progress.total && app->progress.triaged == app->progress.total)
        app_flash(app, ROLE_GOOD, "All %u are triaged. %s hands the review back.", app->progress.total,
                  action_key(app, "export").text);
    findings_next_open(app);
}

void judge_finding(App *app, int status)
{
    g_autoptr(Targets) targets = find_targets(app);
    const Finding *only = targets && targets->findings->len == 1 ? targets->findings->pdata[0] : NULL;
    if (only && subject_value(only->subject, SET_MERGED))
        app_flash(app, ROLE_WARN, "It is merged, so the other finding's verdict counts. %s parts them.",
                  action_key(app, "merge").text);
    else if (only && !status && only->origin->kind == ORIGIN_PERSON)
        set_on_all(app, targets, SET_ADDED, NULL);
    else if (targets && set_on_all(app, targets, SET_STATUS, status ? STATUS_NAMES[status] : NULL) && status)
        go_on(app, targets, STATUS_NAMES[status]);
}

void accept_verdict(App *app, G_GNUC_UNUSED int unused)
{
    g_autoptr(Targets) targets = find_targets(app);
    g_autoptr(GArray) remarks = remarks_new();
    EACH (Finding, finding, targets ? targets->findings : NULL)
        if (finding_is_open(finding) && finding_status(finding))
            remarks_add(remarks, finding, SET_STATUS, STATUS_NAMES[finding_status(finding)]);
    if (targets && !remarks->len)
        app_flash(app, ROLE_WARN, "There is no verdict from the source, and no stale one, to accept.");
    else if (targets && save_remarks(app, targets, remarks))
        go_on(app, targets, "accepted where there was a verdict");
}

static bool accept_note(App *app, const char *text, gpointer targets)
{
    return set_on_all(app, targets, SET_NOTE, text);
}

void write_note(App *app, G_GNUC_UNUSED int unused)
{
    Targets *targets = find_targets(app);
    if (targets)
        prompt_open(app, (PromptSpec){.label = "Note:",
                                      .text = targets->findings->len == 1
                                                  ? finding_note(targets->findings->pdata[0])
                                                  : NULL,
                                      .accept = accept_note,
                                      .is_long = true,
                                      .closure = closure_of(targets)});
}

static const char *object_to_place(App *app, Field field, const char *const values[FIELD_COUNT])
{
    Review *review = app->workspace->review;
    const char *path = review->places.diff && (field == FIELD_FILE || field == FIELD_LINE)
                           ? places_find(&review->places, values[FIELD_FILE], MATCH_WRITTEN)
                           : NULL;
    const Content *content = path ? review_content(review, path) : NULL;
    if (content && field == FIELD_FILE)
        return content->kind == CONTENT_ABSENT && !diff_change(review->places.diff, path)
                   ? "is not in this revision"
                   : NULL;
    return content && content->kind == CONTENT_TEXT &&
                   g_ascii_strtoull(values[FIELD_LINE], NULL, 10) > MAX(content->lines, 1)
               ? "is past the end of the file"
               : NULL;
}

static bool accept_addition(App *app, const char *const values[FIELD_COUNT], G_GNUC_UNUSED unsigned changed,
                            gpointer data)
{
    const Targets *targets = data;
    if (str_blank(values[FIELD_SEVERITY]) || str_blank(values[FIELD_FILE]) || str_blank(values[FIELD_LINE]) ||
        (str_blank(values[FIELD_TITLE]) && str_blank(values[FIELD_FAILURE]))) {
        app_flash(app, ROLE_BAD, "A finding needs a severity, a file, a line, and a title or a failure.");
        return false;
    }
    g_autoptr(GError) error = NULL;
    Key step = {0}, key = {0};
    triage_add(&step, &key, targets->workspace->review, values, &error);
    if (!app_saved(app, targets->workspace, step, error))
        return false;
    const Review *review = app->workspace->review;
    findings_go_to(app, g_hash_table_lookup(review->by_subject, store_find(review->store, key.hex)));
    return true;
}

void add_finding(App *app, G_GNUC_UNUSED int unused)
{
    Reader *reader = app_await_git(app) ? app_reader(app) : NULL;
    if (!reader)
        return;
    /* The reader may show the file as it was before a repair. */
    Finding place = {.origin = &(Origin){.diff = reader->diff},
                     .path = reader->file->path,
                     .line = MAX(reader_line(reader), 1)};
    g_autofree char *line = g_strdup_printf("%u", review_current_line(app->workspace->review, &place));
    form_open(app, (FormSpec){.title = "Add a finding",
                              .first = FIELD_TITLE,
                              .accept = accept_addition,
                              .object = object_to_place,
                              .closure = closure_of(targets_new(app, g_ptr_array_new())),
                              .values = {[FIELD_SEVERITY] = "P2",
                                         [FIELD_FILE] = place.path,
                                         [FIELD_LINE] = line,
                                         [FIELD_TITLE] = lenses_question(app)}});
}

static bool accept_edits(App *app, const char *const values[FIELD_COUNT], unsigned changed, gpointer data)
{
    Targets *targets = data;
    catch_up(app, targets);
    Finding *finding = targets->findings->pdata[0];
    g_autoptr(GArray) remarks = remarks_new();
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (changed & 1U << field)
            remarks_add(remarks, finding, FIELDS[field].key,
                        g_str_equal(values[field], str_or(finding_said(finding, field), "")) ? NULL
                                                                                             : values[field]);
    return save_remarks(app, targets, remarks);
}

static void check_value(App *app, const char *text, gpointer data)
{
    const Targets *targets = data;
    if (field_complaint(targets->field, text))
        app_flash(app, ROLE_WARN, "%s: %s.", FIELDS[targets->field].label,
                  field_complaint(targets->field, text));
}

static bool accept_value(App *app, const char *text, gpointer data)
{
    Targets *targets = data;
    check_value(app, text, data);
    return !field_complaint(targets->field, text) &&
           set_on_all(app, targets, FIELDS[targets->field].key, text);
}

static void ask_value(App *app, const MenuItem *item, gpointer data)
{
    const Targets *chosen = data;
    Targets targets = {.workspace = workspace_ref(chosen->workspace),
                       .findings = g_ptr_array_ref(chosen->findings),
                       .field = (Field)item->number};
    g_autofree char *label = g_strdup_printf("%s of %u findings:", item->text, chosen->findings->len);
    prompt_open(app, (PromptSpec){.label = label,
                                  .accept = accept_value,
                                  .change = check_value,
                                  .is_long = true,
                                  .closure = closure_of(g_memdup2(&targets, sizeof targets))});
}

void edit_finding(App *app, G_GNUC_UNUSED int unused)
{
    Targets *targets = find_targets(app);
    if (targets && targets->findings->len > 1) {
        Menu *menu = menu_open(
            app,
            (MenuSpec){.title = "Fill which field?", .accept = ask_value, .closure = closure_of(targets)});
        for (Field field = 0; field < FIELD_COUNT; field++)
            menu_add(menu,
                     (MenuItem){.text = FIELDS[field].label, .detail = FIELDS[field].key, .number = field});
    } else if (targets) {
        Finding *finding = targets->findings->pdata[0];
        FormSpec spec = {.title = "Edit the finding",
                         .first = FIELD_TITLE,
                         .accept = accept_edits,
                         .object = object_to_place,
                         .closure = closure_of(targets)};
        for (Field field = FIELD_COUNT; field-- > 0;) {
            spec.values[field] = finding_text(finding, field);
            spec.originals[field] = finding_said(finding, field);
            spec.first = field_complaint(field, spec.values[field]) ? field : spec.first;
        }
        spec.values[FIELD_FILE] =
            str_or(subject_value(finding->subject, FIELDS[FIELD_FILE].key), spec.values[FIELD_FILE]);
        form_open(app, spec);
    }
}

void toggle_older(App *app, G_GNUC_UNUSED int unused)
{
    g_autoptr(Targets) targets = find_targets(app);
    if (targets)
        set_on_all(app, targets, FIELDS[FIELD_ATTRIBUTED].key,
                   finding_is_attributed(targets->findings->pdata[0]) ? "false" : "true");
}

/* The last of the findings is the one to keep. */
static void accept_merge(App *app, gpointer data)
{
    const Targets *targets = data;
    Finding *kept = g_ptr_array_steal_index(targets->findings, targets->findings->len - 1);
    g_autoptr(GError) error = NULL;
    Key step = {0};
    triage_merge(&step, targets->workspace->review, kept, targets->findings, &error);
    if (app_saved(app, targets->workspace, step, error))
        findings_clear_selection(app);
}

static void list_finding(Page *page, const char *symbol, Finding *finding)
{
    Pen pen = pen_capturing(g_string_new(NULL));
    g_autoptr(GString) text = pen.capture;
    g_autofree char *place = finding_place(finding);
    mark_finding(&pen, finding, ROLE_TEXT);
    g_string_append_printf(text, " (%s)", place);
    page_bullet(page, ROLE_TEXT, symbol, text->str);
}

void merge_duplicates(App *app, G_GNUC_UNUSED int unused)
{
    g_autoptr(Targets) targets = find_targets(app);
    Finding *kept = findings_current(app);
    if (!targets || !kept)
        return;
    if (!finding_needs_triage(kept)) {
        if (review_merged_into(app->workspace->review, kept) && set_on_all(app, targets, SET_MERGED, NULL))
            app_flash(app, ROLE_GOOD, "It stands on its own again.");
        return;
    }
    /* With a selection, those are merged; without, the ones that look alike. */
    g_ptr_array_remove(targets->findings, kept);
    if (!targets->findings->len)
        g_ptr_array_extend_and_steal(targets->findings, triage_duplicates(app->workspace->review, kept));
    if (!targets->findings->len) {
        app_flash(app, ROLE_MUTED, "Nothing near it says much the same. To merge others, select them first.");
        return;
    }
    Page *page = page_new();
    list_finding(page, "Keep ", kept);
    EACH (Finding, duplicate, targets->findings)
        list_finding(page, "Merge", duplicate);
    g_ptr_array_add(targets->findings, kept);
    confirm_open(app, "Merge these as one defect?", page, accept_merge,
                 closure_of(g_steal_pointer(&targets)));
}

void undo_step(App *app, G_GNUC_UNUSED int unused)
{
    if (!app->undo->len) {
        app_flash(app, ROLE_MUTED, "There is nothing to undo in this session.");
        return;
    }
    Workspace *workspace = app->workspace;
    Key step = g_array_index(app->undo, Key, app->undo->len - 1);
    g_autoptr(GError) error = NULL;
    store_undo(workspace->store, step.hex, &error);
    if (!app_saved(app, workspace, (Key){0}, error))
        return;
    g_array_set_size(app->undo, app->undo->len - 1);
    app_flash(app, ROLE_GOOD, "Undone.");
    const Batch *batch = g_hash_table_lookup(workspace->store->batches, step.hex);
    const Subject *subject = batch && batch->subjects->len ? batch->subjects->pdata[0] : NULL;
    Finding *finding = g_hash_table_lookup(workspace->review->by_subject, subject);
    if (finding)
        findings_go_to(app, finding);
    EACH (Chain, chain, subject ? workspace->walk->chains : NULL)
        if (g_str_equal(chain->subject.hex, subject->id))
            repair_go_to(app, chain);
}
