/* Writing an export to the file that the user named, unless that would do harm. */
#include "core/base/strings.h"
#include "core/export/export.h"
#include "core/git/program.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_pipelines(const Workspace *workspace, const char *path)
{
    const char *plan = workspace->slice ? json_string(workspace->slice->state->root, "plan_path") : NULL;
    g_autofree char *plan_path = plan ? file_resolve_inside(workspace->slice->root, plan, NULL) : NULL;
    bool in_pipeline_directory = strstr(path, "/.atlas/") || strstr(path, "/.talos/");
    return str_is(path, plan_path) || dialect_find_directory(path) ||
           (in_pipeline_directory && g_file_test(path, G_FILE_TEST_EXISTS));
}

static bool is_input(const Workspace *workspace, const char *path)
{
    FileStamp target = file_stamp(path);
    GHashTableIter each;
    g_hash_table_iter_init(&each, workspace->inputs.documents);
    for (gpointer input; target.inode && g_hash_table_iter_next(&each, &input, NULL);)
        if (file_stamp_equal(file_stamp(g_str_equal(input, "-") ? "/dev/stdin" : input), target))
            return true;
    return false;
}

static bool is_ignored(const char *directory, const char *path)
{
    g_autofree char *literal = g_strconcat("./", path_name(path), NULL);
    g_autoptr(GBytes) ignored =
        git_job_finish(GIT_JOB(directory, "check-ignore", "--quiet", "--", literal), NULL);
    return ignored != NULL;
}

/* The id of a run that a new file at `path` would stall, or NULL. It may be in another worktree than ours. */
static char *run_at_risk(const Workspace *workspace, const char *directory, const char *path)
{
    const Repo *repo = workspace->sources.repo;
    g_autoptr(Request) request = request_new(directory);
    g_autoptr(Workspace) there = workspace_load(request, NEED_RUNS, NULL);
    const Run *holder = workspace_lock_holder(there);
    if (!holder && repo && path_below(repo->top, path))
        holder = workspace_lock_holder(workspace);
    return holder && !is_ignored(directory, path) ? g_strdup(holder->id) : NULL;
}

bool export_save(const Export *export, const char *path, GError **error)
{
    const Workspace *workspace = export->workspace;
    const Repo *repo = workspace->sources.repo;
    g_autofree char *absolute = g_canonicalize_filename(path, workspace->inputs.request->directory);
    g_autofree char *real = file_real_path(absolute);
    struct stat status = {.st_mode = S_IFREG | 0666};
    stat(real, &status);
    if (!S_ISREG(status.st_mode))
        return fail(error, ERROR_CANNOT_RUN, "will not replace %s: it is not a regular file", path);
    if (is_input(workspace, real))
        return fail(error, ERROR_CANNOT_RUN, "will not overwrite %s: it is one of the inputs", path);
    if (is_pipelines(workspace, real) || path_enters_git(real) ||
        (repo && path_below(repo->common_directory, real)))
        return fail(error, ERROR_CANNOT_RUN,
                    "will not write %s: that place belongs to the pipeline or to git", path);
    g_autofree char *directory = g_path_get_dirname(real);
    if (access(directory, W_OK) != 0)
        return fail(error, ERROR_CANNOT_RUN, "cannot write %s: %s", path, g_strerror(errno));
    g_autofree char *holder = run_at_risk(workspace, directory, real);
    if (holder)
        return fail(error, ERROR_CANNOT_RUN,
                    "will not write %s: run %s holds the lock, and a stray file in the worktree would stall "
                    "it. Choose a place outside the repository",
                    path, holder);
    return g_file_set_contents_full(real, export->text->str, (gssize) export->text->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    (int)(status.st_mode & 0777), error);
}
