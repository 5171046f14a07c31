/* Giving verdicts in the console, and never losing one. */
#include "support/screen.h"

#include <signal.h>
#include <unistd.h>

#define GATE "../gate.json"

static void open_slice(void)
{
    slice_failed("0.9.2");
    OPEN(STATE);
    see("0 violations");
}

static void expect(const char *key, const char *values)
{
    RUN_OK("findings", "--json");
    assert_each("", key, values);
}

TEST(a_finding_is_pinned_under_its_line_and_a_key_moves_on)
{
    open_slice();
    assert_int_equal(screen_find("╰─ · P0 F-001").row, screen_find("+ committed bug").row + 1);
    see("0 of 3 triaged");
    press("1");
    see("F-002 · UNTRIAGED · src/b.c:5");
    see("+ uncommitted bug");
    press("2");
    see("F-003 · UNTRIAGED");
    assert_int_equal(screen_find("╰─ · P2 F-003").row, screen_find("line 30").row + 1);
    press("cwhy not\r3");
    see("All 3 are triaged");
    expect("status", "CONFIRMED REFUTED NEEDS_EVIDENCE");
    press("u");
    see("2 of 3 triaged");
    press("H");
    see("set status to NEEDS_EVIDENCE (undone)");
    see("demo set note to why not");
    press("q");
    quit();
    expect("status", "CONFIRMED REFUTED UNTRIAGED");
}

TEST(verdicts_survive_kill_9_and_a_closed_terminal_and_git_sees_nothing)
{
    slice_failed("0.9.2");
    shell("git status --porcelain --ignored >../before; cksum .git/index >>../before");
    for (int closes = 0; closes < 2; closes++) {
        shell("rm -rf .git/coldread");
        OPEN(STATE);
        press("123");
        see("3 of 3 triaged");
        if (closes)
            close(g_steal_fd(&screen->terminal));
        else
            kill(screen->pid, SIGKILL);
        assert_int_not_equal(screen_end(), 99);
        expect("status", "CONFIRMED REFUTED NEEDS_EVIDENCE");
    }
    shell("(git --no-optional-locks status --porcelain --ignored; cksum .git/index) | cmp - ../before");
}

#define PALETTE_RESET "\033]104"

TEST(the_terminal_is_restored_however_the_console_ends)
{
    slice_failed("0.9.2");
    static const int signals[] = {SIGTERM, SIGINT, SIGQUIT};
    for (gsize i = 0; i <= G_N_ELEMENTS(signals); i++) {
        OPEN(STATE);
        see("0 violations");
        if (i < G_N_ELEMENTS(signals))
            kill(screen->pid, signals[i]);
        else
            press("\003");
        screen_end();
        const char *since = g_strrstr(screen->sent->str, "0 violations");
        assert_has(since, "\033[?1049l");
        assert_has(since, "\033[?2004l");
        assert_lacks(screen->sent->str, PALETTE_RESET);
    }
}

TEST(ctrl_z_gives_the_terminal_to_the_shell_and_takes_it_back)
{
    slice_failed("0.9.2");
    const char *script = COLDREAD_BINARY "; echo suspended; read -r line; fg";
    screen_open(160, 48, (const char *const[]){"sh", "-mc", script, NULL});
    see("0 violations");
    press("\032");
    see("suspended");
    press("\n");
    unsee("suspended");
    press("1");
    see("1 of 3 triaged");
    assert_lacks(screen->sent->str, PALETTE_RESET);
    quit();
}

TEST(two_consoles_see_each_other_and_undo_only_their_own)
{
    open_slice();
    Screen *first = screen;
    press("1");
    Screen *second = OPEN(STATE);
    see("1 of 3 triaged");
    press("j2");
    see("2 of 3 triaged");
    screen = first;
    see("2 of 3 triaged");
    press("uu");
    see("nothing to undo");
    expect("status", "UNTRIAGED REFUTED UNTRIAGED");

    press("E!");
    see("Title of F-001!");
    screen = second;
    press("gE\033[A\025P3\r");
    see("P3 F-001");
    screen = first;
    press("\r");
    see("P3 F-001 Title of F-001!");
    quit();
}

TEST(a_verdict_that_cannot_be_written_is_not_shown_as_saved)
{
    open_slice();
    shell("rm -rf .git/coldread; touch .git/coldread");
    press("1");
    see("NOT SAVED");
    see("0 of 3 triaged");
    quit();

    put_json(GATE, "[%s]", finding("F-001", "P1", "a.c", 1, ""));
    OPEN("-C", "..", "gate.json");
    see("read-only");
    press("1");
    see("NOT SAVED: verdicts are kept inside the repository");
    quit();
}

TEST(stray_input_gives_no_verdict_and_loses_no_text)
{
    open_slice();
    press("\033[200~123\033[201~");
    see("Pasted text is not taken as keys");
    press("\0332\033[1;9Acone two\033bX\0331");
    see("Note: one Xtwo");
    press("\003");
    unsee("Note:");
    see("0 of 3 triaged");
    quit();
}

TEST(filter_sort_and_one_verdict_for_many)
{
    open_slice();
    press("ffile:a.c\r");
    see("2 of 3: file:a.c");
    unsee("P1 F-002");
    press("Vf\025p1\r2");
    see("2 findings: REFUTED");
    expect("status", "REFUTED UNTRIAGED REFUTED");
    press("u");
    see("0 of 3 triaged");
    press("VEjjjj\rT09\r");
    see("Task      T09");
    expect("task_id", "T09 T09 T09");
    press("Sjjjjjjj\r");
    see("by file");
    assert_true(screen_find("│ src/b.c").row > screen_find("· P2 F-003 Title").row);
    press("fstatus:x");
    see("status: takes untriaged");
    press("\003");
    quit();
}

TEST(a_finding_is_added_through_a_form_that_checks_it)
{
    open_slice();
    press("aMine\t\025nope");
    see("is not in this revision");
    press("\025src/a.c\t\025999");
    see("is past the end of the file");
    press("\0257\r");
    see("CONFIRMED · src/a.c:7");
    expect("title", "Title of F-001 Title of F-002 Title of F-003 Mine");
    press("0");
    see("0 of 3 triaged");
    press("gE\025Better\r");
    assert_has(screen_row("  source"), "Title of F-001");
    press("G");
    see("its line is outside every");
    press("b");
    see("takes back the mark");
    expect("diff_attributed", "true true false");
    press("O");
    see("src/a.c:1 A remark");
    press("q");
    quit();
}

TEST(duplicates_are_suggested_and_merged_on_request)
{
    slice_handed_over("0.9.2");
    put_json(GATE, "[%s, %s]", finding("F-001", "P2", "src/a.c", 5, ""),
             finding("F-002", "P2", "src/a.c", 6, ""));
    OPEN(GATE);
    see("merges F-002, which looks like a duplicate");
    press("Dy");
    see("0 of 1 triaged");
    press("j2");
    see("It is merged");
    press("D");
    see("0 of 2 triaged");
    press("k");
    see("F-001 · UNTRIAGED");
    press("\tjjj");
    see("F-002 · UNTRIAGED");
    quit();
}

TEST(the_export_dialog_leads_to_what_blocks_it_and_asks_before_a_pass)
{
    mock_validator_start(slice_handed_over("0.9.2"));
    put_json(GATE, "[%s, %s]", finding("F-001", "P1", "src/a.c", 5, ", 'classification': 'REFUTED'"),
             finding("F-002", "P2", "src/b.c", 5, ""));
    OPEN(GATE);
    see("REFUTED, says its source");
    press("Akx");
    see("1 thing in the way");
    press("\r");
    see("This one has no verdict");
    press("1x");
    see("p passes it, and f fails it");
    press("p");
    see("2 changed files are not marked as read");
    press("y");
    see("\"verdict\": \"pass_with_observations\"");
    press("\r\r");
    see("Saved");
    assert_has(contents("../coldread-call.json"), "\"action\": \"complete\"");
    press("x");
    click(screen_find(" markdown ").row, screen_find(" markdown ").col + 2);
    see("## Review of run-1 / A");
    press("q");
    quit();
}

TEST(sarif_comes_on_standard_input_and_its_steps_are_followed)
{
    put("src/a.c", numbered(40, 0, NULL));
    put("src/a b.c", numbered(5, 0, NULL));
    commit();
    put("src/a b.c", numbered(5, 3, "changed"));
    screen_open(160, 48,
                (const char *const[]){"sh", "-c",
                                      text("cat %s | " COLDREAD_BINARY " -", fixture("flow.sarif")), NULL});
    see("Free what you allocate.");
    see("At line 3: write free(buffer);");
    see("no gate applies");
    press(")");
    see("line 30");
    assert_int_equal(screen_find("╰─ step 1: allocated here").row, screen_find("line 30").row + 1);
    press("Gk");
    see("It names no file");
    press("d");
    see("1 of 4: is:changed");
    press("1");
    see("1 of 3 triaged");
    quit();
}

RUN_TESTS(CASE(a_finding_is_pinned_under_its_line_and_a_key_moves_on),
          CASE(verdicts_survive_kill_9_and_a_closed_terminal_and_git_sees_nothing),
          CASE(the_terminal_is_restored_however_the_console_ends),
          CASE(ctrl_z_gives_the_terminal_to_the_shell_and_takes_it_back),
          CASE(two_consoles_see_each_other_and_undo_only_their_own),
          CASE(a_verdict_that_cannot_be_written_is_not_shown_as_saved),
          CASE(stray_input_gives_no_verdict_and_loses_no_text), CASE(filter_sort_and_one_verdict_for_many),
          CASE(a_finding_is_added_through_a_form_that_checks_it),
          CASE(duplicates_are_suggested_and_merged_on_request),
          CASE(the_export_dialog_leads_to_what_blocks_it_and_asks_before_a_pass),
          CASE(sarif_comes_on_standard_input_and_its_steps_are_followed))
