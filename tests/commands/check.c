#include "support/project.h"

#include <glib/gstdio.h>

static const char *violations(const char *path)
{
    if (path)
        RUN("check", "--json", STATE, path);
    else
        RUN("check", "--json", STATE);
    return each("violations", "code");
}

TEST(a_valid_slice_passes_and_nothing_is_written)
{
    slice_handed_over("0.9.2");
    shell("find . -type f -exec cksum {} + | sort >../before");
    RUN_OK("-C", "src", "check", "--json");
    assert_out("ok", "true");
    assert_out("boundary", "['src/a.c','src/b.c']");
    assert_out("rules.set", "atlas-workflow 0.9.2");
    shell("find . -type f -exec cksum {} + | sort | cmp - ../before");
}

TEST(every_fault_is_reported_at_once_with_its_place)
{
    commit();
    put_json(STATE, "{'run_id': 'r', 'Slice': 'A', 'tasks': 'T01',\n 'contract_kind': 'other', "
                    "'worktree_baseline': [],\n 'worktree_final': [7, {'path': '../x'},\n"
                    "  {'path': 'b', 'status': 'm', 'sha256': 'AB'}, {'path': 'a', 'status': 'D', 'sha256': "
                    "null}, {'path': './a', 'status': 'D', 'sha256': null}]}");
    assert_has(violations(NULL), "state.contract_kind snapshot.entry snapshot.path snapshot.status "
                                 "snapshot.sha256 snapshot.order snapshot.duplicate");
    assert_has(out("violations.0.message"), "\"Slice\", and keys are case-sensitive");
    assert_has(each("violations", "pointer"), "/worktree_final/2/status");
    assert_status(RUN("check", STATE), 1);
    assert_has(last.out, STATE ":4:27: error: status must be one of A, M, D, R, C, T and U, but it is the "
                               "string \"m\" [snapshot.status]\n");
}

TEST(a_mismatch_names_and_sorts_the_paths)
{
    MockRun *run = slice_handed_over("0.9.2");
    cJSON_ReplaceItemInObject(run->state, "worktree_baseline",
                              cJSON_Duplicate(json_get(run->state, "worktree_final"), true));
    mock_write_state(run, NULL);
    replace_in(STATE, "\"files_changed\": [\n    \"src/a.c\"", "\"files_changed\": [\"ghost\"");
    put("stray.txt", "");
    put("src/b.c", "edited\n");
    assert_string_equal(violations(NULL),
                        "git.worktree_stale boundary.files_changed boundary.evidence boundary.diff_stat");
    assert_has(out("violations.0.message"),
               "changed after the handoff: src/b.c; uncommitted now but not in worktree_final: stray.txt");
    assert_out("violations.1.message", "changed but not declared: src/a.c; declared but not changed: ghost; "
                                       "dirty before the slice and unchanged since: src/b.c");
}

TEST(the_pipelines_own_faults_get_a_hint_that_names_them)
{
    MockRun *run = slice_handed_over("0.9.2");
    put("ação.md", "x\n");
    commit();
    mock_write_state(run, NULL);
    assert_string_equal(violations(NULL), "boundary.files_changed boundary.evidence");
    assert_has(out("violations.0.hint"), "core.quotePath");
    GIT("config", "core.quotePath", "false");
    assert_string_equal(violations(NULL), "");
    shell("git mv plan.md moved.md; rm moved.md");
    violations(NULL);
    assert_has(each("warnings", "code"), "git.renamed_deleted");
    shell("git reset -q --hard; git rm -q --cached plan.md");
    violations(NULL);
    assert_has(out("violations.0.hint"), "git rm --cached");
}

TEST(what_git_cannot_answer_is_unchecked_and_does_not_pass)
{
    slice_handed_over("0.9.2");
    put(".git/index", "garbage");
    assert_status(RUN("check", "--json"), 2);
    assert_out("ok", "false");
    assert_has(each("unchecked", "code"), "git.worktree_stale");
    shell("rm -rf .git");
    assert_status(RUN("check", "--json"), 2);
    assert_has(last.err, "not in a git repository");
    replace_in(STATE, "\"run_id\"", "\"run\"");
    assert_status(RUN("check"), 1);
}

TEST(a_legacy_state_passes_with_git_unchecked)
{
    put_json(
        STATE,
        "{'run_id': 'r', 'slice': 'A', 'tasks': [], 'files_changed': ['x'], 'diff_stat': '', 'plan_path': "
        "'p', 'boundary_refs': [], 'executed_at': '', 'executor_skill': 'atlas-plan-execute'}");
    RUN_OK("check", "--json");
    assert_has(each("unchecked", "code"), "boundary.files_changed");
    assert_each("warnings", "code", "state.plan_missing");
}

TEST(files_as_people_save_them_fail_by_name_and_still_list)
{
    slice_handed_over("0.9.2");
    const char *clean = finding("F-001", "P1", "src/a.c", 5, "");
    const char *cases[][2] = {
        {text("\xEF\xBB\xBF[%s]", clean), "byte-order mark"},
        {text("Here you are:\n```json\n[%s]\n```", clean), "Markdown"},
        {text("[%s]", finding("F-001", "p1", "src/a.c", 5, "")), "upper case"},
        {text("[%s]", finding("F-001", "P1", "src/a.c", 0, ", 'line': '5'")), "without quotes"},
        {"[{'Severity': 'P1', 'File': './src/a.c', 'Line': 5, 'Title': 'Title of F-001'}]", "case-sensitive"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_json("../gate.json", "%s", cases[i][0]);
        assert_status(RUN("check", "--json", "../gate.json"), 1);
        assert_has(last.out, cases[i][1]);
        assert_status(RUN("classify", "../gate.json"), 1);
        assert_string_equal(last.out, "");
        assert_has(last.err, cases[i][1]);
        RUN_OK("findings", "../gate.json");
        assert_has(last.out, "P1  ");
        assert_has(last.out, "src/a.c:5  Title of F-001");
    }
}

TEST(a_packet_is_held_against_the_open_slot)
{
    mock_validator_start(slice_handed_over("0.9.2"));
    put_json("../packet.json", "{'verdict': 'pass', 'dispatch_token': 7, 'findings': [%s, %s, 3]}",
             finding("F-1", "P1", "src/a.c", 5, ""), finding("F-002", "P3", "plan.md", 9, ""));
    assert_string_equal(
        violations("../packet.json"),
        "finding.id finding.not_object packet.verdict_severity packet.token packet.challenge");
    assert_each("warnings", "code", "finding.outside_boundary finding.past_end");
}

TEST(a_challenge_outside_the_repository_is_not_read)
{
    MockRun *run = slice_handed_over("0.9.2");
    mock_validator_start(run);
    put("../secret", "x");
    mock_patch(run, "{'data': {'validator_cycle': {'active': {'challenge': {'file': '../secret'}}}}}");
    assert_status(RUN("export", "--format", "call", "--verdict", "pass"), 1);
    assert_has(last.err, "outside the repository");
}

TEST(a_repair_is_held_against_what_it_changed)
{
    MockRun *run = slice_failed("0.9.2");
    slice_repair(run);
    assert_string_equal(violations(NULL), "");
    put("extra.c", "x\n");
    mock_write_state(run, json("{'repair_evidence': [{'finding_id': 'F-009', 'files_touched': []}, "
                               "{'finding_id': 'F-001', 'files_touched': ['src/a.c'], 'status': 'resolved'}, "
                               "{'finding_id': 'F-001', 'files_touched': ['plan.md']}]}"));
    put_json("../output.json", "{'repairs': []}");
    assert_string_equal(violations(NULL),
                        "boundary.evidence repair.unknown_id repair.no_files repair.duplicate_id "
                        "repair.files_mismatch repair.unresolved repair.unresolved");
    assert_has(out("violations.4.message"),
               "not claimed: extra.c, src/b.c; claimed but not changed by the repair: plan.md");
    assert_has(violations("../output.json"), "repair.output_differs");
}

TEST(classify_sorts_as_the_gate_does_and_needs_no_repository)
{
    assert_int_equal(g_chdir(".."), 0);
    put_json("gate.json", "[%s, %s, %s, %s]", finding("1", "P2", "a", 1, ""),
             finding("2", "P1", "B.c", 10, ", 'diff_attributed': false"), finding("3", "P1", "B.c", 9, ""),
             finding("4", "P1", "a.c", 99, ""));
    RUN_OK("classify", "gate.json");
    assert_each("", "line", "99 9 10 1");
    assert_each("", "diff_attributed", "true true false true");
    assert_has(last.out,
               "[\n  {\n    \"severity\": \"P1\",\n    \"task_id\": \"T01\",\n    \"title\": \"Title of "
               "4\",\n    \"file\": \"a.c\",\n    \"line\": 99,\n    \"summary\": \"\",\n");
    assert_status(RUN("classify", "missing.json"), 1);
}

TEST(the_newest_slice_is_the_one_that_an_active_run_names)
{
    MockRun *run = slice_handed_over("0.9.2");
    put_json(".talos/state/later/B.json", "{'run_id': 'later', 'executed_at': '2999-01-01T00:00:00Z'}");
    put_json(".talos/state/later/validator-output.json", "{'verdict': 'pass'}");
    RUN("check", "--json");
    assert_out("state", STATE);
    mock_end(run, "abort");
    RUN("check", "--json");
    assert_out("state", ".talos/state/later/B.json");
    RUN("check", "--json", LEDGER);
    assert_out("state", STATE);
    RUN("check", "--json", STATE, ".talos/state/later/B.json");
    assert_has(each("violations", "file"), "later/B.json");
}

TEST(a_committed_repair_is_held_against_its_commits)
{
    MockRun *run = slice_failed("0.9.2");
    slice_repair(run);
    commit();
    mock_write_state(run, NULL);
    assert_string_equal(violations(NULL), "");
    put("extra.c", "x\n");
    commit();
    mock_write_state(run, NULL);
    assert_string_equal(violations(NULL), "repair.files_mismatch");
    mock_patch(
        run, "{'data': {'validator_cycle': {'repair': {'active': {'boundary_before': {'head_sha': '%s'}}}}}}",
        repeat("1", 40));
    assert_status(RUN("check", "--json"), 2);
    assert_has(each("unchecked", "code"), "repair.files_mismatch");
    RUN_OK("repairs");
    assert_has(last.out, "this clone lacks the commit from before it");
}

TEST(a_revision_that_is_missing_or_can_move_is_named)
{
    MockRun *run = slice_handed_over("0.9.2");
    replace_in(STATE, run->base.hex, "HEAD~1");
    assert_string_equal(violations(NULL), "");
    assert_each("warnings", "code", "git.moving_revision");
    replace_in(STATE, "HEAD~1", repeat("1", 40));
    assert_string_equal(violations(NULL), "git.revision");
    assert_has(out("violations.0.hint"), "shallow clone");
}

TEST(a_long_gate_file_comes_out_whole_and_in_order)
{
    g_autoptr(GString) findings = g_string_new(NULL);
    for (guint line = 1000; line > 0; line--)
        g_string_append_printf(findings, "%s%s", finding("F-001", "P1", "a.c", line, ""),
                               line > 1 ? "," : "");
    put_json("../gate.json", "[%s]", findings->str);
    RUN_OK("classify", "../gate.json");
    assert_out("0.line", "1");
    assert_out("999.line", "1000");
}

RUN_TESTS(CASE(a_valid_slice_passes_and_nothing_is_written),
          CASE(every_fault_is_reported_at_once_with_its_place), CASE(a_mismatch_names_and_sorts_the_paths),
          CASE(the_pipelines_own_faults_get_a_hint_that_names_them),
          CASE(what_git_cannot_answer_is_unchecked_and_does_not_pass),
          CASE(a_legacy_state_passes_with_git_unchecked),
          CASE(files_as_people_save_them_fail_by_name_and_still_list),
          CASE(a_packet_is_held_against_the_open_slot), CASE(a_challenge_outside_the_repository_is_not_read),
          CASE(a_repair_is_held_against_what_it_changed),
          CASE(classify_sorts_as_the_gate_does_and_needs_no_repository),
          CASE(the_newest_slice_is_the_one_that_an_active_run_names),
          CASE(a_committed_repair_is_held_against_its_commits),
          CASE(a_revision_that_is_missing_or_can_move_is_named),
          CASE(a_long_gate_file_comes_out_whole_and_in_order))
