#include "core/plan/plan.h"
#include "core/review/lenses.h"
#include "support/project.h"

static const char PLAN[] =
    "# Plan\r\n| PRD | [the PRD](PRD%20S05.md) |\r\n## 2. Invariants\r\n- I1: First rule\r\n  goes on.\r\n- "
    "I10: Other\r\n"
    "## 5. Tasks\r\n#### T01. One\r\nDo one.\r\n```\r\n## 6. In a fence\r\n```\r\n#### T02. Two\r\n#### T03. "
    "Three\r\n## 6. Contracts\r\n### 6.10 No\r\n### 6.1 Yes\r\n";
static const char BACKLOG[] = "## 7. Registro de sprints\n| S05 | x |\n";

static const Plan *read_plan(void)
{
    const Workspace *workspace = load(NEED_REVIEW | NEED_GIT | NEED_PATHS, NULL);
    return DEFER(plan_read(workspace->slice, workspace->tracked, ""), plan_free);
}

static const Promise *promise(const Plan *plan, const char *id)
{
    EACH (const Promise, candidate, plan->promises)
        if (g_str_equal(candidate->id, id))
            return candidate;
    g_error("no promise %s", id);
}

static MockRun *planned_slice(void)
{
    put("docs/plan.md", PLAN);
    put("docs/PRD S05.md", "# PRD\n## 3. Rules\nThe rule.\n");
    put("one/BACKLOG_MESTRE.md", BACKLOG);
    MockRun *run = slice_handed_over("0.9.2");
    mock_write_state(
        run,
        json("{'plan_path': 'docs/plan.md', 'tasks': ['T01', 'T02'], 'boundary_refs': ['§2.I1', '§6.1', "
             "'PLAN §5 T01-T02', 'PRD §3', 'direct.O1', '§9'],"
             "'obligations': [{'id': 'O1', 'requirement': 'Covered'}, {'id': 'O2', 'requirement': 'Bare'}],"
             "'validation_map': [{'obligation_ids': ['O1'], 'checks': ['make'], 'status': 'passed'}]}"));
    return run;
}

TEST(references_resolve_and_the_uncovered_come_first)
{
    planned_slice();
    const Plan *plan = read_plan();
    assert_string_equal(((const Promise *)plan->promises->pdata[0])->id, "O2");
    assert_int_equal(promise(plan, "T02")->coverage, COVERAGE_NONE);
    assert_int_equal(promise(plan, "O1")->coverage, COVERAGE_CLAIMED);
    assert_string_equal(promise(plan, "T01")->text, "One");
    assert_string_equal(promise(plan, "§2.I1")->excerpt, "- I1: First rule\n  goes on.");
    assert_string_equal(promise(plan, "§6.1")->excerpt, "### 6.1 Yes");
    assert_has(promise(plan, "PLAN §5 T01-T02")->excerpt, "T02. Two");
    assert_lacks(promise(plan, "PLAN §5 T01-T02")->excerpt, "Three");
    assert_has(promise(plan, "PRD §3")->excerpt, "The rule.");
    assert_string_equal(promise(plan, "direct.O1")->text, "Covered");
    assert_has(promise(plan, "§9")->standing, "cannot be resolved");
}

TEST(one_backlog_has_the_last_word_or_there_is_a_conflict)
{
    MockRun *run = planned_slice();
    assert_has(read_plan()->backlog_note, "one/BACKLOG_MESTRE.md, the one that alone");
    put(".atlas/backlog/BACKLOG_MESTRE_B.md", BACKLOG);
    assert_true(read_plan()->backlog_blocks);
    assert_has(read_plan()->backlog_note, "conflict");
    put("docs/PRD S05.md", "| **Relacionado** | `../one/BACKLOG_MESTRE.md` |\n");
    assert_has(read_plan()->backlog_note, "that the PRD references");
    mock_write_state(run, json("{'backlog_path': '.atlas/backlog/BACKLOG_MESTRE_B.md'}"));
    assert_has(read_plan()->backlog_note, "BACKLOG_MESTRE_B.md, the one given explicitly");
}

TEST(a_plan_outside_the_repository_or_ignored_by_git_is_not_read)
{
    put(".gitignore", ".env\n");
    put(".env", "- T01 SECRET\n");
    MockRun *run = slice_handed_over("0.9.2");
    put("../secret.md", "- T01 SECRET\n");
    shell("ln -s ../secret.md link.md; mkfifo pipe.md");
    const char *paths[] = {"../secret.md", text("%s/secret.md", sandbox), "link.md", "pipe.md", ".env"};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        mock_write_state(run, json("{'plan_path': '%s'}", paths[i]));
        assert_null(promise(read_plan(), "T01")->excerpt);
        assert_has(read_plan()->plan_note, "cannot read");
    }
}

static const char *stacks(const char *path)
{
    g_autoptr(GPtrArray) found = stacks_of(load(NEED_REVIEW | NEED_GIT, NULL)->diff, path, NULL);
    return defer(strings_list(found, 9), g_free);
}

TEST(each_file_gets_the_stack_of_its_own_package)
{
    put("package.json", "{}");
    put("app/pubspec.yaml", "dependencies:\n  flutter:\n    sdk: flutter\n  get: ^4.6\n");
    put("lib/pubspec.yaml", "dependencies:\n  get_it: ^7\ndev_dependencies:\n  get: any\n");
    put("api/pyproject.toml", "");
    put("AGENTS.md", "");
    put("api/CLAUDE.md", "");
    commit();
    assert_string_equal(stacks("app/lib/main.dart"), "flutter, getx");
    assert_string_equal(stacks("lib/x.dart"), "flutter");
    assert_string_equal(stacks("api/deep/x.py"), "python");
    assert_string_equal(stacks("web/x.ts"), "node");
    assert_string_equal(stacks("scripts/x.py"), "");
    g_autoptr(GPtrArray) files = instruction_files(load(NEED_REVIEW, NULL)->diff, "api/deep/x.py");
    assert_string_equal(defer(strings_list(files, 9), g_free), "api/CLAUDE.md, AGENTS.md");
}

TEST(removed_safeguards_are_recognised)
{
    static const char *const cases[][2] = {{"if (!user) return;", "guard"},
                                           {"assert(count > 0);", "check"},
                                           {"g_free(name);", "clean-up"},
                                           {"it('works', () => {", "test"},
                                           {"total += 1;", "none"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(str_or(removed_safeguard((Line){cases[i][0], strchr(cases[i][0], '\0')}), "none"),
                            cases[i][1]);
}

RUN_TESTS(CASE(references_resolve_and_the_uncovered_come_first),
          CASE(one_backlog_has_the_last_word_or_there_is_a_conflict),
          CASE(a_plan_outside_the_repository_or_ignored_by_git_is_not_read),
          CASE(each_file_gets_the_stack_of_its_own_package), CASE(removed_safeguards_are_recognised))
