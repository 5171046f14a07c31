#include "core/pipeline/document.h"

#include "core/base/strings.h"
#include "core/pipeline/dialect.h"

#include <fcntl.h>
#include <unistd.h>

char *project_root_of(const char *path)
{
    const char *directory = dialect_find_directory(path);
    return directory ? g_strndup(path, MAX((gsize)(directory - path) - 1, 1)) : NULL;
}

static bool is_report(const JsonDoc *json)
{
    const char *text = json_fault(json) ? g_bytes_get_data(json_source(json), NULL) : NULL;
    if (!text || strchr("{[", *str_skip_space(text)))
        return false;
    return g_regex_match_simple("(*ANYCRLF)^(\xEF\xBB\xBF)?##( |\xC2\xA0)+Findings\\s*$", text,
                                G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static DocumentKind decide_kind(const char *path, const JsonDoc *json)
{
    const cJSON *root = json_root(json);
    const char *state_directory = dialect_find_directory(path);
    bool in_run = state_directory && strchr(strchr(strchr(state_directory, '/') + 1, '/') + 1, '/');
    if (in_run && g_str_equal(path_name(path), "run.json"))
        return DOCUMENT_LEDGER;
    if (json && is_report(json))
        return DOCUMENT_REPORT;
    if (json_get(root, "runs"))
        return DOCUMENT_SARIF;
    if (json_get(root, "repairs"))
        return DOCUMENT_REPAIRS;
    if (json_get(root, "findings") || json_get(root, "verdict"))
        return DOCUMENT_PACKET;
    if (json_get(root, "data") && json_get(root, "phase"))
        return DOCUMENT_LEDGER;
    if (in_run)
        return DOCUMENT_STATE;
    if (cJSON_IsArray(root))
        return DOCUMENT_GATE;
    if (json_get_any_case(root, "findings") && !json_get(root, "run_id"))
        return DOCUMENT_PACKET;
    return json && (json_is_whole(json) || json_get(root, "run_id")) ? DOCUMENT_STATE : DOCUMENT_UNKNOWN;
}

Document *document_from_bytes(const char *path, const char *name, GBytes *bytes)
{
    Document *document = g_atomic_rc_box_new(Document);
    *document =
        (Document){.path = g_strdup(path), .name = g_strdup(name), .json = bytes ? json_read(bytes) : NULL};
    document->shown = document->json ? json_doc_ref(document->json) : NULL;
    document->kind = decide_kind(path, document->json);
    return document;
}

bool document_is_stream(const char *path)
{
    return STR_IN(path, "-", "/dev/stdin") || g_str_has_prefix(path, "/dev/fd/");
}

GBytes *document_read_bytes(const char *path, const char *name, GError **error)
{
    int descriptor = !document_is_stream(path) ? file_open(path, error)
                     : g_ascii_isdigit(*path_name(path))
                         ? dup((int)g_ascii_strtoll(path_name(path), NULL, 10))
                         : dup(STDIN_FILENO);
    if (descriptor < 0 && document_is_stream(path))
        fail(error, ERROR_CANNOT_RUN, "cannot read %s: it is not open", name);
    if (descriptor < 0)
        return NULL;
    GBytes *bytes = file_read_descriptor(descriptor, name, LIMIT_INPUT_BYTES, error);
    close(descriptor);
    return bytes;
}

Document *document_read(const char *path, const char *name, Document *earlier)
{
    FileStamp stamp = document_is_stream(path) ? (FileStamp){0} : file_stamp(path);
    if (earlier && file_stamp_equal(earlier->stamp, stamp))
        return document_ref(earlier);
    GError *error = NULL;
    g_autoptr(GBytes) bytes = document_read_bytes(path, name, &error);
    Document *document = document_from_bytes(path, name, bytes);
    document->stamp = stamp;
    document->error = error;
    bool broke = error || (!json_is_whole(document->json) && document->kind != DOCUMENT_REPORT);
    if (broke && earlier && earlier->shown &&
        (json_is_whole(earlier->shown) || earlier->kind == DOCUMENT_REPORT)) {
        g_clear_pointer(&document->shown, json_doc_unref);
        document->shown = json_doc_ref(earlier->shown);
        document->kind = earlier->kind;
    }
    return document;
}

Document *document_ref(Document *document)
{
    return g_atomic_rc_box_acquire(document);
}

static void clear_document(gpointer data)
{
    Document *document = data;
    g_free(document->path);
    g_free(document->name);
    g_free(document->digest);
    g_clear_error(&document->error);
    g_clear_pointer(&document->json, json_doc_unref);
    g_clear_pointer(&document->shown, json_doc_unref);
}

void document_unref(Document *document)
{
    g_atomic_rc_box_release_full(document, clear_document);
}

const cJSON *document_root(const Document *document)
{
    return json_root(document->shown);
}

const cJSON *document_packet(const Document *document)
{
    const cJSON *root = document_root(document), *data = json_get(root, "data");
    return json_get(data, "findings") && !json_get_any_case(root, "findings") ? data : root;
}

bool document_is_held(const Document *document)
{
    return document->shown != document->json;
}

const JsonFault *document_fault(const Document *document)
{
    const JsonFault *fault = document->json ? json_fault(document->json) : NULL;
    if (!fault || document_is_held(document))
        return fault;
    if (document->kind == DOCUMENT_SARIF)
        return json_fault_past_encoding(document->json);
    return document->kind == DOCUMENT_REPORT ? NULL : fault;
}

char *document_complaint(const Document *document)
{
    const JsonFault *fault = document_fault(document);
    if (!fault)
        return document->error ? g_strdup(document->error->message) : NULL;
    JsonPosition at = json_position(document->json, fault->offset);
    return g_strdup_printf("%s:%u:%u: %s", document->name, at.line, at.column, fault->message);
}

const char *document_digest(Document *document)
{
    if (g_once_init_enter(&document->digest)) {
        Sha256 digest = document->shown ? digest_bytes(json_source(document->shown)) : (Sha256){0};
        g_once_init_leave(&document->digest, g_strdup(digest.hex));
    }
    return document->digest;
}
