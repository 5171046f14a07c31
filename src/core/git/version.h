/* The repository at one moment: a commit, and what was uncommitted on top of it. */
#pragma once

#include "core/git/content.h"
#include "core/git/listing.h"

/* Where bytes can be found. Every Version of a workspace shares one. */
typedef struct {
    Repo *repo;
    Snapshot *status; /* git's listing now; NULL until it is known */
    bool status_failed;
    char *vault;       /* the directory of contents that the store kept, or NULL */
    GHashTable *later; /* commit id -> the commits after it, on demand */
} Sources;

void sources_clear(Sources *sources);

typedef struct {
    ObjectId commit;
    const Snapshot *dirt; /* may be NULL */
    bool is_worktree;     /* as it is now, whatever the hashes say */
} Version;

/* Content that git no longer has is sought by its hash: in the worktree, the vault and later commits. */
Content *version_content(Sources *sources, const Version *version, const char *path);
Content *commit_content(Repo *repo, const ObjectId *commit, const char *path);

bool version_has(Sources *sources, const Version *version, const char *path);

/* Its paths, in byte order. They are borrowed from `tracked`, the commit's own, and from its snapshot. */
GPtrArray *version_paths(const Version *version, const GPtrArray *tracked);

/* The file as it lies on disk, provided that git tracks it or lists it as changed. */
Content *worktree_content(Sources *sources, const char *path);
