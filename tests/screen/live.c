/* The console follows the files as they change. */
#include "support/screen.h"

#include <glib/gstdio.h>

#define GATE "../gate.json"

TEST(breaking_the_state_and_mending_it_both_show)
{
    slice_failed("0.9.2");
    const char *whole = contents(STATE);
    OPEN(STATE);
    see("0 violations");
    press("jchalf");
    put(STATE, text("%.200s", whole));
    see("showing its last good version");
    see("✗ 1 violation");
    see("+ uncommitted bug");
    put(STATE, whole);
    see("0 violations");
    press(" typed\rC");
    see("Every rule passes");
    replace_in(STATE, "\"2 files\"", "\"two\"");
    see("boundary.diff_stat");
    assert_false(
        same_colour(screen_cell(screen_find("\"two\",")).bg, screen_cell(screen_find("\"diff_stat\":")).bg));
    assert_has(screen_row("│  src/b.c"), "-         yes         yes      yes");
    quit();
    RUN_OK("findings", "--json");
    assert_out("1.note", "half typed");
}

TEST(a_note_goes_to_the_finding_that_was_reworded_meanwhile)
{
    slice_handed_over("0.9.2");
    put_json(GATE, "[%s]", finding("F-001", "p1", "src/a.c", 5, ""));
    OPEN(GATE);
    see("! P1 F-001");
    press("chalf");
    see("Note: half");
    put_json(GATE, "[%s]", finding("F-001", "P1", "src/a.c", 5, ", 'title': 'Reworded'"));
    see("F-001 Reworded");
    press("\r");
    quit();
    RUN_OK("findings", "--json", GATE);
    assert_out("0.note", "half");
}

TEST(a_stray_file_and_a_moved_head_show_but_a_passed_slice_does_not_cry_wolf)
{
    MockRun *run = slice_handed_over("0.9.2");
    OPEN(STATE);
    see("0 violations");
    put("stray", "");
    see("1 violation");
    commit();
    see("2 violations");
    mock_validator_start(run);
    mock_validator_complete(run, json("{'verdict': 'pass'}"));
    see("moved on since it passed");
    quit();
}

TEST(where_git_is_too_slow_to_poll_a_change_in_any_directory_still_shows)
{
    slice_handed_over("0.9.2");
    put("../slow/git",
        text("#!/bin/sh\nsleep 0.3\nexec %s \"$@\"\n", (char *)defer(g_find_program_in_path("git"), g_free)));
    g_chmod("../slow/git", 0700);
    const char *path = text("PATH=%s/slow:%s", sandbox, g_getenv("PATH"));
    screen_open(160, 48, (const char *const[]){"/usr/bin/env", path, COLDREAD_BINARY, STATE, NULL});
    see("0 violations");
    put("src/new/stray", "");
    see("1 violation");
    g_remove("src/new/stray");
    see("0 violations");
    put("src/new/stray", "");
    see("1 violation");
    quit();
}

TEST(findings_move_with_an_edit_and_a_verdict_goes_stale_with_its_line)
{
    put("a.c", numbered(40, 0, NULL));
    put_json(GATE, "[%s, %s]", finding("F-001", "P1", "a.c", 10, ""), finding("F-002", "P2", "a.c", 30, ""));
    OPEN(GATE);
    see("0 violations");
    put("a.c", text("x\ny\n%s", numbered(40, 0, NULL)));
    see("a.c:12");
    see("from line 10");
    press("2");
    see("a.c:32");
    replace_in("a.c", "line 10", "rewritten");
    press("k");
    see("REFUTED, stale");
    assert_has(screen_row("  was"), "line 10");
    assert_has(screen_row("  now"), "rewritten");
    quit();
    RUN_OK("findings", "--json", GATE);
    assert_each("", "line", "12 32");
}

TEST(a_whole_run_plays_under_an_open_console_and_is_walked_after_a_restart)
{
    MockRun *run = slice_handed_over("0.9.2");
    OPEN("--");
    see("awaiting validator");
    see("0 violations");
    mock_validator_start(run);
    mock_validator_complete(run, json("{'verdict': 'fail', 'findings': [%s, %s]}",
                                      finding("F-001", "P0", "src/a.c", 5, ""),
                                      finding("F-002", "P1", "src/b.c", 5, "")));
    see("0 of 2 triaged");
    press("R1");
    see("has not started, so there is nothing to judge");
    mock_repair_start(run);
    put("src/a.c", numbered(40, 5, "draft"));
    see("repair in progress");
    slice_repair(run);
    see("agent: \"resolved\"");
    mock_repair_complete(run);
    mock_validator_start(run);
    mock_validator_complete(
        run, json("{'verdict': 'pass', 'findings': [], 'repaired_finding_ids': ['F-001', 'F-002']}"));
    see("lists it as repaired");
    quit();

    assert_lacks(contents(LEDGER), "Title of F-001");
    OPEN("--");
    press("R");
    see("the repair alone");
    see("- committed bug");
    see("+ real fix");
    see("Touched the flagged lines");
    assert_has(screen_row("Asked for"), "make check-F-001");
    assert_has(screen_row("Agent ran"), "make a");
    see("Untested on Tuesdays");
    press("1");
    see("Touched only the same file");
    see("+ beside the point");
    unsee("+ uncommitted bug");
    press("d");
    see("+ uncommitted bug");
    press("2)");
    see("2 of 2 judged");
    see("before the repair");
    press("r");
    see("F-002 · UNTRIAGED");
    press("\tr");
    see("Repairs that claim this file");
    press("\rk");
    replace_in("src/a.c", "real fix", "undone");
    see("VERIFIED, stale");
    press("A");
    unsee("stale");
    quit();
}

TEST(the_ledger_explains_a_stall_and_opens_another_slice)
{
    mock_end(slice_failed("0.9.2"), "abort");
    project->now = g_get_real_time() - G_TIME_SPAN_HOUR;
    MockRun *stalled = DEFER(mock_preflight(project, "run-2", "0.9.2", NULL), mock_run_free);
    mock_start(stalled);
    mock_run_free(mock_preflight(project, "run-3", "0.9.2", stalled));
    OPEN_SIZED(80, 24, ".atlas/state/run-2");
    see("2 need attention");
    see("it never checked in");
    see("operator's turn");
    press("y");
    see("Copied: atlas_lock_dispatch {\"action\":\"status\",\"run_id\":\"run-2\"");
    resize(160, 48);
    see("it has refused run-3");
    see("[× execute]");
    press("\t\t\r");
    see("\"timestamp\"");
    press("q\t\tG\r");
    see("run-1 / A");
    see("P0 F-001");
    quit();
}

TEST(a_validator_that_is_quiet_for_too_long_is_pointed_out)
{
    project->now = g_get_real_time() - 31 * G_TIME_SPAN_MINUTE;
    mock_validator_start(slice_handed_over("0.9.2"));
    OPEN(STATE);
    see("validating, quiet 31m");
    press("L");
    see("never times a validator");
    quit();
}

TEST(the_demo_shows_every_view_and_leaves_nothing_behind)
{
    shell("mkdir ../tmp");
    screen_open(160, 48,
                (const char *const[]){"env", text("TMPDIR=%s/tmp", sandbox), COLDREAD_BINARY, "demo", NULL});
    see("0 of 9 triaged");
    static const char *const views[][2] = {{"R", "1 unclaimed change"},
                                           {"C", "repair.files_mismatch"},
                                           {"P", "authoritative backlog"},
                                           {"L", "it has refused emails-44"}};
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
        press(views[i][0]);
        see(views[i][1]);
    }
    quit();
    shell("rmdir ../tmp");
    OPEN("demo", "--live");
    see("executing");
    see("task_started");
    quit();
}

/* It fails on a crash, a hang or a sanitizer's report. COLDREAD_SEED gives another run. */
TEST(random_keys_resizes_and_file_changes_do_no_harm)
{
    put("../bin/vi", "#!/bin/sh\n");
    RUN_OK("demo", "--into", "../shop");
    assert_int_equal(g_chdir("../shop"), 0);
    static const char *const files[] = {".atlas/state/checkout-42/A.json",
                                        ".atlas/state/checkout-42/run.json", "src/cart.js", "src/tax.js"};
    const char *originals[G_N_ELEMENTS(files)];
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
        originals[i] = contents(files[i]);
    /* Esc comes with Ctrl-L, so that it needs no pause. Neither q nor the palette is pressed: they can quit.
     */
    static const char escape_key[] = "\033\f",
                      keys[] = "jjjkk1230AcVfdSaEbDHO()rtmiuFRCPLxyTM?gGznN[]{}JKlhswW+-@=!,*o \t\t\r\r\r";
    g_autoptr(GRand) random =
        g_rand_new_with_seed((guint32)g_ascii_strtoull(str_or(g_getenv("COLDREAD_SEED"), "1"), NULL, 10));
    OPEN("--");
    see("0 of 9 triaged");
    for (int step = 0; step < 2500; step++) {
        int choice = g_rand_int_range(random, 0, 100),
            file = g_rand_int_range(random, 0, G_N_ELEMENTS(files));
        int size = (int)strlen(originals[file]);
        if (choice < 2)
            resize(g_rand_int_range(random, 1, 200), g_rand_int_range(random, 1, 50));
        else if (choice < 4)
            put_bytes(files[file], originals[file],
                      (gsize)(choice == 2 ? size : g_rand_int_range(random, 0, size)));
        else if (choice < 8)
            click(g_rand_int_range(random, 0, 50), g_rand_int_range(random, 0, 200));
        else
            press(choice < 20   ? escape_key
                  : choice < 21 ? "/t\r"
                                : text("%c", keys[g_rand_int_range(random, 0, sizeof keys - 1)]));
        drain(2);
    }
    resize(160, 48);
    press(text("%sF?", repeat(escape_key, 3)));
    see("Help: keys of the Findings view");
    press("q");
    quit();
}

TEST(a_code_flow_moves_with_its_untracked_file)
{
    commit();
    put("a.c", numbered(90, 0, NULL));
    const char *place =
        "{'physicalLocation': {'artifactLocation': {'uri': 'file://%s/a.c'}, 'region': {'startLine': %d}}}";
    put_json("../scan.sarif",
             "{'runs': [{'results': [{'message': {'text': 'Leak'}, 'locations': [%s], 'relatedLocations': "
             "[%s]}]}]}",
             text(place, project->root, 70), text(place, project->root, 68));
    OPEN("../scan.sarif");
    see("no gate applies");
    see("▶   70 + line 70");
    put("a.c", text("new\n%s", contents("a.c")));
    see("related (a.c:69)");
    quit();
}

TEST(a_run_that_needs_attention_points_to_the_ledger)
{
    mock_patch(slice_failed("0.9.2"), "{'data': {'validator_cycle': {'status': 'blocked'}}}");
    OPEN("--");
    see("This run needs attention: L says why");
    quit();
}

RUN_TESTS(CASE(breaking_the_state_and_mending_it_both_show),
          CASE(a_note_goes_to_the_finding_that_was_reworded_meanwhile),
          CASE(a_stray_file_and_a_moved_head_show_but_a_passed_slice_does_not_cry_wolf),
          CASE(where_git_is_too_slow_to_poll_a_change_in_any_directory_still_shows),
          CASE(findings_move_with_an_edit_and_a_verdict_goes_stale_with_its_line),
          CASE(a_whole_run_plays_under_an_open_console_and_is_walked_after_a_restart),
          CASE(the_ledger_explains_a_stall_and_opens_another_slice),
          CASE(a_validator_that_is_quiet_for_too_long_is_pointed_out),
          CASE(the_demo_shows_every_view_and_leaves_nothing_behind),
          CASE(random_keys_resizes_and_file_changes_do_no_harm),
          CASE(a_code_flow_moves_with_its_untracked_file),
          CASE(a_run_that_needs_attention_points_to_the_ledger))
