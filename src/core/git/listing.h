/* The two listings that the pipeline's verdict rests on. They come from git itself, because libgit2's differ
 * on real repositories. */
#pragma once

#include "core/base/digest.h"
#include "core/base/file.h"
#include "core/git/program.h"
#include "core/git/repo.h"

/* One uncommitted path. */
typedef struct {
    const char *path;
    const char *sha256; /* NULL when deleted or unreadable */
    const char *shape;  /* a state file's entry as JSON, unless its keys are just path, status, sha256 */
    const char *origin; /* the old path of a rename, when git said so */
    char status;        /* one of A M D R C T U */
    FileStamp stamp;
    const struct cJSON *node; /* where a state file says it */
} Dirt;

/* The uncommitted paths at one moment. Immutable once built, and shared between threads. */
typedef struct {
    GPtrArray *entries;  /* Dirt */
    GHashTable *by_path; /* the last entry of each path */
    GStringChunk *strings;
} Snapshot;

Snapshot *snapshot_new(void);
Snapshot *snapshot_ref(Snapshot *snapshot);
void snapshot_unref(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_unref)

/* Copies `dirt` and its strings. */
void snapshot_add(Snapshot *snapshot, Dirt dirt);

/* A NULL snapshot is an empty one, here and below. */
const Dirt *snapshot_find(const Snapshot *snapshot, const char *path);

/* Equal as the pipeline compares them, which is as JSON text. Two NULLs are equal. */
bool dirt_equal(const Dirt *a, const Dirt *b);

/* Adds to the set `paths` each path whose entries differ. */
void snapshot_delta(GHashTable *paths, const Snapshot *before, const Snapshot *after);
bool snapshot_equal(const Snapshot *a, const Snapshot *b);

/* The hash of a file's bytes or of a link's target. False for anything else. */
bool worktree_hash(Sha256 *out, const char *root, const char *path);

GitJob *status_start(const char *directory);

/* Leaves out the paths that start with one of `skipped`. Hashes in `earlier` serve for unchanged files. */
Snapshot *status_finish(GitJob *job, const char *top, const char *const *skipped, const Snapshot *earlier,
                        GError **error);

/* One path that differs between two commits. */
typedef struct {
    char *path;
    char *printed;  /* as git prints it, which may be in quotes */
    char *old_path; /* of a rename or copy, else NULL */
    char status;
} Committed;

/* Lists `base...head`. */
GitJob *committed_start(const char *directory, const ObjectId *base, const ObjectId *head);
GPtrArray *committed_finish(GitJob *job, GError **error);
