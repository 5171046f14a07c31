/* What a slice's diff holds, in plain and in unusual repositories. */
#include "support/project.h"

#include <glib/gstdio.h>
#include <unistd.h>

static Diff *diff_of(const char *path)
{
    return load(NEED_REVIEW | NEED_GIT, path)->diff;
}

static FileDiff *file_of(Diff *diff, const char *path)
{
    return DEFER(diff_file(diff, path, false), file_diff_unref);
}

/* "M a.c +1-1; A b.c +2-0" */
static const char *summary(Diff *diff)
{
    const char *all = "";
    EACH (const Change, change, diff->changes) {
        const FileDiff *file = file_of(diff, change->path);
        all = text("%s%s%c %s +%u-%u", all, *all ? "; " : "", file_diff_letter(file), change->path,
                   file->added, file->removed);
    }
    return all;
}

static const char *notes(Diff *diff, const char *path)
{
    g_autoptr(GPtrArray) all = file_diff_notes(file_of(diff, path));
    return defer(strings_list(all, 9), g_free);
}

static const char *new_text(Diff *diff, const char *path)
{
    return g_bytes_get_data(file_of(diff, path)->new->bytes, NULL);
}

TEST(an_old_slice_shows_as_it_was_or_says_that_it_is_gone)
{
    slice_handed_over("0.9.2");
    assert_string_equal(summary(diff_of(NULL)), "M src/a.c +1-1; M src/b.c +1-1");
    const char *then = contents("src/b.c");
    put("src/b.c", "rewritten\n");
    assert_has(notes(diff_of(NULL), "src/b.c"), "content is gone");
    put("src/b.c", then);
    commit();
    put("src/a.c", "later\n");
    put("src/b.c", "later\n");
    commit();
    assert_string_equal(summary(diff_of(NULL)), "M src/a.c +1-1; M src/b.c +1-1");
    assert_has(new_text(diff_of(NULL), "src/b.c"), "uncommitted bug");
}

TEST(dirt_from_before_the_slice_stays_out)
{
    MockRun *run = slice_handed_over("0.9.2");
    cJSON_ReplaceItemInObject(run->state, "worktree_baseline",
                              cJSON_Duplicate(json_get(run->state, "worktree_final"), true));
    mock_write_state(run, NULL);
    assert_string_equal(summary(diff_of(NULL)), "M src/a.c +1-1");
    replace_in("src/b.c", "line 20", "the slice's own");
    mock_write_state(run, NULL);
    assert_has(notes(diff_of(NULL), "src/b.c"), "dirty before the slice");
}

TEST(every_kind_of_change_has_a_row)
{
    shell("seq 30 >moved; seq 5 >gone; echo x >mode; printf 'a\\0' >b.bin; echo t >type; seq 40 70 >staged");
    commit();
    MockRun *run = DEFER(mock_preflight(project, "run-1", "0.9.2", NULL), mock_run_free);
    GIT("mv", "moved", "café menu.c");
    commit();
    shell("rm gone type; chmod +x mode; printf 'b\\0c' >b.bin; : >empty; ln -s /etc/passwd link; ln -s mode "
          "type; git mv staged unstaged; git config diff.noprefix true");
    mock_write_state(run, NULL);
    Diff *diff = diff_of(NULL);
    assert_string_equal(summary(diff), "M b.bin +0-0; R café menu.c +0-0; A empty +0-0; D gone +0-5; A link "
                                       "+1-0; M mode +0-0; T type +1-1; R unstaged +0-0");
    assert_has(notes(diff, "mode"), "Mode changed from 100644");
    assert_has(notes(diff, "b.bin"), "Binary file");
    assert_has(notes(diff, "empty"), "New empty file");
    assert_has(notes(diff, "unstaged"), "Renamed from staged");
    assert_string_equal(new_text(diff, "link"), "/etc/passwd");
}

TEST(nothing_ignored_or_outside_can_be_shown)
{
    put(".gitignore", ".env\n");
    put(".env", "SECRET\n");
    put("../outside/file", "SECRET\n");
    MockRun *run = slice_handed_over("0.9.2");
    assert_int_equal(symlink("../outside", "door"), 0);
    g_autoptr(GBytes) secret = g_bytes_new_static("SECRET\n", 7);
    static const char *const paths[] = {".env", "../outside/file", "door/file", ".git/config"};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        put_json(
            STATE,
            "{'run_id': 'r', 'contract_kind': 'plan', 'base_sha': '%s', 'head_sha': 'HEAD', 'files_changed': "
            "['%s'], 'worktree_final': [{'path': '%s', 'status': 'A', 'sha256': '%s'}]}",
            run->base.hex, paths[i], paths[i], digest_bytes(secret).hex);
        assert_string_equal(new_text(diff_of(STATE), paths[i]), "");
        assert_string_equal(new_text(load(NEED_REVIEW, STATE)->diff, paths[i]), "");
        put_json(STATE, "{'run_id': 'r', 'files_changed': ['%s']}", paths[i]);
        assert_string_equal(new_text(diff_of(STATE), paths[i]), "");
    }
}

TEST(a_line_is_carried_through_edits)
{
    g_autoptr(GArray) edits = g_array_new(false, false, sizeof(Edit));
    g_array_append_vals(edits, (Edit[]){{2, 0, 2, 3}, {9, 2, 12, 1}}, 2);
    static const guint cases[][3] = {{1, 1, false},  {2, 2, true},   {3, 6, true},   {4, 7, false},
                                     {10, 13, true}, {11, 13, true}, {12, 14, false}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        bool touched;
        assert_int_equal(edits_carry(edits, cases[i][0], &touched), cases[i][1]);
        assert_int_equal(touched, cases[i][2]);
    }
}

TEST(autocrlf_shows_only_the_edit)
{
    put("a.txt", "one\ntwo\nthree\n");
    commit();
    GIT("config", "core.autocrlf", "true");
    put("a.txt", "one\r\nTWO\r\nthree\r\n");
    assert_string_equal(summary(diff_of(NULL)), "M a.txt +1-1");
}

TEST(an_lfs_pointer_is_not_compared_with_its_content)
{
    put("big.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 4\n");
    commit();
    put("big.csv", "a,b\n");
    assert_has(notes(diff_of(NULL), "big.csv"), "Git LFS");
}

TEST(a_repository_without_commits_opens)
{
    put("first.c", "x\n");
    assert_string_equal(summary(diff_of(NULL)), "A first.c +1-0");
}

TEST(a_linked_worktree_of_a_bare_clone_opens_from_a_subfolder)
{
    slice_handed_over("0.9.2");
    shell("git clone -q --bare . ../bare.git; git -C ../bare.git worktree add -q ../linked main; echo "
          "'gitdir: ../bare.git/worktrees/linked' >../linked/.git; echo more >>../linked/src/a.c");
    assert_int_equal(g_chdir("../linked/src"), 0);
    assert_string_equal(summary(diff_of(NULL)), "M src/a.c +1-0");
    assert_string_equal(load(NEED_REVIEW, NULL)->store->journal.directory,
                        text("%s/bare.git/coldread", sandbox));
}

static void clone_with_state(const char *options)
{
    MockRun *run = slice_handed_over("0.9.2");
    commit();
    mock_write_state(run, NULL);
    shell(text(
        "git config uploadpack.allowFilter true; git clone -q %s file://$PWD ../clone; cp -r .atlas ../clone",
        options));
    assert_int_equal(g_chdir("../clone"), 0);
}

TEST(a_shallow_clone_works_when_it_has_the_base)
{
    commit();
    clone_with_state("--depth 3");
    RUN_OK("check");
    assert_string_equal(summary(diff_of(NULL)), "M src/a.c +1-1; M src/b.c +1-1");
    assert_status(RUN("findings", "--base", "HEAD~3"), 2);
    assert_has(last.err, "shallow clone");
}

TEST(a_partial_clone_says_what_it_lacks_and_fetches_nothing)
{
    clone_with_state("--filter=blob:none");
    shell("find .git/objects -type f | sort >../before");
    RUN_OK("check");
    assert_has(notes(diff_of(NULL), "src/a.c"), "never fetches");
    shell("find .git/objects -type f | sort | cmp - ../before");
}

TEST(a_sparse_clone_shows_files_that_are_not_checked_out)
{
    clone_with_state("--sparse");
    RUN_OK("check");
    assert_string_equal(summary(diff_of(NULL)), "M src/a.c +1-1; M src/b.c +1-1");
}

TEST(a_submodule_shows_as_its_commit)
{
    commit();
    MockRun *run = DEFER(mock_preflight(project, "run-1", "0.9.2", NULL), mock_run_free);
    shell("git clone -q . ../other; git -c protocol.file.allow=always submodule -q add ../other sub");
    commit();
    mock_write_state(run, NULL);
    RUN_OK("check");
    assert_has(new_text(diff_of(NULL), "sub"), "Subproject commit");
}

TEST(the_middle_of_a_rebase_opens)
{
    put("a", "base\n");
    commit();
    shell("git checkout -qb side; echo side >a; git commit -qam s; git checkout -q main; echo main >a; git "
          "commit -qam m; ! git rebase side");
    assert_has(new_text(diff_of(NULL), "a"), "<<<<<<<");
}

TEST(a_project_in_a_subdirectory_places_its_findings)
{
    put("app/src/a.c", "x\n");
    commit();
    put_json("app/.atlas/state/r/A.json", "{'run_id': 'r', 'files_changed': ['src/a.c']}");
    put_json("../gate.json", "[%s]", finding("F-001", "P1", "src/a.c", 1, ""));
    RUN_OK("findings", "--json", "-C", "app/src", "../../../gate.json");
    assert_out("0.file", "app/src/a.c");
    RUN_OK("mark", "-C", "app", "F-001", "confirmed", "../../gate.json");
    RUN_OK("export", "-C", "app", "--format", "gate", "../../gate.json");
    assert_out("0.file", "src/a.c");
}

TEST(another_users_repository_follows_gits_decision)
{
    if (geteuid() != 0)
        skip();
    slice_handed_over("0.9.2");
    shell("chown -R 12345 .");
    assert_status(RUN("check"), 2);
    assert_has(last.err, "dubious ownership");
    put("../.gitconfig", "[safe]\ndirectory = *\n");
    RUN_OK("check");
}

TEST(a_sha256_repository_is_refused_with_the_reason)
{
    shell("git init -q --object-format=sha256 ../new");
    assert_status(RUN("findings", "-C", "../new"), 2);
    assert_has(last.err, "SHA-256");
}

TEST(sorting_paths_as_stored_keeps_every_one)
{
    shell("echo same >a; echo same >b; echo packed >c");
    commit();
    GIT("gc", "--quiet");
    put("d", "loose\n");
    commit();
    Repo *repo = load(NEED_REVIEW, NULL)->sources.repo;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (char *const *name = (char *[]){"absent", "d", "c", "b", "a", NULL}; *name; name++)
        g_ptr_array_add(paths, *name);
    repo_sort_as_stored(repo, &repo->head, paths);
    assert_string_equal(paths->pdata[4], "absent");
    strings_sort(paths);
    assert_string_equal(defer(strings_list(paths, 9), g_free), "a, absent, b, c, d");
}

RUN_TESTS(CASE(an_old_slice_shows_as_it_was_or_says_that_it_is_gone),
          CASE(dirt_from_before_the_slice_stays_out), CASE(every_kind_of_change_has_a_row),
          CASE(nothing_ignored_or_outside_can_be_shown), CASE(a_line_is_carried_through_edits),
          CASE(autocrlf_shows_only_the_edit), CASE(an_lfs_pointer_is_not_compared_with_its_content),
          CASE(a_repository_without_commits_opens),
          CASE(a_linked_worktree_of_a_bare_clone_opens_from_a_subfolder),
          CASE(a_shallow_clone_works_when_it_has_the_base),
          CASE(a_partial_clone_says_what_it_lacks_and_fetches_nothing),
          CASE(a_sparse_clone_shows_files_that_are_not_checked_out), CASE(a_submodule_shows_as_its_commit),
          CASE(the_middle_of_a_rebase_opens), CASE(a_project_in_a_subdirectory_places_its_findings),
          CASE(another_users_repository_follows_gits_decision),
          CASE(a_sha256_repository_is_refused_with_the_reason), CASE(sorting_paths_as_stored_keeps_every_one))
