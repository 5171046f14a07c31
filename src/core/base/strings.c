#include "core/base/strings.h"

const char *char_next(gunichar *character, const char *text, const char *end)
{
    if ((guchar)*text < 0x80) {
        *character = (guchar)*text;
        return text + 1;
    }
    *character = g_utf8_get_char_validated(text, end - text);
    if (*character < (gunichar)-2)
        return g_utf8_next_char(text);
    *character = (gunichar)-1;
    return text + 1;
}

const char *str_skip_bom(const char *text)
{
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

static bool is_space(gunichar c)
{
    if (c < 0x80)
        return c == ' ' || (c >= '\t' && c <= '\r');
    return c == 0xFEFF || (c != (gunichar)-1 && c != 0x85 && g_unichar_isspace(c));
}

bool char_is_control(gunichar c)
{
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == (gunichar)-1 || c == 0x061C || c == 0x200B ||
           c == 0x200E || c == 0x200F || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2060 && c <= 0x2069) ||
           c == 0xFEFF || (c >= 0xE0000 && c <= 0xE007F);
}

/* char_next() for NUL-terminated text. */
static const char *step(gunichar *character, const char *text)
{
    return char_next(character, text, text + ((guchar)*text < 0x80 ? 1 : strnlen(text, 4)));
}

const char *str_skip_space(const char *text)
{
    for (gunichar c; *text;) {
        const char *next = step(&c, text);
        if (!is_space(c))
            break;
        text = next;
    }
    return text;
}

bool str_blank(const char *text)
{
    return !text || !*str_skip_space(text);
}

char *str_trim(const char *text)
{
    const char *start = str_skip_space(text), *end = start;
    gunichar c;
    for (const char *at = start; *at;) {
        at = step(&c, at);
        end = is_space(c) ? end : at;
    }
    return g_strndup(start, (gsize)(end - start));
}

char *str_one_line(const char *text, gsize limit)
{
    GString *line = g_string_new(NULL);
    bool gap = false;
    gunichar c;
    for (const char *at = str_or(text, ""), *next; *at; at = next) {
        next = step(&c, at);
        if (is_space(c) || c < 0x20) {
            gap = line->len > 0;
            continue;
        }
        if (line->len >= limit) {
            g_string_append(line, "…");
            break;
        }
        if (gap)
            g_string_append_c(line, ' ');
        g_string_append_len(line, at, next - at);
        gap = false;
    }
    return g_string_free(line, false);
}

char *str_printable(const char *text)
{
    GString *out = g_string_new(NULL);
    gunichar c;
    for (const char *at = text, *next; *at; at = next) {
        next = step(&c, at);
        if (!char_is_control(c))
            g_string_append_len(out, at, next - at);
        else if (next - at == 1)
            g_string_append_printf(out, "\\x%02x", (guchar)*at);
        else
            g_string_append_printf(out, "\\u%04x", c);
    }
    return g_string_free(out, false);
}

GHashTable *set_new(void)
{
    return g_hash_table_new(g_str_hash, g_str_equal);
}

GPtrArray *set_difference(GHashTable *set, GHashTable *other)
{
    GPtrArray *only = g_ptr_array_new();
    GHashTableIter members;
    g_hash_table_iter_init(&members, set);
    for (gpointer member; g_hash_table_iter_next(&members, &member, NULL);)
        if (!other || !g_hash_table_contains(other, member))
            g_ptr_array_add(only, member);
    strings_sort(only);
    return only;
}

static int compare_strings(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(GPtrArray *strings)
{
    g_ptr_array_sort(strings, compare_strings);
}

char *strings_list(const GPtrArray *strings, guint most)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(strings->len, most); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)strings->pdata[i]);
    if (strings->len > most)
        g_string_append_printf(list, " and %u more", strings->len - most);
    return g_string_free(list, false);
}

GHashTable *groups_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

GPtrArray *groups_get(GHashTable *groups, gconstpointer key)
{
    GPtrArray *group = g_hash_table_lookup(groups, key);
    if (!group) {
        group = g_ptr_array_new();
        g_hash_table_insert(groups, (gpointer)key, group);
    }
    return group;
}

struct Needle {
    gunichar *characters;
    bool any_case;
    char starts[2]; /* the bytes that a match can begin with */
};

static char first_byte(gunichar character)
{
    char bytes[6];
    g_unichar_to_utf8(character, bytes);
    return bytes[0];
}

Needle *needle_new(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    Needle *needle = g_new0(Needle, 1);
    needle->characters = g_utf8_to_ucs4_fast(valid, -1, NULL);
    needle->any_case = true;
    for (const gunichar *c = needle->characters; *c; c++)
        needle->any_case &= !g_unichar_isupper(*c);
    gunichar first = needle->characters[0];
    needle->starts[0] = first_byte(first);
    needle->starts[1] = first_byte(needle->any_case ? g_unichar_toupper(first) : first);
    return needle;
}

void needle_free(Needle *needle)
{
    g_free(needle->characters);
    g_free(needle);
}

static const char *match_at(const Needle *needle, const char *text, const char *end)
{
    for (const gunichar *wanted = needle->characters; *wanted; wanted++) {
        gunichar c;
        if (text == end)
            return NULL;
        text = char_next(&c, text, end);
        if (needle->any_case && c != (gunichar)-1)
            c = c < 0x80 ? c | (c - 'A' < 26) << 5 : g_unichar_tolower(c);
        if (c != *wanted)
            return NULL;
    }
    return text;
}

const char *needle_find(const Needle *needle, const char *text, const char *end, const char **match_end)
{
    if (!*needle->characters)
        return NULL;
    const char *next[2];
    for (int i = 0; i < 2; i++)
        next[i] = i && needle->starts[0] == needle->starts[1]
                      ? NULL
                      : memchr(text, needle->starts[i], (gsize)(end - text));
    while (next[0] || next[1]) {
        int i = !next[0] || (next[1] && next[1] < next[0]);
        const char *stop = match_at(needle, next[i], end);
        if (stop && match_end)
            *match_end = stop;
        if (stop)
            return next[i];
        next[i] = memchr(next[i] + 1, needle->starts[i], (gsize)(end - next[i] - 1));
    }
    return NULL;
}

bool needle_in(const Needle *needle, const char *text)
{
    return text && needle_find(needle, text, text + strlen(text), NULL);
}
