#include "core/base/strings.h"
#include "core/review/anchor.h"
#include "core/review/import.h"
#include "core/review/sarif.h"

static const char SHARED_ANCHOR[] = "properties.coldread.anchor";
enum { CRITICAL_SECURITY_SEVERITY = 9 };

static const char *severity_of(const cJSON *node, const SarifResult *result)
{
    const cJSON *score = json_at(node, "properties.security-severity");
    score = json_is_set(score) ? score : json_at(result->rule, "properties.security-severity");
    if ((cJSON_IsString(score) ? g_ascii_strtod(score->valuestring, NULL) : cJSON_GetNumberValue(score)) >=
        CRITICAL_SECURITY_SEVERITY)
        return "P0";
    return str_is(result->level, "error") ? "P1" : str_is(result->level, "warning") ? "P2" : "P3";
}

static guint line_from_offset(Review *review, const Finding *finding, const cJSON *region)
{
    int characters = json_count(region, "charOffset", -1), bytes = json_count(region, "byteOffset", -1);
    if (!finding->path || !finding->origin->diff || (characters < 0 && bytes < 0))
        return 0;
    const Content *content = review_content(review, finding->path);
    gsize size, offset = characters < 0 ? (gsize)bytes : 0;
    const guchar *text = g_bytes_get_data(content->bytes, &size);
    bool counts_utf16 = !str_is(json_string(finding->origin->root, "columnKind"), "unicodeCodePoints");
    for (; characters > 0 && offset < size; offset++)
        characters -= ((text[offset] & 0xC0) != 0x80) + (counts_utf16 && text[offset] >= 0xF0);
    return offset < size ? content_line_at(content, offset) : 0;
}

/* This clone may be at another commit: the verdict goes with its lines, or is stale if they are not there. */
static void find_flagged(Finding *finding, const Content *content, LineIndex *index)
{
    const cJSON *shared = json_at(finding->node, SHARED_ANCHOR);
    Anchor anchor = {.blob = str_or(json_string(shared, "blob"), ""),
                     .text = str_or(json_string(shared, "text"), ""),
                     .above = str_or(json_string(shared, "above"), ""),
                     .below = str_or(json_string(shared, "below"), ""),
                     .before = "",
                     .after = "",
                     .line = (guint)json_count(shared, "line", 0),
                     .occurrences = (guint)json_count(shared, "occurrences", 0)};
    guint line = anchor_locate(&anchor, index).line;
    finding->line = line ? line : finding->line;
    finding->said_stale |=
        !line || !str_is(json_string(shared, "flagged"),
                         key_from_number(lines_digest(content, line, finding->extra_lines + 1)).hex);
}

static void follow_shared_verdicts(Review *review, guint first)
{
    g_autoptr(GHashTable) shared = groups_new();
    for (guint i = first; review->places.diff && i < review->findings->len; i++) {
        Finding *finding = review->findings->pdata[i];
        if (finding->said_status && finding->path && json_at(finding->node, SHARED_ANCHOR))
            g_ptr_array_add(groups_get(shared, finding->path), finding);
    }
    g_autoptr(GPtrArray) paths = review_reading_order(review, shared);
    EACH (const char, path, paths) {
        Content *content = review_content(review, path);
        g_autoptr(LineIndex) index = line_index_new(content);
        EACH (Finding, finding, content->kind == CONTENT_TEXT ? groups_get(shared, path) : NULL)
            find_flagged(finding, content, index);
    }
}

/* What another clone's coldread wrote. It is that source's word, and not a verdict of this store. */
static void read_shared_review(Review *review, Finding *finding, const cJSON *shared)
{
    const char *stale = json_string(shared, "staleStatus"), *standing = json_string(shared, "status");
    int status = status_parse(str_or(standing, stale), STATUS_NAMES);
    finding->said_status = status >= 0 ? (Status)status : finding->said_status;
    finding->said_note = str_or(json_string(shared, "note"), finding->said_note);
    finding->said_stale = stale && !standing;
    import_fields(review, finding, json_get(shared, "fields"));
}

static void read_result(Review *review, const Origin *origin, const cJSON *node)
{
    Finding *finding = review_add(review, origin, node);
    if (!finding)
        return;
    g_auto(SarifResult) result = sarif_result(origin->sarif, node);
    const char *inline_text = json_string(node, "message.text");
    finding->rule = result.rule_id;
    finding->said[FIELD_SEVERITY] = severity_of(node, &result);
    finding->said[FIELD_FAILURE] = str_is(inline_text, result.message)
                                       ? inline_text
                                       : review_keep(review, g_steal_pointer(&result.message));
    finding->said[FIELD_FILE] =
        result.place.uri ? g_string_chunk_insert_const(review->strings, result.place.uri) : NULL;
    finding->path = places_find(&review->places, result.place.path, MATCH_SUFFIX);
    finding->line = finding->said_line =
        result.place.line ? result.place.line : line_from_offset(review, finding, result.place.region);
    finding->extra_lines = (guint)MAX(json_count(result.place.region, "endLine", 0) - (int)finding->line, 0);
    finding->column = (guint)json_count(result.place.region, "startColumn", 0);
    finding->is_informative =
        STR_IN(result.kind, "pass", "notApplicable") || str_is(json_string(node, "baselineState"), "absent");
    finding->said_status = result.suppressed ? STATUS_REFUTED : STATUS_UNTRIAGED;
    JSON_EACH (suppression, result.suppressed ? json_get(node, "suppressions") : NULL)
        finding->said_note = str_or(finding->said_note, json_string(suppression, "justification"));
    const cJSON *shared = json_at(node, "properties.coldread");
    if (shared)
        read_shared_review(review, finding, shared);
}

void import_sarif(Review *review, Document *document)
{
    const cJSON *root = document_root(document), *runs = json_get(root, "runs");
    const char *version = json_string(root, "version");
    if (version && !g_str_has_prefix(version, "2.1"))
        g_ptr_array_add(
            review->problems,
            g_strdup_printf(
                "%s: it is SARIF %.20s, and coldread reads 2.1.0, so results may lack their places",
                document->name, version));
    if (!cJSON_IsArray(runs))
        g_ptr_array_add(
            review->problems,
            g_strdup_printf("%s: \"runs\" is not an array, so the tool did not run", document->name));
    JSON_EACH (run, runs) {
        const char *tool = str_or(json_string(run, "tool.driver.name"), "an analyzer");
        g_autofree char *failure = sarif_run_failure(run);
        if (failure)
            g_ptr_array_add(review->problems, g_strdup_printf("%s: %s", document->name, failure));
        /* A finding that a failed run did not report is not known to be gone. */
        const Origin *origin =
            review_add_origin(review, (Origin){.kind = ORIGIN_SARIF,
                                               .tool = tool,
                                               .scope = cJSON_IsArray(json_get(run, "results")) ? tool : NULL,
                                               .document = document,
                                               .root = run,
                                               .diff = review->places.diff,
                                               .sarif = sarif_run_new(run)});
        guint first = review->findings->len;
        JSON_EACH (result, json_get(run, "results"))
            read_result(review, origin, result);
        follow_shared_verdicts(review, first);
    }
}
