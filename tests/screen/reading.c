/* Reading a change: the diff, the tree, the plan, the lenses, and the console's own looks. */
#include "support/screen.h"

static void open_change(const char *path, const char *before, const char *after)
{
    put(path, before);
    commit();
    put(path, after);
    OPEN("--base", "HEAD");
    see("file 1 of");
}

TEST(side_by_side_changed_words_wrap_and_white_space)
{
    const char *tail = repeat("wide ", 30);
    open_change("a.txt", text("total = price(old);\nspaced out\n%send\n", tail),
                text("total = price(fresh);\nspaced  out\n%send\n", tail));
    assert_false(
        same_colour(screen_cell(screen_find("fresh")).bg, screen_cell(screen_find("price(fresh")).bg));
    press("s");
    see("│ 1 + total");
    assert_int_equal(screen_find("price(old)").row, screen_find("price(fresh)").row);
    press("s");
    unsee("wide end");
    press("lllll");
    see("wide end");
    press("hhhhhw");
    see("↪");
    see("+2 −2");
    press("W");
    see("+1 −1  hunk");
    press("z");
    unsee("price(fresh)");
    quit();
}

TEST(context_grows_by_steps_to_the_function_and_to_the_file)
{
    const char *body = "";
    for (int i = 1; i <= 30; i++)
        body = text("%s    step%d();\n", body, i);
    const char *before = text("// top\n\n\n\nint work(void)\n{\n%s}\n", body);
    open_change("a.c", before, text("%.*s    other();\n}\n", (int)strlen(before) - 2, before));
    see("@@ int work(void)");
    unsee("step23(");
    press("+");
    see("step23(");
    press("@");
    see("step1(");
    unsee("// top");
    press("=");
    see("// top");
    quit();
}

TEST(the_tree_walks_every_file_and_a_read_mark_clears_with_a_change)
{
    put("src/b.c", "b\n");
    open_change("src/a.c", numbered(40, 0, NULL), text("first\n%slast\n", numbered(40, 0, NULL)));
    put("src/b.c", "B\n");
    assert_has(screen_row("M b.c"), "+1 −1");
    see("m mark read");
    press("]");
    see("hunk 2 of 2");
    press("]");
    see("file 2 of 2");
    press("m");
    see("1 of 2 read");
    put("src/b.c", "again\n");
    see("0 of 2 read");
    quit();
}

TEST(search_runs_through_the_diff_and_usages_through_the_repository)
{
    put("caller.c", "x = compute_total(1);\n");
    put("z.c", "");
    open_change("a.c", "", "int compute_total(int n);\n");
    put("z.c", "a needle here\n");
    see("file 1 of 2");
    press("\t/needle\r");
    see("file 2 of 2");
    press("/absent\r");
    see("\"absent\" is not in the diff");
    press("{*");
    see("compute_total: 2 lines");
    press("caller\r");
    see("caller.c  unchanged");
    press("oz.c\r");
    see("a needle here");
    press("y");
    await_that(was_sent, "\033]52;c;YSBuZWVkbGUgaGVyZQ==\a");
    quit();
}

TEST(the_editor_gets_a_copy_while_a_run_holds_the_lock)
{
    put("../bin/vi", "#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$HOME/argv\"\ncase $2 in *.md) echo 'from the "
                     "editor' >\"$2\";; esac\n");
    slice_failed("0.9.2");
    OPEN(STATE);
    see("0 violations");
    press("e");
    see("That was a read-only copy, because run run-1 holds the lock");
    assert_has(contents("../argv"), "+5\n");
    assert_lacks(contents("../argv"), project->root);
    press("\005");
    see("Open the real file?");
    press("nc\017");
    see("Note: from the editor");
    press("\r");
    quit();
}

TEST(the_mouse_selects_and_scrolls)
{
    slice_failed("0.9.2");
    OPEN(STATE);
    see("0 violations");
    click(screen_find("P1 F-002").row, 8);
    see("F-002 · UNTRIAGED");
    press("\033[<65;8;5M");
    see("F-003 · UNTRIAGED");
    click(1, screen_find("Ledger").col);
    see("Start the repair.");
    quit();
}

TEST(lenses_fit_the_hunk_and_a_question_becomes_a_finding)
{
    put("package.json", "{}");
    put("AGENTS.md", "rules\n");
    put("../.config/coldread/lenses/own.ini", "[Ours]\nask.team = Did you ask the team?\n");
    open_change("a.js", "one();\nif (!user) return;\n", "one();\n");
    press("!");
    see("A removed guard");
    press("i");
    see("Lenses node");
    see("→ AGENTS.md");
    press("/the team\r\r");
    see("✓ Did you ask the team?");
    press("/the team\ra\r");
    see("P2 Did you ask the team?");
    quit();
}

TEST(the_plan_leads_to_a_tasks_findings)
{
    MockRun *run = slice_failed("0.9.2");
    mock_write_state(run, json("{'obligations': [{'id': 'O1', 'requirement': 'Never twice'}]}"));
    OPEN(STATE);
    press("P");
    assert_true(screen_find("uncovered obligation O1 Never twice").row <
                screen_find("claimed   task       T01").row);
    press("j\r");
    see("Task T01: 3 findings, 2 files");
    quit();
}

TEST(themes_switch_live_and_the_config_names_each_bad_line)
{
    put("../.config/coldread/themes/mine.ini", "[palette]\nbackground = #005f00\n");
    put("../.config/coldread/config.ini",
        "\xEF\xBB\xBF[general]\r\nwrap = maybe\r\ntheme = mine\r\nsort = size\r\n[keys]\r\nconfirm = y\r\n");
    slice_failed("0.9.2");
    OPEN(STATE);
    see("config.ini:2: wrap is true or false");
    assert_int_equal(screen_cell(screen_find("Failure of")).bg.indexed.idx, 22);
    press("yM");
    see("config.ini:4:");
    see("has lost");
    see("1 of 3 triaged");
    press("q:theme\r");
    see("colorblind");
    press("g\r");
    see("set theme = colorblind");
    assert_int_not_equal(screen_cell(screen_find("Failure of")).bg.indexed.idx, 22);
    press("?");
    assert_has(screen_row("CONFIRMED, and go to the next"), " y ");
    press("q");
    quit();
}

TEST(a_config_that_does_not_parse_names_its_line)
{
    put("../.config/coldread/config.ini", "[general]\n\nwrap\n");
    OPEN("--");
    see("config.ini:3:");
    quit();
}

TEST(true_colour_is_used_where_announced_and_ascii_without_utf8)
{
    slice_failed("0.9.2");
    g_setenv("COLORTERM", "truecolor", true);
    g_setenv("LANG", "C", true);
    OPEN_SIZED(80, 24, STATE);
    press("1cação\r");
    see("+ P0 F-001");
    quit();
    assert_true(was_sent("\033[38;2;") && g_str_is_ascii(screen->sent->str));
    RUN_OK("findings", "--json");
    assert_out("1.note", "ação");
}

static bool keyword_is_coloured(const char *line)
{
    VTermPos keyword = screen_find(line),
             name = {.row = keyword.row, .col = keyword.col + (int)strlen("return ")};
    return !same_colour(screen_cell(keyword).fg, screen_cell(name).fg);
}

TEST(syntax_colours_arrive_from_bat)
{
    open_change("a.py", "", "return value\n");
    await_that(keyword_is_coloured, "return value");
    quit();
}

RUN_TESTS(CASE(side_by_side_changed_words_wrap_and_white_space),
          CASE(context_grows_by_steps_to_the_function_and_to_the_file),
          CASE(the_tree_walks_every_file_and_a_read_mark_clears_with_a_change),
          CASE(search_runs_through_the_diff_and_usages_through_the_repository),
          CASE(the_editor_gets_a_copy_while_a_run_holds_the_lock), CASE(the_mouse_selects_and_scrolls),
          CASE(lenses_fit_the_hunk_and_a_question_becomes_a_finding),
          CASE(the_plan_leads_to_a_tasks_findings),
          CASE(themes_switch_live_and_the_config_names_each_bad_line),
          CASE(a_config_that_does_not_parse_names_its_line),
          CASE(true_colour_is_used_where_announced_and_ascii_without_utf8),
          CASE(syntax_colours_arrive_from_bat))
