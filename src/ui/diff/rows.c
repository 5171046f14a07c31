#include "ui/diff/rows.h"

#include "ui/term/text.h"

Line shown_line(const FileDiff *file, Side side, guint number)
{
    Line line = content_line(side_content(file, side), number);
    line.end -=
        file->old->all_crlf && file->new->all_crlf &&line.end > line.text &&line.end[-1] == '\r' && *line.end;
    line.end = line.text + MIN(line.end - line.text, LIMIT_LINE_BYTES);
    return line;
}

typedef struct {
    Layout *layout;
    const Shape *shape;
    GArray *visible; /* Stretches, by first line */
    guint stretch, next_pin[SIDE_COUNT];
} Builder;

static void add_row(const Builder *builder, Row row)
{
    g_array_append_val(builder->layout->rows, row);
}

static void add_pins(Builder *builder, Side side, guint line)
{
    const GArray *pins = builder->shape->pins;
    for (guint *next = &builder->next_pin[side]; line && *next < pins->len; ++*next) {
        const Pin *pin = &g_array_index(pins, Pin, *next);
        if (pin->side > side || (pin->side == side && pin->line > line))
            break;
        Row row = {.kind = ROW_PIN, .detail = *next};
        row.line[side] = line;
        if (pin->side == side && pin->line == line)
            add_row(builder, row);
    }
}

static void add_code(Builder *builder, guint old, guint new, bool changed, guint partner)
{
    const Shape *shape = builder->shape;
    Row row = {.kind = ROW_CODE, .line = {old, new}, .changed = changed, .detail = partner};
    for (bool more = true; more; row.continued = true) {
        more = false;
        for (Side side = 0; side < SIDE_COUNT; side++) {
            bool drawn = row.line[side] && (shape->split || side == row_side(&row));
            Line line = shape->wrap && drawn ? shown_line(shape->file, side, row.line[side]) : (Line){0};
            row.from[side] = row.to[side];
            row.to[side] = line.text ? (guint32)(text_break(line.text + row.from[side], line.end,
                                                            builder->layout->code_width, BREAK_ANYWHERE) -
                                                 line.text)
                                     : G_MAXUINT32;
            more |= line.text && line.text + row.to[side] < line.end;
        }
        add_row(builder, row);
    }
    add_pins(builder, SIDE_OLD, old);
    add_pins(builder, SIDE_NEW, new);
}

/* The unchanged lines from `new` up to `end`, where the old side starts at `old`. */
static void add_unchanged(Builder *builder, guint old, guint new, guint end)
{
    bool has_old = builder->shape->file->old->kind == CONTENT_TEXT;
    while (new < end) {
        while (builder->stretch < builder->visible->len &&
               g_array_index(builder->visible, Stretch, builder->stretch).last < new)
            builder->stretch++;
        guint shown_from = builder->stretch < builder->visible->len
                               ? g_array_index(builder->visible, Stretch, builder->stretch).first
                               : end;
        guint hidden = MIN(MAX(shown_from, new), end) - new;
        /* A row that says "1 unchanged line" would take the room of that line. */
        if (hidden > 1)
            add_row(builder, (Row){.kind = ROW_GAP, .line = {old, new}, .detail = hidden});
        else
            add_code(builder, has_old ? old : 0, new, false, 0);
        old += MAX(hidden, 1);
        new += MAX(hidden, 1);
    }
}

static void add_edit(Builder *builder, const Edit *edit)
{
    guint pairs = MIN(edit->old_count, edit->new_count);
    for (guint i = 0; builder->shape->split && i < MAX(edit->old_count, edit->new_count); i++)
        add_code(builder, i < edit->old_count ? edit->old_start + i + 1 : 0,
                 i < edit->new_count ? edit->new_start + i + 1 : 0, true, 0);
    for (guint i = 0; !builder->shape->split && i < edit->old_count; i++)
        add_code(builder, edit->old_start + i + 1, 0, true, i < pairs ? edit->new_start + i + 1 : 0);
    for (guint i = 0; !builder->shape->split && i < edit->new_count; i++)
        add_code(builder, 0, edit->new_start + i + 1, true, i < pairs ? edit->old_start + i + 1 : 0);
}

static void add_notes(const Builder *builder)
{
    const GPtrArray *notes = builder->shape->notes;
    for (guint i = 0; i < notes->len; i++) {
        const char *text = notes->pdata[i], *end = text + strlen(text);
        for (const char *at = text, *stop; at < end;
             at = stop + (stop < end && (*stop == ' ' || *stop == '\n'))) {
            stop = text_break(at, end, builder->shape->width - 2, BREAK_AT_WORDS);
            add_row(builder, (Row){.kind = ROW_NOTE,
                                   .detail = i,
                                   .from = {(guint32)(at - text)},
                                   .to = {(guint32)(stop - text)}});
        }
    }
}

static int by_first_line(gconstpointer a, gconstpointer b)
{
    guint first = ((const Stretch *)a)->first, second = ((const Stretch *)b)->first;
    return (first > second) - (first < second);
}

static GArray *visible_stretches(const Shape *shape)
{
    GArray *visible = g_array_copy((GArray *)shape->opened);
    for (guint i = 0; i < shape->file->edits->len; i++) {
        const Edit *edit = &g_array_index(shape->file->edits, Edit, i);
        Stretch around = {.first = edit->new_start + 1 - MIN(shape->context, edit->new_start),
                          .last = edit->new_start + edit->new_count + shape->context};
        g_array_append_val(visible, around);
    }
    g_array_sort(visible, by_first_line);
    return visible;
}

void layout_build(Layout *layout, const Shape *shape)
{
    const FileDiff *file = shape->file;
    layout_clear(layout);
    *layout = (Layout){.rows = g_array_new(false, false, sizeof(Row)),
                       .hunks = g_array_new(false, false, sizeof(Hunk)),
                       .digits = 2};
    for (guint most = MAX(file->old->lines, file->new->lines); most >= 100; most /= 10)
        layout->digits++;
    layout->code_width = MAX(shape->split ? (shape->width - 2) / 2 - layout->digits - 3
                                          : shape->width - 2 * layout->digits - 5,
                             1);
    g_autoptr(GArray) visible = visible_stretches(shape);
    Builder builder = {.layout = layout, .shape = shape, .visible = visible};
    add_notes(&builder);

    guint old = 1, new = 1;
    for (guint i = 0; i < file->edits->len; i++) {
        const Edit *edit = &g_array_index(file->edits, Edit, i);
        add_unchanged(&builder, old, new, edit->new_start + 1);
        if (i == 0 || edit->new_start + 1 - new > 2 * HUNK_CONTEXT)
            g_array_append_vals(layout->hunks, &(Hunk){.row = layout->rows->len, .first_edit = i}, 1);
        g_array_index(layout->hunks, Hunk, layout->hunks->len - 1).edits++;
        add_edit(&builder, edit);
        old = edit->old_start + edit->old_count + 1;
        new = edit->new_start + edit->new_count + 1;
    }
    add_unchanged(&builder, old, new, file->new->lines + 1);
}

void layout_clear(Layout *layout)
{
    g_clear_pointer(&layout->rows, g_array_unref);
    g_clear_pointer(&layout->hunks, g_array_unref);
}

guint layout_find(const Layout *layout, Side side, guint line)
{
    guint found = 0;
    for (guint i = 0; i < layout->rows->len; i++) {
        const Row *row = &g_array_index(layout->rows, Row, i);
        if (row->line[side] > line)
            break;
        if (row->line[side] && row->kind != ROW_PIN && !row->continued)
            found = i;
    }
    return found;
}

guint layout_hunk_at(const Layout *layout, guint row)
{
    guint hunk = 0;
    while (hunk + 1 < layout->hunks->len &&
           g_array_index(layout->hunks, Hunk, hunk + 1).row <= row + HUNK_CONTEXT)
        hunk++;
    return hunk;
}
