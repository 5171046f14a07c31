/* The rules for a state that belongs to a sprint. */
#include "core/base/strings.h"
#include "core/pipeline/check.h"

static bool matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

GPtrArray *sprint_eval_ids(const Slice *slice, GError **error)
{
    const char *path = str_or(json_string(slice->state->root, "sprint_file_path"), "");
    g_autoptr(GBytes) bytes = file_read_inside(slice->root, path, LIMIT_DOCUMENT_BYTES, error);
    if (!bytes)
        return NULL;
    g_autoptr(GRegex) pattern =
        g_regex_new("\\bid(?:\\s|\xC2\xA0)*:(?:\\s|\xC2\xA0)*[\"']?(EVAL-\\d+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GHashTable) seen = set_new();
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    g_regex_match_full(pattern, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), 0, 0, &match,
                       NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *id = g_match_info_fetch(match, 1);
        if (!g_hash_table_contains(seen, id) && g_hash_table_add(seen, id))
            g_ptr_array_add(ids, g_steal_pointer(&id));
    }
    strings_sort(ids);
    return ids;
}

/* Returns the first result of each id. */
static GHashTable *check_results(Report *report, const State *state)
{
    GHashTable *results = set_new();
    if (!cJSON_IsArray(json_get(state->root, "eval_results")))
        report_value(report, RULE_SPRINT_EVAL_RESULTS, (Place){state->document, state->root, "eval_results"},
                     "eval_results", "an array");
    EACH (Evidence, result, state->evals) {
        const cJSON *node = result->node;
        if (!cJSON_IsObject(node)) {
            report_value(report, RULE_SPRINT_EVAL_RESULTS, (Place){state->document, node, NULL},
                         "an eval result", "an object");
            continue;
        }
        if (!matches("^EVAL-\\d+$", result->id) || g_hash_table_contains(results, result->id))
            report_value(report, RULE_SPRINT_EVAL_RESULTS, (Place){state->document, node, "id"}, "id",
                         "a unique id such as EVAL-001");
        else
            g_hash_table_insert(results, (char *)result->id, result);
        if (!STR_IN(result->status, "passed", "failed", "blocked", "not_applicable"))
            report_value(report, RULE_SPRINT_EVAL_RESULTS, (Place){state->document, node, "status"}, "status",
                         "passed, failed, blocked or not_applicable");
        bool has_evidence = false;
        JSON_EACH (item, json_get(node, "evidence"))
            has_evidence |= json_is_text(item);
        if (str_is(result->status, "passed") && !has_evidence)
            report_value(report, RULE_SPRINT_EVAL_RESULTS, (Place){state->document, node, "evidence"},
                         "the evidence of a passed eval", "an array with a non-blank string");
    }
    return results;
}

static void check_claims(Report *report, const State *state, const GPtrArray *ids)
{
    Place place = {state->document, state->root, "evidence_to_claim"};
    const cJSON *claims = json_get(state->root, place.key);
    if (!cJSON_IsArray(claims))
        report_value(report, RULE_SPRINT_CLAIMS, place, place.key, "an array");
    g_autoptr(GHashTable) claimed = set_new();
    JSON_EACH (claim, claims) {
        const char *key = json_is_set(json_get(claim, "claim_id"))  ? "claim_id"
                          : json_is_set(json_get(claim, "eval_id")) ? "eval_id"
                                                                    : "id";
        g_hash_table_add(claimed, (char *)str_or(json_string(claim, key), ""));
    }
    EACH (const char, id, cJSON_IsArray(claims) ? ids : NULL)
        if (!g_hash_table_contains(claimed, id))
            report_add(report, RULE_SPRINT_CLAIMS, place, "evidence_to_claim does not cover %s", id);
}

bool scope_covers(const char *entry, const char *path)
{
    g_autofree char *trimmed = str_trim(str_or(entry, ""));
    if (STR_IN(trimmed, "", "*", ".") || *trimmed == '[')
        return false;
    g_autofree char *scope = path_normalize(trimmed);
    g_autofree char *normal = path_normalize(path);
    return !g_str_equal(scope, "/") && path_below(scope, normal);
}

static void check_policy(Report *report, const State *state)
{
    static const char *const lists[] = {"allowed_scope", "forbidden_scope", "required_gates"};
    const cJSON *policy = json_get(state->root, "policy_scope");
    if (!cJSON_IsObject(policy)) {
        report_value(report, RULE_SPRINT_POLICY, (Place){state->document, state->root, "policy_scope"},
                     "policy_scope", "an object");
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        const cJSON *list = json_get(policy, lists[i]);
        if (!cJSON_IsArray(list) && (i > 0 || list || state->dialect->needs_allowed_scope))
            report_value(report, RULE_SPRINT_POLICY, (Place){state->document, policy, lists[i]}, lists[i],
                         "an array");
    }
    JSON_EACH (file, json_get(state->root, "files_changed"))
        JSON_EACH (scope, cJSON_IsString(file) ? json_get(policy, "forbidden_scope") : NULL)
            if (scope_covers(scope->valuestring, file->valuestring)) {
                report_add(report, RULE_SPRINT_FORBIDDEN, (Place){state->document, file, NULL},
                           "%s lies in the forbidden scope %s", file->valuestring, scope->valuestring);
                break;
            }
}

void check_sprint(Report *report, const Slice *slice)
{
    const State *state = slice->state;
    Place file = {state->document, state->root, "sprint_file_path"};
    if (!matches("^S\\d\\d([a-z]|\\.\\d+)?$", json_string(state->root, "sprint_id")))
        report_value(report, RULE_SPRINT_ID, (Place){state->document, state->root, "sprint_id"}, "sprint_id",
                     "an id such as S05, since the state has sprint keys");
    if (!json_is_text(json_get(state->root, file.key))) {
        report_value(report, RULE_SPRINT_FILE, file, file.key, "a path, since the state has sprint keys");
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) ids = sprint_eval_ids(slice, &error);
    if (!ids) {
        report_add(report, RULE_SPRINT_FILE, file, "%s", error->message);
        return;
    }
    report_skip(report, RULE_SPRINT_TEMPLATE, state->document, SKIP_NEVER_APPLIES,
                "the sprint template's rules change with each version of Talos");
    if (!ids->len)
        report_add(report, RULE_SPRINT_NO_EVALS, file, "the sprint file names no eval");
    g_autoptr(GHashTable) results = check_results(report, state);
    EACH (const char, id, ids) {
        const Evidence *result = g_hash_table_lookup(results, id);
        if (!result)
            report_add(report, RULE_SPRINT_EVAL_UNPROVED,
                       (Place){state->document, state->root, "eval_results"}, "%s has no result", id);
        else if (!str_is(result->status, "passed"))
            report_add(report, RULE_SPRINT_EVAL_UNPROVED, (Place){state->document, result->node, "status"},
                       "%s did not pass", id);
    }
    if (state->schema == 1)
        check_claims(report, state, ids);
    check_policy(report, state);
}
