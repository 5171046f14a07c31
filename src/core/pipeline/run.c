#include "core/pipeline/run.h"

#include "core/base/strings.h"

static const cJSON *object_at(const cJSON *object, const char *keys)
{
    const cJSON *node = json_at(object, keys);
    return cJSON_IsObject(node) ? node : NULL;
}

static char *find_fault(const Document *ledger)
{
    static const char *const required[] = {"run_id", "phase", "status", "data"};
    char *complaint = document_complaint(ledger);
    for (gsize i = 0; !complaint && i < G_N_ELEMENTS(required); i++)
        if (!json_is_set(json_get(document_root(ledger), required[i])))
            complaint = g_strdup_printf("%s:1:1: the ledger lacks \"%s\"", ledger->name, required[i]);
    return complaint;
}

Run *run_read(Document *ledger, const char *root)
{
    const cJSON *top = document_root(ledger), *data = object_at(top, "data");
    Run *run = g_new(Run, 1);
    *run = (Run){
        .document = document_ref(ledger),
        .directory = g_path_get_dirname(ledger->path),
        .root = project_root_of(ledger->path),
        .fault = find_fault(ledger),
        .version = json_string(data, "routing.version"),
        .mode = json_string(data, "routing.mode"),
        .created = clock_parse(json_string(top, "created_at")),
        .updated = clock_parse(json_string(top, "updated_at")),
        .data = data,
        .dispatch = object_at(data, "dispatch"),
        .cycle = object_at(data, "validator_cycle"),
        .phase = json_string(data, "dispatch.active.phase"),
        .cycle_status = json_string(data, "validator_cycle.status"),
        .active = object_at(data, "dispatch.active"),
        .slot = object_at(data, "validator_cycle.active"),
        .repair_slot = object_at(data, "validator_cycle.repair.active"),
    };
    run->root = run->root ? run->root : g_strdup(root);
    run->id = str_or(run->fault ? NULL : json_string(top, "run_id"), path_name(run->directory));
    run->dialect = dialect_choose(ledger->path, run->version, NULL).dialect;
    run->liveness =
        run->active ? object_at(run->active, "liveness") : object_at(run->dispatch, "executor_liveness");
    return run;
}

void run_free(Run *run)
{
    document_unref(run->document);
    g_free(run->directory);
    g_free(run->root);
    g_free(run->fault);
    g_free(run);
}

static const struct {
    const char *name, *label;
    const char *cycle_status; /* that gives this state */
} STATES[RUN_STATE_COUNT] = {
    [RUN_CORRUPT] = {.name = "corrupt"},
    [RUN_FAILED] = {.name = "failed"},
    [RUN_STALLED] = {.name = "stalled"},
    [RUN_BLOCKED] = {.name = "blocked"},
    [RUN_VALIDATING] = {.name = "validating", .cycle_status = "running"},
    [RUN_REPAIR_REQUIRED] = {.name = "repair_required",
                             .label = "repair required",
                             .cycle_status = "repair_required"},
    [RUN_REPAIRING] = {.name = "repairing", .cycle_status = "repair_running"},
    [RUN_AWAITING_RETRY] = {.name = "awaiting_retry",
                            .label = "awaiting retry",
                            .cycle_status = "ready_for_retry"},
    [RUN_REPAIR_CLOSED] = {.name = "repair_closed",
                           .label = "repair closed",
                           .cycle_status = "repair_closed"},
    [RUN_REVIEWING] = {.name = "reviewing"},
    [RUN_PLANNING] = {.name = "planning"},
    [RUN_COMPLETE] = {.name = "complete"},
    [RUN_PASSED] = {.name = "passed"},
    [RUN_AWAITING_VALIDATOR] = {.name = "awaiting_validator", .label = "awaiting validator"},
    [RUN_EXECUTING] = {.name = "executing"},
    [RUN_IDLE] = {.name = "idle"},
};

const char *run_state_name(RunState state)
{
    return STATES[state].name;
}

const char *run_state_label(const Run *run, const Diagnosis *diagnosis)
{
    if (diagnosis->overdue && run->dialect->server_writes_state)
        return "overdue";
    return str_or(STATES[diagnosis->state].label, STATES[diagnosis->state].name);
}

bool run_state_needs_attention(RunState state)
{
    return state <= RUN_BLOCKED;
}

const cJSON *run_latest_gate(const Run *run)
{
    const cJSON *latest = NULL;
    Instant latest_time = 0;
    for (const cJSON *gate = json_first_member(json_get(run->data, "gates")); gate; gate = gate->next) {
        Instant time = clock_parse(json_string(gate, "timestamp"));
        if (time && time >= latest_time) {
            latest = gate;
            latest_time = time;
        }
    }
    return latest;
}

static bool handed_off(const Run *run)
{
    return str_is(json_string(run->liveness, "status"), "handoff_ready");
}

static RunState ordinary_state(const Run *run)
{
    for (RunState state = 0; state < RUN_STATE_COUNT; state++)
        if (str_is(run->cycle_status, STATES[state].cycle_status))
            return state;
    if (run->active && !str_is(run->phase, "plan_execute"))
        return str_is(run->phase, "slice_review") ? RUN_REVIEWING : RUN_PLANNING;
    /* review_completed is true after a review that failed, too. */
    if (str_is(json_string(run->data, "review_cycle.status"), "repair_required"))
        return RUN_REPAIR_REQUIRED;
    if (cJSON_IsTrue(json_get(run->dispatch, "review_completed")))
        return RUN_COMPLETE;
    if (run_cycle_passed(run))
        return RUN_PASSED;
    return !run->active ? RUN_IDLE : handed_off(run) ? RUN_AWAITING_VALIDATOR : RUN_EXECUTING;
}

Diagnosis run_diagnose(const Run *run, Instant now)
{
    if (run->fault)
        return (Diagnosis){.state = RUN_CORRUPT};
    Diagnosis diagnosis = {.holds_lock = run->active != NULL};
    bool checked_in =
        json_first(json_get(run->liveness, "checkpoints")) || json_string(run->liveness, "last_checkpoint");
    const char *timeout = checked_in ? "executor_progress_timeout" : "executor_bootstrap_timeout";
    if (run->active && !handed_off(run))
        diagnosis.deadline = clock_parse(
            json_string(run->liveness, checked_in ? "next_progress_deadline_at" : "bootstrap_deadline_at"));
    const cJSON *gate = run_latest_gate(run);

    if (str_is(run->cycle_status, "blocked")) {
        diagnosis.state = RUN_FAILED;
        diagnosis.event = json_last(json_get(run->cycle, "history"));
        diagnosis.cause = json_string(diagnosis.event, "validator_status");
    } else if (diagnosis.deadline && now > diagnosis.deadline) {
        diagnosis.state = RUN_STALLED;
        diagnosis.cause = timeout;
        diagnosis.overdue = true;
    } else if (!run->active && str_is(json_string(run->liveness, "status"), "stalled")) {
        diagnosis.state = RUN_STALLED;
        diagnosis.cause = str_or(json_string(run->liveness, "cause"), timeout);
    } else if (gate && str_is(json_string(gate, "status"), "blocked") &&
               !cJSON_IsTrue(json_get(gate, "stale_discarded"))) {
        diagnosis.state = RUN_BLOCKED;
        diagnosis.event = gate;
        diagnosis.cause = gate->string;
    } else {
        diagnosis.state = ordinary_state(run);
    }
    return diagnosis;
}

bool run_is_active(const Run *run)
{
    return !run->fault &&
           (run->active ||
            STR_IN(run->cycle_status, "running", "repair_required", "repair_running", "ready_for_retry") ||
            str_is(json_string(run->data, "review_cycle.status"), "repair_required"));
}

bool run_cycle_passed(const Run *run)
{
    return STR_IN(run->cycle_status, "passed", "passed_with_observations");
}

const char *run_state_path(const Run *run)
{
    const char *handed = str_or(json_string(run->liveness, "last_commit_state_path"),
                                json_string(json_last(json_get(run->liveness, "checkpoints")), "state_path"));
    const char *validated = json_string(run->cycle, "last_state_path");
    return run->active ? str_or(handed, validated) : str_or(validated, handed);
}

bool run_names_file(const char *written, const char *path)
{
    /* An absolute path may come from another machine, so only the run's directory and the name count. */
    g_autofree char *normal = path_normalize(str_or(written, ""));
    g_autofree char *written_directory = g_path_get_dirname(normal);
    g_autofree char *directory = g_path_get_dirname(path);
    return g_str_equal(path_name(normal), path_name(path)) &&
           (g_str_equal(path_name(written_directory), path_name(directory)) || !dialect_find_directory(path));
}

int run_packet_attempt(const Run *run)
{
    const char *last = json_string(json_last(json_get(run->cycle, "history")), "validator_status");
    return json_count(run->cycle, "attempts_used", 1) >= 2 && !run->slot &&
                   !str_is(last, "challenge_exhausted")
               ? 2
               : 1;
}

bool run_repairs_review(const Run *run)
{
    return STR_IN(json_string(run->cycle, "repair.origin"), "slice_review", "escalation");
}

int run_challenge_failures(const Run *run)
{
    int counted = 0, seen = 0;
    for (const cJSON *count = json_first_member(json_at(run->cycle, "applied.challenge_failures")); count;
         count = count->next)
        counted += CLAMP(count->valueint, 0, 99);
    JSON_EACH (event, json_get(run->cycle, "history"))
        seen += STR_IN(json_string(event, "validator_status"), "challenge_failed", "challenge_exhausted");
    return MAX(counted, seen);
}

char *run_refused_by(const Run *run)
{
    const cJSON *gate = json_at(run->data, "gates.LOCK_CONFLICT");
    const char *id = json_string(gate, "conflicting_run_id");
    /* A compacted ledger drops that key, but its message still has the id. */
    const char *named = strstr(str_or(json_string(gate, "error"), ""), "run ativa ");
    named = named ? named + strlen("run ativa ") : NULL;
    return id || !named ? g_strdup(id) : g_strndup(named, strcspn(named, " "));
}

const Run *run_lock_holder(const GPtrArray *runs, const Run *run)
{
    if (run->active && !run->fault)
        return run;
    EACH (const Run, other, runs)
        if (other->active && !other->fault &&
            g_str_equal(other->dialect->directory, run->dialect->directory) &&
            (!run->version || str_is(other->version, run->version)))
            return other;
    return NULL;
}
