/* The diff pane of the Findings view: the selected finding's file, with findings and steps pinned in it. */
#include "ui/views/findings.h"

#include "core/review/sarif.h"
#include "ui/actions.h"
#include "ui/dialogs/dialog.h"
#include "ui/marks.h"

enum { MOST_PINS = 300 };

static const char *step_path(App *app, const SarifPlace *step)
{
    return places_find(&app->workspace->review->places, step->path, MATCH_SUFFIX);
}

static void pin_finding(App *app, Reader *reader, Finding *finding)
{
    bool current = finding == app->findings->selected;
    if (finding->origin->diff == reader->diff && (current || !finding->origin->predates_diff))
        reader_pin(
            reader,
            (Pin){.side = SIDE_NEW, .line = finding_line(finding), .finding = finding, .current = current});
    else if (reader->diff == app->workspace->diff && !finding->origin->predates_diff)
        reader_pin(reader, (Pin){.side = SIDE_NEW,
                                 .line = review_current_line(app->workspace->review, finding),
                                 .finding = finding,
                                 .current = current});
}

void findings_add_pins(Reader *reader, gpointer data)
{
    App *app = data;
    const FindingsView *view = app->findings;
    const char *path = reader->file->path;
    if (view->selected && str_is(finding_path(view->selected), path))
        pin_finding(app, reader, view->selected);
    EACH (Finding, finding, review_in_file(app->workspace->review, path))
        if (finding != view->selected && reader->pins->len < MOST_PINS && str_is(finding_path(finding), path))
            pin_finding(app, reader, finding);
    for (guint i = 0; view->steps && i < view->steps->len; i++) {
        const SarifPlace *step = &g_array_index(view->steps, SarifPlace, i);
        if (str_is(step_path(app, step), path))
            reader_pin(reader, (Pin){.side = SIDE_NEW,
                                     .line = step->line,
                                     .text = g_strdup_printf("step %u: %s", i + 1, step->message),
                                     .current = (int)i == view->step});
    }
}

char *findings_remark_on(Finding *finding)
{
    char *why = review_why_unplaced(finding);
    if (why || !finding->origin->predates_diff)
        return why;
    return g_strdup("This is the file after the repair. What the validator saw is not known, so the line may "
                    "have moved.");
}

void findings_show_selected(App *app)
{
    const FindingsView *view = app->findings;
    Finding *finding = view->selected;
    Reader *reader = findings_reader(app);
    g_autofree char *remark = findings_remark_on(finding);
    reader_open(reader, finding->origin->diff, finding_path(finding), SIDE_NEW, finding_line(finding),
                remark);
}

void findings_step(App *app, int direction)
{
    FindingsView *view = app->findings;
    if (!view->steps || !view->steps->len) {
        app_flash(app, ROLE_MUTED,
                  view->selected ? "This finding has no code flow or related location."
                                 : "No finding is selected.");
        return;
    }
    int stops = (int)view->steps->len + 1;
    view->step = (view->step + 1 + direction + stops) % stops - 1;
    app_pane(app, VIEW_FINDINGS, FINDINGS_DETAIL)->follows = true;
    if (view->step < 0) {
        findings_show_selected(app);
        return;
    }
    const SarifPlace *step = &g_array_index(view->steps, SarifPlace, view->step);
    g_autofree char *remark =
        step_path(app, step) ? NULL
                             : g_strdup_printf("Step %d is in %s, which is not a file of this repository.",
                                               view->step + 1, str_or(step->uri, "no file"));
    reader_open(findings_reader(app), app->workspace->diff, step_path(app, step), SIDE_NEW, step->line,
                remark);
}

static Finding *pinned_under_cursor(App *app)
{
    Reader *reader = findings_reader(app);
    const Row *row = app_focused(app)->reader == reader ? reader_row(reader) : NULL;
    return row && row->kind == ROW_PIN ? g_array_index(reader->pins, Pin, row->detail).finding : NULL;
}

Finding *findings_current(App *app)
{
    Finding *pinned = pinned_under_cursor(app);
    return pinned || app_pane(app, VIEW_FINDINGS, FINDINGS_LIST)->hidden ? pinned : app->findings->selected;
}

static void open_pin(App *app)
{
    findings_go_to(app, pinned_under_cursor(app));
}

static void describe_empty_diff(App *app, Page *page)
{
    const Workspace *workspace = app->workspace;
    const char *remark = findings_reader(app)->remark;
    page_line(page, remark ? ROLE_WARN : ROLE_MUTED,
              remark                           ? remark
              : !workspace->diff               ? "There is no repository, so there is no diff."
              : !(workspace->needs & NEED_GIT) ? "Asking git what has changed…"
                                               : "Nothing has changed.");
    if (!remark && workspace->diff && !workspace->slice && !workspace->inputs.runs->len &&
        workspace_is_complete(workspace))
        page_line(page, ROLE_MUTED,
                  "To review a branch, run: coldread --base main. To look around, run: coldread demo.");
}

static void draw_diff_title(App *app, Pen *pen)
{
    Reader *reader = findings_reader(app);
    const Slice *slice = app->workspace->slice;
    bool is_legacy = slice && !slice->state->extended && !app->workspace->inputs.request->base;
    reader_draw_title(reader, pen,
                      reader->diff != app->workspace->diff ? "before the repair"
                      : is_legacy ? (state_is_whole(slice->state) ? "against HEAD: legacy state"
                                                                  : "against HEAD: broken state")
                                  : NULL);
}

const PaneType FINDINGS_DIFF_PANE = {.title = draw_diff_title,
                                     .on_right = true,
                                     .weight = 2,
                                     .stacked_weight = 9,
                                     .page = describe_empty_diff,
                                     .open = open_pin};
