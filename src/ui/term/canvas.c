#include "ui/term/canvas.h"

#include <curses.h>

static Style applied;
static struct {
    int y, x;
    bool wanted, shown;
} cursor;

static int pair_of(Style style)
{
    return style.foreground < 0 && style.background < 0
               ? 0
               : MAX(alloc_pair(style.foreground, style.background), 0);
}

static void apply(Style style)
{
    if (memcmp(&style, &applied, sizeof style) == 0)
        return;
    int pair = pair_of(style);
    attr_set(style.attributes, 0, &pair);
    applied = style;
}

Rect canvas_begin(void)
{
    cchar_t blank;
    int pair = pair_of(style_of(ROLE_TEXT));
    setcchar(&blank, L" ", A_NORMAL, 0, &pair);
    bkgrndset(&blank);
    erase();
    applied = (Style){.foreground = COLOUR_INHERITED};
    cursor.wanted = false;
    return (Rect){.height = LINES, .width = COLS};
}

void canvas_place_cursor(int y, int x)
{
    cursor.y = y;
    cursor.x = x;
    cursor.wanted = true;
}

void canvas_end(void)
{
    if (cursor.wanted != cursor.shown)
        curs_set(cursor.wanted);
    cursor.shown = cursor.wanted;
    leaveok(stdscr, !cursor.wanted);
    move(cursor.y, cursor.x);
    refresh();
}

Pen pen_at(Rect area, int row)
{
    bool inside = row >= 0 && row < area.height;
    return (Pen){.y = area.top + row,
                 .x = area.left,
                 .right = area.left + (inside ? area.width : 0),
                 .base = style_of(ROLE_TEXT)};
}

Pen pen_capturing(GString *text)
{
    return (Pen){.right = G_MAXINT / 2, .capture = text};
}

static void emit(Pen *pen, Style style, const char *text, int bytes, int width)
{
    apply(style);
    mvaddnstr(pen->y, pen->x, text, bytes);
    pen->x += width;
}

static void draw_glyph(Pen *pen, Style style, const Glyph *glyph)
{
    int hidden = MIN(pen->skip, glyph->width), room = pen->right - pen->x;
    bool whole = (guchar)glyph->shown[0] >= 0x80; /* one character, which cannot be drawn in part */
    int width = MIN(glyph->width - hidden, room);
    pen->clipped |= glyph->width - hidden > room;
    if (whole && width == glyph->width && (width || !pen->skip))
        emit(pen, style, glyph->shown, -1, width);
    else if (width > 0)
        emit(pen, glyph->is_escape ? style_over(style, ROLE_ESCAPE) : style,
             whole ? "  " : glyph->shown + hidden, width, width);
    pen->skip -= hidden;
    pen->column += glyph->width;
}

static void draw_span(Pen *pen, Style style, const char *text, const char *end)
{
    while (text < end && !pen->clipped) {
        int plain =
            (int)text_plain_run(text, end, (gsize)(pen->skip ? pen->skip : MAX(pen->right - pen->x, 0)));
        if (plain && pen->skip)
            pen->skip -= plain;
        else if (plain)
            emit(pen, style, text, plain, plain);
        text += plain;
        pen->column += plain;
        if (!plain) {
            Glyph glyph = glyph_at(text, end, pen->column);
            draw_glyph(pen, style, &glyph);
            text = glyph.next;
        }
    }
}

void pen_span(Pen *pen, Style style, const char *text, const char *end)
{
    if (pen->capture) {
        g_string_append_len(pen->capture, text, end - text);
        return;
    }
    const char *match, *match_end, *near = text + MIN(end - text, ((gssize)pen->right + pen->skip) * 4);
    while (pen->needle && text < near && (match = needle_find(pen->needle, text, near, &match_end))) {
        draw_span(pen, style, text, match);
        draw_span(pen, style_over(style, ROLE_MATCH), match, match_end);
        text = match_end;
    }
    draw_span(pen, style, text, end);
}

void pen_put(Pen *pen, Role role, const char *text)
{
    pen_span(pen, style_over(pen->base, role), text, text + strlen(text));
}

void pen_printf(Pen *pen, Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pen_put(pen, role, text);
}

void pen_flow(Pen *pen, Role role, const char *text)
{
    for (text = str_skip_space(text); *text && !pen->clipped;) {
        gsize length = strcspn(text, "\n\r\t");
        pen_span(pen, style_over(pen->base, role), text, text + length);
        text = str_skip_space(text + length);
        pen_put(pen, role, *text ? " " : "");
    }
}

/* A run of one single-cell symbol, across or down. */
static void draw_run(int y, int x, Style style, const char *symbol, int count, bool down)
{
    Glyph glyph = glyph_at(symbol, symbol + strlen(symbol), 1);
    cchar_t cell;
    int pair = pair_of(style);
    setcchar(&cell, (wchar_t[]){(wchar_t)g_utf8_get_char(glyph.shown), 0}, style.attributes, 0, &pair);
    apply(style);
    if (count > 0 && move(y, x) == OK)
        (down ? wvline_set : whline_set)(stdscr, &cell, count);
}

void pen_repeat(Pen *pen, Role role, const char *symbol, int count)
{
    if (pen->capture) {
        g_string_append(pen->capture, count > 0 ? symbol : "");
        return;
    }
    count = CLAMP(count, 0, MAX(pen->right - pen->x, 0));
    draw_run(pen->y, pen->x, style_over(pen->base, role), symbol, count, false);
    pen->x += count;
}

void pen_pad_to(Pen *pen, int x)
{
    pen_repeat(pen, ROLE_TEXT, " ", x - pen->x);
}

void pen_put_right(Pen *pen, Role role, const char *text, int keep)
{
    int width = string_width(text);
    if (pen->capture || pen->right - width - keep < pen->x)
        return;
    Pen right = *pen;
    right.x = pen->right -= width;
    pen_put(&right, role, text);
}

void pen_finish(Pen *pen)
{
    if (pen->capture)
        return;
    pen_pad_to(pen, pen->right);
    if (pen->clipped && pen->column > 0 && pen->x == pen->right) {
        Pen last = {.y = pen->y, .x = pen->right - 1, .right = pen->right, .column = 1, .base = pen->base};
        cchar_t under;
        wchar_t characters[CCHARW_MAX + 1] = {0};
        attr_t attributes;
        short pair;
        /* Half of a wide character would be left otherwise. */
        if (mvin_wch(last.y, last.x, &under) == OK &&
            getcchar(&under, characters, &attributes, &pair, NULL) == OK && wcwidth(characters[0]) == 2)
            last.x--;
        pen_put(&last, ROLE_MUTED, "…");
        pen_pad_to(&last, last.right);
    }
}

static Pen title_pen(Rect area, int margin)
{
    return pen_at((Rect){.top = area.top,
                         .left = area.left + margin,
                         .height = MIN(area.height, 1),
                         .width = MAX(area.width - 2 * margin, 0)},
                  0);
}

Pen canvas_box(Rect area, Role border)
{
    if (area.height < 2 || area.width < 2)
        return (Pen){0};
    Style style = style_of(border);
    int bottom = area.top + area.height - 1, right = area.left + area.width - 1;
    for (int edge = 0; edge < 2; edge++) {
        draw_run(edge ? bottom : area.top, area.left, style, "─", area.width, false);
        draw_run(area.top, edge ? right : area.left, style, "│", area.height, true);
    }
    static const char *const corners[] = {"╭", "╮", "╰", "╯"};
    for (int corner = 0; corner < 4; corner++)
        draw_run(corner / 2 ? bottom : area.top, corner % 2 ? right : area.left, style, corners[corner], 1,
                 false);
    return title_pen(area, 2);
}

Pen canvas_rule(Rect area, Role border)
{
    draw_run(area.top, area.left, style_of(border), "─", area.height ? area.width : 0, false);
    return title_pen(area, 1);
}

void canvas_blank(Rect area)
{
    for (int row = 0; row < area.height; row++) {
        Pen pen = pen_at(area, row);
        pen_finish(&pen);
    }
}

void canvas_scrollbar(Rect area, guint first, guint total, Role role)
{
    if (area.height < 2 || total <= (guint)area.height)
        return;
    int length = MAX((int)((gint64)area.height * area.height / total), 1);
    gint64 start = (gint64)(area.height - length) * first / (total - (guint)area.height);
    draw_run(area.top + (int)MIN(start, area.height - length), area.left + area.width, style_of(role), "┃",
             length, true);
}
