#include "core/review/triage.h"
#include "support/project.h"

#include <glib/gstdio.h>

#define GATE "../gate.json"

static void mark(const char *id, const char *status)
{
    RUN_OK("mark", id, status, GATE);
}

/* A validator has died with the slot open, and left a P1, a P2 and a P3. */
static MockRun *open_slot(void)
{
    MockRun *run = slice_handed_over("0.9.2");
    mock_validator_start(run);
    put_json(GATE, "[%s, %s, %s]", finding("F-004", "P1", "src/a.c", 5, ""),
             finding("x", "P2", "src/b.c", 5, ", 'title': null, 'task_id': null"),
             finding("y", "P3", "src/b.c", 9, ", 'classification': 'REFUTED'"));
    return run;
}

static void assert_passes_check(void)
{
    Result exported = last;
    put("../packet.json", last.out);
    RUN_OK("check", "../packet.json");
    last = exported;
}

TEST(nothing_is_handed_back_without_a_persons_verdict)
{
    open_slot();
    mark("F-004", "CONFIRMED");
    static const char *const formats[] = {"gate", "report", "packet", "call"};
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        assert_status(RUN("export", "--format", formats[i], "--verdict", "fail", GATE), 1);
        assert_string_equal(last.out, "");
        assert_has(last.err, "x \"Failure of x\" has no verdict");
        assert_has(last.err, "only its source's word");
    }
    put_json(GATE, "[%s]", finding("F-004", "P1", "src/a.c", 5, ", 'evidence': ' '"));
    assert_status(RUN("export", "--format", "gate", GATE), 1);
    assert_has(last.err, "lacks evidence");
}

TEST(the_gate_accepts_its_export_unchanged)
{
    open_slot();
    mark("F-004", "NEEDS_EVIDENCE");
    mark("x", "CONFIRMED");
    mark("y", "REFUTED");
    RUN_OK("export", "--format", "gate", "-o", "../out.json", GATE);
    RUN_OK("classify", "../out.json");
    assert_string_equal(last.out, contents("../out.json"));
    assert_each("", "title", "Failure of x");
    assert_each("", "task_id", "T01");

    RUN_OK("export", "--format", "report", "-o", "../report.md", GATE);
    assert_has(contents("../report.md"),
               "scope: standalone\n\n## Findings\n\n### P2 - Failure of x\n- **Slice/Task:** T01\n");
    RUN_OK("findings", "--json", "../report.md");
    assert_each("", "status", "UNTRIAGED NEEDS_EVIDENCE");
    assert_each("", "file", "src/b.c src/a.c");
    assert_each("", "severity", "P2 P1");
}

TEST(a_person_stands_in_on_attempt_1)
{
    open_slot();
    mark("F-004", "CONFIRMED");
    mark("x", "CONFIRMED");
    mark("y", "NEEDS_EVIDENCE");
    RUN_OK("export", "--format", "packet", GATE);
    assert_passes_check();
    assert_out("verdict", "fail");
    assert_each("findings", "id", "F-004 F-005");
    assert_each("observations", "line", "9");
    assert_status(RUN("export", "--format", "packet", "--verdict", "pass", GATE), 1);

    mark("F-004", "NEEDS_EVIDENCE");
    assert_status(RUN("export", "--format", "packet", "--verdict", "pass", GATE), 1);
    assert_has(last.err, "neither refuted nor verified");
    mark("F-004", "REFUTED");
    assert_status(RUN("export", "--format", "call", GATE), 1);
    assert_has(last.err, "--verdict pass");
    RUN_OK("export", "--format", "call", "--verdict", "pass", GATE);
    assert_out("verdict", "pass_with_observations");
    assert_out("state_path", STATE);
    assert_out("data.dispatch_token", "1");
    assert_has(out("validator_run_id"), "run-1:validator:1:");
    assert_int_equal(strlen(out("challenge_response")), 64);
    assert_passes_check();
}

TEST(a_broken_boundary_never_passes)
{
    mock_validator_start(slice_handed_over("0.9.2"));
    put("my-notes.txt", "");
    assert_status(RUN("export", "--format", "packet", "--verdict", "pass"), 1);
    assert_has(last.err, "my-notes.txt");
    RUN_OK("export", "--format", "packet", "--verdict", "fail");
    assert_each("boundary_violations", "file", "my-notes.txt");
    assert_each("findings", "severity", "P1");
    g_unlink("my-notes.txt");
    assert_passes_check();
    replace_in(STATE, "\"tasks\"", "\"Tasks\"");
    assert_status(RUN("export", "--format", "packet", "--verdict", "pass"), 1);
    assert_has(last.err, "does not pass check");
}

TEST(on_attempt_2_the_word_on_the_repair_decides)
{
    MockRun *run = slice_failed("0.9.2");
    RUN_OK("mark", "F-001", "CONFIRMED");
    RUN_OK("mark", "F-003", "REFUTED");
    slice_repair(run);
    mock_repair_complete(run);
    mock_validator_start(run);
    RUN_OK("mark", "--repair", "F-001", "VERIFIED");
    assert_status(RUN("export", "--format", "packet", "--verdict", "fail"), 1);
    assert_has(last.err, "F-002 \"Title of F-002\" has a repair that nobody has marked");

    RUN_OK("mark", "F-002", "REFUTED");
    RUN_OK("export", "--format", "packet", "--verdict", "pass");
    assert_passes_check();
    assert_out("repaired_finding_ids", "['F-001','F-002']");
    assert_has(out("observations.0.msg"), "F-002 was refuted");

    RUN_OK("mark", "--repair", "F-002", "NEEDS_EVIDENCE");
    assert_status(RUN("export", "--format", "packet", "--verdict", "pass"), 1);
    RUN_OK("mark", "--repair", "F-002", "NOT_FIXED");
    assert_status(RUN("export", "--format", "packet", "--verdict", "pass"), 1);
    assert_has(last.err, "\"Title of F-002\" is a P0 or P1 whose repair is marked NOT_FIXED");
    RUN_OK("export", "--format", "packet");
    assert_passes_check();
    assert_out("verdict", "fail");
    assert_each("findings", "id", "F-002");
    assert_out("repaired_finding_ids", "['F-001']");
}

TEST(a_packet_needs_no_ledger_but_a_call_does)
{
    slice_handed_over("0.9.2");
    g_unlink(LEDGER);
    RUN_OK("export", "--format", "packet", "--verdict", "pass");
    assert_passes_check();
    assert_status(RUN("export", "--format", "call", "--verdict", "pass"), 1);
    assert_has(last.err, "no validator slot");
}

TEST(output_never_lands_on_an_input_or_in_a_locked_worktree)
{
    put(".gitignore", "out/\n");
    MockRun *run = open_slot();
    shell("mkdir out; ln -s gate.json ../alias.json");
    static const char *const refused[][2] = {{GATE, "inputs"},
                                             {"../alias.json", "inputs"},
                                             {LEDGER, "inputs"},
                                             {".atlas/state/run-1/new.json", "pipeline"},
                                             {"plan.md", "pipeline"},
                                             {".git/config", "git"},
                                             {"summary.md", "holds the lock"},
                                             {"/dev/null", "regular file"}};
    for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
        const char *before = contents(refused[i][0]);
        assert_int_not_equal(RUN("export", "--format", "markdown", "-o", refused[i][0], GATE), 0);
        assert_has(last.err, refused[i][1]);
        assert_string_equal(contents(refused[i][0]), before);
    }
    RUN_OK("export", "--format", "markdown", "-o", "out/summary.md", GATE);
    mock_end(run, "abort");
    RUN_OK("export", "--format", "markdown", "-o", "summary.md", GATE);
    assert_has(contents("summary.md"), "3 not triaged");
}

TEST(text_from_findings_stays_text_in_markdown)
{
    MockRun *run = slice_failed("0.9.2");
    slice_repair(run);
    put("src/fence.md", "```\n# inside\n");
    mock_write_state(run, NULL);
    put_json(GATE, "[%s]",
             finding("z", "P1", "src/fence.md", 1,
                     ", 'title': 'a\\n# Heading', 'evidence': '[x](http://e.example) <img "
                     "src=x>\\n```\\n\\u001b[2J'"));
    mark("z", "CONFIRMED");
    RUN_OK("export", "--format", "markdown", GATE);
    static const char *const absent[] = {"\n# Heading", "[x](", "<img", "\n```\n", "\033", "http://"};
    for (gsize i = 0; i < G_N_ELEMENTS(absent); i++)
        assert_lacks(last.out, absent[i]);
    assert_has(last.out, "\n````\n>    1  ```\n");
    assert_has(last.out, "#### Repair of F-002");
    assert_has(last.out, "claimed by no repair:** `src/fence.md`");
}

TEST(another_clone_reads_a_review_back_from_sarif)
{
    put("src/a b.c", numbered(5, 0, NULL));
    open_slot();
    const char *scan = fixture("flow.sarif");
    RUN_OK("findings", "--json", scan, GATE);
    const char *keys[] = {out("0.key"), out("1.key"), out("4.key")};
    RUN_OK("mark", keys[0], "REFUTED", "--note", "freed by the caller", scan, GATE);
    RUN_OK("mark", keys[1], "CONFIRMED", scan, GATE);
    RUN_OK("mark", keys[2], "NEEDS_EVIDENCE", scan, GATE);
    RUN_OK("export", "--format", "sarif", scan, GATE);
    assert_out("runs.1.results.0.suppressions.0.justification", "freed by the caller");
    assert_out("runs.1.results.1.suppressions.0.status", "rejected");
    assert_has(out("runs.1.results.0.codeFlows"), "allocated here");
    put("../shared.sarif", last.out);
    shell("git clone -q . ../clone");
    RUN_OK("findings", "--json", "-C", "../clone", "../shared.sarif");
    assert_each("", "status", "REFUTED CONFIRMED UNTRIAGED UNTRIAGED NEEDS_EVIDENCE UNTRIAGED REFUTED");
    assert_each("", "by", "source source null null source null source");
    assert_out("0.note", "freed by the caller");
    assert_out("4.fix_validation", "make check-F-004");
}

static void verified_on_attempt_2(void)
{
    MockRun *run = slice_failed("0.9.2");
    assert_status(RUN("mark", "--repair", "F-001", "VERIFIED"), 1);
    assert_has(last.err, "has not started");
    RUN_OK("mark", "F-003", "REFUTED");
    slice_repair(run);
    mock_repair_complete(run);
    mock_validator_start(run);
    RUN_OK("mark", "--repair", "F-001", "VERIFIED");
    RUN_OK("mark", "--repair", "F-002", "VERIFIED");
    RUN_OK("export", "--format", "call", "--verdict", "pass");
}

TEST(a_new_blocker_under_an_old_id_is_not_passed_over)
{
    verified_on_attempt_2();
    static const char *const cases[][2] = {{"2", "src/a.c"}, {"null", "src/a.c"}, {"null", "src/b.c"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_json("../second.json", "{'dispatch_token': %s, 'findings': [%s]}", cases[i][0],
                 finding("F-001", "P0", cases[i][1], 9, text(", 'failure_mode': 'Injection %zu'", i)));
        assert_status(RUN("export", "--format", "call", "--verdict", "pass", "../second.json"), 1);
        RUN_OK("findings", "--json", "../second.json");
        assert_out("0.attempt", "2");
        const char *key = out("0.key");
        RUN_OK("mark", key, "CONFIRMED", "../second.json");
        RUN_OK("export", "--format", "packet", "../second.json");
        assert_out("verdict", "fail");
        assert_each("findings", "id", "F-004");
        RUN_OK("mark", key, "REFUTED", "../second.json");
        RUN_OK("export", "--format", "packet", "--verdict", "pass", "../second.json");
    }
}

TEST(a_corrupt_ledger_gives_no_packet)
{
    verified_on_attempt_2();
    put(LEDGER, text("%.1500s", contents(LEDGER)));
    assert_status(RUN("export", "--format", "packet", "--verdict", "pass", STATE), 1);
    assert_has(last.err, "the ledger is corrupt");
}

TEST(a_blocker_in_a_file_that_was_left_out_stops_a_pass)
{
    open_slot();
    mark("F-004", "CONFIRMED");
    assert_status(RUN("export", "--format", "call", "--verdict", "pass"), 1);
    assert_has(last.err, "\"Title of F-004\" is a P0 or P1 that a person holds against this slice");
    RUN_OK("mark", text("%.16s", strstr(last.err, ":   ") + 4), "UNTRIAGED");
    RUN_OK("export", "--format", "call", "--verdict", "pass");

    const char *output = ".atlas/state/run-1/validator-output.json";
    put(output, "{\"verdict\": \"pa");
    RUN_OK("export", "--format", "call", "--verdict", "pass");
    put_json(output, "{'findings': {'F-001': %s}}", finding("F-001", "P0", "src/a.c", 5, ""));
    shell(text("touch -d tomorrow %s", output));
    assert_status(RUN("export", "--format", "call", "--verdict", "pass"), 1);
    assert_has(last.err, "validator-output.json, which is not loaded");
    assert_status(RUN("export", "--format", "call", "--verdict", "pass", output), 1);
    assert_has(last.err, "must be an array, but it is an object");
    assert_has(last.err, "F-001 \"Title of F-001\" has no verdict");
}

TEST(output_stays_out_of_a_locked_worktree_from_anywhere)
{
    open_slot();
    put(LEDGER, text("\xEF\xBB\xBF%s", contents(LEDGER)));
    assert_status(
        RUN("export", "-C", "..", "--format", "markdown", "-o", "repo/src/stray.md", fixture("flow.sarif")),
        2);
    assert_has(last.err, "holds the lock");
    assert_status(RUN("export", "--format", "markdown", "-o", "../nowhere/x.md"), 2);
    assert_has(last.err, "cannot write ../nowhere/x.md: No such file");
}

TEST(a_report_says_the_same_after_a_round_trip)
{
    put("src/a b`c.js", "x\n");
    open_slot();
    put_json(GATE, "[%s, %s]",
             finding("a", "P1", "src/a b`c.js", 1,
                     ", 'title': 'F-123 - no id', 'evidence': '`x[0]` is `Map<K>` or `a || b`'"),
             finding("b", "P2", "src/a.c", 5, ", 'title': 'None of the callers checks'"));
    mark("a", "CONFIRMED");
    mark("b", "NEEDS_EVIDENCE");
    RUN_OK("export", "--format", "report", "-o", "../report.md", GATE);
    assert_has(contents("../report.md"), "`x[0]` is \\`Map&lt;K&gt;\\` or `a || b`");
    RUN_OK("findings", "--json", "../report.md");
    assert_each("", "file", "src/a b`c.js src/a.c");
    assert_out("0.title", "F-123 - no id");
    assert_out("0.evidence", "`x[0]` is `Map<K>` or `a || b`");
    assert_out("1.failure_mode", "None of the callers checks — Failure of b");

    put("../report.md", "## Findings\n## Perguntas Abertas ou Suposições\n- Nenhuma.\n- Sem teste para "
                        "carrinho vazio?\n- None of them checks.\n");
    RUN_OK("findings", "--json", "../report.md");
    assert_each("", "status", "NEEDS_EVIDENCE NEEDS_EVIDENCE");
}

TEST(what_the_sarif_schema_has_no_place_for_is_kept_in_a_property_bag)
{
    put_json(
        "../scan.sarif",
        "{'runs': [{'extra': 1, 'results': [{'level': null, 'fixes': [{'description': {'markdown': 'm'}}],"
        " 'locations': [{'physicalLocation': {'artifactLocation': {'uri': 'a'}, 'region': {'startLine': 1, "
        "'startColumn': 0}}}]}]}]}");
    RUN_OK("export", "--format", "sarif", "../scan.sarif");
    assert_out("runs.0.tool.driver.name", "an analyzer");
    assert_out("runs.0.properties", "{'outsideSchema':{'extra':1}}");
    assert_out("runs.0.results.0.message", "{'text':''}");
    assert_out("runs.0.results.0.level", "absent");
    assert_out("runs.0.results.0.properties.outsideSchema.fixes.0.description.markdown", "m");
    assert_out("runs.0.results.0.locations.0.physicalLocation.region",
               "{'startLine':1,'properties':{'outsideSchema':{'startColumn':0}}}");
}

TEST(a_merged_blocker_counts_as_the_finding_that_it_was_merged_into)
{
    MockRun *run = slice_failed("0.9.2");
    Review *review = load(NEED_REVIEW | NEED_GIT | NEED_KEEPING, NULL)->review;
    g_autoptr(GPtrArray) duplicates = g_ptr_array_new();
    g_ptr_array_add(duplicates, review_find(review, "F-001", NULL));
    Key step;
    assert_true(triage_merge(&step, review, review_find(review, "F-002", NULL), duplicates, NULL));
    RUN_OK("findings", "--json");
    assert_each("", "severity", "P0 P0 P2");
    slice_repair(run);
    mock_repair_complete(run);
    mock_validator_start(run);
    RUN_OK("mark", "--repair", "F-003", "NEEDS_EVIDENCE");
    assert_status(RUN("export", "--format", "packet", "--verdict", "pass"), 1);
    RUN_OK("mark", "--repair", "F-002", "VERIFIED");
    RUN_OK("export", "--format", "packet", "--verdict", "pass");
    assert_passes_check();
    assert_out("repaired_finding_ids", "['F-001','F-002']");
    assert_has(out("observations.0.msg"), "F-003 has a repair that needs evidence");

    put_json("../packet.json", "{'verdict': 'pass', 'findings': [], 'repaired_finding_ids': ['F-002']}");
    assert_status(RUN("check", "../packet.json"), 1);
    assert_has(last.out, "repaired_finding_ids lacks: F-001");
}

TEST(a_repair_whose_finding_is_lost_must_still_be_verified)
{
    slice_repair(slice_failed("0.9.2"));
    g_unlink(LEDGER);
    assert_status(RUN("export", "--format", "packet", "--verdict", "pass"), 1);
    RUN_OK("mark", "--repair", "F-001", "VERIFIED");
    RUN_OK("mark", "--repair", "F-002", "NOT_FIXED");
    assert_status(RUN("export", "--format", "packet", "--verdict", "fail"), 1);
    assert_has(last.err, "F-002 is not fixed, but its text is lost");
}

RUN_TESTS(CASE(nothing_is_handed_back_without_a_persons_verdict), CASE(the_gate_accepts_its_export_unchanged),
          CASE(a_person_stands_in_on_attempt_1), CASE(a_broken_boundary_never_passes),
          CASE(on_attempt_2_the_word_on_the_repair_decides), CASE(a_packet_needs_no_ledger_but_a_call_does),
          CASE(output_never_lands_on_an_input_or_in_a_locked_worktree),
          CASE(text_from_findings_stays_text_in_markdown), CASE(another_clone_reads_a_review_back_from_sarif),
          CASE(a_new_blocker_under_an_old_id_is_not_passed_over), CASE(a_corrupt_ledger_gives_no_packet),
          CASE(a_blocker_in_a_file_that_was_left_out_stops_a_pass),
          CASE(output_stays_out_of_a_locked_worktree_from_anywhere),
          CASE(a_report_says_the_same_after_a_round_trip),
          CASE(what_the_sarif_schema_has_no_place_for_is_kept_in_a_property_bag),
          CASE(a_merged_blocker_counts_as_the_finding_that_it_was_merged_into),
          CASE(a_repair_whose_finding_is_lost_must_still_be_verified))
