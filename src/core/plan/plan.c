#include "core/plan/plan.h"

#include "core/base/strings.h"
#include "core/pipeline/check.h"
#include "core/plan/backlog.h"

static const char SERVER_CAVEAT[] =
    "The server writes this result for every slice and runs no check, so it shows nothing.";
static const char PROVED_CAVEAT[] = "\"Proved\" means only that files are cited and that text like an "
                                    "assertion occurs in a check or a cited test. No test was run.";

typedef struct {
    Plan *plan;
    const Slice *slice;
    const State *state;
    Markdown *document, *prd;
    GHashTable *validations;
} Reading;

static void free_promise(gpointer data)
{
    Promise *promise = data;
    char *texts[] = {promise->id, promise->text, promise->standing, promise->excerpt, promise->source};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_ptr_array_unref(promise->expected);
    g_ptr_array_unref(promise->files);
    g_ptr_array_unref(promise->checks);
    g_free(promise);
}

static Promise *add_promise(const Reading *reading, const char *kind, const char *id, const char *text)
{
    Promise *promise = g_new(Promise, 1);
    *promise = (Promise){.kind = kind,
                         .id = g_strdup(str_or(id, "(no id)")),
                         .text = g_strdup(text),
                         .expected = g_ptr_array_new(),
                         .files = g_ptr_array_new(),
                         .checks = g_ptr_array_new()};
    g_ptr_array_add(reading->plan->promises, promise);
    return promise;
}

static void G_GNUC_PRINTF(3, 4) stand(Promise *promise, Coverage coverage, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    promise->standing = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    promise->coverage = coverage;
}

static void quote(Promise *promise, const Markdown *markdown, Passage passage)
{
    if (!markdown || !passage.end)
        return;
    promise->excerpt = markdown_text(markdown, passage);
    promise->source = g_strdup_printf("%s:%u", markdown->path, passage.first + 1);
    if (!promise->text) {
        const char *line = markdown_heading(markdown, passage.first);
        line += strspn(line, " -*|");
        line += g_str_has_prefix(line, promise->id) ? strlen(promise->id) : 0;
        promise->text = g_strdup(line + strspn(line, " .:*|"));
    }
}

static void quote_plan(const Reading *reading, Promise *promise)
{
    const Markdown *plan = reading->document;
    if (plan)
        quote(promise, plan, markdown_item(plan, (Passage){.end = plan->count}, promise->id));
}

static void add_strings(GPtrArray *strings, const cJSON *array)
{
    JSON_EACH (item, array)
        if (cJSON_IsString(item))
            g_ptr_array_add(strings, item->valuestring);
}

/* Returns the worst status that the evidence claims, or NULL when there is none. */
static const char *add_evidence(Promise *promise, const GPtrArray *all)
{
    const char *status = NULL;
    EACH (const Evidence, evidence, all) {
        g_ptr_array_extend(promise->files, evidence->files, NULL, NULL);
        g_ptr_array_extend(promise->checks, evidence->checks, NULL, NULL);
        if (!status || str_is(status, "passed"))
            status = str_or(evidence->status, "nothing");
    }
    return status;
}

static void weigh(const Reading *reading, Promise *promise, const char *status)
{
    if (!reading->state->extended)
        stand(promise, COVERAGE_UNKNOWN, "A legacy state records no evidence.");
    else if (status && !STR_IN(status, "passed", "nothing"))
        stand(promise, COVERAGE_FAILED, "The agent reports \"%s\".", status);
    else if (!promise->checks->len)
        stand(promise, COVERAGE_NONE, "%s",
              status ? "Its evidence names no check." : "No evidence names it.");
    else if (reading->state->dialect->server_writes_state)
        stand(promise, COVERAGE_CLAIMED, "The agent names %u check%s; the outcome is not recorded.",
              promise->checks->len, plural(promise->checks->len));
    else
        stand(promise, COVERAGE_CLAIMED, "The agent claims \"%s\", by %u check%s.", status,
              promise->checks->len, plural(promise->checks->len));
}

static void add_contract(const Reading *reading)
{
    static const struct {
        const char *kind, *text, *expected;
    } lists[PROMISE_LISTS] = {{"obligation", "requirement", "expected_evidence"},
                              {"invariant", "requirement", "expected_evidence"},
                              {"scenario", "scenario", "expected"},
                              {"risk", "risk", "probe"}};
    for (int list = 0; list < PROMISE_LISTS; list++) {
        JSON_EACH (item, reading->state->promises[list]) {
            Promise *promise =
                add_promise(reading, lists[list].kind, promise_id(item), json_string(item, lists[list].text));
            add_strings(promise->expected, json_get(item, lists[list].expected));
            if (json_string(item, lists[list].expected))
                g_ptr_array_add(promise->expected, (char *)json_string(item, lists[list].expected));
            quote_plan(reading, promise);
            const char *status =
                add_evidence(promise, g_hash_table_lookup(reading->validations, promise->id));
            if (reading->state->dialect->server_writes_state && !status)
                stand(promise, COVERAGE_UNKNOWN, "This version does not record which check covers it.");
            else
                weigh(reading, promise, status);
        }
    }
}

static GHashTable *by_id(const GPtrArray *all)
{
    GHashTable *groups = groups_new();
    EACH (Evidence, evidence, all)
        g_ptr_array_add(groups_get(groups, str_or(evidence->id, "")), evidence);
    return groups;
}

static void add_tasks(const Reading *reading)
{
    g_autoptr(GHashTable) evidence = by_id(reading->state->tasks);
    JSON_EACH (task, json_get(reading->state->root, "tasks")) {
        Promise *promise = add_promise(reading, "task", promise_id(task), NULL);
        quote_plan(reading, promise);
        weigh(reading, promise, add_evidence(promise, g_hash_table_lookup(evidence, promise->id)));
    }
}

static void add_evals(const Reading *reading)
{
    g_autoptr(GHashTable) results = by_id(reading->state->evals);
    g_autoptr(GPtrArray) wanted =
        json_string(reading->state->root, "sprint_file_path") ? sprint_eval_ids(reading->slice, NULL) : NULL;
    EACH (const char, id, wanted)
        if (!g_hash_table_contains(results, id))
            stand(add_promise(reading, "eval", id, NULL), COVERAGE_NONE,
                  "The sprint asks for it, and the state has no result.");
    EACH (const Evidence, eval, reading->state->evals) {
        Promise *promise = add_promise(reading, "eval", eval->id, NULL);
        g_ptr_array_extend(promise->checks, eval->checks, NULL, NULL);
        add_strings(promise->files, json_get(eval->node, "evidence"));
        stand(promise, str_is(eval->status, "passed") ? COVERAGE_CLAIMED : COVERAGE_FAILED,
              "The agent claims \"%s\".", str_or(eval->status, "nothing"));
        promise->caveat = reading->state->dialect->server_writes_state ? SERVER_CAVEAT : NULL;
    }
}

static void add_acceptance(const Reading *reading)
{
    g_autoptr(GHashTable) proofs = by_id(reading->state->proofs);
    JSON_EACH (result, json_get(reading->state->root, "acceptance_results")) {
        const char *status = str_or(json_string(result, "status"), "unknown");
        Promise *promise = add_promise(reading, "acceptance", json_string(result, "id"), status);
        add_evidence(promise, g_hash_table_lookup(proofs, promise->id));
        g_hash_table_remove(proofs, promise->id);
        g_autoptr(GPtrArray) types = g_ptr_array_new();
        add_strings(types, json_get(result, "proof_types"));
        g_autofree char *listed = strings_list(types, 8);
        stand(promise,
              str_is(status, "proved")     ? COVERAGE_CLAIMED
              : str_is(status, "violated") ? COVERAGE_FAILED
                                           : COVERAGE_NONE,
              "The validator calls it \"%s\"%s%s.", status, types->len ? ": " : "", listed);
        promise->caveat = PROVED_CAVEAT;
    }
    EACH (const Evidence, proof, reading->state->proofs) {
        if (!g_hash_table_contains(proofs, proof->id))
            continue;
        Promise *promise = add_promise(reading, "acceptance", proof->id, NULL);
        add_evidence(promise, g_hash_table_lookup(proofs, proof->id));
        stand(promise, COVERAGE_UNKNOWN, "The agent cites proof; no validator has weighed it yet.");
    }
}

static void add_forbidden_scope(const Reading *reading)
{
    JSON_EACH (scope, json_at(reading->state->root, "policy_scope.forbidden_scope")) {
        Promise *promise = add_promise(reading, "forbidden", scope->valuestring, "must not change");
        EACH (char, path, reading->state->files_changed)
            if (scope_covers(scope->valuestring, path))
                g_ptr_array_add(promise->files, path);
        stand(promise, promise->files->len ? COVERAGE_FAILED : COVERAGE_REFERENCE,
              "%u declared file%s in it.", promise->files->len, promise->files->len == 1 ? " lies" : "s lie");
    }
}

/* "§2.I1", "§6.1", "PLAN §5 T01-T06" or "PRD §3". */
static Passage resolve(const Markdown *markdown, const char *reference)
{
    g_autoptr(GRegex) form = g_regex_new("\xC2\xA7\\s*(\\d+(?:\\.\\d+)*)[.\\s]*([A-Za-z]+-?\\d+)?(?:\\s*(?:-|"
                                         "\xE2\x80\x93|\\.\\.)\\s*([A-Za-z]+-?\\d+))?",
                                         G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!markdown || !g_regex_match(form, reference, 0, &match))
        return (Passage){0};
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    Passage section = markdown_section(markdown, parts[1]);
    if (!parts[2] || !*parts[2])
        return section;
    Passage passage = markdown_item(markdown, section, parts[2]);
    Passage last = markdown_item(markdown, section, str_or(parts[3], ""));
    passage.end = passage.end ? MAX(passage.end, last.end) : 0;
    return passage;
}

static void add_references(const Reading *reading)
{
    JSON_EACH (reference, json_get(reading->state->root, "boundary_refs")) {
        Promise *promise = add_promise(reading, "reference", reference->valuestring, NULL);
        const Markdown *markdown = g_str_has_prefix(promise->id, "PRD") ? reading->prd : reading->document;
        quote(promise, markdown, resolve(markdown, promise->id));
        JSON_EACH (obligation, g_str_has_prefix(promise->id, "direct.")
                                   ? reading->state->promises[PROMISE_OBLIGATION]
                                   : NULL)
            if (!promise->text && str_is(promise_id(obligation), promise->id + strlen("direct.")))
                promise->text =
                    g_strdup(str_or(json_string(obligation, "requirement"), "an obligation of this slice"));
        if (promise->text)
            stand(promise, COVERAGE_REFERENCE, "The slice is bound by this.");
        else
            stand(promise, COVERAGE_UNKNOWN, "It cannot be resolved: %s.",
                  markdown ? "the document has no such part" : "its document was not found");
    }
}

static void open_documents(Reading *reading)
{
    const char *root = reading->slice->root, *path = json_string(reading->state->root, "plan_path");
    g_autoptr(GError) error = NULL;
    if (!path || dialect_plan_is_placeholder(reading->state->dialect, path)) {
        reading->plan->plan_note = g_strdup("This slice has no plan.");
        return;
    }
    reading->document = markdown_read(root, path, &error);
    reading->plan->plan_note = error ? g_strdup_printf("The plan is not there: %s.", error->message)
                                     : g_strdup_printf("Plan: %s", path);
    g_autoptr(GPtrArray) links =
        reading->document ? markdown_references(reading->document, "(Source )?PRD") : NULL;
    EACH (const char, link, links)
        reading->prd = reading->prd ? reading->prd : markdown_read(root, link, NULL);
}

static int worst_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(const Promise *const *)a)->coverage - (int)(*(const Promise *const *)b)->coverage;
}

Plan *plan_read(const Slice *slice, const GPtrArray *paths, const char *prefix)
{
    g_autoptr(GHashTable) validations = state_validations_by_id(slice->state);
    Plan *plan = g_new0(Plan, 1);
    Reading reading = {.plan = plan, .slice = slice, .state = slice->state, .validations = validations};
    plan->promises = g_ptr_array_new_with_free_func(free_promise);
    open_documents(&reading);
    add_contract(&reading);
    add_tasks(&reading);
    add_evals(&reading);
    add_acceptance(&reading);
    add_forbidden_scope(&reading);
    add_references(&reading);
    g_ptr_array_sort(plan->promises, worst_first);
    plan->backlog_note =
        backlog_explain(&plan->backlog_blocks, slice, reading.document, reading.prd, paths, prefix);
    g_clear_pointer(&reading.document, markdown_free);
    g_clear_pointer(&reading.prd, markdown_free);
    return plan;
}

void plan_free(Plan *plan)
{
    g_ptr_array_unref(plan->promises);
    g_free(plan->plan_note);
    g_free(plan->backlog_note);
    g_free(plan);
}
