/* Runs the git program: without a shell, a lock, a daemon or the network. */
#pragma once

#include "core/base/base.h"

typedef struct GitJob GitJob;

/* Starts git in `directory` and returns at once. A failure to start is reported by git_job_finish(). */
GitJob *git_job_start(const char *directory, const char *const *arguments);
#define GIT_JOB(directory, ...) git_job_start(directory, (const char *const[]){__VA_ARGS__, NULL})

/* Waits, frees the job and returns what git printed. The error has git's own reason. */
GBytes *git_job_finish(GitJob *taken, GError **error);

/* Frees a job whose answer is no longer wanted. */
void git_job_abandon(GitJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitJob, git_job_abandon)
