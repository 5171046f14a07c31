#include "ui/widgets/entry.h"

void entry_set(Entry *entry, const char *text)
{
    entry->text = g_string_assign(entry->text ? entry->text : g_string_new(NULL), str_or(text, ""));
    entry->cursor = entry->text->len;
}

void entry_clear(Entry *entry)
{
    if (entry->text)
        g_string_free(g_steal_pointer(&entry->text), true);
}

static gsize before(const Entry *entry, gsize offset)
{
    const char *previous = g_utf8_find_prev_char(entry->text->str, entry->text->str + offset);
    return previous ? (gsize)(previous - entry->text->str) : 0;
}

static gsize after(const Entry *entry, gsize offset)
{
    return offset < entry->text->len
               ? (gsize)(g_utf8_find_next_char(entry->text->str + offset, NULL) - entry->text->str)
               : offset;
}

static gsize word_start(const Entry *entry)
{
    gsize at = entry->cursor;
    while (at && entry->text->str[at - 1] == ' ')
        at--;
    while (at && entry->text->str[at - 1] != ' ')
        at--;
    return at;
}

static gsize word_end(const Entry *entry)
{
    gsize at = entry->cursor + strspn(entry->text->str + entry->cursor, " ");
    return at + strcspn(entry->text->str + at, " ");
}

static void erase_between(Entry *entry, gsize start, gsize end)
{
    g_string_erase(entry->text, (gssize)start, (gssize)(end - start));
    entry->cursor = start;
}

static bool insert(Entry *entry, gunichar character)
{
    if (character < ' ' || character == PRESS_BACKSPACE || character >= PRESS_UP)
        return false;
    g_string_insert_unichar(entry->text, (gssize)entry->cursor, character);
    entry->cursor = after(entry, entry->cursor);
    return true;
}

bool entry_handle(Entry *entry, const Input *input)
{
    if (input->pasted) {
        insert(entry, input->key == PRESS_ENTER || input->key == PRESS_TAB ? ' ' : input->key);
        return true;
    }
    if (input->alt) {
        entry->cursor = input->key == 'b'   ? word_start(entry)
                        : input->key == 'f' ? word_end(entry)
                                            : entry->cursor;
        if (input->key == PRESS_BACKSPACE)
            erase_between(entry, word_start(entry), entry->cursor);
        return true;
    }
    switch (input->key) {
    case PRESS_LEFT: entry->cursor = before(entry, entry->cursor); break;
    case PRESS_RIGHT: entry->cursor = after(entry, entry->cursor); break;
    case PRESS_HOME:
    case CONTROL('a'): entry->cursor = 0; break;
    case PRESS_END:
    case CONTROL('e'): entry->cursor = entry->text->len; break;
    case PRESS_BACKSPACE: erase_between(entry, before(entry, entry->cursor), entry->cursor); break;
    case PRESS_DELETE: erase_between(entry, entry->cursor, after(entry, entry->cursor)); break;
    case CONTROL('w'): erase_between(entry, word_start(entry), entry->cursor); break;
    case CONTROL('u'): erase_between(entry, 0, entry->cursor); break;
    case CONTROL('k'): erase_between(entry, entry->cursor, entry->text->len); break;
    default: return insert(entry, input->key);
    }
    return true;
}

void entry_draw(const Entry *entry, Pen *pen)
{
    const char *text = entry->text->str;
    int column = text_width(text, text + entry->cursor), left = pen->x;
    int skip = MAX(column + 2 - (pen->right - left), 0);
    pen->skip = skip;
    pen->column = 0;
    pen_put(pen, ROLE_TEXT, text);
    pen->skip = 0;
    pen_finish(pen);
    canvas_place_cursor(pen->y, left + column - skip);
}
