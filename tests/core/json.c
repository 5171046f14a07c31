#include "core/json/write.h"
#include "support/project.h"

#include <math.h>

static JsonDoc *read_text(const char *source)
{
    return DEFER(json_read_text(source, strlen(source)), json_doc_unref);
}

static const char *rewritten(const char *source)
{
    return defer(json_format(json_root(read_text(source)), JSON_COMPACT), g_free);
}

TEST(refuses_what_javascript_refuses_and_says_where)
{
    static const struct {
        const char *source, *message;
        guint line, column;
    } cases[] = {
        {"", "empty", 1, 1},
        {"[01]", "leading zero", 1, 2},
        {"[1.]", "digit", 1, 4},
        {"[\"\\uZZZZ\"]", "escape", 1, 3},
        {"[\"a\nb\"]", "line break", 1, 4},
        {"{\"é\": 1,\n}", "trailing comma", 1, 8},
        {"{} x", "follows the end", 1, 4},
        {"\xEF\xBB\xBF{}", "byte-order mark", 1, 1},
        {"{\n  'a': 1}", "double quotes", 2, 3},
        {"[1 2]", "comma", 1, 4},
        {"[True]", "expected a value", 1, 2},
        {"{\"a\": [1,", "ends in the middle", 1, 10},
        {"[1] // x", "comments", 1, 5},
        {"Here:\n```json\n[1]\n```\n", "Markdown", 1, 1},
        {"{\"a\" 1}", "colon", 1, 6},
        {"[-]", "digit", 1, 3},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        JsonDoc *doc = read_text(cases[i].source);
        assert_non_null(json_fault(doc));
        assert_has(json_fault(doc)->message, cases[i].message);
        assert_int_equal(json_position(doc, json_fault(doc)->offset).line, cases[i].line);
        assert_int_equal(json_position(doc, json_fault(doc)->offset).column, cases[i].column);
    }
}

TEST(keeps_what_can_be_read_of_a_broken_file)
{
    assert_string_equal(rewritten("\xEF\xBB\xBF{\"a\": [1, 2,], /* why */ \"b\": 3}"),
                        "{\"a\":[1,2],\"b\":3}");
    assert_string_equal(rewritten("Sure!\n```json\n{\"a\": 1}\n```"), "{\"a\":1}");
    assert_string_equal(rewritten("[{\"a\": 1}, {\"b\": \"cut"), "[{\"a\":1},{\"b\":\"cut\"}]");
    JsonDoc *wide = DEFER(json_read_text("\xFF\xFE[\0\"\0\xE9\0\"\0]\0", 12), json_doc_unref);
    assert_string_equal(json_first(json_root(wide))->valuestring, "é");
    assert_has(json_fault(wide)->message, "UTF-16");
    assert_null(json_fault_past_encoding(wide));
}

TEST(writes_as_json_stringify_does)
{
    assert_string_equal(
        rewritten("[3.0, 1e2, -0, 1e21, 1e20, 0.000001, 1e-7, 9007199254740991, -1.5, 0.1, 1e999]"),
        "[3,100,0,1e+21,100000000000000000000,0.000001,1e-7,9007199254740991,-1.5,0.1,null]");
    assert_string_equal(rewritten("\"a\\u0000b \\ud83d \\ud83d\\ude00 \\/ \\u007f \\u001b\""),
                        "\"a\\u0000b \\ud83d 😀 / \x7f \\u001b\"");
    assert_string_equal(rewritten("\"\xE2\x82 \xFF\""), "\"\xEF\xBF\xBD \xEF\xBF\xBD\"");
    assert_string_equal(defer(json_format(json("{'a': [], 'b': [{}]}"), JSON_INDENTED), g_free),
                        "{\n  \"a\": [],\n  \"b\": [\n    {}\n  ]\n}");
}

TEST(the_last_duplicate_wins_and_case_counts)
{
    const cJSON *object = json("{'a': 1, 'A': 2, 'a': 3, 'x/y': {'~': [0, 'here']}}");
    assert_int_equal(json_count(object, "a", 0), 3);
    assert_null(json_get(object, "X/Y"));
    assert_non_null(json_get_any_case(object, "X/Y"));
    assert_string_equal(defer(json_pointer(json_last(json_at(object, "x/y.~"))), g_free), "/x~1y/~0/1");
}

TEST(refuses_nesting_past_the_limit)
{
    assert_null(
        json_fault(read_text(text("%s%s", repeat("[", LIMIT_JSON_DEPTH), repeat("]", LIMIT_JSON_DEPTH)))));
    assert_true(json_fault(read_text(repeat("[", 1000000)))->over_limit);
}

static const char *random_string(GRand *random)
{
    static const char *const pieces[] = {"a",        "plain text",    "\"",           "\\", "/",  "\n",
                                         "\t",       "\x01",          "\x7f",         "é",  "日", "😀",
                                         "\xC0\x80", "\xED\xA0\xBD ", "\xED\xB8\x80", " "};
    const char *result = "";
    for (int count = g_rand_int_range(random, 0, 6); count > 0; count--)
        result = text("%s%s", result, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return result;
}

static cJSON *random_value(GRand *random, int depth)
{
    int kind = g_rand_int_range(random, 0, depth ? 7 : 5);
    switch (kind) {
    case 0: return cJSON_CreateNull();
    case 1: return cJSON_CreateBool(g_rand_boolean(random));
    case 2: return cJSON_CreateNumber(g_rand_int_range(random, -100000, 100000));
    case 3:
        return cJSON_CreateNumber(
            ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -90, 90)));
    case 4: return cJSON_CreateString(random_string(random));
    default: break;
    }
    cJSON *container = kind == 5 ? cJSON_CreateArray() : cJSON_CreateObject();
    for (int count = g_rand_int_range(random, 0, 5); count > 0; count--)
        cJSON_AddItemToObject(container, text("%d%s", count, random_string(random)),
                              random_value(random, depth - 1));
    return container;
}

TEST(what_is_written_reads_back_the_same)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(20270104);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(cJSON) tree = random_value(random, 4);
        g_autofree char *written = json_format(tree, round % 2 ? JSON_COMPACT : JSON_INDENTED);
        g_autoptr(JsonDoc) read = json_read_text(written, strlen(written));
        assert_null(json_fault(read));
        assert_true(g_utf8_validate(written, -1, NULL));
        assert_true(cJSON_Compare(tree, json_root(read), true));
        assert_true(!cJSON_IsNumber(tree) || tree->valuedouble == json_root(read)->valuedouble);
        assert_int_equal(json_end(read, json_root(read)), strlen(written));
    }
}

RUN_TESTS(CASE(refuses_what_javascript_refuses_and_says_where), CASE(keeps_what_can_be_read_of_a_broken_file),
          CASE(writes_as_json_stringify_does), CASE(the_last_duplicate_wins_and_case_counts),
          CASE(refuses_nesting_past_the_limit), CASE(what_is_written_reads_back_the_same))
