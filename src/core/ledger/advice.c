#include "core/ledger/advice.h"

#include "core/base/strings.h"
#include "core/json/write.h"
#include "core/ledger/phrases.h"

typedef struct {
    Advice *advice;
    const Run *run;
    const GPtrArray *runs;
    Diagnosis diagnosis;
    Instant now;
} Case;

/* `pairs` is more keys and values, then NULL. */
static char *tool_call(const Run *run, const char *tool, const char *action, const char *const *pairs,
                       const cJSON *data)
{
    JsonWriter writer = {.out = g_string_new(NULL)};
    g_string_printf(writer.out, "%s_%s ", run->dialect->prefix, tool);
    json_open(&writer, NULL, '{');
    if (action)
        json_put_string(&writer, "action", action);
    json_put_string(&writer, "run_id", run->id);
    for (; *pairs; pairs += 2)
        if (pairs[1])
            json_put_string(&writer, pairs[0], pairs[1]);
    if (data)
        json_put_tree(&writer, "data", data);
    json_close(&writer, '}');
    return g_string_free(writer.out, false);
}

static char *dispatch_call(const Run *run, const char *action, const char *validator_status)
{
    const char *phase = str_or(run->phase, str_or(json_string(run->dispatch, "next_phase"), "plan_execute"));
    return tool_call(run, "lock_dispatch", action,
                     (const char *const[]){"phase", phase, "validator_status", validator_status, NULL}, NULL);
}

static char *validator_call(const Run *run, const char *action, const char *key, const char *value,
                            const cJSON *data)
{
    const char *path = str_or(run_state_path(run), json_string(run->data, "gates.G4.state_path"));
    return tool_call(run, "lock_validator", action,
                     (const char *const[]){"state_path", str_or(path, "<state file>"), key, value, NULL},
                     data);
}

static char *repair_complete_call(const Run *run)
{
    g_autoptr(cJSON) data = cJSON_CreateObject();
    cJSON_AddStringToObject(data, "repairs", "<the repairer's repairs>");
    return validator_call(run, "repair_complete", "repair_run_id", json_string(run->repair_slot, "run_id"),
                          data);
}

static void G_GNUC_PRINTF(3, 4) add_step(const Case *c, char *taken_call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Step step = {.text = g_strdup_vprintf(format, arguments), .call = taken_call};
    va_end(arguments);
    g_ptr_array_add(c->advice->steps, g_memdup2(&step, sizeof step));
}

/* "<what>, <how long> ago. It is <whose> turn." */
static void G_GNUC_PRINTF(4, 5)
    tell(const Case *c, const char *turn, const char *since, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    GString *sentence = g_string_new(NULL);
    g_string_vprintf(sentence, format, arguments);
    va_end(arguments);
    Instant at = clock_parse(since) ? clock_parse(since) : c->run->updated;
    if (at)
        g_string_append_printf(sentence, " %s ago (%s)", clock_span(c->now - at).text,
                               clock_local(at, c->now).text);
    if (turn)
        g_string_append_printf(sentence, "; it is the %s's turn", turn);
    c->advice->turn = turn;
    c->advice->sentence = g_string_free(g_string_append_c(sentence, '.'), false);
}

static void advise_corrupt(const Case *c)
{
    c->advice->turn = "operator";
    c->advice->sentence =
        g_strdup_printf("The ledger is corrupt (%s); it is the operator's turn.", c->run->fault);
    add_step(c, NULL,
             "Mend that fault in run.json, or start again under a new run_id. While it does not parse, it "
             "blocks no other run.");
}

static void advise_failed(const Case *c)
{
    const char *cause = str_or(c->diagnosis.cause, "no cause was recorded");
    tell(c, "operator", json_string(c->diagnosis.event, "timestamp"), "The run failed for good, because %s,",
         str_or(phrase_for_slug(cause), cause));
    if (c->diagnosis.holds_lock)
        add_step(c, dispatch_call(c->run, "abort", NULL), "Abort it, which frees the lock.");
    add_step(c, NULL, "Start again under a new run_id: this one cannot be resumed.");
}

static void advise_stalled(const Case *c)
{
    const char *checkpoint = json_string(c->run->liveness, "last_checkpoint");
    bool only_overdue = c->diagnosis.overdue && c->run->dialect->server_writes_state;
    const char *record = only_overdue           ? "The executor is overdue"
                         : c->diagnosis.overdue ? "The executor has stalled"
                                                : "A stall is on record";
    if (checkpoint)
        tell(c, "operator", json_string(c->run->liveness, "last_progress_at"),
             "%s: its last checkpoint was %s,", record, checkpoint);
    else
        tell(c, "operator",
             str_or(json_string(c->run->active, "started_at"), json_string(c->run->liveness, "stalled_at")),
             "%s: it never checked in, and %s", record, c->run->active ? "was started" : "was given up");
    if (only_overdue)
        add_step(c, NULL,
                 "This version has one heartbeat, so any long task is overdue. If files are still changing, "
                 "wait.");
    if (c->diagnosis.holds_lock)
        add_step(c, dispatch_call(c->run, "status", NULL),
                 "Ask for its status, which records the stall and frees the lock.");
    add_step(c, dispatch_call(c->run, "start", NULL), "Start the executor again.");
}

static void advise_lock_conflict(const Case *c)
{
    g_autofree char *named = run_refused_by(c->run);
    const Run *holder = run_lock_holder(c->runs, c->run);
    tell(c, "operator", json_string(c->diagnosis.event, "timestamp"),
         "It was refused, because run %s held the lock,", str_or(named, "(unnamed)"));
    if (holder && holder != c->run)
        add_step(c, dispatch_call(holder, "abort", NULL), "Let run %s finish, or abort it.", holder->id);
    add_step(c,
             tool_call(c->run, "preflight", NULL,
                       (const char *const[]){
                           "mode", str_or(json_string(c->diagnosis.event, "mode"), c->run->mode), NULL},
                       NULL),
             "%s preflight for this run again.", holder ? "Then run" : "The lock is free now: run");
}

static void advise_repair_required(const Case *c);

static void advise_blocked(const Case *c)
{
    const cJSON *gate = c->diagnosis.event;
    if (str_is(c->diagnosis.cause, "LOCK_CONFLICT")) {
        advise_lock_conflict(c);
        return;
    }
    if (str_is(c->diagnosis.cause, "slice_review") &&
        str_is(json_string(c->run->data, "review_cycle.status"), "repair_required")) {
        advise_repair_required(c);
        return;
    }
    const char *action = json_string(gate, "action"), *next = json_string(gate, "next_action");
    g_autofree char *english = phrase_for_message(json_string(gate, "error"));
    g_autofree char *reason =
        str_one_line(str_or(english, str_or(phrase_for_slug(json_string(gate, "validator_status")),
                                            str_or(json_string(gate, "error"), "it gave no reason"))),
                     200);
    tell(c, "operator", json_string(gate, "timestamp"), "%s, so gate %s blocked the run", reason,
         c->diagnosis.cause);
    if (json_get(gate, "boundary_violations") || json_get(gate, "repair_violations")) {
        add_step(c, NULL,
                 "Remove the stray change, or write the state file again. `coldread check` and the Checks "
                 "view name the paths.");
        add_step(c,
                 str_is(action, "repair_complete")
                     ? repair_complete_call(c->run)
                     : validator_call(c->run, str_or(action, "start"), NULL, NULL, NULL),
                 "Repeat the call that was refused.");
    } else {
        add_step(c, NULL, "The pipeline asks for this next: %s.",
                 str_or(phrase_for_slug(next), str_or(next, "(it names nothing)")));
    }
}

static void advise_validating(const Case *c)
{
    tell(c, "validator", json_string(c->run->slot, "started_at"), "Validator %d started",
         json_count(c->run->slot, "attempt", 1));
    add_step(c, NULL, "Wait for its verdict. The slot never expires, and a second start is refused.");
    add_step(c, NULL,
             "If the validator is gone, run one again with the same token (%d), or review the slice yourself "
             "and hand it back with `coldread export --format call`, or x in the console.",
             json_count(c->run->slot, "dispatch_token", 0));
}

static void advise_repair_required(const Case *c)
{
    bool of_review = !str_is(c->run->cycle_status, "repair_required");
    tell(c, "orchestrator",
         of_review ? json_string(c->run->data, "review_cycle.timestamp")
                   : json_string(c->run->cycle, "repair.requested_at"),
         "The %s failed the slice", of_review ? "review" : "validator");
    add_step(c, validator_call(c->run, "repair_start", "origin", of_review ? "slice_review" : NULL, NULL),
             "Start the repair.");
    if (c->diagnosis.holds_lock)
        add_step(c, dispatch_call(c->run, "abort", NULL),
                 "If you refute every blocker instead, the gate still insists on a repair: abort, and take a "
                 "new run_id.");
}

static void advise_repairing(const Case *c)
{
    tell(c, "repairer", json_string(c->run->repair_slot, "started_at"), "The repair started");
    add_step(c, repair_complete_call(c->run),
             "Wait for it. If the repairer is gone, run it again with the same repair_run_id, then complete "
             "the repair.");
    add_step(c, NULL,
             c->diagnosis.holds_lock
                 ? "Aborting would free the lock, but leave this run stuck in its repair."
                 : "It no longer holds the lock, but stays in its repair until that call succeeds.");
}

static void advise_awaiting(const Case *c)
{
    bool retry = c->diagnosis.state == RUN_AWAITING_RETRY;
    tell(c, "orchestrator",
         retry ? json_string(c->run->cycle, "repair.completed_at")
               : json_string(c->run->liveness, "last_progress_at"),
         "%s", retry ? "The repair was completed" : "The executor handed over its state file");
    if (retry && run_repairs_review(c->run))
        add_step(c, NULL,
                 "No second validator follows a review's repair: verify the repair, then close the sprint.");
    else
        add_step(c, validator_call(c->run, "start", NULL, NULL, NULL), "Start the %svalidator.",
                 retry ? "second " : "");
    if (c->run->dialect->status_spoils_handoff)
        add_step(c, NULL,
                 "Do not ask for the dispatch's status now: this version would call the finished executor "
                 "stalled, and the phase could never complete.");
}

static void advise_repair_closed(const Case *c)
{
    tell(c, "orchestrator", json_string(c->run->cycle, "repair.completed_at"),
         "The escalated repair was completed");
    add_step(c, NULL, "Close the leftover findings in the backlog, then choose the next sprint.");
}

static void advise_phase(const Case *c)
{
    bool review = c->diagnosis.state == RUN_REVIEWING;
    tell(c, review ? "reviewer" : "planner", json_string(c->run->active, "started_at"), "Phase %s started",
         str_or(c->run->phase, "(unnamed)"));
    add_step(c, dispatch_call(c->run, "complete", NULL),
             "Wait: the pipeline does not time this phase. When its work is done, complete it.");
    add_step(c, dispatch_call(c->run, "abort", NULL),
             "If the agent is gone, abort the phase to free the lock, and start it again.");
}

static void advise_complete(const Case *c)
{
    tell(c, NULL, NULL, "The slice was reviewed and the run completed");
    add_step(c, NULL, "Nothing is left to do.");
}

static void advise_passed(const Case *c)
{
    tell(c, c->diagnosis.holds_lock ? "orchestrator" : NULL, NULL, "The validator passed the slice%s",
         str_is(c->run->cycle_status, "passed") ? "" : " with observations");
    if (c->diagnosis.holds_lock)
        add_step(c, dispatch_call(c->run, "complete", c->run->cycle_status),
                 "Complete the phase, which frees the lock.");
    else
        add_step(c, NULL, "Nothing is left to do. A slice review is optional.");
}

static void advise_executing(const Case *c)
{
    const char *checkpoint = json_string(c->run->liveness, "last_checkpoint");
    if (checkpoint)
        tell(c, "executor", json_string(c->run->liveness, "last_progress_at"), "The executor reached %s",
             checkpoint);
    else
        tell(c, "executor", json_string(c->run->active, "started_at"),
             "The executor, which has yet to check in, was started");
    add_step(c, NULL, "Wait: it is within its deadline.");
}

static void advise_idle(const Case *c)
{
    static const struct {
        const char *mode, *phase;
    } first_phases[] = {{"full", "plan_handoff"},
                        {"execute", "plan_execute"},
                        {"direct", "plan_execute"},
                        {"audit", "audit_report"}};
    const char *phase = json_string(c->run->dispatch, "next_phase");
    for (gsize i = 0; !phase && i < G_N_ELEMENTS(first_phases); i++)
        phase = str_is(c->run->mode, first_phases[i].mode) ? first_phases[i].phase : NULL;
    bool aborted = str_is(json_string(json_last(json_get(c->run->dispatch, "history")), "action"), "abort");
    tell(c, "orchestrator", NULL, "Nothing is running: %s",
         aborted ? "its phase was aborted" : "the ledger last changed");
    if (str_is(phase, "drain_pendencies"))
        add_step(c, NULL, "Close the leftover findings in .talos/backlog first: they block every start.");
    else if (phase)
        add_step(
            c, tool_call(c->run, "lock_dispatch", "start", (const char *const[]){"phase", phase, NULL}, NULL),
            "To go on, start the next phase. Otherwise leave it: it blocks nothing.");
    else
        add_step(c, NULL, "It blocks nothing, and may be left as it is.");
}

static void (*const ADVISERS[RUN_STATE_COUNT])(const Case *) = {
    [RUN_CORRUPT] = advise_corrupt,
    [RUN_FAILED] = advise_failed,
    [RUN_STALLED] = advise_stalled,
    [RUN_BLOCKED] = advise_blocked,
    [RUN_VALIDATING] = advise_validating,
    [RUN_REPAIR_REQUIRED] = advise_repair_required,
    [RUN_REPAIRING] = advise_repairing,
    [RUN_AWAITING_RETRY] = advise_awaiting,
    [RUN_REPAIR_CLOSED] = advise_repair_closed,
    [RUN_REVIEWING] = advise_phase,
    [RUN_PLANNING] = advise_phase,
    [RUN_COMPLETE] = advise_complete,
    [RUN_PASSED] = advise_passed,
    [RUN_AWAITING_VALIDATOR] = advise_awaiting,
    [RUN_EXECUTING] = advise_executing,
    [RUN_IDLE] = advise_idle,
};

static void free_step(gpointer step)
{
    g_free(((Step *)step)->text);
    g_free(((Step *)step)->call);
    g_free(step);
}

Advice *advice_for(const Run *run, const GPtrArray *runs, Instant now)
{
    Case c = {.advice = g_new0(Advice, 1),
              .run = run,
              .runs = runs,
              .diagnosis = run_diagnose(run, now),
              .now = now};
    c.advice->steps = g_ptr_array_new_with_free_func(free_step);
    ADVISERS[c.diagnosis.state](&c);
    return c.advice;
}

void advice_free(Advice *advice)
{
    g_ptr_array_unref(advice->steps);
    g_free(advice->sentence);
    g_free(advice);
}
