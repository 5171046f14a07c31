#include "core/git/program.h"

#include "core/base/strings.h"

#include <gio/gio.h>

struct GitJob {
    GSubprocess *process;
    GError *error;
    char *verb;
};

GitJob *git_job_start(const char *directory, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C",
                            directory, NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    /* Inheriting descriptors (ours all close on exec) lets GLib use posix_spawn, which copies no page tables.
     */
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE | G_SUBPROCESS_FLAGS_INHERIT_FDS);
    g_subprocess_launcher_setenv(launcher, "GIT_NO_LAZY_FETCH", "1", true);
    /* A hook sets these, and git must look at the same repository as libgit2 does. */
    static const char *const redirections[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                               "GIT_COMMON_DIR"};
    for (gsize i = 0; i < G_N_ELEMENTS(redirections); i++)
        g_subprocess_launcher_unsetenv(launcher, redirections[i]);

    GitJob *job = g_new0(GitJob, 1);
    job->verb = g_strdup(arguments[0]);
    job->process = g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, &job->error);
    return job;
}

GBytes *git_job_finish(GitJob *taken, GError **error)
{
    g_autoptr(GitJob) job = taken;
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GBytes) complaint = NULL;
    if (!job->process ||
        !g_subprocess_communicate(job->process, NULL, NULL, &output, &complaint, &job->error)) {
        fail(error, ERROR_CANNOT_RUN, "cannot run git: %s", job->error->message);
        return NULL;
    }
    if (g_subprocess_get_successful(job->process))
        return g_steal_pointer(&output);
    g_autofree char *said = g_strndup(g_bytes_get_data(complaint, NULL), g_bytes_get_size(complaint));
    g_autofree char *reason = str_one_line(said, 400);
    fail(error, ERROR_CANNOT_RUN, "git %s failed: %s", job->verb, *reason ? reason : "it gave no reason");
    return NULL;
}

void git_job_abandon(GitJob *job)
{
    if (job->process)
        g_subprocess_force_exit(job->process);
    g_clear_object(&job->process);
    g_clear_error(&job->error);
    g_free(job->verb);
    g_free(job);
}
