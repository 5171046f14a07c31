/* JSON as JavaScript reads it, held in a cJSON tree whose values know where they stand in the file.
 *
 * cJSON's own parser accepts text that the pipeline refuses, gives no positions and keeps nothing of a broken
 * file, so the strict scan here builds the nodes. Strings are UTF-8, except that U+0000 is held as C0 80 and
 * a lone surrogate as its three bytes; the writer restores both. */
#pragma once

#include "core/base/base.h"

#include <cjson/cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Immutable and shared between threads. Its nodes live as long as it does. */
typedef struct JsonDoc JsonDoc;

/* The first reason that JSON.parse would refuse the text. */
typedef struct {
    const char *message;
    const char *hint; /* NULL when the message says it all */
    gsize offset;
    bool over_limit; /* it may be valid, but coldread will not read it */
} JsonFault;

typedef struct {
    guint line, column; /* from 1; the column counts characters */
} JsonPosition;

/* Never fails: it reads past a byte-order mark, UTF-16, a Markdown fence, comments and trailing commas, and
 * otherwise keeps what came before the fault. A NUL must follow the last of `bytes`. */
JsonDoc *json_read(GBytes *bytes);
JsonDoc *json_read_text(const char *text, gsize length);

/* Gives each item of a top-level array to `visit` instead of keeping it, which halves the time and memory
 * that a large file takes. Only the item's string values outlast the call. Reading stops when `visit` returns
 * false. */
typedef bool JsonVisitor(const cJSON *item, gpointer data);
JsonDoc *json_read_items(GBytes *bytes, JsonVisitor *visit, gpointer data);

JsonDoc *json_doc_ref(JsonDoc *doc);
void json_doc_unref(JsonDoc *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonDoc, json_doc_unref)

/* NULL when nothing could be read, or `doc` is NULL. */
const cJSON *json_root(const JsonDoc *doc);
const JsonFault *json_fault(const JsonDoc *doc);

/* The same, for formats that allow a byte-order mark and UTF-16. */
const JsonFault *json_fault_past_encoding(const JsonDoc *doc);

/* Whether the tree holds the whole of the top-level value. */
bool json_is_whole(const JsonDoc *doc);

/* The text that offsets refer to: the file's, in UTF-8. */
GBytes *json_source(const JsonDoc *doc);
JsonPosition json_position(JsonDoc *doc, gsize offset);

/* These four take only nodes of a JsonDoc. */
const cJSON *json_parent(const cJSON *node);
gsize json_start(const cJSON *node);
gsize json_end(const JsonDoc *doc, const cJSON *node);
char *json_pointer(const cJSON *node);

/* Accessors take NULL and values of the wrong type, and then give NULL, 0 or nothing to loop over. */

/* The last member of that name, as in JavaScript. */
const cJSON *json_get(const cJSON *object, const char *key);

/* As json_get(), but a key in another letter case will do when the exact one is absent. */
const cJSON *json_get_any_case(const cJSON *object, const char *key);

/* Follows keys that are joined by dots. */
const cJSON *json_at(const cJSON *object, const char *keys);

const char *json_string(const cJSON *object, const char *keys);

/* A whole number from 0 to G_MAXINT, else `otherwise`. */
int json_count(const cJSON *object, const char *keys, int otherwise);

/* The last item of an array. */
const cJSON *json_last(const cJSON *array);

/* The items of an array, for access by index. */
GPtrArray *json_items(const cJSON *array);

bool json_is_integer(const cJSON *node);

/* Neither absent nor null. */
bool json_is_set(const cJSON *node);

/* A string that is not blank. */
bool json_is_text(const cJSON *node);

/* For messages: a scalar as JSON, cut short; else "an array", "an object" or "absent". */
char *json_describe(const cJSON *node);

static inline const cJSON *json_first(const cJSON *array)
{
    return array && array->type & cJSON_Array ? array->child : NULL;
}

static inline const cJSON *json_first_member(const cJSON *object)
{
    return object && object->type & cJSON_Object ? object->child : NULL;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is declared here. */
#define JSON_EACH(item, array) for (const cJSON *item = json_first(array); item; item = item->next)
