#include "support/project.h"

static void watch(void)
{
    load(NEED_GIT | NEED_KEEPING, NULL);
}

static void second_validator(MockRun *run, const char *packet)
{
    mock_repair_complete(run);
    mock_validator_start(run);
    mock_validator_complete(run, json("%s", packet));
}

static const char PASS[] = "{'verdict': 'pass', 'findings': [], 'repaired_finding_ids': ['F-001', 'F-002']}";

TEST(the_walk_is_whole_after_the_pipeline_has_forgotten)
{
    MockRun *run = slice_failed("0.9.2");
    watch();
    slice_repair(run);
    second_validator(run, PASS);
    RUN_OK("repairs", "--json");
    assert_each("chains", "touched", "flagged_lines same_file same_file");
    assert_each("chains", "line", "5 5 31");
    assert_each("chains", "links.validator.state", "holds holds unknown");
    assert_out("chains.0.hunks", "[{'file':'src/a.c','old_line':5,'new_line':5,'removed':['committed "
                                 "bug'],'added':['real fix','second line']}]");
    assert_each("chains.1.hunks", "added", "['beside the point']");
    assert_out("residual_risk", "Untested on Tuesdays");
    RUN_OK("findings", "--json");
    assert_each("", "line", "5 5 31");

    RUN_OK("forget", "other-run");
    assert_has(last.out, "Forgot 0");
    RUN_OK("forget", "run-1");
    RUN_OK("repairs", "--json");
    assert_each("chains", "title", "Title of F-001 Title of F-002 Title of F-003");
    assert_has(out("chains.1.links.hunks.text"), "content is gone");
    assert_out("chains.1.hunks", "[]");
}

TEST(unwatched_it_says_what_is_lost_and_shows_no_hunks)
{
    MockRun *run = slice_failed("0.9.2");
    put("../saved.json",
        defer(cJSON_Print(json_at(run->ledger, "data.validator_cycle.findings_packet")), g_free));
    RUN_OK("findings", "--json");
    const char *keys = each("", "key");
    slice_repair(run);
    second_validator(run, PASS);
    RUN_OK("repairs", "--json");
    assert_each("chains", "links.finding.state", "unknown unknown");
    assert_each("chains", "hunks", "[] []");
    assert_has(out("caveats"), "was not watching");
    RUN_OK("repairs", "../saved.json");
    assert_has(last.out, "Title of F-001");
    RUN_OK("findings", "--json", "../saved.json");
    assert_each("", "key", keys);
}

TEST(a_committed_repair_is_recovered_from_git_and_labelled)
{
    g_setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z", true);
    MockRun *run = slice_failed("0.9.2");
    commit();
    g_unsetenv("GIT_COMMITTER_DATE");
    slice_repair(run);
    commit();
    mock_write_state(run, NULL);
    second_validator(run, PASS);
    RUN_OK("repairs", "--json");
    assert_each("chains.0.hunks", "removed", "['committed bug']");
    assert_has(out("caveats"), "commits made since");
}

TEST(what_does_not_add_up_is_shown)
{
    MockRun *run = slice_failed("0.9.2");
    mock_repair_start(run);
    put("sneaky.c", "x\n");
    mock_write_state(run, json("{'repair_evidence': [{'finding_id': 'F-001', 'files_touched': ['src/b.c'], "
                               "'status': 'resolved'}, {'finding_id': 'F-001'}, {'finding_id': 'F-077'}]}"));
    RUN_OK("repairs", "--json");
    assert_each("chains", "finding_id", "F-001 F-002 F-003 F-077");
    assert_each("chains", "links.entry.state", "broken broken unknown holds");
    assert_has(out("chains.0.links.files.text"), "did not change");
    assert_has(out("chains.0.links.checks.text"), "resolved with no check");
    assert_out("chains.0.touched", "neither");
    assert_has(out("chains.3.links.finding.text"), "Unknown id");
    assert_out("unclaimed", "['sneaky.c']");
}

TEST(a_finding_that_comes_back_is_one_finding_seen_twice)
{
    MockRun *run = slice_failed("0.9.2");
    RUN_OK("mark", "F-002", "CONFIRMED");
    slice_repair(run);
    second_validator(run, text("{'verdict': 'fail', 'findings': [%s]}",
                               finding("F-002", "P1", "src/b.c", 6, ", 'evidence': 'Still there'")));
    RUN_OK("findings", "--json");
    assert_each("", "status", "UNTRIAGED CONFIRMED UNTRIAGED");
    assert_out("1.evidence", "Still there");
    RUN_OK("repairs");
    assert_has(last.out, "It came back in attempt 2.");
}

TEST(a_verification_goes_stale_when_its_files_change_again)
{
    MockRun *run = slice_failed("0.9.2");
    slice_repair(run);
    assert_status(RUN("mark", "--repair", "F-001", "CONFIRMED"), 2);
    assert_status(RUN("mark", "--repair", "F-999", "VERIFIED"), 1);
    RUN_OK("mark", "--repair", "F-001", "VERIFIED", "--note", "ran it");
    RUN_OK("mark", "--repair", "F-002", "not-fixed");
    commit();
    mock_write_state(run, NULL);
    replace_in("src/a.c", "real fix", "undone");
    RUN_OK("repairs", "--json");
    assert_each("chains", "status", "VERIFIED NOT_FIXED UNVERIFIED");
    assert_each("chains", "stale", "true false false");
    assert_out("chains.0.note", "ran it");
}

TEST(a_new_run_of_the_same_name_starts_untriaged)
{
    MockRun *run = slice_failed("0.9.2");
    RUN_OK("mark", "F-001", "REFUTED");
    mock_patch(run, "{'created_at': '2030-01-01T00:00:00Z'}");
    RUN_OK("findings", "--json");
    assert_each("", "status", "UNTRIAGED UNTRIAGED UNTRIAGED");
}

TEST(a_broken_state_makes_the_repair_unknown_and_not_lost)
{
    slice_repair(slice_failed("0.9.2"));
    replace_in(STATE, "\"A\",", "\"A\"");
    RUN_OK("repairs", "--json");
    assert_each("chains", "links.entry.state", "unknown unknown unknown");
    assert_has(out("caveats"), "does not parse");
    assert_lacks(last.out, "not watching");
    assert_status(RUN("check", "--json"), 1);
    assert_lacks(last.out, "outside_boundary");
}

RUN_TESTS(CASE(the_walk_is_whole_after_the_pipeline_has_forgotten),
          CASE(unwatched_it_says_what_is_lost_and_shows_no_hunks),
          CASE(a_committed_repair_is_recovered_from_git_and_labelled), CASE(what_does_not_add_up_is_shown),
          CASE(a_finding_that_comes_back_is_one_finding_seen_twice),
          CASE(a_verification_goes_stale_when_its_files_change_again),
          CASE(a_new_run_of_the_same_name_starts_untriaged),
          CASE(a_broken_state_makes_the_repair_unknown_and_not_lost))
