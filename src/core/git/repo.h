/* A repository through libgit2: revisions, trees and blobs. One thread at a time may use a Repo. */
#pragma once

#include "core/base/clock.h"

/* The empty id stands for the empty tree, which is HEAD before the first commit. */
typedef struct {
    char hex[41];
} ObjectId;

typedef enum {
    MODE_UNKNOWN = 0,
    MODE_FILE = 0100644,
    MODE_EXECUTABLE = 0100755,
    MODE_SYMLINK = 0120000,
    MODE_SUBMODULE = 0160000,
} FileMode;

typedef struct {
    ObjectId id;
    FileMode mode;
} TreeEntry;

typedef struct {
    ObjectId id;
    Instant time;
} Commit;

typedef struct {
    char *top; /* of the worktree; these three are real paths without a trailing slash */
    char *git_directory;
    char *common_directory;
    ObjectId head;
    char *head_ref; /* "refs/heads/main", or NULL when detached */
    bool tracks_modes;
    struct git_repository *handle;
    GHashTable *trees; /* commit id -> its root tree */
} Repo;

/* libgit2 takes milliseconds to start, and this starts it on another thread. Call it at most once, first of
 * all; and before exiting, call repo_await_library(), or repo_open(), which does so. */
void repo_warm_up(void);
void repo_await_library(void);

/* The repository that `directory` is in. */
Repo *repo_open(const char *directory, GError **error);
void repo_free(Repo *repo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repo, repo_free)

/* Reads `head` and `head_ref` again. */
void repo_read_head(Repo *repo);

bool object_id_parse(ObjectId *out, const char *text);
ObjectId object_id_of_blob(GBytes *bytes);

bool repo_resolve(ObjectId *commit, Repo *repo, const char *revision, GError **error);

/* False when they share no ancestor. */
bool repo_merge_base(ObjectId *out, Repo *repo, const ObjectId *a, const ObjectId *b);

/* False for a path that is absent or a directory. */
bool repo_entry(TreeEntry *out, Repo *repo, const ObjectId *commit, const char *path);

bool repo_has_object(Repo *repo, const ObjectId *id);
GBytes *repo_blob(Repo *repo, const ObjectId *id, GError **error);

/* Every path in a commit, in git's order. */
GPtrArray *repo_paths(Repo *repo, const ObjectId *commit);

/* Sorts paths by where their blobs lie in the packs, so that reading one finds its delta's base still cached.
 */
void repo_sort_as_stored(Repo *repo, const ObjectId *commit, GPtrArray *paths);
/* An array of Commit, oldest first: what `tip` has and `since` lacks. With no tip, all local branches. */
GArray *repo_commits(Repo *repo, const ObjectId *since, const ObjectId *tip);

typedef enum { FILTER_TO_BLOB, FILTER_TO_WORKTREE } FilterDirection;

/* The bytes with the line endings that git's settings give them on the way in or out. */
GBytes *repo_filter(Repo *repo, const char *path, GBytes *bytes, FilterDirection direction);

/* git's user.name, else the login name. */
char *repo_user(Repo *repo);
