/* Where a run stands among its stages, and where its ledger contradicts itself or the project. */
#include "core/base/strings.h"
#include "core/ledger/advice.h"

char *run_state_file(const Run *run)
{
    g_autofree char *named = run_state_path(run) ? path_normalize(run_state_path(run)) : NULL;
    return named ? g_build_filename(run->directory, path_name(named), NULL) : NULL;
}

static void check_completion(GPtrArray *found, const Run *run)
{
    const char *status = json_string(document_root(run->document), "status");
    const char *claimed = json_string(run->dispatch, "validator_status");
    g_autofree char *lower = g_ascii_strdown(str_or(status, ""), -1);
    /* A review's repair reopens a cycle that had passed, and a loop run resets it for the next sprint. */
    bool backed = run_cycle_passed(run) || run_repairs_review(run) ||
                  (json_at(run->data, "options.loop") && str_is(run->cycle_status, "idle"));
    if (backed || STR_IN(run->mode, "interview-only", "interview_only", "audit"))
        return;
    if (STR_IN(lower, "complete", "completed", "done", "finished", "success", "passed") ||
        g_str_has_prefix(lower, "conclu"))
        g_ptr_array_add(found,
                        g_strdup_printf("Its status says \"%s\", but no validator has passed it.", status));
    else if (cJSON_IsTrue(json_get(run->dispatch, "execution_completed")))
        g_ptr_array_add(found,
                        g_strdup_printf("Execution was completed as \"%s\", but the validator cycle is %s.",
                                        str_or(claimed, "passed"), str_or(run->cycle_status, "absent")));
}

GPtrArray *run_contradictions(const Run *run, const cJSON *state)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    if (run->fault)
        return found;
    check_completion(found, run);
    if (cJSON_IsTrue(json_get(run->dispatch, "review_completed")) &&
        str_is(json_string(run->data, "review_cycle.status"), "repair_required"))
        g_ptr_array_add(found, g_strdup("The review is marked completed, but it did not pass."));
    g_autofree char *state_file = run_state_file(run);
    if (state_file && !g_file_test(state_file, G_FILE_TEST_EXISTS))
        g_ptr_array_add(found, g_strdup_printf("Its state file %s is gone.", run_state_path(run)));

    const char *plan = json_string(state, "plan_path");
    JSON_EACH (checkpoint, json_get(run->liveness, "checkpoints"))
        plan = str_or(plan, json_string(checkpoint, "plan_path"));
    g_autofree char *plan_file = plan ? file_resolve_inside(run->root, plan, NULL) : NULL;
    if (plan && !plan_file && !dialect_plan_is_placeholder(run->dialect, plan))
        g_ptr_array_add(found, g_strdup_printf("Its plan %s is gone.", plan));

    const char *executor =
        str_or(json_string(state, "executor_skill"), json_string(run->data, "routing.executor_skill"));
    const char *kind = str_is(run->mode, "direct")            ? "direct"
                       : STR_IN(run->mode, "full", "execute") ? "plan"
                                                              : NULL;
    g_autofree char *expected = kind ? g_strdup_printf("%s-%s-execute", run->dialect->prefix, kind) : NULL;
    if (executor && expected && !g_str_equal(executor, expected))
        g_ptr_array_add(found, g_strdup_printf("Mode %s uses %s, but the executor was %s.", run->mode,
                                               expected, executor));
    return found;
}

typedef enum {
    AT_PREFLIGHT,
    AT_PREPARE,
    AT_EXECUTE,
    AT_VALIDATE,
    AT_REPAIR,
    AT_RETRY,
    AT_REVIEW,
    AT_END
} Position;

static Position position_of(const Run *run)
{
    int attempts = json_count(run->cycle, "attempts_used", 0);
    if (!run->mode)
        return AT_PREFLIGHT;
    if (str_is(run->phase, "slice_review") || run_repairs_review(run) ||
        str_is(json_string(run->data, "review_cycle.status"), "repair_required"))
        return AT_REVIEW;
    if (run_cycle_passed(run))
        return AT_END;
    if (STR_IN(run->cycle_status, "repair_required", "repair_running"))
        return AT_REPAIR;
    if (attempts >= 2 || str_is(run->cycle_status, "ready_for_retry"))
        return AT_RETRY;
    if (attempts == 1 || str_is(json_string(run->liveness, "status"), "handoff_ready"))
        return AT_VALIDATE;
    bool planned = str_is(run->phase, "plan_execute") ||
                   str_is(json_string(run->dispatch, "next_phase"), "plan_execute");
    return planned || STR_IN(run->mode, "execute", "direct") ? AT_EXECUTE : AT_PREPARE;
}

static StageState state_of(const Run *run, const Diagnosis *diagnosis, Position stage, Position now)
{
    bool repaired = json_count(run->cycle, "attempts_used", 0) >= 2 || now == AT_REPAIR || now == AT_RETRY;
    if (stage == now)
        return run_state_needs_attention(diagnosis->state) ? STAGE_STUCK : STAGE_CURRENT;
    if (stage > now)
        return STAGE_PENDING;
    if (stage == AT_REVIEW)
        return diagnosis->state == RUN_COMPLETE ? STAGE_DONE : STAGE_PENDING;
    if (stage == AT_VALIDATE && repaired)
        return STAGE_FAILED;
    return (stage == AT_REPAIR || stage == AT_RETRY) && !repaired ? STAGE_SKIPPED : STAGE_DONE;
}

GArray *run_stages(const Run *run, const Diagnosis *diagnosis)
{
    const char *names[AT_END] = {"preflight", "plan",       "execute", "validate",
                                 "repair",    "validate 2", "review"};
    bool runs_code = !STR_IN(run->mode, "interview-only", "interview_only", "audit");
    if (!runs_code)
        names[AT_PREPARE] = str_is(run->mode, "audit") ? "audit" : "interview";
    GArray *stages = g_array_new(false, false, sizeof(Stage));
    Position now = position_of(run);
    for (Position stage = AT_PREFLIGHT; stage < (runs_code ? AT_END : AT_EXECUTE); stage++)
        if (stage != AT_PREPARE || !runs_code || str_is(run->mode, "full"))
            g_array_append_vals(
                stages, &(Stage){.name = names[stage], .state = state_of(run, diagnosis, stage, now)}, 1);
    return stages;
}
