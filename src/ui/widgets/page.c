#include "ui/widgets/page.h"

enum { ROOMY_HEIGHT = 14, LONGEST_TEXT = 1 << 16 };

typedef struct {
    gsize end;
    Role role;
} TextRun;

typedef struct {
    gsize start;
    int hang;
    bool is_gap;
} Paragraph;

Page *page_new(void)
{
    Page page = {.text = g_string_new(NULL),
                 .runs = g_array_new(false, false, sizeof(TextRun)),
                 .paragraphs = g_array_new(false, false, sizeof(Paragraph)),
                 .label_width = 10,
                 .landmark = -1};
    return g_memdup2(&page, sizeof page);
}

void page_free(Page *page)
{
    g_string_free(page->text, true);
    g_array_unref(page->runs);
    g_array_unref(page->paragraphs);
    g_free(page);
}

void page_start(Page *page, int hang)
{
    g_array_append_vals(page->paragraphs, &(Paragraph){.start = page->text->len, .hang = hang}, 1);
}

void page_put(Page *page, Role role, const char *text)
{
    gsize length = strnlen(text, LONGEST_TEXT);
    for (const char *end = text + length, *pair; text < end; text = pair + 1) {
        pair = g_strstr_len(text, end - text, "\r\n");
        pair = pair ? pair : end;
        g_string_append_len(page->text, text, pair - text);
    }
    g_string_append(page->text, length == LONGEST_TEXT ? "… (cut here; the exports have all of it)" : "");
    g_array_append_vals(page->runs, &(TextRun){.end = page->text->len, .role = role}, 1);
}

void page_printf(Page *page, Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    page_put(page, role, text);
}

void page_line(Page *page, Role role, const char *text)
{
    if (!text)
        return;
    page_start(page, 0);
    page_put(page, role, text);
}

void page_field(Page *page, const char *label, Role role, const char *text)
{
    if (str_blank(text))
        return;
    page_start(page, page->label_width);
    page_printf(page, ROLE_MUTED, "%-*s ", page->label_width - 1, label);
    page_put(page, role, text);
}

void page_bullet(Page *page, Role role, const char *symbol, const char *text)
{
    page_start(page, string_width(symbol) + 1);
    page_printf(page, role, "%s ", symbol);
    page_put(page, role, text);
}

void page_gap(Page *page)
{
    guint count = page->paragraphs->len;
    if (count && !g_array_index(page->paragraphs, Paragraph, count - 1).is_gap)
        g_array_append_vals(page->paragraphs, &(Paragraph){.start = page->text->len, .is_gap = true}, 1);
}

void page_set_landmark(Page *page)
{
    page->landmark = (int)page->paragraphs->len - 1;
}

typedef struct {
    gsize start, end;
    int indent;
    guint paragraph;
} PageRow;

static GArray *lay_out(const Page *page, int width, bool with_gaps)
{
    GArray *rows = g_array_new(false, false, sizeof(PageRow));
    const char *text = page->text->str;
    for (guint i = 0; i < page->paragraphs->len; i++) {
        const Paragraph *paragraph = &g_array_index(page->paragraphs, Paragraph, i);
        bool is_last = i + 1 == page->paragraphs->len;
        if (paragraph->is_gap && (!with_gaps || is_last))
            continue;
        gsize end = is_last ? page->text->len : paragraph[1].start;
        PageRow row = {.start = paragraph->start, .paragraph = i};
        do {
            row.end =
                (gsize)(text_break(text + row.start, text + end, width - row.indent, BREAK_AT_WORDS) - text);
            /* A word too long for any row starts beside its label, and not under it. */
            if (!row.indent && row.end < end && text[row.end] == ' ' &&
                row.end < row.start + (gsize)paragraph->hang)
                row.end = (gsize)(text_break(text + row.start, text + end, width, BREAK_ANYWHERE) - text);
            g_array_append_val(rows, row);
            row.start = row.end + (row.end < end && (text[row.end] == ' ' || text[row.end] == '\n'));
            row.indent = MIN(paragraph->hang, width / 2);
        } while (row.start < end);
    }
    return rows;
}

int page_height(const Page *page, int width)
{
    g_autoptr(GArray) rows = lay_out(page, width, true);
    return (int)rows->len;
}

static void draw_row(const Page *page, const PageRow *row, Pen *pen, guint *run)
{
    pen_pad_to(pen, pen->x + row->indent);
    for (gsize at = row->start; at < row->end;) {
        while (g_array_index(page->runs, TextRun, *run).end <= at)
            ++*run;
        const TextRun *current = &g_array_index(page->runs, TextRun, *run);
        gsize end = MIN(current->end, row->end);
        pen_span(pen, style_of(current->role), page->text->str + at, page->text->str + end);
        at = end;
    }
}

static GArray *lay_out_for(const Page *page, Rect area)
{
    g_autoptr(GArray) rows = lay_out(page, area.width, true);
    return area.height < ROOMY_HEIGHT && (int)rows->len > area.height ? lay_out(page, area.width, false)
                                                                      : g_steal_pointer(&rows);
}

int page_draw(const Page *page, Rect area, int *scroll, const Needle *needle, bool follow)
{
    g_autoptr(GArray) rows = lay_out_for(page, area);
    for (int i = (int)rows->len - 1; follow && i >= 0; i--)
        if ((int)g_array_index(rows, PageRow, i).paragraph == page->landmark)
            *scroll = MIN(MAX(*scroll, i + 1 - area.height), i);
    *scroll = MAX(MIN(*scroll, (int)rows->len - area.height), 0);
    guint run = 0;
    for (int i = *scroll; i < MIN(*scroll + area.height, (int)rows->len); i++) {
        Pen pen = pen_at(area, i - *scroll);
        pen.needle = needle;
        draw_row(page, &g_array_index(rows, PageRow, i), &pen, &run);
    }
    return (int)rows->len;
}

bool page_search(const Page *page, Rect area, int *scroll, const Needle *needle, int direction)
{
    g_autoptr(GArray) rows = lay_out_for(page, area);
    int count = (int)rows->len, start = CLAMP(*scroll, 0, count);
    for (int step = 1; step <= count; step++) {
        int index = (start + count + step * direction) % count;
        const PageRow *row = &g_array_index(rows, PageRow, index);
        if (needle_find(needle, page->text->str + row->start, page->text->str + row->end, NULL)) {
            *scroll = index;
            return true;
        }
    }
    return false;
}

char *page_text(const Page *page)
{
    g_autoptr(GArray) rows = lay_out(page, G_MAXINT / 2, true);
    GString *text = g_string_new(NULL);
    for (const PageRow *row = (const PageRow *)rows->data;
         row && row < (const PageRow *)rows->data + rows->len; row++)
        g_string_append_c(
            g_string_append_len(text, page->text->str + row->start, (gssize)(row->end - row->start)), '\n');
    return g_string_free(text, false);
}
