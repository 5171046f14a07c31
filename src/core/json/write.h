/* The one JSON writer. Its bytes are those of JavaScript's JSON.stringify. */
#pragma once

#include "core/json/json.h"

typedef enum { JSON_COMPACT, JSON_INDENTED } JsonStyle;

/* Set `out` and `style`, and leave the rest zero. In every call, `key` is NULL except inside an object. */
typedef struct {
    GString *out;
    JsonStyle style;
    guint depth;
    bool has_items; /* in the innermost open array or object */
} JsonWriter;

/* `bracket` is one of { [ ] }. */
void json_open(JsonWriter *writer, const char *key, char bracket);
void json_close(JsonWriter *writer, char bracket);

/* NULL is written as null, and bytes that are not UTF-8 as U+FFFD. */
void json_put_string(JsonWriter *writer, const char *key, const char *text);
void json_put_number(JsonWriter *writer, const char *key, double number);
void json_put_bool(JsonWriter *writer, const char *key, bool value);
void json_put_tree(JsonWriter *writer, const char *key, const cJSON *tree);
void json_put_strings(JsonWriter *writer, const char *key, const GPtrArray *strings);

/* A line number or the like, where 0 is written as null. */
void json_put_ordinal(JsonWriter *writer, const char *key, guint ordinal);

char *json_format(const cJSON *tree, JsonStyle style);
