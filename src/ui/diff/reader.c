#include "ui/diff/reader.h"

#include "ui/diff/words.h"

enum { LINES_AROUND_A_PLACE = 8 };

static void clear_pin(gpointer pin)
{
    g_free(((Pin *)pin)->text);
}

Reader *reader_new(const Reading *reading, void (*add_pins)(Reader *, gpointer), gpointer data)
{
    Reader reader = {.reading = reading,
                     .add_pins = add_pins,
                     .data = data,
                     .opened = g_array_new(false, false, sizeof(Stretch)),
                     .pins = g_array_new(false, false, sizeof(Pin)),
                     .word = -1};
    g_array_set_clear_func(reader.pins, clear_pin);
    return g_memdup2(&reader, sizeof reader);
}

static void load(Reader *reader, Diff *diff, const char *path)
{
    FileDiff *file = diff && path ? diff_file(diff, path, reader->reading->ignore_space) : NULL;
    g_clear_pointer(&reader->file, file_diff_unref);
    layout_clear(&reader->layout);
    g_array_set_size(reader->pins, 0);
    reader->file = file;
    reader->diff = diff;
    reader->stale = true;
}

void reader_free(Reader *reader)
{
    load(reader, NULL, NULL);
    g_clear_pointer(&reader->notes, g_ptr_array_unref);
    g_array_unref(reader->opened);
    g_array_unref(reader->pins);
    g_free(reader->remark);
    g_free(reader);
}

static void open_around(Reader *reader, guint line)
{
    const FileDiff *file = reader->file;
    /* Inside a hunk, the hunk's own context is enough. */
    guint margin = edits_cover(file->edits, line, 0)                          ? 0
                   : edits_cover(file->edits, line, reader->reading->context) ? HUNK_CONTEXT
                                                                              : LINES_AROUND_A_PLACE;
    if (line && line <= file->new->lines)
        g_array_append_vals(reader->opened,
                            &(Stretch){.first = line - MIN(line - 1, margin), .last = line + margin}, 1);
}

void reader_open(Reader *reader, Diff *diff, const char *path, Side side, guint line, const char *remark)
{
    char *kept_remark = g_strdup(remark);
    load(reader, diff, path);
    g_free(reader->remark);
    reader->remark = kept_remark;
    g_array_set_size(reader->opened, 0);
    if (reader->file)
        open_around(reader, side == SIDE_OLD ? edits_carry(reader->file->edits, line, NULL) : line);
    reader->list = (List){0};
    reader->shift = 0;
    reader->word = -1;
    reader->aim_side = side;
    reader->aim_line = line;
    reader->aim_row = -1;
}

static const Row *row_at(const Reader *reader, guint index)
{
    return reader->layout.rows && index < reader->layout.rows->len
               ? &g_array_index(reader->layout.rows, Row, index)
               : NULL;
}

void reader_reflow(Reader *reader)
{
    bool keeps_aim = reader->stale || (reader->file && reader->file->new->kind == CONTENT_PENDING);
    const Row *row = keeps_aim ? NULL : row_at(reader, reader->list.cursor);
    if (row) {
        reader->aim_side = row_side(row);
        reader->aim_line = row->line[reader->aim_side];
        reader->aim_row = (int)(reader->list.cursor - MIN(reader->list.top, reader->list.cursor));
    }
    reader->stale = true;
}

void reader_refresh(Reader *reader, Diff *diff)
{
    reader_reflow(reader);
    bool was_pending = reader->file && reader->file->new->kind == CONTENT_PENDING;
    load(reader, diff, reader->file ? reader->file->path : NULL);
    if (reader->file && was_pending && reader->aim_side == SIDE_NEW)
        open_around(reader, reader->aim_line);
}

void reader_pin(Reader *reader, Pin pin)
{
    g_array_append_val(reader->pins, pin);
}

void reader_expand(Reader *reader, Stretch stretch)
{
    reader_reflow(reader);
    g_array_append_val(reader->opened, stretch);
}

void reader_collapse(Reader *reader)
{
    reader_reflow(reader);
    g_array_set_size(reader->opened, 0);
    if (reader->file && reader->aim_side == SIDE_NEW)
        open_around(reader, reader->aim_line);
}

static int compare_pins(gconstpointer a, gconstpointer b)
{
    const Pin *first = a, *second = b;
    if (first->side != second->side)
        return (int)first->side - (int)second->side;
    return first->line != second->line ? (first->line > second->line) - (first->line < second->line)
                                       : second->current - first->current;
}

static void gather_notes(Reader *reader)
{
    g_clear_pointer(&reader->notes, g_ptr_array_unref);
    reader->notes = file_diff_notes(reader->file);
    if (reader->remark && content_is_known(reader->file->new))
        g_ptr_array_insert(reader->notes, 0, g_strdup(reader->remark));
    if (!reader->notes->len && diff_change(reader->diff, reader->file->path) &&
        file_diff_letter(reader->file) == ' ')
        g_ptr_array_add(reader->notes,
                        g_strdup("It is listed as changed, but its content is the same on both sides."));
}

void reader_settle(Reader *reader)
{
    if (!reader->stale || !reader->file)
        return;
    reader->stale = false;
    g_array_set_size(reader->pins, 0);
    reader->add_pins(reader, reader->data);
    g_array_sort(reader->pins, compare_pins);
    gather_notes(reader);
    if (!reader->file->edits->len && !reader->opened->len && !diff_change(reader->diff, reader->file->path))
        g_array_append_vals(reader->opened, &(Stretch){.first = 1, .last = G_MAXUINT}, 1);
    const Reading *reading = reader->reading;
    layout_build(&reader->layout, &(Shape){.file = reader->file,
                                           .notes = reader->notes,
                                           .opened = reader->opened,
                                           .pins = reader->pins,
                                           .context = reading->context,
                                           .split = reading->split,
                                           .wrap = reading->wrap,
                                           .width = MAX(reader->area.width, 20)});
    const Layout *layout = &reader->layout;
    bool in_file =
        reader->aim_line && reader->aim_line <= side_content(reader->file, reader->aim_side)->lines;
    guint row = in_file || (reader->aim_line && reader->aim_row >= 0)
                    ? layout_find(layout, reader->aim_side, reader->aim_line)
                : layout->hunks->len && reader->aim_row < 0 && !reader->remark
                    ? g_array_index(layout->hunks, Hunk, 0).row
                    : 0;
    guint down = reader->aim_row >= 0
                     ? (guint)reader->aim_row
                     : (guint)(reader->area.height > 12 ? reader->area.height * 2 / 5
                                                        : MAX(reader->area.height - 3, 0) * 2 / 3);
    reader->list = (List){.cursor = row, .top = row - MIN(row, down)};
}

const Row *reader_row(Reader *reader)
{
    reader_settle(reader);
    return row_at(reader, reader->list.cursor);
}

guint reader_line(Reader *reader)
{
    const Row *row = reader_row(reader);
    if (!row || !reader->file->new->lines)
        return 0;
    guint line = row->line[SIDE_NEW] ? row->line[SIDE_NEW]
                                     : edits_carry(reader->file->edits, row->line[SIDE_OLD], NULL);
    return CLAMP(line, 1, reader->file->new->lines);
}

Line reader_text(Reader *reader)
{
    const Row *row = reader_row(reader);
    static const char nothing[] = "";
    return row && row->kind == ROW_CODE ? shown_line(reader->file, row_side(row), row->line[row_side(row)])
                                        : (Line){nothing, nothing};
}

Line reader_word(Reader *reader)
{
    return reader->word < 0 ? word_of_interest(reader_text(reader))
                            : word_near(reader_text(reader), (gsize)reader->word, 1);
}

void reader_move(Reader *reader, int rows)
{
    reader_settle(reader);
    if (reader->file && list_move(&reader->list, reader->layout.rows->len, rows))
        reader->word = -1;
}

void reader_go_to_row(Reader *reader, guint row)
{
    reader->list.top = G_MAXINT;
    list_reveal(&reader->list, row, reader->area.height);
    reader->word = -1;
}

void reader_point_at(Reader *reader, gsize offset)
{
    Line line = reader_text(reader);
    reader->word = (gssize)offset;
    for (const Row *next; (next = row_at(reader, reader->list.cursor + 1)) && next->continued &&
                          next->from[row_side(next)] <= offset;)
        reader->list.cursor++;
    int column = text_width(line.text, line.text + MIN(offset, (gsize)(line.end - line.text))),
        width = reader->layout.code_width;
    if (!reader->reading->wrap && (column < reader->shift || column > reader->shift + width * 3 / 4))
        reader->shift = column > width * 3 / 4 ? column - width / 2 : 0;
}

void reader_click(Reader *reader, int y, int x)
{
    reader_move(reader, (int)(reader->list.top + (guint)(y - reader->area.top)) - (int)reader->list.cursor);
    const Row *row = reader_row(reader);
    Line line = reader_text(reader);
    int column = x - (reader->area.left + reader->area.width - reader->layout.code_width) + reader->shift;
    if (row && row->kind == ROW_CODE && column > 0 &&
        row->from[row_side(row)] < (gsize)(line.end - line.text))
        reader->word =
            text_break(line.text + row->from[row_side(row)], line.end, column, BREAK_ANYWHERE) - line.text;
}

bool reader_step_file(Reader *reader, int direction)
{
    const GPtrArray *changes = reader->diff ? reader->diff->changes : NULL;
    const char *path = reader->file ? reader->file->path : "";
    const Change *next = NULL;
    EACH (const Change, change, changes) {
        int order = strcmp(change->path, path);
        if (direction > 0 ? order > 0 && !next : order < 0)
            next = change;
    }
    if (next)
        reader_open(reader, reader->diff, next->path, SIDE_NEW, 0, NULL);
    return next != NULL;
}

bool reader_step_hunk(Reader *reader, int direction)
{
    reader_settle(reader);
    const GArray *hunks = reader->layout.hunks;
    gint64 found = -1;
    for (guint i = 0; hunks && i < hunks->len; i++) {
        guint row = g_array_index(hunks, Hunk, i).row;
        if (direction > 0 ? row > reader->list.cursor && found < 0 : row < reader->list.cursor)
            found = row;
    }
    if (found >= 0) {
        reader_go_to_row(reader, (guint)found);
        return true;
    }
    if (!reader_step_file(reader, direction))
        return false;
    reader_settle(reader);
    hunks = reader->layout.hunks;
    if (direction < 0 && hunks->len)
        reader_go_to_row(reader, g_array_index(hunks, Hunk, hunks->len - 1).row);
    return true;
}
