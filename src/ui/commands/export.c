/* The export dialog: a preview of each format, or what blocks it. */
#include "core/export/export.h"
#include "core/review/triage.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/dialog.h"
#include "ui/views/findings.h"

enum { DIALOG_WIDTH = 130, HEADING_ROWS = 3, LISTED_UNREAD = 200, WRAPPED_BLOCKER_ROWS = 4 };

typedef struct {
    const Exporter *exporter;
    Decision decision;
    Export *export;
    Content *preview;
    List list;
    int height;
    Rect tabs;
} Exporting;

static void remake(App *app, Exporting *exporting)
{
    g_clear_pointer(&exporting->export, export_free);
    g_clear_pointer(&exporting->preview, content_unref);
    exporting->export = export_make(app->workspace, exporting->exporter, exporting->decision);
    exporting->preview = content_new(
        g_bytes_new_static(exporting->export->text->str, exporting->export->text->len), MODE_FILE, NULL);
}

/* What is saved must be about the files as they are now. */
static void keep_current(App *app, Exporting *exporting)
{
    if (exporting->export->workspace != app->workspace)
        remake(app, exporting);
}

static guint row_count(const Exporting *exporting)
{
    return MAX(exporting->export->blockers->len, exporting->preview->lines);
}

static void draw_heading(const Exporting *exporting, Rect area)
{
    Pen pen = pen_at(area, 0);
    for (const Exporter *exporter = EXPORTERS; exporter->name; exporter++)
        pen_printf(&pen, exporter == exporting->exporter ? ROLE_TAB : ROLE_MUTED, " %s ", exporter->name);
    if (exporting->decision)
        pen_put_right(&pen, ROLE_WARN,
                      exporting->decision == DECISION_PASS ? "you say: pass " : "you say: fail ", 0);
    pen = pen_at(area, 1);
    pen_printf(&pen, ROLE_MUTED, " %s", exporting->exporter->purpose);
    pen = canvas_rule((Rect){area.top + 2, area.left, area.height > 2, area.width}, ROLE_BORDER);
    guint blockers = exporting->export->blockers->len;
    if (blockers)
        pen_printf(&pen, ROLE_BAD, " ✗ %u thing%s in the way ", blockers, plural(blockers));
    else
        pen_printf(&pen, ROLE_GOOD, " ✓ ready, %u line%s ", exporting->preview->lines,
                   plural(exporting->preview->lines));
}

/* The list has one row for each; the one under the cursor is spelled out below it. */
static void draw_blocker_in_full(const Exporting *exporting, Rect *area)
{
    const Blocker *blocker = exporting->export->blockers->pdata[exporting->list.cursor];
    g_autofree char *name = blocker_name(blocker);
    g_autoptr(Page) page = page_new();
    page_start(page, 0);
    static const char *const remedies[] = {[DECISION_NONE] = "",
                                           [DECISION_PASS] = " p passes it, and f fails it.",
                                           [DECISION_FAIL] = " f reports this to the pipeline."};
    page_printf(page, ROLE_WARN, "%s%s.%s", name, blocker->reason, remedies[blocker->lifted_by]);
    Rect below = rect_inset(*area, 0, 1);
    below.height = MIN(WRAPPED_BLOCKER_ROWS, area->height / 2);
    area->height -= below.height;
    below.top += area->height;
    page_draw(page, below, &(int){0}, NULL, false);
}

static void draw(App *app, gpointer state, Rect screen)
{
    Exporting *exporting = state;
    keep_current(app, exporting);
    const GPtrArray *blockers = exporting->export->blockers;
    Rect area = dialog_box(screen, screen.height, DIALOG_WIDTH, "Export",
                           blockers->len ? "tab format, enter go there, p pass, f fail, esc close"
                                         : "tab format, enter save, y copy, p pass, f fail, esc close");
    draw_heading(exporting, area);
    exporting->tabs = (Rect){area.top, area.left, 1, area.width};
    area = (Rect){area.top + HEADING_ROWS, area.left, MAX(area.height - HEADING_ROWS, 0), area.width};
    list_move(&exporting->list, row_count(exporting), 0);
    if (blockers->len)
        draw_blocker_in_full(exporting, &area);
    exporting->height = area.height;
    list_follow(&exporting->list, row_count(exporting), area.height);
    for (guint i = exporting->list.top;
         i < MIN(exporting->list.top + (guint)area.height, row_count(exporting)); i++) {
        Pen pen = list_row_pen(&exporting->list, area, i, blockers->len > 0);
        Line line = content_line(exporting->preview, i + 1);
        const Blocker *blocker = blockers->len ? blockers->pdata[i] : NULL;
        g_autofree char *name = blocker ? blocker_name(blocker) : NULL;
        if (blocker)
            pen_printf(&pen, ROLE_TEXT, " %s%s", name, blocker->reason);
        else
            pen_span(&pen, pen.base, line.text, line.end);
        pen_finish(&pen);
    }
    canvas_scrollbar(area, exporting->list.top, row_count(exporting), ROLE_ACCENT);
}

static char *expand_home(const char *path)
{
    return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL) : g_strdup(path);
}

static void warn_if_present(App *app, const char *text, G_GNUC_UNUSED gpointer unused)
{
    g_autofree char *expanded = expand_home(text);
    g_autofree char *path = g_canonicalize_filename(expanded, app->workspace->inputs.request->directory);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        app_flash(app, ROLE_WARN, "That file exists, and Enter replaces it.");
}

static bool save_to(App *app, const char *text, gpointer state)
{
    Exporting *exporting = state;
    g_autofree char *path = expand_home(text);
    g_autoptr(GError) error = NULL;
    keep_current(app, exporting);
    if (exporting->export->blockers->len) {
        app_flash(app, ROLE_BAD, "Not saved: something has changed, and now blocks the export.");
    } else if (export_save(exporting->export, path, &error)) {
        app_flash(app, ROLE_GOOD, "Saved %s", path);
        dialog_close(app, exporting);
    } else {
        app_flash(app, ROLE_BAD, "Not saved: %s", error->message);
    }
    return !error;
}

static void decide_pass(App *app, gpointer state)
{
    ((Exporting *)state)->decision = DECISION_PASS;
    remake(app, state);
}

static void ask_to_pass(App *app, Exporting *exporting)
{
    g_autoptr(GPtrArray) unread = triage_unread(app->workspace->review);
    Page *page = page_new();
    page_line(page, ROLE_TEXT,
              "You are about to say that this slice passes. A packet that the pipeline accepts cannot be "
              "taken back.");
    page_gap(page);
    page_start(page, 0);
    page_printf(page, unread->len ? ROLE_WARN : ROLE_GOOD,
                unread->len ? "%u changed file%s not marked as read:"
                            : "Every changed file is marked as read.",
                unread->len, unread->len == 1 ? " is" : "s are");
    for (guint i = 0; i < MIN(unread->len, LISTED_UNREAD); i++)
        page_bullet(page, ROLE_TEXT, " ·", unread->pdata[i]);
    page_line(page, ROLE_MUTED, unread->len > LISTED_UNREAD ? " and more" : NULL);
    confirm_open(app, "Pass the slice?", page, decide_pass, (Closure){.data = exporting});
}

static void proceed(App *app, Exporting *exporting)
{
    const GPtrArray *blockers = exporting->export->blockers;
    const Blocker *blocker =
        blockers->len ? blockers->pdata[MIN(exporting->list.cursor, blockers->len - 1)] : NULL;
    if (!blocker) {
        g_autofree char *path = g_strconcat("~/coldread-", exporting->exporter->file_name, NULL);
        prompt_open(app, (PromptSpec){.label = "Save as:",
                                      .text = path,
                                      .accept = save_to,
                                      .change = warn_if_present,
                                      .closure = {.data = exporting}});
        warn_if_present(app, path, NULL);
    } else if (blocker->lifted_by == DECISION_PASS) {
        ask_to_pass(app, exporting);
    } else {
        app_flash(app, ROLE_WARN, "%s%s.", blocker->finding || blocker->chain ? "This one " : "",
                  blocker->reason);
        if (blocker->chain)
            repair_go_to(app, blocker->chain);
        else if (blocker->finding)
            findings_go_to(app, blocker->finding);
        else
            app_show(app, VIEW_CHECKS);
        dialog_close(app, exporting);
    }
}

static void step_format(App *app, Exporting *exporting, int direction)
{
    gssize count = 0;
    while (EXPORTERS[count].name)
        count++;
    exporting->exporter = &EXPORTERS[(exporting->exporter - EXPORTERS + count + direction) % MAX(count, 1)];
    exporting->list = (List){0};
    remake(app, exporting);
}

static void click_tab(App *app, Exporting *exporting, const Input *input)
{
    int edge = exporting->tabs.left;
    for (const Exporter *exporter = EXPORTERS;
         exporter->name && rect_holds(exporting->tabs, input->y, input->x); exporter++) {
        edge += string_width(exporter->name) + 2;
        if (input->x < edge) {
            step_format(app, exporting, (int)(exporter - exporting->exporter));
            return;
        }
    }
}

static void handle(App *app, gpointer state, const Input *input)
{
    Exporting *exporting = state;
    keep_current(app, exporting);
    switch (input->pasted ? PRESS_NONE : input->key) {
    case PRESS_ESCAPE:
    case 'q': dialog_close(app, exporting); break;
    case PRESS_TAB:
    case PRESS_RIGHT:
    case 'l': step_format(app, exporting, 1); break;
    case PRESS_BACK_TAB:
    case PRESS_LEFT:
    case 'h': step_format(app, exporting, -1); break;
    case PRESS_CLICK: click_tab(app, exporting, input); break;
    case PRESS_ENTER: proceed(app, exporting); break;
    case 'p': ask_to_pass(app, exporting); break;
    case 'f':
        exporting->decision = exporting->decision == DECISION_FAIL ? DECISION_NONE : DECISION_FAIL;
        remake(app, exporting);
        break;
    case 'y':
        if (exporting->export->text->len)
            copy_to_clipboard(app, exporting->export->text->str);
        break;
    default: list_move(&exporting->list, row_count(exporting), dialog_motion(input, exporting->height, true));
    }
}

static void free_exporting(gpointer state)
{
    Exporting *exporting = state;
    content_unref(exporting->preview);
    export_free(exporting->export);
    g_free(exporting);
}

void open_export(App *app, G_GNUC_UNUSED int unused)
{
    static const DialogType type = {.draw = draw, .handle = handle, .free = free_exporting};
    if (!app_await_git(app))
        return;
    const Run *run = slice_cycle_run(app->workspace->slice);
    Exporting *exporting = g_new0(Exporting, 1);
    exporting->exporter = exporter_named(run && run->slot        ? "call"
                                         : app->workspace->slice ? "gate"
                                                                 : "markdown");
    remake(app, exporting);
    dialog_open(app, &type, exporting);
}
