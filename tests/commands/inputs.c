/* SARIF, reports, and input that is wrong or hostile. */
#include "fuzz/targets.h"
#include "support/project.h"

static void sources(void)
{
    put("src/a.c", numbered(40, 0, NULL));
    put("src/a b.c", numbered(5, 0, NULL));
    commit();
}

TEST(every_result_of_every_run_is_accounted_for_from_a_subfolder)
{
    sources();
    RUN_OK("findings", "--json", "-C", "src", fixture("flow.sarif"));
    assert_each("", "file", "src/a b.c null null src/a.c");
    assert_each("", "line", "3 1 null 2");
    assert_each("", "status", "UNTRIAGED REFUTED UNTRIAGED UNTRIAGED");
    assert_each("", "severity", "P0 P3 P3 P3");
    assert_each("", "needs_triage", "true true true false");
    assert_out("0.sarif", "{'rule':'leak','level':'warning','kind':'fail','uri':'a "
                          "b.c','line':3,'message':'buffer leaks {here}','suppressed':false}");
}

TEST(sarif_may_be_utf16_or_come_on_standard_input)
{
    sources();
    RUN_OK("findings", "--json", fixture("flow.sarif"));
    const char *clean = last.out;
    shell(text("sed 's/$/\\r/' %s | iconv -t UTF-16 | " COLDREAD_BINARY " findings --json -",
               fixture("flow.sarif")));
    assert_string_equal(last.out, clean);
    assert_string_equal(last.err, "");
}

TEST(a_name_that_fits_two_files_is_not_placed)
{
    put("one/x.c", "x\n");
    put("two/x.c", "x\n");
    put("two/y.c", "y\n");
    const char *result = "{'message': {'text': 'm'}, 'locations': [{'physicalLocation': {'artifactLocation': "
                         "{'uri': '%s'}}}]}";
    put_json("../scan.sarif",
             "{'runs': [{'results': [%s, %s, %s, %s]}, {'invocations': [{'toolExecutionNotifications': "
             "[{'message': {'text': 'Out of memory'}}]}]}]}",
             text(result, "x.c"), text(result, text("%s/build/two/y.c", project->root)),
             text(result, "C:\\\\ci\\\\two\\\\x.c"), text(result, ".git/config"));
    RUN_OK("findings", "--json", "../scan.sarif");
    assert_each("", "file", "null two/y.c two/x.c null");
    assert_has(last.err, "Out of memory");
}

TEST(a_report_is_read_with_its_open_questions)
{
    sources();
    shell(text("sed 's/$/\\r/' %s >../report.md", fixture("report.md")));
    RUN_OK("findings", "--json", "../report.md");
    assert_each("", "status", "UNTRIAGED NEEDS_EVIDENCE NEEDS_EVIDENCE");
    assert_each("", "line", "2 4 null");
    assert_out("0.id", "F-004");
    assert_out("0.failure_mode", "A retry discounts again,\nand `snake_case` stays as it is.");
}

TEST(each_refusal_names_its_cause_and_has_its_status)
{
    sources();
    put("../broken.json", "\n  nonsense");
    put("../deep.json", repeat("[", 100000));
    shell("mkfifo ../pipe; truncate -s 300M ../huge.json");
    static const struct {
        const char *argument, *value;
        int status;
        const char *cause;
    } cases[] = {
        {"--", "missing.json", 2, "missing.json: No such file"},
        {"--", "../broken.json", 1, "broken.json:2:3: expected a value"},
        {"--", "../pipe", 2, "not a regular file"},
        {"--", "/dev/zero", 2, "not a regular file"},
        {"--", "../huge.json", 2, "limit of 256 MiB"},
        {"--", "../deep.json", 2, "limit of 512"},
        {"--base", "--output=../x", 2, "unknown revision \"--output=../x\""},
        {"--head", "HEAD", 2, "--head needs --base"},
        {"-C", "..", 2, "not in a git repository"},
        {"-C", "nowhere", 2, "no such directory"},
        {"--nonsense", "x", 2, "--help"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_status(RUN("findings", cases[i].argument, cases[i].value), cases[i].status);
        assert_has(last.err, cases[i].cause);
        assert_string_equal(last.out, "");
    }
    assert_status(RUN("--base", "HEAD"), 2);
    assert_has(last.err, "needs a terminal");
}

TEST(too_many_findings_are_refused)
{
    put("../many.json", text("[%s0]", repeat("0,", LIMIT_FINDINGS)));
    assert_status(RUN("findings", "../many.json"), 2);
    assert_has(last.err, "limit of 500000");
    assert_status(RUN("check", "../many.json"), 2);
    assert_has(last.out, "limit of 500000");
    put("../many.json", text("[%s0]", repeat("0,", LIMIT_FAULTS + 5)));
    const Report *report = load(NEED_CHECKS, "../many.json")->report;
    assert_int_equal(report->items[LEVEL_VIOLATION]->len, LIMIT_FAULTS);
    assert_int_equal(report->items[LEVEL_UNCHECKED]->len, 1);
}

TEST(control_characters_never_reach_the_terminal)
{
    put_json("../gate.json", "[%s]",
             finding("F-001", "P1", "a\\u001b]0;x\\u0007", 1,
                     ", 'title': '\\u001b[2J\\u009b', 'severity': '\\u009b'"));
    static const char *const commands[] = {"findings", "check", "classify"};
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        RUN(commands[i], "../gate.json");
        assert_has(text("%s%s", last.out, last.err), "\\u009b");
        assert_null(strpbrk(text("%s%s", last.out, last.err), "\033\a\x9b"));
    }
}

/* Every fixture, cut at many places, through every parser: this is where what the fuzzers found is replayed.
 */
TEST(no_parser_fails_on_a_fixture_or_on_part_of_one)
{
    g_autoptr(GPtrArray) paths = file_list(fixture(""));
    assert_true(paths->len >= 3);
    EACH (const char, path, paths) {
        g_autoptr(GBytes) whole = file_read(path, MEBIBYTE, NULL);
        for (gsize size = g_bytes_get_size(whole); size > 0; size -= MIN(size, 97)) {
            g_autoptr(GBytes) part =
                g_string_free_to_bytes(g_string_new_len(g_bytes_get_data(whole, NULL), (gssize)size));
            for (const FuzzTarget *target = FUZZ_TARGETS; target->name; target++)
                target->feed(part, sandbox);
        }
    }
}

TEST(a_real_analyzers_findings_are_triaged_exported_and_read_back)
{
    if (!defer(g_find_program_in_path("clang"), g_free))
        skip();
    put("a.c", "int f(int n)\n{\n    int *p = 0;\n    if (n)\n        return *p;\n    return 1 / n;\n}\n");
    commit();
    shell("clang --analyze --analyzer-output sarif -o ../scan.sarif a.c; git clone -q . ../clone");
    RUN_OK("findings", "--json", "../scan.sarif");
    assert_each("", "line", "5 6");
    RUN_OK("mark", out("1.key"), "REFUTED", "--note", "never zero", "../scan.sarif");
    RUN_OK("export", "--format", "sarif", "-o", "../shared.sarif", "../scan.sarif");
    RUN_OK("findings", "--json", "-C", "../clone", "../shared.sarif");
    assert_each("", "file", "a.c a.c");
    assert_each("", "status", "UNTRIAGED REFUTED");
    assert_out("1.note", "never zero");
}

TEST(a_report_loses_nothing_in_silence)
{
    sources();
    RUN_OK("findings", "--json", fixture("report.md"));
    const char *clean = last.out;
    shell(text("sed 's/^## Perguntas /##\xC2\xA0Perguntas\xC2\xA0/' %s | tr '\\n' '\\r' >../report.md",
               fixture("report.md")));
    RUN_OK("findings", "--json", "../report.md");
    assert_string_equal(last.out, clean);
    assert_string_equal(last.err, "");
    replace_in("../report.md", "Perguntas", "Questions");
    RUN_OK("findings", "../report.md");
    assert_has(last.err, "report.md:15: the section \"Questions Abertas");
}

RUN_TESTS(CASE(every_result_of_every_run_is_accounted_for_from_a_subfolder),
          CASE(sarif_may_be_utf16_or_come_on_standard_input), CASE(a_name_that_fits_two_files_is_not_placed),
          CASE(a_report_is_read_with_its_open_questions),
          CASE(each_refusal_names_its_cause_and_has_its_status), CASE(too_many_findings_are_refused),
          CASE(control_characters_never_reach_the_terminal),
          CASE(no_parser_fails_on_a_fixture_or_on_part_of_one),
          CASE(a_real_analyzers_findings_are_triaged_exported_and_read_back),
          CASE(a_report_loses_nothing_in_silence))
