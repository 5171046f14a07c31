/* SARIF that keeps what the sources held, with each person's word in `properties.coldread`. */
#include "core/base/strings.h"
#include "core/export/export.h"
#include "core/export/sarif_shape.h"

static void set_member(cJSON *object, const char *key, cJSON *value)
{
    while (cJSON_GetObjectItemCaseSensitive(object, key))
        cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddItemToObject(object, key, value);
}

/* The member, made afresh by `create` unless it is of that type already. */
static cJSON *ensure_member(cJSON *object, const char *key, cJSON *(*create)(void))
{
    cJSON *fresh = create(), *present = (cJSON *)json_get(object, key);
    if (present && present->type == fresh->type) {
        cJSON_Delete(fresh);
        return present;
    }
    set_member(object, key, fresh);
    return fresh;
}

static void add_text(cJSON *object, const char *key, const char *text)
{
    if (text)
        cJSON_AddStringToObject(object, key, text);
}

static void suppress(cJSON *result, const Finding *finding)
{
    bool refuted = finding_status(finding) == STATUS_REFUTED && !finding_is_stale(finding);
    cJSON *suppressions = refuted ? ensure_member(result, "suppressions", cJSON_CreateArray)
                                  : (cJSON *)json_get(result, "suppressions");
    for (cJSON *next, *earlier = (cJSON *)json_first(suppressions); earlier; earlier = next) {
        next = earlier->next;
        if (json_at(earlier, "properties.coldread"))
            cJSON_Delete(cJSON_DetachItemViaPointer(suppressions, earlier));
        else if (!refuted && !finding_is_stale(finding) && cJSON_IsObject(earlier))
            set_member(earlier, "status", cJSON_CreateString("rejected"));
    }
    if (!refuted)
        return;
    cJSON *suppression = cJSON_CreateObject();
    add_text(suppression, "kind", "external");
    add_text(suppression, "status", "accepted");
    add_text(suppression, "justification", finding_note(finding));
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(suppression, "properties"), "coldread");
    cJSON_AddItemToArray(suppressions, suppression);
}

/* Digests, by which another clone finds the judged lines or tells that they changed. */
static cJSON *describe_anchor(const Anchor *anchor)
{
    cJSON *object = cJSON_CreateObject();
    const char *const texts[][2] = {{"blob", anchor->blob},
                                    {"text", anchor->text},
                                    {"flagged", anchor->flagged},
                                    {"above", anchor->above},
                                    {"below", anchor->below}};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        add_text(object, texts[i][0], texts[i][1]);
    cJSON_AddNumberToObject(object, "line", anchor->line);
    cJSON_AddNumberToObject(object, "occurrences", anchor->occurrences);
    return object;
}

static void add_review(cJSON *result, Finding *finding)
{
    cJSON *review = ensure_member(ensure_member(result, "properties", cJSON_CreateObject), "coldread",
                                  cJSON_CreateObject);
    const Event *verdict = finding_is_by_person(finding) ? subject_event(finding->subject, SET_STATUS) : NULL;
    if (verdict) {
        /* A stale verdict is on record, but must not reach another clone as one that stands. */
        cJSON_DeleteItemFromObjectCaseSensitive(review, "status");
        set_member(review, finding_is_stale(finding) ? "staleStatus" : "status",
                   cJSON_CreateString(verdict->value));
        const Anchor *anchor = subject_anchor(finding->subject);
        cJSON_DeleteItemFromObjectCaseSensitive(review, "anchor");
        if (anchor && *anchor->text)
            set_member(review, "anchor", describe_anchor(anchor));
        set_member(review, "by", cJSON_CreateString(verdict->batch->by));
        set_member(review, "at", cJSON_CreateString(clock_iso(verdict->batch->at).text));
        suppress(result, finding);
    } else if (finding->said_status && !finding->origin->sarif) {
        add_text(review, finding->said_stale ? "staleStatus" : "status", STATUS_NAMES[finding->said_status]);
    }
    if (finding_note(finding) || subject_event(finding->subject, SET_NOTE))
        set_member(review, "note", cJSON_CreateString(str_or(finding_note(finding), "")));
    for (Field field = 0; field < FIELD_COUNT; field++) {
        bool has_own_member = field == FIELD_FILE || field == FIELD_LINE;
        const char *text = finding->origin->sarif || has_own_member
                               ? subject_value(finding->subject, FIELDS[field].key)
                               : finding_text(finding, field);
        if (text)
            set_member(ensure_member(review, "fields", cJSON_CreateObject), FIELDS[field].key,
                       cJSON_CreateString(text));
    }
    if (finding->id && !finding->origin->sarif)
        add_text(ensure_member(review, "fields", cJSON_CreateObject), "id", finding->id);
}

static cJSON *describe_file(const char *path)
{
    g_autofree char *uri = g_uri_escape_string(path, "/", false);
    cJSON *artifact = cJSON_CreateObject();
    add_text(artifact, "uri", uri);
    return artifact;
}

/* The code has moved since the scan, and the verdict is about where it stands now. */
static void relocate(cJSON *result, const Finding *finding, bool renamed)
{
    cJSON *physical = (cJSON *)json_get(json_first(json_get(result, "locations")), "physicalLocation");
    if (renamed)
        set_member(physical, "artifactLocation", describe_file(finding->path));
    cJSON *region = (cJSON *)json_get(physical, "region");
    if (!cJSON_IsObject(region) || finding->line == finding->said_line)
        return;
    set_member(region, "startLine", cJSON_CreateNumber(finding->line));
    if (json_get(region, "endLine"))
        set_member(region, "endLine", cJSON_CreateNumber(finding->line + finding->extra_lines));
    static const char *const offsets[] = {"charOffset", "charLength", "byteOffset", "byteLength"};
    for (gsize i = 0; i < G_N_ELEMENTS(offsets); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(region, offsets[i]);
}

static void write_result(JsonWriter *writer, const Review *review, Finding *finding)
{
    bool renamed =
        finding->path && places_is_renamed(&review->places, finding->said[FIELD_FILE], finding->path);
    bool changes = renamed || !subject_is_empty(finding->subject) || finding->line != finding->said_line;
    g_autoptr(cJSON) changed =
        changes && cJSON_IsObject(finding->node) ? cJSON_Duplicate(finding->node, true) : NULL;
    if (changed)
        relocate(changed, finding, renamed);
    if (changed && !subject_is_empty(finding->subject))
        add_review(changed, finding);
    json_open(writer, NULL, '{');
    bool has_message = json_string(finding->node, "message.text") || json_string(finding->node, "message.id");
    if (!has_message) {
        json_open(writer, "message", '{');
        json_put_string(writer, "text", str_or(json_string(finding->node, "message.markdown"), ""));
        json_close(writer, '}');
    }
    sarif_write_members(writer, changed ? changed : finding->node, "result", has_message ? NULL : "message");
    json_close(writer, '}');
}

static void write_tool(JsonWriter *writer, const char *name, const char *version)
{
    json_open(writer, "tool", '{');
    json_open(writer, "driver", '{');
    json_put_string(writer, "name", name);
    if (version)
        json_put_string(writer, "version", version);
    json_close(writer, '}');
    json_close(writer, '}');
}

static void write_run(JsonWriter *writer, const Review *review, const Origin *origin,
                      const GPtrArray *findings)
{
    json_open(writer, NULL, '{');
    if (!json_string(origin->root, "tool.driver.name"))
        write_tool(writer, origin->tool, NULL);
    sarif_write_members(writer, origin->root, "run", "results");
    if (cJSON_IsArray(json_get(origin->root, "results"))) {
        json_open(writer, "results", '[');
        EACH (Finding, finding, findings)
            write_result(writer, review, finding);
        json_close(writer, ']');
    }
    json_close(writer, '}');
}

static cJSON *result_for(Review *review, Finding *finding)
{
    int severity = finding_severity(finding);
    cJSON *result = cJSON_CreateObject();
    add_text(result, "level", severity <= 1 ? "error" : severity == 2 ? "warning" : "note");
    const char *failure = finding_text(finding, FIELD_FAILURE);
    add_text(cJSON_AddObjectToObject(result, "message"), "text",
             str_blank(failure) ? finding_headline(finding) : failure);
    const char *path = str_or(finding_path(finding), finding->said[FIELD_FILE]);
    guint line = review_current_line(review, finding);
    if (!str_blank(path)) {
        cJSON *location = cJSON_CreateObject(),
              *physical = cJSON_AddObjectToObject(location, "physicalLocation");
        set_member(physical, "artifactLocation", describe_file(path));

        if (line)
            cJSON_AddNumberToObject(cJSON_AddObjectToObject(physical, "region"), "startLine", line);
        cJSON_AddItemToArray(cJSON_AddArrayToObject(result, "locations"), location);
    }
    add_review(result, finding);
    return result;
}

static void write_own_run(JsonWriter *writer, Review *review, const GPtrArray *findings)
{
    json_open(writer, NULL, '{');
    write_tool(writer, "coldread", COLDREAD_VERSION);
    json_open(writer, "results", '[');
    EACH (Finding, finding, findings) {
        g_autoptr(cJSON) result = result_for(review, finding);
        json_put_tree(writer, NULL, result);
    }
    json_close(writer, ']');
    json_close(writer, '}');
}

void export_sarif(Export *export)
{
    Review *review = export->workspace->review;
    g_autoptr(GHashTable) by_origin =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH (Finding, finding, review->findings)
        if (finding->origin->kind != ORIGIN_GONE)
            g_ptr_array_add(groups_get(by_origin, finding->origin->sarif ? finding->origin : NULL), finding);
    const cJSON *first_log = NULL;
    EACH (const Document, document, export->workspace->inputs.named)
        first_log = !first_log && document->kind == DOCUMENT_SARIF ? document_root(document) : first_log;

    JsonWriter writer = {.out = export->text, .style = JSON_INDENTED};
    json_open(&writer, NULL, '{');
    json_put_string(
        &writer, "$schema",
        "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
    json_put_string(&writer, "version", "2.1.0");
    for (const cJSON *member = json_first_member(first_log); member; member = member->next)
        if (STR_IN(member->string, "properties", "inlineExternalProperties") && !cJSON_IsNull(member))
            json_put_tree(&writer, member->string, member);
    json_open(&writer, "runs", '[');
    EACH (const Origin, origin, review->origins)
        if (origin->sarif)
            write_run(&writer, review, origin, groups_get(by_origin, origin));
    if (groups_get(by_origin, NULL)->len || !first_log)
        write_own_run(&writer, review, groups_get(by_origin, NULL));
    json_close(&writer, ']');
    json_close(&writer, '}');
    g_string_append_c(export->text, '\n');
}
