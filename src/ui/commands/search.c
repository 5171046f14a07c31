/* Searching a pane. In a diff the search runs on through the other files, in slices. */
#include "core/review/lenses.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/dialog.h"

typedef struct {
    Reader *reader;
    Reader *scout; /* reads the other files, so that the screen stays until there is a match */
    Workspace *workspace;
    int direction;
    bool safeguards; /* else the needle */
    bool wrapped;
    guint files_left;
    gint64 row; /* the last one looked at, or -1 at a file's start */
} Seek;

static void free_seek(gpointer data)
{
    Seek *seek = data;
    if (seek->scout)
        reader_free(seek->scout);
    workspace_unref(seek->workspace);
    g_free(seek);
}

static void arrive(const Seek *seek, const Reader *found_in, const Row *row, Side side, gsize offset)
{
    Reader *reader = seek->reader;
    if (found_in == reader)
        reader_go_to_row(reader, (guint)seek->row);
    else
        reader_open(reader, reader->diff, found_in->file->path, side, row->line[side], NULL);
    if (!seek->safeguards && side == row_side(row))
        reader_point_at(reader, offset);
}

static bool try_row(App *app, const Seek *seek, const Reader *reader, const Row *row)
{
    for (int side = SIDE_NEW; row->kind == ROW_CODE && side >= SIDE_OLD; side--) {
        if (!row->line[side] || (side == SIDE_OLD && !row->changed))
            continue;
        Line line = shown_line(reader->file, (Side)side, row->line[side]);
        gsize length = (gsize)(line.end - line.text);
        const char *kind =
            seek->safeguards && side == SIDE_OLD && !row->continued ? removed_safeguard(line) : NULL;
        const char *match = seek->safeguards || row->continued
                                ? NULL
                                : needle_find(app->needle, line.text, line.text + length, NULL);
        if (kind)
            app_flash(app, ROLE_WARN, "A removed %s: where does what it ensured live now?", kind);
        if (kind || match) {
            arrive(seek, reader, row, (Side)side, match ? (gsize)(match - line.text) : 0);
            return true;
        }
    }
    return false;
}

static void add_no_pins(G_GNUC_UNUSED Reader *reader, G_GNUC_UNUSED gpointer unused)
{
}

static bool scout_next_file(Seek *seek)
{
    const Reader *last = seek->scout ? seek->scout : seek->reader;
    const GPtrArray *changes = seek->reader->diff->changes;
    const Change *current = diff_change(seek->reader->diff, last->file->path);
    if (!seek->files_left--)
        return false;
    guint index = current ? (current->index + changes->len + (guint)seek->direction) % changes->len : 0;
    seek->scout = seek->scout ? seek->scout : reader_new(seek->reader->reading, add_no_pins, NULL);
    reader_open(seek->scout, seek->reader->diff, ((const Change *)changes->pdata[index])->path, SIDE_NEW, 0,
                NULL);
    seek->row = -1;
    return true;
}

static bool step_seek(App *app, gpointer data, gint64 deadline)
{
    Seek *seek = data;
    if (app->workspace != seek->workspace) {
        /* A reload has replaced the diff: start again from the cursor. */
        workspace_unref(seek->workspace);
        seek->workspace = workspace_ref(app->workspace);
        g_clear_pointer(&seek->scout, reader_free);
        seek->row = reader_row(seek->reader) ? seek->reader->list.cursor : 0;
        seek->files_left = seek->reader->file ? seek->reader->diff->changes->len : 0;
    }
    while (seek->reader->file && g_get_monotonic_time() < deadline) {
        Reader *reader = seek->scout ? seek->scout : seek->reader;
        reader_settle(reader);
        const GArray *rows = reader->layout.rows;
        seek->row = seek->row >= 0        ? seek->row + seek->direction
                    : seek->direction > 0 ? 0
                                          : (gint64)rows->len - 1;
        if (seek->row >= 0 && seek->row < rows->len) {
            if (try_row(app, seek, reader, &g_array_index(rows, Row, seek->row)))
                return true;
        } else if (!seek->scout && !seek->wrapped && !diff_change(reader->diff, reader->file->path)) {
            seek->wrapped = true; /* a file outside the diff is searched round once by itself */
            seek->row = -1;
        } else if (!scout_next_file(seek)) {
            app_flash(app, ROLE_WARN,
                      seek->safeguards ? "The diff removes no guard, check, clean-up or test."
                                       : "\"%s\" is not in the diff.",
                      app->search);
            return true;
        }
    }
    return !seek->reader->file;
}

static void start_seek(App *app, Reader *reader, int direction, bool safeguards)
{
    reader_settle(reader);
    Seek seek = {.reader = reader,
                 .workspace = workspace_ref(app->workspace),
                 .direction = direction,
                 .safeguards = safeguards,
                 .files_left = reader->diff->changes->len,
                 .row = reader->list.cursor};
    app_start_task(app, (Task){.step = step_seek,
                               .free = free_seek,
                               .data = g_memdup2(&seek, sizeof seek),
                               .label = "Searching"});
}

void seek_safeguard(App *app, G_GNUC_UNUSED int unused)
{
    Reader *reader = app_reader(app);
    if (reader)
        start_seek(app, reader, 1, true);
}

static bool search_page(App *app, Pane *pane, int direction)
{
    g_autoptr(Page) page = page_new();
    pane->type->page(app, page);
    return page_search(page, rect_inset(pane->area, 0, 1), &pane->scroll, app->needle, direction);
}

void search_again(App *app, int direction)
{
    Pane *pane = app_focused(app);
    if (!app->search) {
        app_flash(app, ROLE_MUTED, "There is no search to repeat.");
        return;
    }
    app->needle = app->needle ? app->needle : needle_new(app->search);
    if (pane->reader && pane->reader->file)
        start_seek(app, pane->reader, direction, false);
    else if (!(pane->type->count ? pane_search(app, pane, direction) : search_page(app, pane, direction)))
        app_flash(app, ROLE_WARN, "\"%s\" is not in this pane.", app->search);
}

static bool accept_search(App *app, const char *text, G_GNUC_UNUSED gpointer unused)
{
    if (*text) {
        g_free(app->search);
        app->search = g_strdup(text);
        g_clear_pointer(&app->needle, needle_free);
    }
    search_again(app, 1);
    return true;
}

void ask_search(App *app, G_GNUC_UNUSED int unused)
{
    prompt_open(app, (PromptSpec){.label = "Search:", .accept = accept_search});
}
