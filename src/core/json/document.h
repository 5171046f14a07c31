/* What the files of the JSON module share, and nothing else should see. */
#pragma once

#include "core/base/arena.h"
#include "core/json/json.h"

typedef struct JsonNode {
    cJSON value;
    struct JsonNode *parent;
    guint32 start; /* offset of the value's first byte */
    guint32 index; /* among its siblings */
} JsonNode;

struct JsonDoc {
    GBytes *source;
    Arena nodes; /* and keys */
    Arena strings;
    JsonNode *root;
    JsonFault encoding_fault, fault;
    bool whole;
    GArray *landmarks; /* JsonPosition at regular offsets, made on first use */
};

/* How many bytes from `text` on are printable ASCII other than a quote or backslash. */
static inline gsize json_plain_length(const char *text, const char *end)
{
    const guint64 ones = 0x0101010101010101, highs = ones * 0x80;
    const char *at = text;
    for (guint64 word; end - at >= 8; at += 8) {
        memcpy(&word, at, 8);
        word = GUINT64_FROM_LE(word);
        guint64 special =
            word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
        if (special & highs)
            return (gsize)(at - text) + (gsize)__builtin_ctzll(special & highs) / 8;
    }
    while (at < end && (guchar)*at >= ' ' && (guchar)*at < 0x80 && *at != '"' && *at != '\\')
        at++;
    return (gsize)(at - text);
}

/* The closing quote of the string whose content starts at `text`, or `end`. */
static inline const char *json_closing_quote(const char *text, const char *end)
{
    while (text < end && *text != '"')
        text += *text == '\\' && text + 1 < end ? 2 : 1;
    return text;
}
