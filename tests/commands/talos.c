/* How Talos differs: which rules apply, compact states, sprints, the server's files, the ledger and the
 * review. */
#include "core/plan/plan.h"
#include "support/project.h"

#define TALOS_STATE ".talos/state/run-1/A.json"

static MockRun *run;

static const char *violations(void)
{
    RUN("check", "--json", TALOS_STATE);
    return each("violations", "code");
}

static void set_version(const char *version)
{
    mock_patch(run, "{'data': {'routing': {'version': '%s'}}}", version);
}

/* Adds members to the end of the state, where they win over earlier ones. */
static void override(const char *members)
{
    const char *state = contents(TALOS_STATE);
    put_json(TALOS_STATE, "%.*s,\n%s}", (int)strlen(state) - 1, state, members);
}

static void compact_slice(const char *version)
{
    run = slice_handed_over(version);
    Sha256 hash;
    worktree_hash(&hash, project->root, "src/b.c");
    override(
        text("'state_schema_version': '3', 'check_table': ['make'], 'contract_ids': {'obligations': ['O1']}, "
             "'worktree_final': [['src/b.c', 'M', '%s']],"
             "'task_evidence': [{'task': 'T01', 'files': [0, 'src/b.c'], 'checks': [0], 'result': 'passed'}]",
             hash.hex));
}

TEST(the_ledgers_version_picks_the_rules)
{
    compact_slice("0.23.1");
    static const char *const cases[][3] = {{"0.12.1", "Talos 0.12.0 to 0.12.1", "snapshot.path"},
                                           {"0.14.0", "Talos 0.12.2 to 0.14", "state.schema"},
                                           {"0.16.2", "Talos 0.15 to 0.17", ""},
                                           {"0.18.0", "Talos 0.18 to 0.19", ""},
                                           {"0.21.1", "Talos 0.20 to 0.21", ""},
                                           {"1.2.0", "Talos 0.22 to 0.23", ""}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        set_version(cases[i][0]);
        assert_true(*cases[i][2] ? strstr(violations(), cases[i][2]) != NULL : !*violations());
        assert_out("rules.set", cases[i][1]);
    }
    assert_has(each("warnings", "code"), "ledger.newer_version");
    shell("rm .talos/state/run-1/run.json");
    assert_string_equal(violations(), "");
    assert_has(out("rules.why"), "no ledger");
    override("'state_schema_version': 4");
    assert_string_equal(violations(), "state.schema");
    assert_int_equal(load(NEED_REVIEW | NEED_GIT, NULL)->diff->changes->len, 2);
}

TEST(a_fault_in_the_compact_form_lands_on_its_own_line)
{
    compact_slice("0.16.0");
    override("'contract_ids': null, 'check_table': [' '],\n'validation_map': [{'checks': "
             "null}],\n'worktree_baseline': [['x', 'M']], 'repair_evidence': [{'files': [2]}]");
    assert_string_equal(violations(),
                        "compact.check_table compact.contract_ids compact.reference compact.reference "
                        "compact.tuple boundary.files_changed boundary.evidence boundary.diff_stat");
    assert_out("violations.2.pointer", "/repair_evidence/0/files/0");
    assert_int_equal(g_ascii_strtoll(out("violations.2.line"), NULL, 10),
                     g_ascii_strtoll(out("violations.0.line"), NULL, 10) + 2);
}

TEST(sprint_rules_apply_by_version)
{
    put("sprint.md", "- id : \"EVAL-1\"\n- id: EVAL-2\n- grid: EVAL-3\n");
    run = slice_handed_over("0.12.1");
    override("'policy_scope': null");
    assert_string_equal(violations(), "sprint.id sprint.file");
    override("'sprint_id': 'S05.1', 'sprint_file_path': 'sprint.md', 'evidence_to_claim': [{'eval_id': "
             "'EVAL-1'}], 'policy_scope': {'forbidden_scope': [' src\\\\ ', '*'], 'required_gates': []},"
             "'eval_results': [{'id': 'EVAL-1', 'status': 'passed', 'evidence': [' ']}, {'id': 'EVAL-2', "
             "'status': 'not_applicable'}]");
    assert_string_equal(violations(), "sprint.eval_results sprint.eval_unproved sprint.evidence_to_claim "
                                      "sprint.policy_scope sprint.forbidden_scope sprint.forbidden_scope");
    override("'evidence_to_claim': [{'id': 'EVAL-1'}, {'claim_id': 'EVAL-2'}], 'policy_scope': "
             "{'forbidden_scope': ['sr'], 'required_gates': []},"
             "'eval_results': [{'id': 'EVAL-1', 'status': 'passed', 'evidence': ['x']}, {'id': 'EVAL-2', "
             "'status': 'passed', 'evidence': ['x']}]");
    set_version("0.14.0");
    assert_string_equal(violations(), "");
    assert_out("ok", "true");
    assert_each("unchecked", "code", "sprint.template");
    override("'state_schema_version': 3, 'sprint_id': null, 'sprint_file_path': null");
    set_version("0.18.0");
    assert_string_equal(violations(), "");
}

TEST(from_0_20_only_the_slices_own_paths_count)
{
    compact_slice("0.19.0");
    put(".talos/plans/p.md", "skipped\n");
    assert_string_equal(violations(), "");
    put("foreign.c", "x\n");
    assert_string_equal(violations(), "git.worktree_stale");
    set_version("0.21.1");
    shell("git add foreign.c; git commit -qm other");
    assert_string_equal(violations(), "");
    override("'task_evidence': [{'task': 'T01', 'files': [0]}]");
    assert_string_equal(violations(), "boundary.evidence");
    override("'proof_refs': {'AC-1': {'files': [1, 99]}}");
    assert_string_equal(violations(), "");
    shell("echo more >>src/a.c; git commit -qm own src/a.c");
    assert_string_equal(violations(), "git.head_overlaps");
}

TEST(the_servers_hash_is_checked_before_a_validator_starts)
{
    compact_slice("0.23.1");
    Sha256 hash;
    worktree_hash(&hash, project->root, TALOS_STATE);
    mock_patch(run,
               "{'data': {'dispatch': {'active': {'liveness': {'slice_commit_sha256': '%s', "
               "'last_commit_state_path': '" TALOS_STATE "'}}}}}",
               hash.hex);
    assert_string_equal(violations(), "");
    override("'edited': true");
    assert_string_equal(violations(), "state.commit_hash");
    mock_validator_start(run);
    assert_string_equal(violations(), "");
}

TEST(what_the_server_makes_up_is_not_shown_as_fact)
{
    compact_slice("0.23.1");
    override("'plan_path': '.talos/plans/direct.md', 'proof_refs': {'AC-1': {'checks': [0], 'files': [0]}, "
             "'AC-2': {'files': [1]}},"
             "'acceptance_results': [{'id': 'AC-1', 'status': 'proved', 'proof_types': "
             "['T-outcome:proved']}], 'eval_results': [{'id': 'EVAL-1', 'status': 'passed'}]");
    assert_string_equal(violations(), "");
    assert_out("warnings", "[]");
    g_autoptr(Plan) plan = plan_read(load(NEED_REVIEW, NULL)->slice, NULL, "");
    assert_string_equal(plan->plan_note, "This slice has no plan.");
    const char *all = "";
    EACH (const Promise, promise, plan->promises)
        all = text("%s%s: %s %s\n", all, promise->id, promise->standing, str_or(promise->caveat, ""));
    assert_has(all, "T01: The agent names 1 check; the outcome is not recorded.");
    assert_has(all, "O1: This version does not record");
    assert_has(all, "No test was run.");
    assert_has(all, "AC-2: The agent cites proof; no validator");
    assert_has(all, "runs no check");
}

TEST(a_cut_packet_is_labelled_and_its_full_text_comes_from_the_store)
{
    compact_slice("0.23.1");
    mock_validator_start(run);
    const char *whole = repeat("long ", 40),
               *cut = text("{'findings': [{'id': 'F-001', 'severity': 'P2', 'file': 'src/a.c', 'line': 5, "
                           "'failure_mode': '%.117s...'}]}",
                           whole);
    mock_validator_complete(run, json("%s", cut));
    assert_string_equal(violations(), "");
    RUN_OK("findings", "--json");
    const char *key = out("0.key");
    assert_out("0.cut", "true");

    mock_patch(run, "{'data': {'validator_cycle': {'findings_packet': {'findings': [%s]}}}}",
               finding("F-001", "P2", "src/a.c", 5, text(", 'failure_mode': '%s'", whole)));
    load(NEED_GIT | NEED_KEEPING, NULL);
    mock_patch(run, "{'data': {'validator_cycle': {'findings_packet': %s}}}", cut);
    load(NEED_GIT | NEED_KEEPING, NULL);
    RUN_OK("findings", "--json");
    assert_each("", "key", key);
    assert_out("0.failure_mode", whole);
}

TEST(one_heartbeat_is_overdue_and_not_yet_a_stall)
{
    commit();
    project->now = clock_parse("2026-06-22T12:00:00Z");
    run = DEFER(mock_preflight(project, "run-1", "0.23.1", NULL), mock_run_free);
    mock_start(run);
    mock_checkpoint(run, "first_write");
    RUN_OK("runs", "--now", "2026-06-22T12:06:00Z");
    assert_has(last.out, "run-1: overdue");
    assert_has(last.out, "talos_lock_dispatch {\"action\":\"status\"");
    mock_patch(run, "{'data': {'options': {'loop': true}, 'dispatch': {'active': null}, 'validator_cycle': "
                    "{'status': 'repair_closed'}}}");
    RUN_OK("runs", "--json");
    assert_out("0.state", "repair_closed");
    mock_patch(run,
               "{'data': {'validator_cycle': {'status': 'running'}, 'gates': {'G4': {'status': 'blocked', "
               "'timestamp': '2026-06-22T13:00:00Z', 'validator_status': 'acceptance_oracle_mismatch'}}}}");
    RUN_OK("runs");
    assert_has(last.out, "acceptance results differ");
}

TEST(a_sprints_packet_is_refused_for_what_coldread_cannot_supply)
{
    compact_slice("0.23.1");
    mock_validator_start(run);
    RUN_OK("export", "--format", "call", "--verdict", "pass");
    override("'sprint_file_path': 'plan.md'");
    assert_status(RUN("export", "--format", "packet", "--verdict", "fail"), 1);
    assert_has(last.err, "acceptance_results");
}

TEST(the_reviews_findings_are_triaged_and_walked_apart)
{
    compact_slice("0.23.1");
    mock_validator_start(run);
    mock_validator_complete(run, json("{'verdict': 'pass_with_observations', 'findings': [%s]}",
                                      finding("F-001", "P2", "src/a.c", 5, "")));
    mock_end(run, "complete");
    mock_patch(run,
               "{'data': {'dispatch': {'review_completed': true}, 'review_cycle': {'status': "
               "'repair_required', 'findings_packet': {'findings': [%s]}}}}",
               finding("F-001", "P1", "src/a.c", 5, ""));
    RUN_OK("runs", "--json");
    assert_out("0.state", "repair_required");
    assert_has(out("0.contradictions"), "did not pass");
    assert_status(RUN("mark", "F-001", "CONFIRMED"), 1);
    assert_has(last.err, "ambiguous");
    RUN_OK("findings", "--json");
    assert_each("", "tool", "validator review");
    const char *keys[] = {out("0.key"), out("1.key")};
    RUN_OK("mark", keys[0], "REFUTED");
    RUN_OK("mark", keys[1], "CONFIRMED");
    RUN_OK("export", "--format", "report");
    assert_has(last.out, "### P1 - F-001 - Title of F-001\n");
    assert_has(last.out, "**Veredito:** fail");

    mock_repair_start(run);
    mock_patch(run, "{'data': {'validator_cycle': {'repair': {'origin': 'slice_review'}}}}");
    put("src/a.c", numbered(40, 5, "fixed"));
    mock_write_state(run, json("{'state_schema_version': 3, 'repair_evidence': [{'finding_id': 'F-001', "
                               "'files': [0], 'checks': ['make'], 'status': 'resolved'}]}"));
    assert_string_equal(violations(), "");
    RUN_OK("repairs", "--json");
    assert_each("chains", "origin", "review");
    assert_out("chains.0.touched", "flagged_lines");

    mock_patch(run, "{'data': {'review_cycle': {'findings_packet': null}}}");
    put_json("../output.json", "{'repairs': [{'finding_id': 'F-001', 'files_touched': ['src/a.c'], "
                               "'checks_run': ['make'], 'status': 'resolved'}]}");
    RUN_OK("check", "../output.json");
    override("'repair_evidence': [{'finding_id': 'F-001', 'files': [1]}]");
    assert_string_equal(violations(), "repair.files_mismatch");
    override("'repair_evidence': [{'finding_id': 'F-001', 'files': [1]}, {'finding_id': 'PD-S01-01', "
             "'files': [0]}], 'invariants': {}");
    mock_patch(run, "{'data': {'validator_cycle': {'repair': {'origin': 'escalation'}}}}");
    assert_string_equal(violations(), "state.not_array");
}

TEST(runs_of_three_versions_list_and_open_side_by_side)
{
    put(".gitignore", ".atlas\n.talos\n");
    put("a.c", "a\n");
    GIT("add", ".");
    GIT("commit", "-m", "base");
    put("a.c", "b\n");
    static const char *const versions[] = {"0.9.2", "0.12.1", "0.23.1"};
    for (int i = 0; i < 3; i++) {
        run = DEFER(mock_preflight(project, text("run-%d", i), versions[i], NULL), mock_run_free);
        mock_write_state(run, json("{'state_schema_version': %d}", i == 2 ? 3 : 1));
        RUN_OK("check", run->state_path);
        assert_non_null(diff_change(load(NEED_REVIEW | NEED_GIT, run->state_path)->diff, "a.c"));
    }
    RUN_OK("runs", "--json");
    assert_each("", "version", "0.9.2 0.12.1 0.23.1");
}

RUN_TESTS(CASE(the_ledgers_version_picks_the_rules), CASE(a_fault_in_the_compact_form_lands_on_its_own_line),
          CASE(sprint_rules_apply_by_version), CASE(from_0_20_only_the_slices_own_paths_count),
          CASE(the_servers_hash_is_checked_before_a_validator_starts),
          CASE(what_the_server_makes_up_is_not_shown_as_fact),
          CASE(a_cut_packet_is_labelled_and_its_full_text_comes_from_the_store),
          CASE(one_heartbeat_is_overdue_and_not_yet_a_stall),
          CASE(a_sprints_packet_is_refused_for_what_coldread_cannot_supply),
          CASE(the_reviews_findings_are_triaged_and_walked_apart),
          CASE(runs_of_three_versions_list_and_open_side_by_side))
