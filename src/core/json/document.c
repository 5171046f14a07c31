/* A document's lifetime, and the places of its values. */
#include "core/json/document.h"

enum { LANDMARK_SPACING = 1024 };

static void clear_doc(gpointer data)
{
    JsonDoc *doc = data;
    g_bytes_unref(doc->source);
    arena_clear(&doc->nodes);
    arena_clear(&doc->strings);
    g_clear_pointer(&doc->landmarks, g_array_unref);
}

JsonDoc *json_doc_ref(JsonDoc *doc)
{
    return g_atomic_rc_box_acquire(doc);
}

void json_doc_unref(JsonDoc *doc)
{
    g_atomic_rc_box_release_full(doc, clear_doc);
}

const cJSON *json_root(const JsonDoc *doc)
{
    return doc && doc->root ? &doc->root->value : NULL;
}

const JsonFault *json_fault(const JsonDoc *doc)
{
    return doc->encoding_fault.message && !doc->fault.over_limit ? &doc->encoding_fault
                                                                 : json_fault_past_encoding(doc);
}

const JsonFault *json_fault_past_encoding(const JsonDoc *doc)
{
    return doc->fault.message ? &doc->fault : NULL;
}

bool json_is_whole(const JsonDoc *doc)
{
    return doc->whole;
}

GBytes *json_source(const JsonDoc *doc)
{
    return doc->source;
}

static JsonPosition advance(JsonPosition position, const char *text, gsize from, gsize to)
{
    for (gsize i = from; i < to; i++) {
        if (text[i] == '\n')
            position = (JsonPosition){.line = position.line + 1, .column = 1};
        else
            position.column += (text[i] & 0xC0) != 0x80;
    }
    return position;
}

JsonPosition json_position(JsonDoc *doc, gsize offset)
{
    gsize size;
    const char *text = g_bytes_get_data(doc->source, &size);
    if (g_once_init_enter(&doc->landmarks)) {
        GArray *landmarks = g_array_new(false, false, sizeof(JsonPosition));
        JsonPosition position = {.line = 1, .column = 1};
        for (gsize at = 0; at <= size; at += LANDMARK_SPACING) {
            g_array_append_val(landmarks, position);
            position = advance(position, text, at, MIN(at + LANDMARK_SPACING, size));
        }
        g_once_init_leave(&doc->landmarks, landmarks);
    }
    gsize nearest = offset / LANDMARK_SPACING;
    return advance(g_array_index(doc->landmarks, JsonPosition, nearest), text, nearest * LANDMARK_SPACING,
                   offset);
}

const cJSON *json_parent(const cJSON *node)
{
    return (const cJSON *)((const JsonNode *)node)->parent;
}

gsize json_start(const cJSON *node)
{
    return ((const JsonNode *)node)->start;
}

gsize json_end(const JsonDoc *doc, const cJSON *node)
{
    gsize size;
    const char *text = g_bytes_get_data(doc->source, &size);
    const char *start = text + json_start(node), *end = text + size;
    if (cJSON_IsString(node))
        return MIN((gsize)(json_closing_quote(start + 1, end) - text) + 1, size);
    if (!cJSON_IsArray(node) && !cJSON_IsObject(node))
        return json_start(node) + strcspn(start, ",]} \t\r\n");
    const char *last = node->child ? text + json_end(doc, node->child->prev) : start;
    return MIN((gsize)(last - text) + strcspn(last, "]}") + 1, size);
}

static void append_pointer(GString *pointer, const JsonNode *node)
{
    if (!node->parent)
        return;
    append_pointer(pointer, node->parent);
    g_string_append_c(pointer, '/');
    if (!node->value.string)
        g_string_append_printf(pointer, "%u", node->index);
    for (const char *c = node->value.string; c && *c; c++) {
        if (*c == '~' || *c == '/')
            g_string_append(pointer, *c == '~' ? "~0" : "~1");
        else
            g_string_append_c(pointer, *c);
    }
}

char *json_pointer(const cJSON *node)
{
    GString *pointer = g_string_new(NULL);
    append_pointer(pointer, (const JsonNode *)node);
    return g_string_free(pointer, false);
}
