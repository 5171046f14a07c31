#include "core/json/write.h"

#include "core/base/strings.h"
#include "core/json/document.h"

#include <math.h>
#include <stdlib.h>

/* g_string_append_len() less its general case, which would take half the time of a large export. */
static inline void append(GString *out, const char *text, gsize length)
{
    if (out->len + length >= out->allocated_len) {
        g_string_append_len(out, text, (gssize)length);
        return;
    }
    memcpy(out->str + out->len, text, length);
    out->len += length;
    out->str[out->len] = '\0';
}

/* Writes the character at `text`, which is not plain ASCII, and returns what follows it. */
static const char *append_special(GString *out, const char *text, const char *end)
{
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const guchar *bytes = (const guchar *)text;
    const char *meaning = strchr(meanings, *text);
    gunichar character;
    const char *next = char_next(&character, text, end);
    bool held_nul = bytes[0] == 0xC0 && bytes[1] == 0x80;
    bool held_surrogate = bytes[0] == 0xED && (bytes[1] & 0xE0) == 0xA0 && (bytes[2] & 0xC0) == 0x80;
    if (meaning) {
        append(out, (const char[]){'\\', letters[meaning - meanings]}, 2);
    } else if (character < ' ' || held_nul || held_surrogate) {
        g_string_append_printf(out, "\\u%04x", g_utf8_get_char(text));
        next = g_utf8_next_char(text);
    } else if (character == (gunichar)-1) {
        g_string_append_unichar(out, 0xFFFD);
    } else {
        append(out, text, (gsize)(next - text));
    }
    return next;
}

static void append_string(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (const char *end = text + strlen(text); text < end;) {
        gsize plain = json_plain_length(text, end);
        append(out, text, plain);
        text += plain;
        if (text < end)
            text = append_special(out, text, end);
    }
    g_string_append_c(out, '"');
}

static void new_line(const JsonWriter *writer)
{
    if (writer->style == JSON_COMPACT)
        return;
    g_string_append_c(writer->out, '\n');
    for (guint i = 0; i < writer->depth; i++)
        append(writer->out, "  ", 2);
}

static void begin_value(JsonWriter *writer, const char *key)
{
    if (writer->depth && writer->has_items)
        g_string_append_c(writer->out, ',');
    if (writer->depth)
        new_line(writer);
    if (key) {
        append_string(writer->out, key);
        append(writer->out, ": ", writer->style == JSON_INDENTED ? 2 : 1);
    }
    writer->has_items = true;
}

static void put_literal(JsonWriter *writer, const char *key, const char *literal)
{
    begin_value(writer, key);
    append(writer->out, literal, strlen(literal));
}

void json_open(JsonWriter *writer, const char *key, char bracket)
{
    begin_value(writer, key);
    g_string_append_c(writer->out, bracket);
    writer->depth++;
    writer->has_items = false;
}

void json_close(JsonWriter *writer, char bracket)
{
    writer->depth--;
    if (writer->has_items)
        new_line(writer);
    g_string_append_c(writer->out, bracket);
    writer->has_items = true;
}

void json_put_string(JsonWriter *writer, const char *key, const char *text)
{
    if (!text) {
        put_literal(writer, key, "null");
        return;
    }
    begin_value(writer, key);
    append_string(writer->out, text);
}

/* The fewest digits that read back as the same number, laid out by JavaScript's rules. */
static void append_shortest(GString *out, double magnitude)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE], format[8];
    for (int precision = 0; precision < 17; precision++) {
        g_snprintf(format, sizeof format, "%%.%de", precision);
        if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, magnitude), NULL) == magnitude)
            break;
    }
    char *exponent = strchr(text, 'e');
    int point = (int)strtol(exponent + 1, NULL, 10) + 1; /* how many digits stand before it */
    *exponent = '\0';
    if (point > 21 || point <= -6) {
        g_string_append_printf(out, "%se%+d", text, point - 1);
        return;
    }
    if (text[1])
        memmove(text + 1, text + 2, strlen(text + 1));
    int count = (int)strlen(text);
    for (int i = MIN(point - 1, 0); i < MAX(point, count); i++) {
        if (i == point)
            g_string_append_c(out, '.');
        g_string_append_c(out, i >= 0 && i < count ? text[i] : '0');
    }
}

void json_put_number(JsonWriter *writer, const char *key, double number)
{
    put_literal(writer, key, !isfinite(number) ? "null" : number < 0 ? "-" : "");
    number = fabs(number);
    if (number <= G_MAXUINT && number == floor(number)) {
        char digits[16], *end = digits + sizeof digits, *start = end;
        for (guint rest = (guint)number; rest || start == end; rest /= 10)
            *--start = (char)('0' + rest % 10);
        append(writer->out, start, (gsize)(end - start));
    } else if (isfinite(number)) {
        append_shortest(writer->out, number);
    }
}

void json_put_ordinal(JsonWriter *writer, const char *key, guint ordinal)
{
    if (ordinal)
        json_put_number(writer, key, ordinal);
    else
        put_literal(writer, key, "null");
}

void json_put_bool(JsonWriter *writer, const char *key, bool value)
{
    put_literal(writer, key, value ? "true" : "false");
}

void json_put_strings(JsonWriter *writer, const char *key, const GPtrArray *strings)
{
    json_open(writer, key, '[');
    EACH (const char, text, strings)
        json_put_string(writer, NULL, text);
    json_close(writer, ']');
}

void json_put_tree(JsonWriter *writer, const char *key, const cJSON *tree)
{
    bool object = cJSON_IsObject(tree);
    if (!tree) {
        put_literal(writer, key, "null");
    } else if (object || cJSON_IsArray(tree)) {
        json_open(writer, key, object ? '{' : '[');
        for (const cJSON *child = tree->child; child; child = child->next)
            json_put_tree(writer, object ? child->string : NULL, child);
        json_close(writer, object ? '}' : ']');
    } else if (cJSON_IsNumber(tree)) {
        json_put_number(writer, key, tree->valuedouble);
    } else if (cJSON_IsBool(tree)) {
        json_put_bool(writer, key, cJSON_IsTrue(tree));
    } else {
        json_put_string(writer, key, tree->valuestring);
    }
}

char *json_format(const cJSON *tree, JsonStyle style)
{
    JsonWriter writer = {.out = g_string_new(NULL), .style = style};
    json_put_tree(&writer, NULL, tree);
    return g_string_free(writer.out, false);
}
