/* Draws the reader's rows. */
#include "ui/diff/reader.h"
#include "ui/diff/words.h"
#include "ui/marks.h"

typedef struct {
    Reader *reader;
    const guint8 *syntax[SIDE_COUNT];
    const Needle *needle;
    Line word; /* under the cursor, when the pane has the focus */
} Frame;

/* What a byte looks like, beyond its syntax. */
typedef struct {
    Line line, match;
    const guint8 *syntax; /* for this line, or NULL */
    const bool *changed;  /* likewise */
    Role changed_role;
} Look;

static unsigned look_at(const Frame *frame, const Look *look, const char *at)
{
    gsize offset = (gsize)(at - look->line.text);
    return (look->syntax ? look->syntax[offset] : 0U) |
           (unsigned)(look->changed && look->changed[offset]) << 8 |
           (unsigned)(at >= look->match.text && at < look->match.end) << 9 |
           (unsigned)(at >= frame->word.text && at < frame->word.end) << 10;
}

static void draw_code(const Frame *frame, Pen *pen, Look look, Line part)
{
    /* No glyph takes more than four bytes a cell, combining marks aside. */
    const char *end =
        part.text + MIN(part.end - part.text, ((gssize)pen->right - pen->x + pen->skip + 2) * 8);
    look.match = (Line){part.text, part.text};
    for (const char *at = part.text, *stop; at < end && !pen->clipped; at = stop) {
        if (frame->needle && at >= look.match.end &&
            !(look.match.text = needle_find(frame->needle, at, end, &look.match.end)))
            look.match = (Line){end, end};
        unsigned bits = look_at(frame, &look, at);
        for (stop = at + 1; stop < end && ((*stop & 0xC0) == 0x80 || look_at(frame, &look, stop) == bits);)
            stop++;
        Style style = style_over(pen->base, (Role)(bits & 0xFF));
        const Role layers[] = {look.changed_role, ROLE_MATCH, ROLE_WORD};
        for (unsigned i = 0; i < G_N_ELEMENTS(layers); i++)
            style = bits & 0x100U << i ? style_over(style, layers[i]) : style;
        pen_span(pen, style, at, stop);
    }
    pen->clipped |= end < part.end;
}

static void draw_number(Pen *pen, const Reader *reader, const Row *row, Side side)
{
    char digits[16] = "";
    if (row->line[side] && !row->continued)
        g_snprintf(digits, sizeof digits, "%u", row->line[side]);
    pen_pad_to(pen, pen->x + reader->layout.digits - (int)strlen(digits));
    pen_put(pen, ROLE_MUTED, digits);
    pen_put(pen, ROLE_TEXT, " ");
}

static bool lacks_final_feed(const Content *content, guint number)
{
    return number == content->lines && content->mode != MODE_SYMLINK && !*content_line(content, number).end;
}

/* The sign and the code of one side. */
static void draw_side(const Frame *frame, Pen *pen, const Row *row, Side side)
{
    const FileDiff *file = frame->reader->file;
    const Content *content = side_content(file, side);
    Line line = shown_line(file, side, row->line[side]);
    gsize length = (gsize)(line.end - line.text);
    Line part = {line.text + MIN(row->from[side], length), line.text + MIN(row->to[side], length)};
    pen_put(pen,
            !row->changed      ? ROLE_MUTED
            : side == SIDE_OLD ? ROLE_BAD
                               : ROLE_GOOD,
            row->continued     ? (part.text < part.end ? "↪ " : "  ")
            : !row->changed    ? "  "
            : side == SIDE_OLD ? "- "
                               : "+ ");

    Side other = side == SIDE_OLD ? SIDE_NEW : SIDE_OLD;
    guint partner = !row->changed ? 0 : row->line[other] ? row->line[other] : row->detail;
    Line compared = shown_line(file, other, partner);
    bool too_long = length > LONGEST_COMPARED_LINE || compared.end - compared.text > LONGEST_COMPARED_LINE;
    bool changed[LONGEST_COMPARED_LINE];
    Look look = {.line = line,
                 .changed = partner && !too_long ? changed : NULL,
                 .changed_role = side == SIDE_OLD ? ROLE_REMOVED_WORD : ROLE_ADDED_WORD,
                 .syntax =
                     frame->syntax[side] ? frame->syntax[side] + content->starts[row->line[side] - 1] : NULL};
    if (look.changed) {
        memset(changed, false, length);
        words_mark_changes(changed, line, compared);
    }
    if (length == LIMIT_LINE_BYTES && !row->continued)
        pen_put_right(pen, ROLE_WARN, " [cut at 2 MiB; highlighting skipped]", 10);
    else if (partner && length > LONGEST_COMPARED_LINE && !row->continued && !frame->reader->reading->wrap)
        pen_put_right(pen, ROLE_WARN, " [long line: highlighting skipped]", 10);
    pen->column = 0;
    pen->skip = frame->reader->reading->wrap ? 0 : frame->reader->shift;
    draw_code(frame, pen, look, part);
    pen->skip = 0;
    if (row->changed && part.end == line.end && lacks_final_feed(content, row->line[side]) &&
        pen->right - pen->x >= 13)
        pen_put(pen, ROLE_MUTED, " [no newline]");
    pen_finish(pen);
}

static Style row_style(const Row *row, Side side, Style gutter)
{
    return row->changed && row->line[side] ? style_of(side == SIDE_OLD ? ROLE_REMOVED : ROLE_ADDED) : gutter;
}

static void draw_code_row(const Frame *frame, Pen *pen, const Row *row, bool at_cursor)
{
    const Reader *reader = frame->reader;
    Style gutter = pen->base;
    if (!reader->reading->split) {
        pen->base = at_cursor ? gutter : row_style(row, row_side(row), gutter);
        draw_number(pen, reader, row, SIDE_OLD);
        draw_number(pen, reader, row, SIDE_NEW);
        pen->base = row_style(row, row_side(row), gutter);
        draw_side(frame, pen, row, row_side(row));
        return;
    }
    int half = reader->layout.code_width + reader->layout.digits + 3,
        divider = MIN(pen->x + half, pen->right);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Pen part = *pen;
        part.x = side == SIDE_OLD ? pen->x : divider + 1;
        part.right = side == SIDE_OLD ? divider : pen->right;
        part.base = at_cursor ? gutter : row_style(row, side, gutter);
        draw_number(&part, reader, row, side);
        part.base = row_style(row, side, gutter);
        if (row->line[side])
            draw_side(frame, &part, row, side);
        else
            pen_finish(&part);
    }
    pen->x = divider;
    pen->base = style_of(ROLE_TEXT);
    pen_put(pen, ROLE_BORDER, "│");
}

static void draw_gap(const Reader *reader, Pen *pen, const Row *row, bool at_cursor)
{
    const Content *content = reader->file->new;
    guint next = row->line[SIDE_NEW] + row->detail;
    guint heading = next <= content->lines ? content_function_start(content, next) : 0;
    pen->base = at_cursor ? pen->base : style_of(ROLE_HUNK);
    pen_printf(pen, ROLE_TEXT, " ⋯ %u unchanged lines", row->detail);
    if (heading && heading < next) {
        Line line = shown_line(reader->file, SIDE_NEW, heading);
        pen_put(pen, ROLE_TEXT, "  @@ ");
        pen_span(pen, style_over(pen->base, ROLE_ACCENT), line.text + strspn(line.text, " \t"), line.end);
    }
    pen_finish(pen);
}

static void draw_pin(const Reader *reader, Pen *pen, const Pin *pin)
{
    int digits = reader->layout.digits;
    bool on_right = reader->reading->split && pin->side == SIDE_NEW;
    pen_pad_to(pen, pen->x + (!reader->reading->split ? 2 * digits + 2
                              : on_right              ? reader->layout.code_width + 2 * digits + 5
                                                      : digits + 1));
    pen_put(pen, pin->current ? ROLE_ACCENT : ROLE_MUTED, "╰─");
    if (pin->finding) {
        mark_status(pen, pin->finding);
        mark_finding(pen, pin->finding, pin->current ? ROLE_STRONG : ROLE_MUTED);
    }
    if (pin->text) {
        pen_put(pen, ROLE_TEXT, " ");
        pen_flow(pen, pin->current ? ROLE_ACCENT : ROLE_MUTED, pin->text);
    }
    pen_finish(pen);
}

void reader_draw(Reader *reader, bool focused, const Needle *needle)
{
    reader_settle(reader);
    const GArray *rows = reader->layout.rows;
    Frame frame = {.reader = reader, .needle = needle, .word = focused ? reader_word(reader) : (Line){0}};
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (side == SIDE_NEW || reader->file->removed || reader->reading->split)
            frame.syntax[side] = syntax_roles(
                reader->reading->syntax, (Content *)side_content(reader->file, side), reader->file->path);
    list_follow(&reader->list, rows->len, reader->area.height);
    for (guint i = reader->list.top; i < MIN(reader->list.top + (guint)reader->area.height, rows->len); i++) {
        const Row *row = &g_array_index(rows, Row, i);
        Pen pen = list_row_pen(&reader->list, reader->area, i, focused);
        if (row->kind == ROW_CODE) {
            draw_code_row(&frame, &pen, row, i == reader->list.cursor);
        } else if (row->kind == ROW_GAP) {
            draw_gap(reader, &pen, row, i == reader->list.cursor);
        } else if (row->kind == ROW_PIN) {
            draw_pin(reader, &pen, &g_array_index(reader->pins, Pin, row->detail));
        } else {
            const char *note = reader->notes->pdata[row->detail];
            pen_span(&pen, style_over(pen.base, ROLE_WARN), note + row->from[0], note + row->to[0]);
            pen_finish(&pen);
        }
    }
}

void reader_draw_title(Reader *reader, Pen *pen, const char *label)
{
    const FileDiff *file = reader->file;
    if (!file) {
        pen_put(pen, ROLE_STRONG, " Diff ");
        return;
    }
    reader_settle(reader);
    const Change *change = diff_change(reader->diff, file->path);
    pen_printf(pen, ROLE_STRONG, " %s ", file->path);
    if (label)
        pen_printf(pen, ROLE_ACCENT, " %s ", label);
    if (file->edits->len) {
        pen_printf(pen, ROLE_GOOD, " +%u", file->added);
        pen_printf(pen, ROLE_BAD, " −%u ", file->removed);
        pen_printf(pen, ROLE_MUTED, " hunk %u of %u ",
                   layout_hunk_at(&reader->layout, reader->list.cursor) + 1, reader->layout.hunks->len);
    }
    if (change)
        pen_printf(pen, ROLE_MUTED, " file %u of %u ", change->index + 1, reader->diff->changes->len);
    else if (file->new->kind == CONTENT_TEXT && !file->edits->len && !reader->diff->lacks_old_side)
        pen_put(pen, ROLE_MUTED, " unchanged ");
    pen_put(pen, ROLE_WARN, reader->reading->ignore_space ? " white space hidden " : "");
}
