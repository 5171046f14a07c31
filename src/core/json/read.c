/* The strict scan. It notes the first fault, and reads on wherever the meaning is still plain. */
#include "core/base/strings.h"
#include "core/json/document.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

typedef struct {
    JsonDoc *doc;
    const char *text, *at, *end;
    guint depth, values;
    JsonVisitor *visit; /* may be NULL */
    gpointer data;
} Scan;

/* Returns false, for the callers that cannot read on. */
static bool note(Scan *scan, const char *at, const char *message, const char *hint)
{
    if (at >= scan->end) {
        message = scan->doc->root ? "the file ends in the middle of a value" : "the file is empty";
        hint = "It may have been cut short, or is still being written.";
    }
    if (!scan->doc->fault.message)
        scan->doc->fault =
            (JsonFault){.message = message, .hint = hint, .offset = (gsize)(MIN(at, scan->end) - scan->text)};
    return false;
}

static bool exceed(Scan *scan, const char *message)
{
    scan->doc->fault =
        (JsonFault){.message = message, .offset = (gsize)(scan->at - scan->text), .over_limit = true};
    return false;
}

static bool skip_comment(Scan *scan)
{
    const char *closer = scan->at[1] == '/' ? "\n" : scan->at[1] == '*' ? "*/" : NULL;
    if (!closer)
        return false;
    note(scan, scan->at, "JSON has no comments", "Remove the comment.");
    const char *close = strstr(scan->at + 2, closer);
    scan->at = close ? close + strlen(closer) : scan->end;
    return true;
}

static inline void skip_space(Scan *scan)
{
    do {
        const char *at = scan->at;
        while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
            at++;
        scan->at = at;
    } while (*scan->at == '/' && skip_comment(scan));
}

static int hex_unit(const char *text)
{
    int unit = 0;
    for (int i = 0; i < 4; i++) {
        if (!g_ascii_isxdigit(text[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(text[i]);
    }
    return unit;
}

/* The character that the escape at the cursor stands for. */
static gunichar read_escape(Scan *scan)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *at = scan->at, *letter = at[1] ? strchr(letters, at[1]) : NULL;
    if (letter) {
        scan->at += 2;
        return (gunichar)meanings[letter - letters];
    }
    int unit = at[1] == 'u' ? hex_unit(at + 2) : -1;
    if (unit < 0) {
        note(scan, at + (at + 1 == scan->end), "a backslash starts no valid escape",
             "Write a backslash as \\\\.");
        scan->at++;
        return '\\';
    }
    int trail = U16_IS_LEAD(unit) && at[6] == '\\' && at[7] == 'u' ? hex_unit(at + 8) : -1;
    bool pair = trail >= 0 && U16_IS_TRAIL(trail);
    scan->at += pair ? 12 : 6;
    return (gunichar)(pair ? U16_GET_SUPPLEMENTARY(unit, trail) : unit);
}

/* Node reads each invalid sequence as one U+FFFD, by the same rule as ICU's macro. */
static gunichar read_character(Scan *scan)
{
    UChar32 character;
    int32_t length = 0;
    U8_NEXT_OR_FFFD((const guint8 *)scan->at, length, (int32_t)MIN(scan->end - scan->at, 4), character);
    if (character < ' ')
        note(scan, scan->at, "a string holds a raw line break or control character",
             "Write a line break as \\n and a tab as \\t, or close the string.");
    scan->at += length;
    return (gunichar)character;
}

static char *decode_string(Scan *scan, Arena *arena)
{
    const char *close = json_closing_quote(scan->at, scan->end);
    char *string = arena_alloc(arena, (gsize)(close - scan->at) * 3 + 1), *out = string;
    while (scan->at < close) {
        gsize plain = json_plain_length(scan->at, close);
        out = (char *)memcpy(out, scan->at, plain) + plain;
        scan->at += plain;
        if (scan->at == close)
            break;
        gunichar character = *scan->at == '\\' ? read_escape(scan) : read_character(scan);
        out = character ? out + g_unichar_to_utf8(character, out) : g_stpcpy(out, "\xC0\x80");
    }
    *out = '\0';
    arena->next = string; /* gives back what the worst case did not need */
    arena_alloc(arena, (gsize)(out - string) + 1);
    return string;
}

static inline bool read_string(Scan *scan, Arena *arena, char **out)
{
    scan->at++;
    gsize length = json_plain_length(scan->at, scan->end);
    if (scan->at[length] == '"') {
        *out = memcpy(arena_alloc(arena, length + 1), scan->at, length);
        (*out)[length] = '\0';
        scan->at += length;
    } else {
        *out = decode_string(scan, arena);
    }
    if (scan->at >= scan->end)
        return note(scan, scan->end, NULL, NULL);
    scan->at++;
    return true;
}

static bool skip_digits(Scan *scan)
{
    const char *start = scan->at;
    while (g_ascii_isdigit(*scan->at))
        scan->at++;
    return scan->at > start || note(scan, scan->at, "a digit is missing from this number", NULL);
}

static bool read_number(Scan *scan, cJSON *value)
{
    const char *start = scan->at;
    scan->at += *scan->at == '-';
    if (scan->at[0] == '0' && g_ascii_isdigit(scan->at[1]))
        note(scan, start, "a number has a leading zero", "Remove the zero, or quote the value.");
    if (!skip_digits(scan))
        return false;
    if (*scan->at == '.') {
        scan->at++;
        if (!skip_digits(scan))
            return false;
    }
    if (*scan->at == 'e' || *scan->at == 'E') {
        scan->at += scan->at[1] == '+' || scan->at[1] == '-' ? 2 : 1;
        if (!skip_digits(scan))
            return false;
    }
    value->type = cJSON_Number;
    cJSON_SetNumberHelper(value, g_ascii_strtod(start, NULL));
    return true;
}

static bool read_word(Scan *scan, cJSON *value)
{
    static const struct {
        const char *word;
        int type;
    } words[] = {{"true", cJSON_True}, {"false", cJSON_False}, {"null", cJSON_NULL}};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        if (strncmp(scan->at, words[i].word, strlen(words[i].word)) == 0) {
            scan->at += strlen(words[i].word);
            value->type = words[i].type;
            return true;
        }
    }
    return note(scan, scan->at, "expected a value",
                "Strings take straight double quotes; true, false and null are lower case.");
}

static bool read_value(Scan *scan, JsonNode *parent, char *key);

static bool read_key(Scan *scan, char **key)
{
    if (*scan->at != '"')
        return note(scan, scan->at, "expected a key in double quotes", NULL);
    if (!read_string(scan, &scan->doc->nodes, key))
        return false;
    skip_space(scan);
    if (*scan->at != ':')
        return note(scan, scan->at, "expected a colon after the key", NULL);
    scan->at++;
    skip_space(scan);
    return true;
}

/* Reads one item of the top-level array, hands it over, and takes its nodes back for the next. */
static bool read_and_visit(Scan *scan, JsonNode *array)
{
    Arena *nodes = &scan->doc->nodes, before = *nodes;
    bool goes_on = read_value(scan, array, NULL) && scan->visit(array->value.child, scan->data);
    array->value.child = NULL;
    if (nodes->end == before.end)
        nodes->next = before.next;
    return goes_on;
}

static bool read_children(Scan *scan, JsonNode *node, char closer)
{
    if (++scan->depth > LIMIT_JSON_DEPTH)
        return exceed(scan, "values nest deeper than the limit of 512");
    scan->at++;
    skip_space(scan);
    while (*scan->at != closer) {
        char *key = NULL;
        if (closer == '}' && !read_key(scan, &key))
            return false;
        bool visits = scan->visit && closer == ']' && !node->parent;
        if (!(visits ? read_and_visit(scan, node) : read_value(scan, node, key)))
            return false;
        skip_space(scan);
        if (*scan->at == closer)
            break;
        if (*scan->at != ',')
            return note(scan, scan->at, closer == '}' ? "expected a comma or }" : "expected a comma or ]",
                        "A comma may be missing, or a quote inside a string may lack its backslash.");
        const char *comma = scan->at++;
        skip_space(scan);
        if (*scan->at == closer)
            note(scan, comma, "a trailing comma follows the last item", "Remove the comma.");
    }
    scan->at++;
    scan->depth--;
    return true;
}

static JsonNode *attach(Scan *scan, JsonNode *parent, char *key)
{
    JsonNode *node = arena_alloc(&scan->doc->nodes, sizeof *node);
    *node = (JsonNode){.value = {.string = key, .type = cJSON_NULL},
                       .parent = parent,
                       .start = (guint32)(scan->at - scan->text)};
    if (!parent) {
        scan->doc->root = node;
    } else if (!parent->value.child) {
        parent->value.child = node->value.prev = &node->value;
    } else {
        cJSON *first = parent->value.child, *last = first->prev;
        node->index = ((JsonNode *)last)->index + 1;
        node->value.prev = last;
        first->prev = last->next = &node->value;
    }
    return node;
}

static bool read_value(Scan *scan, JsonNode *parent, char *key)
{
    if (scan->at >= scan->end)
        return note(scan, scan->end, NULL, NULL);
    if (++scan->values > LIMIT_JSON_VALUES)
        return exceed(scan, "it holds more values than the limit of 12 million");
    JsonNode *node = attach(scan, parent, key);
    switch (*scan->at) {
    case '"':
        node->value.type = cJSON_String;
        return read_string(scan, &scan->doc->strings, &node->value.valuestring);
    case '[': node->value.type = cJSON_Array; return read_children(scan, node, ']');
    case '{': node->value.type = cJSON_Object; return read_children(scan, node, '}');
    default:
        return *scan->at == '-' || g_ascii_isdigit(*scan->at) ? read_number(scan, &node->value)
                                                              : read_word(scan, &node->value);
    }
}

/* Language models wrap JSON in a fence, often with a sentence before it. */
static void skip_fence(Scan *scan)
{
    const char *fence =
        *scan->at == '{' || *scan->at == '[' || *scan->at == '"' ? NULL : strstr(scan->at, "```");
    const char *body = fence ? strchr(fence, '\n') : NULL;
    if (!body || !strchr("{[", body[strspn(body, " \t\r\n")]))
        return;
    note(scan, scan->at, "the JSON is inside a Markdown code fence",
         "Keep only the JSON: remove the ``` lines and the text around them.");
    scan->at = body;
    skip_space(scan);
}

static GBytes *from_utf16(GBytes *bytes)
{
    gsize size, length;
    const char *text = g_bytes_get_data(bytes, &size);
    if (size < 2 || (memcmp(text, "\xFF\xFE", 2) != 0 && memcmp(text, "\xFE\xFF", 2) != 0))
        return NULL;
    char *converted = g_convert(text, (gssize)(size & ~(gsize)1), "UTF-8", "UTF-16", NULL, &length, NULL);
    return converted ? g_bytes_new_take(converted, length) : NULL;
}

JsonDoc *json_read_items(GBytes *bytes, JsonVisitor *visit, gpointer data)
{
    JsonDoc *doc = g_atomic_rc_box_new0(JsonDoc);
    GBytes *converted = from_utf16(bytes);
    doc->source = converted ? converted : g_bytes_ref(bytes);
    gsize size;
    const char *text = g_bytes_get_data(doc->source, &size);
    text = text ? text : "";
    doc->nodes.block_size = visit ? 0 : size * 2;
    doc->strings.block_size = size;
    Scan scan = {.doc = doc, .text = text, .at = text, .end = text + size, .visit = visit, .data = data};

    scan.at = str_skip_bom(text);
    if (converted || scan.at > text)
        doc->encoding_fault = (JsonFault){
            .message = converted ? "the file is UTF-16" : "the file starts with a byte-order mark (BOM)",
            .hint = "Save it as UTF-8 without a byte-order mark."};
    if (size > 1 && (!text[0] || !text[1]))
        note(&scan, text, "the file holds NUL bytes: it is binary, or UTF-16 with no byte-order mark",
             "Save it as UTF-8.");
    skip_space(&scan);
    skip_fence(&scan);
    doc->whole = read_value(&scan, NULL, NULL);
    if (doc->fault.over_limit)
        doc->root = NULL;
    if (doc->whole)
        skip_space(&scan);
    if (doc->whole && scan.at < scan.end)
        note(&scan, scan.at, "text follows the end of the JSON value",
             "A file holds one value: remove what follows it.");
    return doc;
}

JsonDoc *json_read(GBytes *bytes)
{
    return json_read_items(bytes, NULL, NULL);
}

JsonDoc *json_read_text(const char *text, gsize length)
{
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_string_new_len(text, (gssize)length));
    return json_read(bytes);
}
