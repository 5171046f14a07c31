/* The rules for a state file's own shape, and the order in which all its rules run. */
#include "core/base/collate.h"
#include "core/base/strings.h"
#include "core/pipeline/check.h"

static Place field(const State *state, const char *key)
{
    return (Place){.document = state->document, .node = state->root, .key = key};
}

static void require_arrays(Report *report, const State *state, const char *const *keys)
{
    for (; *keys; keys++)
        if (!cJSON_IsArray(json_get(state->root, *keys)))
            report_value(report, RULE_STATE_NOT_ARRAY, field(state, *keys), *keys, "an array");
}

static void check_fields(Report *report, const State *state)
{
    static const char *const required[] = {"run_id",         "slice",     "tasks",         "files_changed",
                                           "diff_stat",      "plan_path", "boundary_refs", "executed_at",
                                           "executor_skill", NULL};
    static const char *const revisions[] = {"base_sha", "head_sha", NULL};
    for (const char *const *key = required; *key; key++)
        if (!json_is_set(json_get(state->root, *key)))
            report_value(report, RULE_STATE_FIELD_MISSING, field(state, *key), *key, "given a value");
    require_arrays(report, state, (const char *const[]){"tasks", "files_changed", "boundary_refs", NULL});
    if (!state->extended)
        return;
    for (const char *const *key = revisions; *key; key++)
        if (!json_is_text(json_get(state->root, *key)))
            report_value(report, RULE_STATE_FIELD_MISSING, field(state, *key), *key, "a commit id");
    if (state->schema == 1)
        require_arrays(
            report, state,
            (const char *const[]){"obligations", "invariants", "scenario_probes", "risk_probes", NULL});
    for (int list = 0; state->schema == 3 && !json_get(state->root, "contract_ids") && list < PROMISE_LISTS;
         list++)
        if (json_is_set(state->promises[list]))
            require_arrays(report, state, (const char *const[]){state->promises[list]->string, NULL});
    require_arrays(report, state,
                   (const char *const[]){"validation_map", "task_evidence", "worktree_baseline",
                                         "worktree_final", NULL});
}

static void check_contract(Report *report, const State *state)
{
    g_autofree char *plan_executor = g_strconcat(state->dialect->prefix, "-plan-execute", NULL);
    bool planned = str_is(json_string(state->root, "executor_skill"), plan_executor);
    const cJSON *kind = json_get(state->root, "contract_kind"),
                *obligations = state->promises[PROMISE_OBLIGATION];
    const char *name = cJSON_GetStringValue(kind);
    if (!kind && !planned && state->schema < 3)
        report_add(report, RULE_STATE_LEGACY_EXECUTOR, field(state, "executor_skill"),
                   "there is no contract_kind, which only %s may leave out", plan_executor);
    bool fits = state->direct ? str_is(name, "direct")
                : planned     ? str_is(name, "plan")
                              : STR_IN(name, "plan", "direct");
    if (state->extended && !fits)
        report_value(report, RULE_STATE_CONTRACT_KIND, field(state, "contract_kind"), "contract_kind",
                     state->direct ? "\"direct\" for the direct executor"
                     : planned     ? "\"plan\" for the plan executor"
                                   : "\"plan\" or \"direct\"");
    if (state->direct && !json_first(obligations) && (cJSON_IsArray(obligations) || state->schema > 1))
        report_add(report, RULE_STATE_OBLIGATIONS_EMPTY,
                   (Place){.document = state->document, .node = obligations ? obligations : state->root},
                   "the direct executor lists no obligation");
}

/* The entry's normalised path, or NULL if it has none that the other rules can use. */
static char *check_entry(Report *report, const State *state, const cJSON *entry)
{
    bool tuple = state->schema > 1 && cJSON_IsArray(entry);
    EntryParts parts = snapshot_entry_parts(entry, tuple);
    Place whole = {.document = state->document, .node = entry}, path = whole, status = whole, hash = whole;
    if (!cJSON_IsObject(entry) && !cJSON_IsArray(entry)) {
        report_value(report, RULE_SNAPSHOT_ENTRY, whole, "a snapshot entry", "an object");
        return NULL;
    }
    if (tuple && cJSON_GetArraySize(entry) != 3) {
        report_add(report, RULE_COMPACT_TUPLE, whole, "a snapshot tuple has %d items instead of 3",
                   cJSON_GetArraySize(entry));
        return NULL;
    }
    if (tuple) {
        path.node = parts.path;
        status.node = parts.status;
        hash.node = parts.sha256;
    } else {
        path.key = "path";
        status.key = "status";
        hash.key = "sha256";
    }
    g_autofree char *normal = json_is_text(parts.path) ? path_normalize(parts.path->valuestring) : NULL;
    if (!normal || path_leaves_root(normal)) {
        Item *item = report_value(report, RULE_SNAPSHOT_PATH, path, "path", "a path inside the project");
        item->hint = cJSON_IsArray(entry) && !tuple
                         ? "Schema v1 has no tuples: write {\"path\", \"status\", \"sha256\"}."
                         : item->hint;
        return NULL;
    }
    const char *letter = cJSON_GetStringValue(parts.status),
               *digits = str_or(cJSON_GetStringValue(parts.sha256), "");
    if (!STR_IN(letter, "A", "M", "D", "R", "C", "T", "U"))
        report_value(report, RULE_SNAPSHOT_STATUS, status, "status", "one of A, M, D, R, C, T and U");
    if (str_is(letter, "D") ? !cJSON_IsNull(parts.sha256)
                            : strspn(digits, "0123456789abcdef") != 64 || digits[64])
        report_value(report, RULE_SNAPSHOT_SHA256, hash, "sha256",
                     str_is(letter, "D") ? "null for a deleted file" : "64 lower-case hex digits");
    return g_steal_pointer(&normal);
}

static void check_snapshot(Report *report, const State *state, const char *key)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = set_new();
    const char *last_path = NULL, *last_status = NULL;
    bool ordered = true;
    JSON_EACH (entry, json_get(state->root, key)) {
        char *path = check_entry(report, state, entry);
        if (!path)
            continue;
        g_ptr_array_add(paths, path);
        Place place = {.document = state->document, .node = entry};
        const char *status = str_or(cJSON_GetStringValue(snapshot_entry_parts(entry, true).status), "");
        if (!g_hash_table_add(seen, path))
            report_add(report, RULE_SNAPSHOT_DUPLICATE, place, "%s lists %s twice", key, path);
        int order = last_path && ordered ? collate(last_path, path) : -1;
        if ((order ? order : collate(last_status, status)) > 0) {
            report_add(report, RULE_SNAPSHOT_ORDER, place, "%s is out of order: %s must come before %s", key,
                       path, last_path);
            ordered = false;
        }
        last_path = path;
        last_status = status;
    }
}

static void check_shape(Report *report, const Slice *slice)
{
    const State *state = slice->state;
    for (guint i = 0; i < state->faults->len; i++) {
        const StateFault *fault = &g_array_index(state->faults, StateFault, i);
        report_value(report, fault->rule, fault->place, fault->what, fault->wanted);
    }
    check_fields(report, state);
    check_contract(report, state);
    if (state->extended) {
        check_snapshot(report, state, "worktree_baseline");
        check_snapshot(report, state, "worktree_final");
    }
}

static void warn_of_gaps(Report *report, const Slice *slice)
{
    const State *state = slice->state;
    const char *plan = json_string(state->root, "plan_path");
    g_autoptr(GError) error = NULL;
    if (plan && !dialect_plan_is_placeholder(state->dialect, plan))
        g_free(file_resolve_inside(slice->root, plan, &error));
    if (error)
        report_add(report, RULE_STATE_PLAN_MISSING, field(state, "plan_path"), "the plan is not there: %s",
                   error->message);
    if (!state->extended)
        return;
    g_autoptr(GHashTable) evidenced = set_new();
    EACH (const Evidence, evidence, state->tasks)
        g_hash_table_add(evidenced, (char *)str_or(evidence->id, ""));
    JSON_EACH (task, json_get(state->root, "tasks"))
        if (cJSON_IsString(task) && !g_hash_table_contains(evidenced, task->valuestring))
            report_add(report, RULE_STATE_TASK_UNEVIDENCED,
                       (Place){.document = state->document, .node = task}, "task %s has no evidence",
                       task->valuestring);

    /* The server leaves validation_map empty, whatever was checked. */
    g_autoptr(GHashTable) validations = state_validations_by_id(state);
    JSON_EACH (obligation, state->dialect->server_writes_state ? NULL : state->promises[PROMISE_OBLIGATION]) {
        const char *id = promise_id(obligation);
        guint checks = 0;
        EACH (const Evidence, validation, id ? g_hash_table_lookup(validations, id) : NULL)
            checks += validation->checks->len;
        if (id && !checks)
            report_add(report, RULE_STATE_OBLIGATION_UNCOVERED,
                       (Place){.document = state->document, .node = obligation},
                       "no check covers obligation %s", id);
    }
}

/* The hash is compared only when a validator starts. Later, the server itself rewrites the file. */
static void check_commit_hash(Report *report, const Slice *slice)
{
    const Run *run = slice->run;
    Document *document = slice->state->document;
    if (!run || !run->active || !slice->state->dialect->server_writes_state || run_repairs_review(run) ||
        !STR_IN(str_or(run->cycle_status, "idle"), "idle", "ready_for_retry"))
        return;
    const char *recorded = json_string(run->liveness, "slice_commit_sha256");
    if (recorded && run_names_file(json_string(run->liveness, "last_commit_state_path"), document->path) &&
        !g_str_equal(recorded, document_digest(document)))
        report_add(report, RULE_STATE_COMMIT_HASH, (Place){.document = document},
                   "the file was changed after the server wrote it: its SHA-256 starts %.12s, and the ledger "
                   "has %.12s",
                   document_digest(document), recorded);
}

static bool check_schema(Report *report, const Slice *slice)
{
    const State *state = slice->state;
    const cJSON *declared;
    int schema = dialect_schema_of(state->root, &declared);
    Place place = {.document = state->document, .node = declared ? declared : state->root};
    g_autofree char *shown = declared ? json_describe(declared) : g_strdup("1");
    if (state->rules.is_newer)
        report_add(
            report, RULE_LEDGER_NEWER_VERSION,
            (Place){.document = slice->run->document, .node = json_at(slice->run->data, "routing.version")},
            "version %s is newer than any that coldread knows; the rules of %s were applied",
            slice->run->version, state->dialect->name);
    if (!state->accepted)
        report_add(report, RULE_STATE_SCHEMA, place, "%s does not accept state schema %s",
                   state->dialect->name, shown);
    else if (schema != state->schema)
        report_add(report, RULE_STATE_SCHEMA_IGNORED, place, "%s ignores schema %s and reads this as v1",
                   state->dialect->name, shown);
    return state->accepted;
}

GPtrArray *check_slice(Report *report, const Slice *slice, const GitFacts *git, Document *repairs)
{
    const State *state = slice->state;
    bool readable = report_syntax(report, state->document);
    if (readable && !cJSON_IsObject(state->root)) {
        report_value(report, RULE_STATE_NOT_OBJECT, (Place){.document = state->document, .node = state->root},
                     "a state file", "an object");
        readable = false;
    }
    if (!readable || !check_schema(report, slice)) {
        report_skip(report, RULE_BOUNDARY_FILES_CHANGED, state->document, SKIP_COULD_NOT,
                    "no other rule can be applied until that fault is mended");
        return NULL;
    }
    check_shape(report, slice);
    if (state_declares_sprint(state))
        check_sprint(report, slice);
    check_commit_hash(report, slice);
    GPtrArray *boundary = check_boundary(report, slice, git);
    check_repair(report, slice, git, repairs);
    warn_of_gaps(report, slice);
    return boundary;
}
