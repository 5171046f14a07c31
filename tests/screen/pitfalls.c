/* Kinds of fault that other diff viewers have had. */
#include "support/screen.h"

#define GATE "../gate.json"

static void change(const char *path, const char *before, const char *after)
{
    put(path, before);
    commit();
    put(path, after);
}

TEST(wide_characters_do_not_shift_the_divider)
{
    change("a", text("top\n%s\nend\n", repeat("日本語😀", 9)), "top\nb\nend\n");
    for (int columns = 79; columns <= 81; columns++) {
        OPEN_SIZED(columns, 24, "--base", "HEAD");
        see("file 1 of 1");
        press("s");
        assert_has(screen_row("│ 2 + b"), "日本語😀");
        assert_int_equal(screen_find("│ 2 + b").col, screen_find("│ 1   top").col);
        quit();
    }
}

TEST(a_title_is_never_cut_inside_a_character)
{
    change("a", "", "x\n");
    put_json(GATE, "[%s]", finding("F-001", "P1", "a", 1, text(", 'title': '%s'", repeat("ー", 70))));
    OPEN(GATE);
    see("0 violations");
    for (int columns = 20; columns <= 120; columns++) {
        resize(columns, 24);
        see("ー");
    }
    quit();
    assert_true(g_utf8_validate(screen->sent->str, (gssize)screen->sent->len, NULL));
}

TEST(invalid_bytes_and_carriage_returns_are_visible)
{
    change("a", "x\n", text("x\r\na\rb\n%send\n", repeat("caf\xe9", 50)));
    OPEN("--base", "HEAD");
    press("w");
    see("+ x^M");
    see("+ a^Mb");
    see("+ caf\\xe9caf\\xe9");
    see("\\xe9end");
    quit();
}

TEST(expanded_context_keeps_its_tabs)
{
    g_autoptr(GString) before = g_string_new(numbered(40, 0, NULL));
    g_string_replace(before, "line", "\t\tline", 0);
    change("a", before->str, before->str);
    replace_in("a", "line 20", "edited");
    OPEN("--base", "HEAD");
    see("edited");
    press("=");
    see("line 10");
    assert_int_equal(screen_find("line 10").col, screen_find("edited").col);
    assert_int_equal(screen_find("line 19").col, screen_find("edited").col);
    quit();
}

TEST(a_line_of_a_megabyte_says_that_highlighting_was_skipped)
{
    change("a", text("%s\n", repeat("one_rather_long_token_among_twenty_thousand_of_them ", 20000)),
           text("%s\n", repeat("two_rather_long_token_among_twenty_thousand_of_them ", 20000)));
    OPEN("--base", "HEAD");
    see("highlighting skipped");
    press("w\tG");
    see("↪");
    quit();
}

TEST(control_sequences_are_drawn_as_text_everywhere)
{
    const char *escaped = "\\u001b[2J\\u001b]0;owned\\u0007\\u009b", *raw = "\033[2J\033]0;owned\a\xC2\x9B";
    put(raw, text("code %s\n", raw));
    slice_handed_over("0.9.2");
    put_json(GATE, "[%s]", finding("F-001", "P1", escaped, 1, text(", 'title': 'title %s'", escaped)));
    put_json(".atlas/state/mcp.log",
             "{'timestamp': '2026-01-01T00:00:00Z', 'run': 'run-1', 'tool': 'log %s'}\n", escaped);
    OPEN(GATE);
    see("code ^[[2J^[]0;owned^G<U+009B>");
    see("title ^[[2J");
    see("─ ^[[2J");
    press("L");
    see("log ^[[2J");
    quit();
    assert_false(was_sent("\033]0;") || was_sent("\xC2\x9B"));
}

TEST(lines_that_look_like_headers_shift_nothing_and_quoted_names_match)
{
    change("café menu.sql", "-- note\nkeep\nflagged\n", "++i;\n+++ b/x\nkeep\nflagged\n");
    commit();
    shell("git config diff.mnemonicPrefix true; git config diff.noprefix true");
    put_json(GATE, "[%s]", finding("F-001", "P1", "café menu.sql", 4, ""));
    OPEN("--base", "HEAD~", GATE);
    see("- -- note");
    see("café menu.sql  +2 −1");
    assert_int_equal(screen_find("╰─ · P1").row, screen_find("4   flagged").row + 1);
    quit();
}

TEST(renames_modes_empty_and_binary_files_each_have_a_row)
{
    shell("seq 20 >moved; echo x >mode; printf 'a\\0' >b.bin");
    commit();
    shell("git mv moved new-name; chmod +x mode; : >empty; echo text >a.txt; printf 'b\\0' >b.bin");
    OPEN("--base", "HEAD");
    static const char *const rows[][2] = {{"A a.txt", "+ text"},
                                          {"M b.bin", "Binary file"},
                                          {"A empty", "New empty file"},
                                          {"M mode", "Mode changed"},
                                          {"R new-name", "Renamed from moved"}};
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        see(rows[i][0]);
        see(rows[i][1]);
        see(text("─ %s ", rows[i][0] + 2));
        press("j");
    }
    quit();
}

TEST(a_search_and_the_selection_survive_a_tiny_window)
{
    slice_failed("0.9.2");
    OPEN_SIZED(120, 40, STATE);
    press("/F-003\r");
    see("F-003 · UNTRIAGED");
    resize(20, 5);
    see("coldread");
    resize(120, 40);
    see("F-003 · UNTRIAGED");
    quit();
}

TEST(verdicts_are_legible_on_any_background_without_hue)
{
    slice_failed("0.9.2");
    for (int plain = 0; plain < 2; plain++) {
        g_setenv("TERM", "xterm", true);
        g_setenv("NO_COLOR", plain ? "1" : "", true);
        OPEN(STATE);
        press(plain ? "" : "123");
        static const char *const rows[] = {"✓ P0 F-001", "✗ P1 F-002", "? P2 F-003", "Failure of"};
        for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
            VTermScreenCell cell = screen_cell(screen_find(rows[i]));
            bool black_or_white = cell.fg.indexed.idx % 7 == 0;
            assert_true(VTERM_COLOR_IS_DEFAULT_BG(&cell.bg));
            assert_true(VTERM_COLOR_IS_DEFAULT_FG(&cell.fg) || (!plain && !black_or_white));
        }
        quit();
    }
}

TEST(watching_never_takes_a_git_lock_and_the_cursor_outlives_its_file)
{
    shell("for i in $(seq 200); do echo $i >f$i; done");
    OPEN("--");
    see("of 200 read");
    press("G");
    shell("for i in $(seq 200); do git add f$i; git commit -qm $i; done; echo last >z");
    see("+ last");
    see("0 of 1 read");
    quit();
}

TEST(a_file_name_reaches_the_editor_as_one_literal_path)
{
    put("../bin/stub editor",
        "#!/bin/sh\nprintf '[%s]' \"$@\" >>\"$HOME/argv\"; echo edited $(wc -c <\"$3\") >\"$3\"\n");
    g_setenv("EDITOR", "'stub editor' --flag", true);
    put("-n.c", "1\n");
    put("it's $HOME.c", "22\n");
    OPEN("--");
    see("file 1 of 2");
    press("e");
    see("+ edited");
    press("j");
    see("+ 22");
    press("e");
    see("+ edited");
    assert_string_equal(contents("../argv"), text("[--flag][+1][%s/-n.c][--flag][+1][%s/it's $HOME.c]",
                                                  project->root, project->root));
    quit();
}

RUN_TESTS(CASE(wide_characters_do_not_shift_the_divider), CASE(a_title_is_never_cut_inside_a_character),
          CASE(invalid_bytes_and_carriage_returns_are_visible), CASE(expanded_context_keeps_its_tabs),
          CASE(a_line_of_a_megabyte_says_that_highlighting_was_skipped),
          CASE(control_sequences_are_drawn_as_text_everywhere),
          CASE(lines_that_look_like_headers_shift_nothing_and_quoted_names_match),
          CASE(renames_modes_empty_and_binary_files_each_have_a_row),
          CASE(a_search_and_the_selection_survive_a_tiny_window),
          CASE(verdicts_are_legible_on_any_background_without_hue),
          CASE(watching_never_takes_a_git_lock_and_the_cursor_outlives_its_file),
          CASE(a_file_name_reaches_the_editor_as_one_literal_path))
