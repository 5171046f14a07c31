/* Verdicts follow the code. */
#include "core/review/query.h"
#include "core/review/triage.h"
#include "support/project.h"

#include <glib/gstdio.h>

#define SCAN "../scan.sarif"
#define FLAGGED "danger();"

static const char *result(const char *file, guint line)
{
    return text("{'ruleId': 'r', 'message': {'text': 'Unsafe'}, 'locations': [{'physicalLocation': "
                "{'artifactLocation': {'uri': '%s'}, 'region': {'startLine': %u}}}]}",
                file, line);
}

/* Reports every line of `file` that calls danger, last first. */
static void scan(const char *file)
{
    static guint scans;
    g_auto(GStrv) lines = g_strsplit(contents(file), "\n", -1);
    const char *results = "";
    for (guint i = 0; lines[i]; i++)
        if (strstr(lines[i], "danger"))
            results = text("%s%s%s", result(file, i + 1), *results ? "," : "", results);
    put_json(SCAN,
             "{'version': '2.1.0', 'runs': [{'tool': {'driver': {'name': 't'}}, 'properties': {'n': %u}, "
             "'results': [%s]}]}",
             scans++, results);
}

static void refute(const char *index)
{
    RUN_OK("findings", "--json", SCAN);
    RUN_OK("mark", out(text("%s.key", index)), "REFUTED", SCAN);
}

static void expect(const char *lines, const char *statuses, const char *stale)
{
    RUN_OK("findings", "--json", SCAN);
    assert_each("", "line", lines);
    assert_each("", "status", statuses);
    assert_each("", "stale", stale);
}

static void twins(void)
{
    put("a.c", "one()\n" FLAGGED "\ntwo()\n" FLAGGED "\nthree()\n");
    commit();
    scan("a.c");
    refute("1");
}

TEST(a_verdict_stays_with_its_twin_through_a_rename_and_new_lines)
{
    twins();
    put("b.c", text("%s%s", numbered(5, 0, NULL), contents("a.c")));
    g_unlink("a.c");
    scan("b.c");
    expect("9 7", "UNTRIAGED REFUTED", "false false");
    commit();
    expect("9 7", "UNTRIAGED REFUTED", "false false");
}

TEST(a_new_twin_above_does_not_take_the_verdict)
{
    twins();
    put("a.c", text(FLAGGED "\n%s", contents("a.c")));
    scan("a.c");
    expect("5 3 1", "UNTRIAGED REFUTED UNTRIAGED", "false false false");
}

TEST(a_deleted_finding_is_gone_and_its_twin_stays_untriaged)
{
    twins();
    replace_in("a.c", FLAGGED "\n", "");
    scan("a.c");
    expect("3 null", "UNTRIAGED REFUTED", "false false");
    assert_each("", "gone", "false true");
    RUN_OK("mark", out("1.key"), "UNTRIAGED", SCAN);
    expect("3", "UNTRIAGED", "false");
}

TEST(changed_code_makes_the_verdict_stale_until_it_is_given_again)
{
    twins();
    replace_in("a.c", FLAGGED, "danger(more);");
    scan("a.c");
    expect("4 2", "UNTRIAGED REFUTED", "false true");
    refute("1");
    expect("4 2", "UNTRIAGED REFUTED", "false false");
}

TEST(an_old_report_moves_with_the_code)
{
    twins();
    put("a.c", text("x\ny\n%s", contents("a.c")));
    RUN_OK("findings", "--json", SCAN);
    assert_out("1.status", "REFUTED");
    assert_each("", "line", "6 4");
    assert_out("0.status", "UNTRIAGED");
}

TEST(a_copy_that_was_always_there_inherits_nothing)
{
    put("b.c", "one()\n" FLAGGED "\ntwo()\n" FLAGGED "\nthree()\n");
    twins();
    g_unlink("a.c");
    scan("b.c");
    expect("4 2 null", "UNTRIAGED UNTRIAGED REFUTED", "false false false");
}

/* A line of a random file. Each flagged one has an identity that the file does not show. */
typedef struct {
    const char *text;
    guint identity;
} Planted;

static void plant(GArray *lines, GRand *random, guint *serial, bool may_flag)
{
    static const char *const common[] = {"", "}", "return;"};
    int kind = g_rand_int_range(random, may_flag ? 0 : 2, 8);
    Planted line = {.text = kind < 2   ? FLAGGED
                            : kind < 4 ? common[g_rand_int_range(random, 0, 3)]
                                       : text("step(%u);", ++*serial),
                    .identity = kind < 2 ? ++*serial : 0};
    g_array_insert_val(lines, (guint)g_rand_int_range(random, 0, (int)lines->len + 1), line);
}

static Review *publish(const GArray *lines, const char *file)
{
    g_autoptr(GString) content = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(content, "%s\n", g_array_index(lines, Planted, i).text);
    put(file, content->str);
    scan(file);
    return load(NEED_REVIEW | NEED_GIT, SCAN)->review;
}

static const char *identity_of(const GArray *lines, const Finding *finding)
{
    return text("%u", g_array_index(lines, Planted, finding->line - 1).identity);
}

/* Each finding's note says who it is. Deleting one twin while adding another is left out: where that leaves
 * the same text, nothing could tell. */
TEST(random_edits_never_put_a_verdict_on_the_wrong_finding)
{
    enum { ONLY_INSERTS, ADDS_TWINS, DELETES };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    guint serial = 0, followed = 0;
    for (int round = 0; round < 150; round++) {
        shell("rm -rf .git/coldread a.c b.c");
        g_autoptr(GArray) lines = g_array_new(false, false, sizeof(Planted));
        while (lines->len < 30)
            plant(lines, random, &serial, true);
        Review *before = publish(lines, "a.c");
        g_autoptr(GArray) remarks = remarks_new();
        Key step;
        EACH (Finding, finding, before->findings) {
            remarks_add(remarks, finding, SET_STATUS, "REFUTED");
            remarks_add(remarks, finding, SET_NOTE, identity_of(lines, finding));
        }
        assert_true(triage_save(&step, before, remarks, NULL));

        int kind = round % 3;
        for (int edits = g_rand_int_range(random, 1, 8); edits > 0; edits--) {
            plant(lines, random, &serial, kind == ADDS_TWINS);
            if (kind == DELETES)
                g_array_remove_index(lines, (guint)g_rand_int_range(random, 0, (int)lines->len));
        }
        g_unlink("a.c");
        EACH (Finding, finding, publish(lines, round % 2 ? "a.c" : "b.c")->findings) {
            assert_true(kind != ONLY_INSERTS ||
                        (finding->path && finding_is_by_person(finding) && !finding_is_stale(finding)));
            if (finding->path && finding_is_by_person(finding) && ++followed)
                assert_string_equal(finding_note(finding), identity_of(lines, finding));
        }
    }
    assert_true(followed > 700);
}

TEST(a_verdict_given_on_an_old_report_lands_on_its_own_line)
{
    for (int committed = 0; committed < 2; committed++) {
        shell("rm -rf .git/coldread");
        put("a.c", "one()\ndanger(1);\ntwo()\nthree()\ndanger(2);\nfour()\n");
        if (committed)
            commit();
        scan("a.c");
        RUN_OK("findings", "--json", SCAN);
        RUN_OK("mark", out("1.key"), "CONFIRMED", SCAN);
        put("a.c", text("x\ny\nz\n%s", contents("a.c")));
        shell("touch " SCAN);
        expect("8 5", "UNTRIAGED CONFIRMED", "false false");
        refute("0");
        expect("8 5", "REFUTED CONFIRMED", "false false");
        scan("a.c");
        expect("8 5", "REFUTED CONFIRMED", "false false");
    }
}

TEST(a_rescan_with_the_same_bytes_is_a_new_scan)
{
    put("a.c", "f()\ndanger(safe);\n\ng()\ndanger(evil);\n");
    scan("a.c");

    refute("1");
    put("a.c", "g()\ndanger(evil);\n\nf()\ndanger(safe);\n");

    expect("5 2", "REFUTED UNTRIAGED", "true false");
}

TEST(an_old_report_follows_a_committed_rename)
{
    twins();
    GIT("mv", "a.c", "b.c");
    commit();
    expect("4 2", "UNTRIAGED REFUTED", "false false");
    assert_each("", "file", "b.c b.c");
    RUN_OK("export", "--format", "sarif", SCAN);
    assert_out("runs.0.results.0.locations.0.physicalLocation.artifactLocation.uri", "b.c");
}

TEST(a_shared_verdict_goes_with_its_lines_or_is_stale)
{
    put("a.c", "one()\ndanger(1);\ntwo()\n");
    scan("a.c");
    refute("0");
    put("a.c", text("x\n%s", contents("a.c")));
    RUN_OK("export", "--format", "sarif", SCAN);
    assert_out("runs.0.results.0.locations.0.physicalLocation.region.startLine", "3");
    put(SCAN, last.out);
    shell("rm -r .git/coldread");
    expect("3", "REFUTED", "false");
    put("a.c", text("y\n%s", contents("a.c")));
    expect("4", "REFUTED", "false");
    replace_in("a.c", "danger(1)", "danger(2)");
    expect("3", "REFUTED", "true");
}

TEST(a_deleted_twin_takes_nothing_from_the_one_that_is_left)
{
    put("a.c", "one()\ndanger(1);\ntwo()\ndanger(2);\nthree()\n");
    scan("a.c");
    refute("0");
    replace_in("a.c", "danger(1);\ntwo()\n", "");
    expect("2 2", "REFUTED UNTRIAGED", "false false");
    RUN_OK("mark", out("1.key"), "CONFIRMED", SCAN);
    expect("2 2", "REFUTED CONFIRMED", "false false");
    scan("a.c");
    expect("2 null", "REFUTED CONFIRMED", "false false");
}

TEST(a_shared_verdict_does_not_land_on_other_code_with_the_same_text)
{
    twins();
    RUN_OK("export", "--format", "sarif", SCAN);
    put(SCAN, last.out);
    shell("rm -r .git/coldread");
    replace_in("a.c", "one()\n" FLAGGED "\ntwo()\n", "two()\n");
    expect("4 2", "UNTRIAGED REFUTED", "false true");
}

/* The report stays as it was, and each finding's note says who it is. */
TEST(random_edits_under_an_old_report_never_move_a_verdict)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    guint serial = 0, judged = 0;
    for (int round = 0; round < 100; round++) {
        shell("rm -rf .git/coldread");
        g_autoptr(GArray) lines = g_array_new(false, false, sizeof(Planted));
        while (lines->len < 30)
            plant(lines, random, &serial, true);
        Review *before = publish(lines, "a.c");
        const char *report = contents(SCAN);
        g_autoptr(GArray) remarks = remarks_new();
        EACH (Finding, finding, before->findings)
            if (finding->index % 2)
                remarks_add(remarks, finding, SET_NOTE, text("%u", finding->index));
        Key step;
        assert_true(triage_save(&step, before, remarks, NULL));
        for (int edits = g_rand_int_range(random, 1, 6); edits > 0; edits--) {
            if (round % 2)
                plant(lines, random, &serial, false);
            else
                g_array_remove_index(lines, (guint)g_rand_int_range(random, 0, (int)lines->len));
        }
        publish(lines, "a.c");
        put(SCAN, report);
        EACH (Finding, finding, load(NEED_REVIEW | NEED_GIT, SCAN)->review->findings)
            if (finding_note(finding) && ++judged)
                assert_string_equal(finding_note(finding), text("%u", finding->index));
    }
    assert_true(judged > 200);
}

TEST(an_open_console_carries_findings_through_a_commit)
{
    put("a.c", "one()\n" FLAGGED "\n");
    commit();
    scan("a.c");
    Workspace *workspace = load(NEED_REVIEW, SCAN);
    for (guint line = 2; line < 5; line++) {
        workspace = DEFER(workspace_load(workspace->inputs.request, NEED_REVIEW | NEED_GIT, workspace),
                          workspace_unref);
        assert_int_equal(((const Finding *)workspace->review->findings->pdata[0])->line, line);
        put("a.c", text("x\n%s", contents("a.c")));
        commit();
    }
}

TEST(filters_pick_by_standing)
{
    twins();
    RUN_OK("findings", "--json", SCAN);
    RUN_OK("mark", out("0.key"), "CONFIRMED", "--note", "seen", SCAN);
    replace_in("a.c", FLAGGED, "danger(more);");
    Review *review = load(NEED_REVIEW | NEED_GIT, SCAN)->review;
    static const struct {
        const char *query;
        guint count;
    } cases[] = {{"is:stale", 1},
                 {"is:open status:refuted", 1},
                 {"is:noted -is:open", 1},
                 {"is:gone,older", 0},
                 {"rule:r p2", 2},
                 {"SEEN", 0},
                 {"seen", 1}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Filter) filter = filter_parse(cases[i].query, NULL);
        g_autoptr(GPtrArray) found = query_findings(review, filter, (Order)(i % ORDER_COUNT));
        assert_int_equal(found->len, cases[i].count);
    }
}

RUN_TESTS(CASE(a_verdict_stays_with_its_twin_through_a_rename_and_new_lines),
          CASE(a_new_twin_above_does_not_take_the_verdict),
          CASE(a_deleted_finding_is_gone_and_its_twin_stays_untriaged),
          CASE(changed_code_makes_the_verdict_stale_until_it_is_given_again),
          CASE(an_old_report_moves_with_the_code), CASE(a_copy_that_was_always_there_inherits_nothing),
          CASE(random_edits_never_put_a_verdict_on_the_wrong_finding),
          CASE(a_verdict_given_on_an_old_report_lands_on_its_own_line),
          CASE(a_rescan_with_the_same_bytes_is_a_new_scan), CASE(an_old_report_follows_a_committed_rename),
          CASE(a_shared_verdict_goes_with_its_lines_or_is_stale),
          CASE(a_deleted_twin_takes_nothing_from_the_one_that_is_left),
          CASE(a_shared_verdict_does_not_land_on_other_code_with_the_same_text),
          CASE(random_edits_under_an_old_report_never_move_a_verdict),
          CASE(an_open_console_carries_findings_through_a_commit), CASE(filters_pick_by_standing))
