#include "ui/term/text.h"

#include "core/base/strings.h"

#include <wchar.h>

enum { TAB_STOP = 4, EMOJI_SELECTOR = 0xFE0F, ZERO_WIDTH_NON_JOINER = 0x200C, ZERO_WIDTH_JOINER = 0x200D };

static bool draws_unicode = true;

void text_use_unicode(bool unicode)
{
    draws_unicode = unicode;
}

/* The interface's own symbols have a plain twin. */
static char ascii_for(gunichar character)
{
    static const char symbols[] = "✓✗×·▶▸▾●○▰▱─│┃╭╮╰╯…⋯→←↪−█≡§—┊", twins[] = "+xx.>>v*o#--|#+++++.><>-#=S-:";
    const char *found = g_utf8_strchr(symbols, -1, character);
    return (char)(found ? twins[g_utf8_pointer_to_offset(symbols, found)] : 0);
}

Glyph glyph_at(const char *text, const char *end, int column)
{
    gunichar character;
    Glyph glyph = {.next = char_next(&character, text, end), .width = 1};
    if (character == '\t') {
        glyph.width = TAB_STOP - column % TAB_STOP;
        memset(glyph.shown, ' ', (gsize)glyph.width);
        return glyph;
    }
    /* Terminals disagree on how wide these make their neighbours. */
    bool joins = character == ZERO_WIDTH_JOINER || character == ZERO_WIDTH_NON_JOINER;
    int width = char_is_control(character) || joins ? -1
                : character < 0x80                  ? 1
                : draws_unicode                     ? wcwidth((wchar_t)character)
                                                    : -1;
    if (width >= 0 && (width > 0 || column > 0)) {
        glyph.width = width;
        memcpy(glyph.shown, text, character == EMOJI_SELECTOR ? 0 : (gsize)(glyph.next - text));
    } else if (!draws_unicode && character >= 0x80 && character != (gunichar)-1 && ascii_for(character)) {
        glyph.shown[0] = ascii_for(character);
    } else {
        glyph.is_escape = true;
        glyph.width = character < 0x80
                          ? g_snprintf(glyph.shown, sizeof glyph.shown, "^%c", (char)(character ^ 0x40))
                      : character == (gunichar)-1
                          ? g_snprintf(glyph.shown, sizeof glyph.shown, "\\x%02x", (guchar)*text)
                          : g_snprintf(glyph.shown, sizeof glyph.shown, "<U+%04X>", character);
    }
    return glyph;
}

gsize text_plain_run(const char *text, const char *end, gsize most)
{
    gsize length = 0;
    most = MIN(most, (gsize)(end - text));
    while (length < most && (guchar)(text[length] - ' ') < 0x5F)
        length++;
    return length;
}

/* Goes as far as fits in `limit` cells, and says how many it used. */
static const char *advance(int *used, const char *text, const char *end, int limit)
{
    for (*used = 0; text < end;) {
        gsize plain = text_plain_run(text, end, (gsize)(limit - *used));
        text += plain;
        *used += (int)plain;
        if (text == end)
            break;
        Glyph glyph = glyph_at(text, end, *used);
        if (*used + glyph.width > limit)
            break;
        *used += glyph.width;
        text = glyph.next;
    }
    return text;
}

int text_width(const char *text, const char *end)
{
    int width;
    advance(&width, text, end, G_MAXINT / 2);
    return width;
}

const char *text_break(const char *text, const char *end, int width, BreakStyle style)
{
    int used;
    const char *stop = advance(&used, text, end, MAX(width, 1));
    if (stop == text && text < end)
        stop = glyph_at(text, end, 0).next;
    const char *feed = style == BREAK_AT_WORDS ? memchr(text, '\n', (gsize)(stop - text)) : NULL;
    if (feed || stop == end || style == BREAK_ANYWHERE)
        return feed ? feed : stop;
    const char *space = stop;
    while (space > text && *space != ' ' && *space != '\n')
        space--;
    return space > text ? space : stop;
}
