#include "core/ledger/advice.h"
#include "core/ledger/phrases.h"
#include "core/ledger/timeline.h"
#include "support/screen.h"

static void expect(const char *state, const char *turn, const char *remedy)
{
    RUN_OK("runs", "--json", "--now", clock_iso(project->now).text);
    assert_out("0.state", state);
    assert_out("0.turn", turn);
    assert_has(text("%s %s", each("0.remedy", "call"), each("0.remedy", "text")), remedy);
}

static MockRun *started(void)
{
    commit();
    project->now = clock_parse("2026-06-22T12:00:00Z");
    MockRun *run = DEFER(mock_preflight(project, "run-1", "0.9.2", NULL), mock_run_free);
    expect("idle", "orchestrator", "\"action\":\"start\"");
    mock_start(run);
    return run;
}

TEST(a_deadline_is_missed_only_after_its_instant)
{
    MockRun *run = started();
    project->now += 120 * G_TIME_SPAN_SECOND;
    expect("executing", "executor", "Wait");
    project->now += G_TIME_SPAN_SECOND;
    expect("stalled", "operator",
           "atlas_lock_dispatch {\"action\":\"status\",\"run_id\":\"run-1\",\"phase\":\"plan_execute\"}");
    assert_out("0.cause", "executor_bootstrap_timeout");
    assert_out("0.quiet_seconds", "121");
    assert_has(out("0.summary"), "never checked in");
    mock_checkpoint(run, "task_started");
    project->now += 301 * G_TIME_SPAN_SECOND;
    expect("stalled", "operator", "frees the lock");
    assert_out("0.cause", "executor_progress_timeout");
    mock_patch(run, "{'data': {'dispatch': {'active': null, 'executor_liveness': {'status': 'stalled', "
                    "'cause': 'executor_progress_timeout'}}}}");
    expect("stalled", "operator", "\"action\":\"start\"");
    assert_out("0.holds_lock", "false");
}

TEST(each_state_of_a_run_says_whose_turn_it_is_and_what_to_do)
{
    MockRun *run = started();
    mock_write_state(run, NULL);
    mock_checkpoint(run, "state_path_created");
    project->now += G_TIME_SPAN_HOUR;
    expect("awaiting_validator", "orchestrator",
           "atlas_lock_validator {\"action\":\"start\",\"run_id\":\"run-1\",\"state_path\":\"" STATE "\"}");
    mock_patch(run, "{'data': {'gates': {'G4': {'status': 'blocked', 'action': 'start', 'timestamp': "
                    "'2026-06-22T12:30:00Z', 'boundary_violations': ['x']}}}}");
    expect("blocked", "operator", "Remove the stray change");
    mock_validator_start(run);
    expect("validating", "validator", "export --format call");
    mock_validator_complete(run, json("{'verdict': 'fail'}"));
    expect("repair_required", "orchestrator", "\"repair_start\"");
    mock_repair_start(run);
    expect("repairing", "repairer", "\"repair_run_id\":\"run-1:repair:1:");
    mock_repair_complete(run);
    expect("awaiting_retry", "orchestrator", "second validator");
    mock_validator_start(run);
    mock_validator_complete(run, json("{'verdict': 'fail'}"));
    expect("failed", "operator", "\"abort\"");
    assert_out("0.cause", "blocked_final_validator_failed");
    mock_validator_complete(run, json("{'verdict': 'pass'}"));
    expect("passed", "orchestrator", "\"validator_status\":\"passed\"");
    mock_patch(run, "{'data': {'dispatch': {'active': {'phase': 'slice_review', 'liveness': null}}}}");
    expect("reviewing", "reviewer", "\"phase\":\"slice_review\"");
    mock_patch(run, "{'data': {'dispatch': {'active': null, 'review_completed': true}}}");
    expect("complete", "null", "Nothing is left");
    RUN_OK("runs", "--fail-on-attention");
}

TEST(one_corrupt_ledger_hides_no_other)
{
    mock_run_free(mock_preflight(project, "run-2", "0.9.2", started()));
    put(".atlas/state/run-0/run.json", "{\n\"run_id\": \"x\033[2J");
    put(".atlas/state/run-3/run.json", "{\"run_id\": \"other\"}");
    shell("mkdir .atlas/state/run-4; mkfifo .atlas/state/run-4/run.json");
    assert_status(RUN("runs", "--json", "--fail-on-attention", "--now", "2026-06-22T12:00:01Z"), 1);
    assert_each("", "state", "corrupt executing blocked corrupt corrupt");
    assert_out("2.refused_by", "run-1");
    assert_has(out("0.summary"), "run.json:2:");
    assert_has(out("2.remedy.0.call"), "\"abort\",\"run_id\":\"run-1\"");
    assert_status(RUN("runs", "--now", "yesterday"), 2);
}

TEST(contradictions_are_pointed_out)
{
    MockRun *run = slice_handed_over("0.9.2");
    mock_patch(run, "{'status': 'completed', 'data': {'routing': {'mode': 'direct'}}}");
    shell("rm plan.md");
    RUN_OK("runs", "--json");
    assert_has(out("0.contradictions"), "no validator has passed it");
    assert_has(out("0.contradictions"), "plan plan.md is gone");
    assert_has(out("0.contradictions"), "Mode direct uses atlas-direct-execute");
    shell("rm " STATE);
    RUN_OK("runs", "--json");
    assert_has(out("0.contradictions"), "state file " STATE " is gone");
}

TEST(the_timeline_finds_its_run_in_a_long_log_with_a_torn_end)
{
    MockRun *run = started();
    project->now += 90 * G_TIME_SPAN_SECOND;
    mock_checkpoint(run, "task_started");
    const char *line = "{'timestamp': '2026-06-%s', 'tool': 'atlas_%s', 'run': '%s', 'status': 'ok'}\n";
    put_json(".atlas/state/mcp.log", "%s%s%s{'timestamp': '2026-06-30",
             repeat(text(line, "01T00:00:00Z", "old", "run-10"), 20000),
             text(line, "22T12:00:30Z", "ping", "run-1"),
             repeat(text(line, "29T00:00:00Z", "new", "run-10"), 20000));
    g_autoptr(Timeline) timeline = timeline_read(load(NEED_RUNS, NULL)->inputs.runs->pdata[0]);
    const char *all = "";
    EACH (const Moment, moment, timeline->moments)
        all = text("%s%s: %s; ", all, moment->source, moment->summary);
    assert_string_equal(
        all, "dispatch: start plan_execute; gate: G10 passed; log: atlas_ping; checkpoint: task_started; ");
    assert_int_equal(timeline->longest_gap, 60 * G_TIME_SPAN_SECOND);
}

TEST(stages_follow_the_mode)
{
    MockRun *run = started();
    static const char *const cases[][2] = {{"full", "preflight plan execute "},
                                           {"direct", "preflight execute validate "},
                                           {"interview-only", "preflight interview ."}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        mock_patch(run, "{'data': {'routing': {'mode': '%s'}}}", cases[i][0]);
        g_autoptr(GArray) stages =
            run_stages(load(NEED_RUNS, NULL)->inputs.runs->pdata[0], &(Diagnosis){.state = RUN_EXECUTING});
        const char *names = "";
        for (guint stage = 0; stage < stages->len; stage++)
            names = text("%s%s ", names, g_array_index(stages, Stage, stage).name);
        assert_has(text("%s.", names), cases[i][1]);
    }
}

TEST(portuguese_is_explained_or_left_alone)
{
    assert_string_equal(
        defer(phrase_for_message("token de dispatch divergente: esperado 1, recebido 9"), g_free),
        "The reply carried token 9 instead of 1");
    assert_null(phrase_for_message("algo novo"));
    assert_null(phrase_for_slug("algo_novo"));
}

TEST(watch_prints_each_change_and_keeps_the_packet)
{
    MockRun *run = slice_handed_over("0.9.2");
    OPEN("watch");
    see("run-1: awaiting_validator");
    see("kept 1 uncommitted file");
    mock_validator_start(run);
    see("run-1: validating");
    mock_validator_complete(
        run, json("{'verdict': 'fail', 'findings': [%s]}", finding("F-001", "P0", "src/a.c", 5, "")));
    see("kept the first validator's packet");
    press("\003");
    assert_int_equal(screen_end(), 0);
}

RUN_TESTS(CASE(a_deadline_is_missed_only_after_its_instant),
          CASE(each_state_of_a_run_says_whose_turn_it_is_and_what_to_do),
          CASE(one_corrupt_ledger_hides_no_other), CASE(contradictions_are_pointed_out),
          CASE(the_timeline_finds_its_run_in_a_long_log_with_a_torn_end), CASE(stages_follow_the_mode),
          CASE(portuguese_is_explained_or_left_alone), CASE(watch_prints_each_change_and_keeps_the_packet))
