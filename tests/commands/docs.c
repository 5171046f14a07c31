/* The manual says what the code does. `./dev docs` writes its generated tables. */
#include "core/pipeline/dialect.h"
#include "support/screen.h"
#include "ui/actions.h"

#include <glib/gstdio.h>

static const char *source(const char *path)
{
    return contents(text("%s/%s", COLDREAD_SOURCE, path));
}

static void check_table(const char *page, const char *name, const char *table)
{
    const char *written = source(page), *opening = text("<!-- %s -->\n", name);
    assert_has(written, opening);
    const char *start = strstr(written, opening) + strlen(opening);
    const char *wanted =
        text("%.*s%s%s", (int)(start - written), written, table, strstr(start, "<!-- end -->"));
    if (g_getenv("COLDREAD_WRITE_DOCS"))
        put(text("%s/%s", COLDREAD_SOURCE, page), wanted);
    assert_string_equal(source(page), wanted);
}

TEST(the_tables_are_the_codes_own)
{
    static const char *const levels[LEVEL_COUNT] = {"violation", "warning", "unchecked"};
    const char *rules = "| Code | Level | Meaning |\n|---|---|---|\n", *keys = "", *roles = "", *group = NULL;
    for (const Rule *rule = RULES; rule < RULES + RULE_COUNT; rule++)
        rules = text("%s| `%s` | %s | %s |\n", rules, rule->code, levels[rule->level], rule->meaning);
    check_table("docs/rules.md", "rules", rules);
    for (const Action *action = ACTIONS; action->name; group = action++->group) {
        if (action->group != group)
            keys = text("%s\n| %s | Keys | Action |\n|---|---|---|\n", keys, action->group);
        keys = text("%s| %s | `%s` | `%s` |\n", keys, action->help, action->keys, action->name);
    }
    check_table("docs/keys-and-themes.md", "keys", keys);
    for (Role role = 0; role < ROLE_COUNT; role++)
        roles =
            text("%s`%s`%s", roles, role_name(role), role % 10 == 9 || role == ROLE_COUNT - 1 ? "\n" : " ");
    check_table("docs/keys-and-themes.md", "roles", roles);
    for (gsize i = 0; i < DIALECT_COUNT; i++)
        assert_has(source("docs/rules.md"), text("| %s |", DIALECTS[i].name));
}

/* The first group of each match. */
static GPtrArray *matches(const char *pattern, const char *subject)
{
    GPtrArray *found = DEFER(g_ptr_array_new_with_free_func(g_free), g_ptr_array_unref);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, subject, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}

static bool waits_or_ended(const char *line)
{
    return strstr(screen_text(), "q quit") || was_sent("Ctrl-C stops") || has_ended(line);
}

static void run_line(const char *line)
{
    screen_open(120, 40, (const char *const[]){"sh", "-c", text("exec %s", line), NULL});
    await_that(waits_or_ended, line);
    if (!has_ended(line))
        press("\003");
    int status = screen_end();
    last = (Result){.out = line, .err = screen->sent->str};
    assert_status(status, strstr(line, "# exits 1") != NULL);
}

TEST(every_command_in_the_manual_runs_and_every_link_leads_somewhere)
{
    shell("mkdir ../bin; ln -s " COLDREAD_BINARY " ../bin/coldread");
    g_autoptr(GPtrArray) pages = file_list(COLDREAD_SOURCE "/docs");
    g_ptr_array_add(pages, g_strdup(COLDREAD_SOURCE "/README.md"));
    guint count = 0;
    EACH (const char, page, pages) {
        EACH (const char, link, matches("\\]\\(([^):#]+)[#)]", contents(page)))
            assert_has(
                g_file_test(text("%.*s%s", (int)(path_name(page) - page), page, link), G_FILE_TEST_EXISTS)
                    ? link
                    : page,
                link);
        const char *shop = text("%s/%s", sandbox, path_name(page));
        RUN_OK("demo", "--into", shop);
        assert_int_equal(g_chdir(shop), 0);
        put("scan.sarif", contents(fixture("flow.sarif")));
        /* .ci/run has run ./dev already. */
        EACH (const char, block, matches("^```sh\\n([^`]*)```", contents(page)))
            EACH (const char, line, matches("^((?:coldread|echo) .*|coldread)$", block)) {
                run_line(line);
                count++;
            }
    }
    assert_true(count >= 15);
}

TEST(every_command_and_option_is_in_the_man_page_and_the_completions)
{
    g_autoptr(GString) manual = g_string_new(source("share/coldread.1"));
    g_string_replace(manual, "\\-", "-", 0);
    const char *const places[] = {manual->str, source("share/completions/coldread.bash"),
                                  source("share/completions/coldread.zsh"),
                                  source("share/completions/coldread.fish")};
    RUN_OK("--help");
    GPtrArray *commands = matches("^  ([a-z]+)  +[A-Z]", last.out);
    assert_int_equal(commands->len, 10);
    g_ptr_array_add(commands, g_strdup("--help"));
    EACH (const char, command, commands) {
        RUN_OK(command, "--help");
        assert_has(last.out, "Examples:");
        GPtrArray *words = matches("^  (?:-., )?--([a-z-]+)", last.out);
        g_ptr_array_add(words, g_strdup(command + strspn(command, "-")));
        EACH (const char, word, words)
            for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
                assert_has(places[i], word);
    }
}

TEST(the_sample_config_and_theme_load)
{
    GPtrArray *samples = matches("^```ini\\n([^`]*)```", source("docs/keys-and-themes.md"));
    put("../.config/coldread/config.ini", samples->pdata[0]);
    put("../.config/coldread/themes/dark.ini",
        text("%s%s", source("themes/dark.ini"), (char *)samples->pdata[1]));
    OPEN("--");
    press("M");
    see("There are no notices");
    press("q");
    quit();
}

RUN_TESTS(CASE(the_tables_are_the_codes_own),
          CASE(every_command_in_the_manual_runs_and_every_link_leads_somewhere),
          CASE(every_command_and_option_is_in_the_man_page_and_the_completions),
          CASE(the_sample_config_and_theme_load))
