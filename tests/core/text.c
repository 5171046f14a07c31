#include "ui/term/text.h"
#include "core/base/collate.h"
#include "core/export/markup.h"
#include "support/project.h"
#include "ui/diff/words.h"

#define OWNED(call) ((const char *)defer(call, g_free))

TEST(paths_are_normalised_as_node_does)
{
    static const char *const cases[][2] = {{"./a//b/../c", "a/c"},      {"a\\b\\", "a/b/"}, {"a/..", "."},
                                           {"../a/../../b", "../../b"}, {"/../a", "/a"},    {"", "."},
                                           {"a/b/../../..", ".."}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(OWNED(path_normalize(cases[i][0])), cases[i][1]);
    assert_true(path_enters_git("sub/.GIT/config"));
    assert_false(path_enters_git(".github/x"));
    assert_null(path_below("/a/b", "/a/bc"));
}

TEST(the_order_is_icus)
{
    static const char *const sorted[] = {"_x",  "a b", "a_b", "a-b", "a.b", "a.c", "A.c",
                                         "a/b", "a10", "a2",  "ab",  "B.c", "é",   "f"};
    for (gsize i = 1; i < G_N_ELEMENTS(sorted); i++)
        assert_true(collate(sorted[i - 1], sorted[i]) < 0);
    assert_int_equal(collate("é", "e\xCC\x81"), 0);
}

TEST(blank_is_what_javascript_trims)
{
    assert_true(str_blank("\xC2\xA0\xEF\xBB\xBF\xE3\x80\x80\v "));
    assert_false(str_blank("\xC2\x85"));
    assert_string_equal(OWNED(str_printable("a\033[2J\xC2\x9B\xE9")), "a\\x1b[2J\\u009b\\xe9");
}

TEST(a_search_ignores_case_unless_it_has_a_capital)
{
    Needle *lower = DEFER(needle_new("ação"), needle_free), *upper = DEFER(needle_new("Total"), needle_free);
    assert_true(needle_in(lower, "caf\xE9 AÇÃO"));
    assert_true(needle_in(upper, "subTotal"));
    assert_false(needle_in(upper, "subtotal"));
}

TEST(measuring_and_breaking_agree)
{
    const char *mixed = "a\t日本\xE9\033";
    assert_int_equal(string_width(mixed), 4 + 4 + 4 + 2);
    for (int width = 4; width < 16; width++)
        for (const char *at = mixed, *end = at + strlen(at), *stop; at < end; at = stop) {
            stop = text_break(at, end, width, BREAK_ANYWHERE);
            assert_true(stop > at && text_width(at, stop) <= width);
        }
}

static const char *changed_words(const char *line, const char *other)
{
    bool changed[64] = {0};
    words_mark_changes(changed, (Line){line, line + strlen(line)}, (Line){other, other + strlen(other)});
    char *marked = defer(g_strdup(line), g_free);
    for (gsize i = 0; marked[i]; i++)
        marked[i] = changed[i] ? '^' : ' ';
    return marked;
}

TEST(only_changed_words_are_marked)
{
    assert_string_equal(changed_words("total = price(new);", "total = price(old);"), "              ^^^  ");
    assert_string_equal(changed_words("alpha beta", "something(else);"), "          ");
}

TEST(markup_keeps_text_as_text_and_gives_it_back)
{
    static const char *const texts[] = {"# h [a](b) <i> ![x] ``` *b* _c_ a_b | ~s~ &lt; \\",
                                        "1. http://x.example www.x.example @all", "- use `a_b*` here"};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GString) markup = g_string_new(NULL);
        markup_text(markup, texts[i]);
        assert_false(
            g_regex_match_simple("^[#>-]|^\\d+\\.|(?<!\\\\)(\\[|://|``)|<|www\\.|@a", markup->str, 0, 0));
        assert_string_equal(OWNED(markup_to_text(markup->str)), texts[i]);
    }
}

RUN_TESTS(CASE(paths_are_normalised_as_node_does), CASE(the_order_is_icus),
          CASE(blank_is_what_javascript_trims), CASE(a_search_ignores_case_unless_it_has_a_capital),
          CASE(measuring_and_breaking_agree), CASE(only_changed_words_are_marked),
          CASE(markup_keeps_text_as_text_and_gives_it_back))
