/* Moving in a diff, and changing how much of it shows. */
#include "ui/commands/commands.h"
#include "ui/diff/words.h"
#include "ui/views/views.h"

enum { CONTEXT_STEP = 5, GAP_STEP = 20, SIDEWAYS_STEP = 16 };

static void refresh_readers(App *app)
{
    for (ViewId view = 0; view < VIEW_COUNT; view++)
        for (Pane *pane = app->views[view].panes; pane < app->views[view].panes + MOST_PANES; pane++)
            if (pane->reader)
                reader_refresh(pane->reader, pane->reader->diff);
}

void toggle_reading(App *app, int which)
{
    bool *settings[] = {[READING_SPLIT] = &app->reading.split,
                        [READING_WRAP] = &app->reading.wrap,
                        [READING_SPACE] = &app->reading.ignore_space};
    *settings[which] = !*settings[which];
    refresh_readers(app);
}

/* With no file open, as when a finding cannot be placed, stepping starts at the first. */
static Reader *stepping_reader(App *app)
{
    Reader *reader =
        app_pane(app, app->view, app->view == VIEW_FINDINGS ? FINDINGS_DIFF : REPAIR_DIFF)->reader;
    if (!reader->diff && app->view == VIEW_FINDINGS)
        reader->diff = app->workspace->diff;
    return reader;
}

void step_hunk(App *app, int direction)
{
    if (!reader_step_hunk(stepping_reader(app), direction))
        app_flash(app, ROLE_MUTED, "That is the %s hunk.", direction > 0 ? "last" : "first");
}

void step_file(App *app, int direction)
{
    if (!reader_step_file(stepping_reader(app), direction))
        app_flash(app, ROLE_MUTED, "That is the %s file.", direction > 0 ? "last" : "first");
}

void move_in_diff(App *app, int rows)
{
    Reader *reader = app_reader(app);
    if (reader)
        reader_move(reader, rows);
}

void scroll_sideways(App *app, int direction)
{
    Reader *reader = app_reader(app);
    if (reader)
        reader->shift = CLAMP(reader->shift + direction * SIDEWAYS_STEP, 0, LIMIT_LINE_BYTES);
}

void change_context(App *app, int direction)
{
    Reader *reader = app_reader(app);
    if (!reader)
        return;
    guint context = app->reading.context, line = reader_line(reader);
    app->reading.context = direction > 0 ? context + CONTEXT_STEP : context - MIN(context, CONTEXT_STEP);
    /* The cursor's own line gets the context too, in case it is outside every hunk. */
    reader_collapse(reader);
    if (direction > 0 && line && !edits_cover(reader->file->edits, line, 0))
        reader_expand(reader, (Stretch){.first = line - MIN(line - 1, app->reading.context + CONTEXT_STEP),
                                        .last = line + app->reading.context + CONTEXT_STEP});
    refresh_readers(app);
    app_flash(app, ROLE_MUTED, "%u line%s of context.", app->reading.context, plural(app->reading.context));
}

void expand_function(App *app, G_GNUC_UNUSED int unused)
{
    Reader *reader = app_reader(app);
    guint start = reader ? content_function_start(reader->file->new, reader_line(reader)) : 0;
    if (start)
        reader_expand(reader,
                      (Stretch){.first = start, .last = content_function_end(reader->file->new, start)});
    else if (reader)
        app_flash(app, ROLE_MUTED, "No function seems to enclose this line.");
}

void toggle_whole_file(App *app, G_GNUC_UNUSED int unused)
{
    Reader *reader = app_reader(app);
    guint count = reader ? reader->opened->len : 0;
    if (count && g_array_index(reader->opened, Stretch, count - 1).last == G_MAXUINT)
        reader_collapse(reader);
    else if (reader)
        reader_expand(reader, (Stretch){.first = 1, .last = G_MAXUINT});
}

bool expand_gap(Reader *reader)
{
    const Row *row = reader_row(reader);
    if (!row || row->kind != ROW_GAP)
        return false;
    Stretch hidden = {.first = row->line[SIDE_NEW], .last = row->line[SIDE_NEW] + row->detail - 1};
    guint step = MIN(row->detail, GAP_STEP);
    if (hidden.last < reader->file->new->lines)
        reader_expand(reader, (Stretch){.first = hidden.last + 1 - step, .last = hidden.last});
    if (hidden.first > 1 || hidden.last == reader->file->new->lines)
        reader_expand(reader, (Stretch){.first = hidden.first, .last = hidden.first + step - 1});
    return true;
}

void step_word(App *app, int direction)
{
    Reader *reader = app_reader(app);
    if (!reader)
        return;
    Line line = reader_text(reader), word = reader_word(reader);
    Line next = word_near(line, (gsize)((direction > 0 ? word.end : word.text) - line.text), direction);
    if (next.text < next.end)
        reader_point_at(reader, (gsize)(next.text - line.text));
    app->views[app->view].focus = app->view == VIEW_FINDINGS ? FINDINGS_DIFF : REPAIR_DIFF;
}
