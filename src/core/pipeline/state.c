#include "core/pipeline/state.h"

#include "core/base/strings.h"
#include "core/json/write.h"

/* The tables that a compact state's indexes refer to. A NULL `state` reads lists of plain strings. */
typedef struct {
    State *state;
    GPtrArray *files, *checks;
} Tables;

static void add_fault(State *state, RuleId rule, const cJSON *node, const char *key, const char *what,
                      const char *wanted)
{
    StateFault fault = {.rule = rule,
                        .place = {.document = state->document, .node = node, .key = key},
                        .what = what,
                        .wanted = wanted};
    g_array_append_val(state->faults, fault);
}

static void require_strings(State *state, RuleId rule, const cJSON *list)
{
    if (list && !cJSON_IsArray(list))
        add_fault(state, rule, list, NULL, list->string, "an array");
    JSON_EACH (item, list)
        if (!json_is_text(item))
            add_fault(state, rule, item, NULL, "this item", "a non-blank string");
}

static const cJSON *look_up(const GPtrArray *table, const cJSON *index)
{
    return json_is_integer(index) && index->valuedouble >= 0 && index->valuedouble < table->len
               ? table->pdata[index->valueint]
               : NULL;
}

static GPtrArray *read_list(const Tables *tables, const cJSON *list, const GPtrArray *table)
{
    GPtrArray *strings = g_ptr_array_new();
    if (tables->state && list && !cJSON_IsArray(list))
        add_fault(tables->state, RULE_COMPACT_REFERENCE, list, NULL, list->string, "an array");
    JSON_EACH (item, list) {
        const cJSON *meant = tables->state && !json_is_text(item) ? look_up(table, item) : item;
        if (!meant)
            add_fault(tables->state, RULE_COMPACT_REFERENCE, item, NULL, "this item",
                      table == tables->files ? "a path or an index within files_changed"
                                             : "a command or an index within check_table");
        else if (cJSON_IsString(meant))
            g_ptr_array_add(strings, meant->valuestring);
    }
    return strings;
}

static void free_evidence(gpointer data)
{
    Evidence *evidence = data;
    g_ptr_array_unref(evidence->files);
    g_ptr_array_unref(evidence->checks);
    g_ptr_array_unref(evidence->cited);
    g_free(evidence);
}

typedef struct {
    const char *id, *status, *files, *checks;
    bool has_short_keys; /* a compact state may say files and checks instead */
} EvidenceKeys;

static const EvidenceKeys TASK_KEYS = {
    .id = "task", .status = "result", .files = "files", .checks = "checks"};
static const EvidenceKeys RESULT_KEYS = {.id = "id", .status = "status", .checks = "checks"};
static const EvidenceKeys REPAIR_KEYS = {.id = "finding_id",
                                         .status = "status",
                                         .files = "files_touched",
                                         .checks = "checks_run",
                                         .has_short_keys = true};

static const cJSON *list_under(const Tables *tables, const EvidenceKeys *keys, const cJSON *item,
                               const char *key, const char *short_key)
{
    const cJSON *list = key ? json_get(item, key) : NULL;
    return tables->state && keys->has_short_keys && !json_is_set(list) ? json_get(item, short_key) : list;
}

static GPtrArray *cited_files(const Evidence *evidence)
{
    GPtrArray *cited = g_ptr_array_copy(evidence->files, NULL, NULL);
    static const char *const lists[] = {"files", "files_touched"};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        JSON_EACH (file, json_get(evidence->node, lists[i]))
            if (cJSON_IsString(file))
                g_ptr_array_add(cited, file->valuestring);
    if (json_string(evidence->node, "file"))
        g_ptr_array_add(cited, (char *)json_string(evidence->node, "file"));
    return cited;
}

static GPtrArray *read_evidence(const Tables *tables, const cJSON *array, const EvidenceKeys *keys)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(free_evidence);
    JSON_EACH (item, array) {
        Evidence *evidence = g_new(Evidence, 1);
        *evidence = (Evidence){
            .node = item, .id = json_string(item, keys->id), .status = json_string(item, keys->status)};
        evidence->files =
            read_list(tables, list_under(tables, keys, item, keys->files, "files"), tables->files);
        evidence->checks =
            read_list(tables, list_under(tables, keys, item, keys->checks, "checks"), tables->checks);
        evidence->cited = cited_files(evidence);
        g_ptr_array_add(all, evidence);
    }
    return all;
}

GPtrArray *repairs_read(const cJSON *output)
{
    return read_evidence(&(Tables){0}, json_get(output, "repairs"), &REPAIR_KEYS);
}

/* The pipeline does not range-check these: an index that resolves nowhere is dropped. */
static GPtrArray *read_proof_list(const cJSON *list, const GPtrArray *table, const GPtrArray *snapshot)
{
    GPtrArray *strings = g_ptr_array_new();
    JSON_EACH (item, list) {
        const cJSON *meant = json_is_text(item) ? item : look_up(table, item);
        if (!json_is_text(meant) && snapshot)
            meant = snapshot_entry_parts(look_up(snapshot, item), true).path;
        if (json_is_text(meant))
            g_ptr_array_add(strings, meant->valuestring);
    }
    return strings;
}

static GPtrArray *read_proofs(const State *state, const Tables *tables)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(free_evidence);
    g_autoptr(GPtrArray) final = json_items(json_get(state->root, "worktree_final"));
    for (const cJSON *proof = state->schema == 3 ? json_first_member(json_get(state->root, "proof_refs"))
                                                 : NULL;
         proof; proof = proof->next) {
        Evidence *evidence = g_new(Evidence, 1);
        *evidence = (Evidence){.node = proof,
                               .id = proof->string,
                               .files = read_proof_list(json_get(proof, "files"), tables->files, final),
                               .checks = read_proof_list(json_get(proof, "checks"), tables->checks, NULL)};
        evidence->cited = g_ptr_array_ref(evidence->files);
        g_ptr_array_add(all, evidence);
    }
    return all;
}

EntryParts snapshot_entry_parts(const cJSON *entry, bool allow_tuple)
{
    if (allow_tuple && cJSON_IsArray(entry))
        return (EntryParts){.path = cJSON_GetArrayItem(entry, 0),
                            .status = cJSON_GetArrayItem(entry, 1),
                            .sha256 = cJSON_GetArrayItem(entry, 2)};
    return (EntryParts){.path = json_get(entry, "path"),
                        .status = json_get(entry, "status"),
                        .sha256 = json_get(entry, "sha256")};
}

/* NULL when the keys are path, status and sha256, in that order. A repeated key keeps its first place. */
static char *unusual_shape(const cJSON *entry)
{
    static const char *const usual[] = {"path", "status", "sha256"};
    gsize seen = 0;
    for (const cJSON *member = json_first_member(entry); member; member = member->next) {
        gsize place = 0;
        while (place < G_N_ELEMENTS(usual) && !g_str_equal(member->string, usual[place]))
            place++;
        if (place > seen || place == G_N_ELEMENTS(usual))
            return json_format(entry, JSON_COMPACT);
        seen = MAX(seen, place + 1);
    }
    return NULL;
}

Snapshot *snapshot_read(const cJSON *array, bool allow_tuples)
{
    Snapshot *snapshot = snapshot_new();
    JSON_EACH (entry, array) {
        EntryParts parts = snapshot_entry_parts(entry, allow_tuples);
        if (!json_is_text(parts.path))
            continue;
        g_autofree char *shape = unusual_shape(entry);
        snapshot_add(snapshot, (Dirt){.path = parts.path->valuestring,
                                      .status = *str_or(cJSON_GetStringValue(parts.status), "?"),
                                      .sha256 = cJSON_GetStringValue(parts.sha256),
                                      .shape = shape,
                                      .node = entry});
    }
    return snapshot;
}

static void read_promises(State *state)
{
    static const char *const full[] = {"obligations", "invariants", "scenario_probes", "risk_probes"};
    static const char *const compact[] = {"obligations", "invariants", "scenarios", "risks"};
    const cJSON *ids = json_get(state->root, "contract_ids");
    bool uses_ids = state->schema == 2 || (state->schema == 3 && ids);
    if (uses_ids && !cJSON_IsObject(ids))
        add_fault(state, RULE_COMPACT_CONTRACT_IDS, state->root, "contract_ids", "contract_ids", "an object");
    for (int list = 0; list < PROMISE_LISTS; list++) {
        state->promises[list] = uses_ids ? json_get(ids, compact[list]) : json_get(state->root, full[list]);
        if (uses_ids)
            require_strings(state, RULE_COMPACT_CONTRACT_IDS, state->promises[list]);
    }
}

State *state_read(Document *document, const char *version)
{
    const cJSON *root = document_root(document);
    State *state = g_new(State, 1);
    *state = (State){.document = document_ref(document),
                     .root = root,
                     .rules = dialect_choose(document->path, version, root),
                     .faults = g_array_new(false, false, sizeof(StateFault))};
    const Dialect *dialect = state->dialect = state->rules.dialect;
    /* Versions that know only v1 never look at the schema key. */
    int declared = dialect->schemas == SCHEMA_V1 ? 1 : dialect_schema_of(root, NULL);
    state->accepted = dialect->schemas & 1U << declared;
    state->schema = declared ? declared : 3;
    g_autofree char *direct_executor = g_strconcat(dialect->prefix, "-direct-execute", NULL);
    state->direct = str_is(json_string(root, "executor_skill"), direct_executor);
    state->extended = state->direct || state->schema == 3 || json_get(root, "contract_kind");

    g_autoptr(GPtrArray) files = json_items(json_get(root, "files_changed"));
    g_autoptr(GPtrArray) checks = json_items(json_get(root, "check_table"));
    Tables tables = {.state = state->schema > 1 ? state : NULL, .files = files, .checks = checks};
    if (tables.state)
        require_strings(state, RULE_COMPACT_TABLE, json_get(root, "check_table"));
    read_promises(state);
    state->files_changed = read_list(&(Tables){0}, json_get(root, "files_changed"), NULL);
    state->tasks = read_evidence(&tables, json_get(root, "task_evidence"), &TASK_KEYS);
    state->repairs = read_evidence(&tables, json_get(root, "repair_evidence"), &REPAIR_KEYS);
    state->validations = read_evidence(&tables, json_get(root, "validation_map"), &RESULT_KEYS);
    state->evals = read_evidence(&tables, json_get(root, "eval_results"), &RESULT_KEYS);
    state->proofs = read_proofs(state, &tables);
    state->baseline = snapshot_read(json_get(root, "worktree_baseline"), true);
    state->final = snapshot_read(json_get(root, "worktree_final"), true);
    return state;
}

void state_free(State *state)
{
    GPtrArray *lists[] = {state->files_changed, state->tasks, state->repairs,
                          state->validations,   state->evals, state->proofs};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    snapshot_unref(state->baseline);
    snapshot_unref(state->final);
    g_array_unref(state->faults);
    document_unref(state->document);
    g_free(state);
}

const char *promise_id(const cJSON *item)
{
    return str_or(cJSON_GetStringValue(item), json_string(item, "id"));
}

GHashTable *state_validations_by_id(const State *state)
{
    GHashTable *by_id = groups_new();
    EACH (Evidence, validation, state->validations)
        JSON_EACH (id, json_get(validation->node, "obligation_ids"))
            if (cJSON_IsString(id))
                g_ptr_array_add(groups_get(by_id, id->valuestring), validation);
    return by_id;
}

bool state_declares_sprint(const State *state)
{
    static const char *const keys[] = {"sprint_id", "sprint_file_path", "eval_results", "evidence_to_claim",
                                       "policy_scope"};
    SprintTrigger trigger = state->extended ? state->dialect->sprint : SPRINT_NEVER;
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        const cJSON *value = json_get(state->root, keys[i]);
        if (trigger == SPRINT_IF_MENTIONED ? value != NULL
                                           : trigger == SPRINT_IF_NAMED && i < 2 && json_is_set(value))
            return true;
    }
    return false;
}

bool state_is_whole(const State *state)
{
    return state->document->shown && json_is_whole(state->document->shown);
}
