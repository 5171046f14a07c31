#include "core/git/version.h"

#include "core/base/strings.h"
#include "core/store/vault.h"

#include <sys/stat.h>

void sources_clear(Sources *sources)
{
    g_clear_pointer(&sources->repo, repo_free);
    g_clear_pointer(&sources->status, snapshot_unref);
    g_clear_pointer(&sources->vault, g_free);
    g_clear_pointer(&sources->later, g_hash_table_unref);
}

static Content *text_content(char *taken, FileMode mode)
{
    return content_new(g_bytes_new_take(taken, strlen(taken)), mode, NULL);
}

static Content *content_or_error(GBytes *bytes, FileMode mode, const ObjectId *blob, const GError *error)
{
    return error ? content_without_bytes(CONTENT_UNAVAILABLE, error->message)
                 : content_new(bytes, mode, blob);
}

static Content *entry_content(Repo *repo, const TreeEntry *entry)
{
    if (entry->mode == MODE_SUBMODULE)
        return text_content(g_strdup_printf("Subproject commit %s\n", entry->id.hex), entry->mode);
    g_autoptr(GError) error = NULL;
    GBytes *bytes = repo_blob(repo, &entry->id, &error);
    return content_or_error(bytes, entry->mode, &entry->id, error);
}

Content *commit_content(Repo *repo, const ObjectId *commit, const char *path)
{
    TreeEntry entry;
    return repo_entry(&entry, repo, commit, path) ? entry_content(repo, &entry)
                                                  : content_without_bytes(CONTENT_ABSENT, NULL);
}

static Content *read_from_disk(const Repo *repo, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *full = g_build_filename(repo->top, path, NULL);
    g_autofree char *directory = g_path_get_dirname(full);
    g_autofree char *real_directory = file_real_path(directory);
    struct stat status;
    /* Below a link to a directory, git sees no file either. */
    if (!g_str_equal(directory, real_directory) || lstat(full, &status) != 0)
        return content_without_bytes(CONTENT_ABSENT, NULL);
    if (S_ISDIR(status.st_mode))
        return content_without_bytes(CONTENT_UNAVAILABLE,
                                     "it is a submodule or a nested repository with changes of its own");
    char *target = S_ISLNK(status.st_mode) ? g_file_read_link(full, NULL) : NULL;
    if (target)
        return text_content(target, MODE_SYMLINK);
    GBytes *bytes =
        S_ISLNK(status.st_mode) ? g_bytes_new_static("", 0) : file_read(full, LIMIT_SOURCE_BYTES, &error);
    FileMode mode = !repo->tracks_modes        ? MODE_UNKNOWN
                    : status.st_mode & S_IXUSR ? MODE_EXECUTABLE
                                               : MODE_FILE;
    return content_or_error(bytes, mode, NULL, error);
}

Content *worktree_content(Sources *sources, const char *path)
{
    const Dirt *listed = snapshot_find(sources->status, path);
    if (path_enters_git(path) || (listed && listed->status == 'D'))
        return content_without_bytes(CONTENT_ABSENT, NULL);
    if (listed || repo_entry(NULL, sources->repo, &sources->repo->head, path))
        return read_from_disk(sources->repo, path);
    if (sources->status_failed)
        return content_without_bytes(CONTENT_UNAVAILABLE, "git could not list the changed files");
    return sources->status
               ? content_without_bytes(CONTENT_ABSENT, NULL)
               : content_without_bytes(CONTENT_PENDING, "waiting for git to list the changed files");
}

static bool has_hash(GBytes *bytes, const char *sha256)
{
    return g_str_equal(digest_bytes(bytes).hex, sha256);
}

static bool has_carriage_return(const Content *content)
{
    gsize size = g_bytes_get_size(content->bytes);
    return size && memchr(g_bytes_get_data(content->bytes, NULL), '\r', size);
}

/* Takes worktree content and gives it the line endings that `git add` would, so that only edits show. */
static Content *as_git_would_store(Sources *sources, const Version *version, const char *path, Content *taken)
{
    g_autoptr(Content) content = taken;
    if (content->kind != CONTENT_TEXT || !has_carriage_return(content))
        return g_steal_pointer(&content);
    g_autoptr(Content) committed = commit_content(sources->repo, &version->commit, path);
    if (has_carriage_return(committed))
        return g_steal_pointer(&content);
    return content_new(repo_filter(sources->repo, path, content->bytes, FILTER_TO_BLOB), content->mode, NULL);
}

/* The content of `path` in `commit`, if that is what was hashed. `tried` is the set of blobs seen so far. */
static Content *try_commit(Repo *repo, const ObjectId *commit, const Dirt *dirt, GHashTable *tried)
{
    TreeEntry entry;
    if (!repo_entry(&entry, repo, commit, dirt->path) || !g_hash_table_add(tried, g_strdup(entry.id.hex)))
        return NULL;
    g_autoptr(Content) content = entry_content(repo, &entry);
    if (!content_is_known(content))
        return NULL;
    if (has_hash(content->bytes, dirt->sha256))
        return g_steal_pointer(&content);
    g_autoptr(GBytes) checked_out = repo_filter(repo, dirt->path, content->bytes, FILTER_TO_WORKTREE);
    return has_hash(checked_out, dirt->sha256) ? g_steal_pointer(&content) : NULL;
}

static Content *search_commits(Sources *sources, const ObjectId *since, const Dirt *dirt)
{
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Content *content = try_commit(sources->repo, since, dirt, tried);
    if (!content)
        content = try_commit(sources->repo, &sources->repo->head, dirt, tried);
    if (content)
        return content;
    if (!sources->later)
        sources->later =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    GArray *commits = g_hash_table_lookup(sources->later, since->hex);
    if (!commits) {
        commits = repo_commits(sources->repo, since, NULL);
        g_hash_table_insert(sources->later, g_strdup(since->hex), commits);
    }
    for (guint i = 0; !content && i < commits->len; i++)
        content = try_commit(sources->repo, &g_array_index(commits, Commit, i).id, dirt, tried);
    return content;
}

static Content *recover(Sources *sources, const Version *version, const Dirt *dirt)
{
    if (!dirt->sha256)
        return content_without_bytes(CONTENT_UNAVAILABLE, "the snapshot has no valid hash for it");
    g_autoptr(Content) now = worktree_content(sources, dirt->path);
    if ((now->kind == CONTENT_TEXT || now->kind == CONTENT_BINARY) && has_hash(now->bytes, dirt->sha256))
        return as_git_would_store(sources, version, dirt->path, g_steal_pointer(&now));
    GBytes *kept = vault_read(sources->vault, dirt->sha256);
    if (kept)
        return as_git_would_store(sources, version, dirt->path, content_new(kept, MODE_UNKNOWN, NULL));
    if (now->kind == CONTENT_PENDING)
        return g_steal_pointer(&now);
    Content *committed = search_commits(sources, &version->commit, dirt);
    if (committed)
        return committed;
    g_autofree char *why = g_strdup_printf("its uncommitted content is gone: neither the worktree, the store "
                                           "nor a later commit has SHA-256 %.12s",
                                           dirt->sha256);
    return content_without_bytes(CONTENT_UNAVAILABLE, now->kind == CONTENT_UNAVAILABLE ? now->why : why);
}

Content *version_content(Sources *sources, const Version *version, const char *path)
{
    const Dirt *dirt = snapshot_find(version->dirt, path);
    if (version->is_worktree && (dirt || !sources->status))
        return as_git_would_store(sources, version, path, worktree_content(sources, path));
    if (!dirt)
        return commit_content(sources->repo, &version->commit, path);
    return dirt->status == 'D' ? content_without_bytes(CONTENT_ABSENT, NULL)
                               : recover(sources, version, dirt);
}

bool version_has(Sources *sources, const Version *version, const char *path)
{
    const Dirt *dirt = snapshot_find(version->dirt, path);
    return dirt ? dirt->status != 'D' : repo_entry(NULL, sources->repo, &version->commit, path);
}

GPtrArray *version_paths(const Version *version, const GPtrArray *tracked)
{
    GPtrArray *paths = g_ptr_array_new();
    EACH (char, path, tracked)
        if (!snapshot_find(version->dirt, path))
            g_ptr_array_add(paths, path);
    EACH (const Dirt, dirt, version->dirt ? version->dirt->entries : NULL)
        if (dirt->status != 'D' && snapshot_find(version->dirt, dirt->path) == dirt)
            g_ptr_array_add(paths, (char *)dirt->path);
    strings_sort(paths);
    return paths;
}
