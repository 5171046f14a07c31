#include "core/git/repo.h"

#include "core/base/file.h"
#include "core/base/strings.h"
#include "core/git/program.h"

#include <git2.h>
#include <git2/sys/repository.h>
#include <sys/stat.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_filter_list, git_filter_list_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb, git_odb_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_revwalk, git_revwalk_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)

enum { MOST_COMMITS = 5000 };

static gpointer start_library(gpointer unused)
{
    static const char *extensions[] = {"worktreeconfig", "partialclone", "relativeworktrees",
                                       "preciousobjects"};
    git_libgit2_init();
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, G_N_ELEMENTS(extensions));
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, (size_t)MEBIBYTE);
    /* Pages of a pack that were read once would otherwise stay mapped, and count as ours. */
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_SIZE, (size_t)MEBIBYTE);
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, (size_t)4 * MEBIBYTE);
    /* libgit2 misreads safe.directory, so check_owner() asks git instead. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    return unused;
}

static GThread *warming;
static GOnce started = G_ONCE_INIT;

static gpointer finish_starting(gpointer unused)
{
    return warming ? g_thread_join(warming) : start_library(unused);
}

void repo_await_library(void)
{
    g_once(&started, finish_starting, NULL);
}

void repo_warm_up(void)
{
    if (started.status == G_ONCE_STATUS_NOTCALLED)
        warming = g_thread_new("libgit2", start_library, NULL);
}

static ObjectId from_oid(const git_oid *oid)
{
    ObjectId id;
    git_oid_tostr(id.hex, sizeof id.hex, oid);
    return id;
}

static git_oid to_oid(const ObjectId *id)
{
    git_oid oid = {0};
    git_oid_fromstrp(&oid, id->hex);
    return oid;
}

static const char *last_error(void)
{
    return git_error_last() ? git_error_last()->message : "libgit2 gave no reason";
}

bool object_id_parse(ObjectId *out, const char *text)
{
    if (!text || strspn(text, "0123456789abcdef") != sizeof out->hex - 1 || text[sizeof out->hex - 1])
        return false;
    memcpy(out->hex, text, sizeof out->hex);
    return true;
}

ObjectId object_id_of_blob(GBytes *bytes)
{
    git_oid oid = {0};
    repo_await_library();
    git_odb_hash(&oid, str_or(g_bytes_get_data(bytes, NULL), ""), g_bytes_get_size(bytes), GIT_OBJECT_BLOB);
    return from_oid(&oid);
}

static bool is_ours(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid == geteuid();
}

static bool check_owner(const Repo *repo, GError **error)
{
    if (is_ours(repo->top) && is_ours(repo->git_directory))
        return true;
    g_autoptr(GBytes) answer = git_job_finish(GIT_JOB(repo->top, "rev-parse", "--git-dir"), error);
    return answer != NULL;
}

void repo_read_head(Repo *repo)
{
    git_oid head;
    if (git_reference_name_to_id(&head, repo->handle, "HEAD") == 0)
        repo->head = from_oid(&head);
    g_clear_pointer(&repo->head_ref, g_free);
    g_autoptr(git_reference) reference = NULL;
    if (git_reference_lookup(&reference, repo->handle, "HEAD") == 0)
        repo->head_ref = g_strdup(git_reference_symbolic_target(reference));
}

static bool cannot_open(GError **error, const char *directory, int status)
{
    if (status == GIT_ENOTFOUND)
        return fail(error, ERROR_CANNOT_RUN, "%s is not in a git repository", directory);
    const char *reason = last_error();
    return fail(error, ERROR_CANNOT_RUN, "cannot open the repository at %s: %s", directory,
                strstr(reason, "objectformat") ? "it uses SHA-256 object names, which libgit2 cannot read"
                : strstr(reason, "refstorage") ? "it uses reftable, which libgit2 cannot read"
                                               : reason);
}

Repo *repo_open(const char *directory, GError **error)
{
    repo_await_library();
    g_autoptr(Repo) repo = g_new0(Repo, 1);
    repo->trees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)git_tree_free);
    int status = git_repository_open_ext(&repo->handle, directory, 0, g_getenv("GIT_CEILING_DIRECTORIES"));
    if (status != 0) {
        cannot_open(error, directory, status);
        return NULL;
    }
    if (!git_repository_workdir(repo->handle)) {
        fail(error, ERROR_CANNOT_RUN, "%s is a bare repository: open one of its worktrees", directory);
        return NULL;
    }
    repo->top = file_real_path(git_repository_workdir(repo->handle));
    repo->git_directory = file_real_path(git_repository_path(repo->handle));
    repo->common_directory = file_real_path(git_repository_commondir(repo->handle));
    if (!check_owner(repo, error))
        return NULL;

    /* Nothing here needs the index, and libgit2 cannot read every kind. */
    g_autoptr(git_index) empty = NULL;
    if (git_index_new(&empty) == 0)
        git_repository_set_index(repo->handle, empty);
    g_autoptr(git_config) config = NULL;
    int tracks_modes = true;
    if (git_repository_config(&config, repo->handle) == 0)
        git_config_get_bool(&tracks_modes, config, "core.filemode");
    repo->tracks_modes = tracks_modes;
    repo_read_head(repo);
    return g_steal_pointer(&repo);
}

void repo_free(Repo *repo)
{
    g_hash_table_unref(repo->trees);
    git_repository_free(repo->handle);
    g_free(repo->top);
    g_free(repo->git_directory);
    g_free(repo->common_directory);
    g_free(repo->head_ref);
    g_free(repo);
}

bool repo_resolve(ObjectId *commit, Repo *repo, const char *revision, GError **error)
{
    g_autoptr(git_object) named = NULL;
    g_autoptr(git_object) peeled = NULL;
    if (git_revparse_single(&named, repo->handle, revision) != 0 ||
        git_object_peel(&peeled, named, GIT_OBJECT_COMMIT) != 0)
        return fail(error, ERROR_CANNOT_RUN,
                    "unknown revision \"%s\": it is not a commit in this repository%s", revision,
                    git_repository_is_shallow(repo->handle) == 1 ? ", which is a shallow clone" : "");
    *commit = from_oid(git_object_id(peeled));
    return true;
}

bool repo_merge_base(ObjectId *out, Repo *repo, const ObjectId *a, const ObjectId *b)
{
    if (g_str_equal(a->hex, b->hex)) {
        *out = *a;
        return true;
    }
    /* libgit2 walks off the edge of a shallow history. */
    if (git_repository_is_shallow(repo->handle) == 1) {
        g_autoptr(GBytes) answer = git_job_finish(GIT_JOB(repo->top, "merge-base", a->hex, b->hex), NULL);
        g_autofree char *line =
            answer ? g_strndup(g_bytes_get_data(answer, NULL), g_bytes_get_size(answer)) : NULL;
        return line && object_id_parse(out, g_strchomp(line));
    }
    git_oid base, first = to_oid(a), second = to_oid(b);
    if (git_merge_base(&base, repo->handle, &first, &second) != 0)
        return false;
    *out = from_oid(&base);
    return true;
}

static git_commit *find_commit(Repo *repo, const ObjectId *id)
{
    git_oid oid = to_oid(id);
    git_commit *commit = NULL;
    return *id->hex && git_commit_lookup(&commit, repo->handle, &oid) == 0 ? commit : NULL;
}

static git_tree *root_tree(Repo *repo, const ObjectId *id)
{
    git_tree *tree = g_hash_table_lookup(repo->trees, id->hex);
    g_autoptr(git_commit) commit = tree ? NULL : find_commit(repo, id);
    if (commit && git_commit_tree(&tree, commit) == 0)
        g_hash_table_insert(repo->trees, g_strdup(id->hex), tree);
    return tree;
}

bool repo_entry(TreeEntry *out, Repo *repo, const ObjectId *commit, const char *path)
{
    const git_tree *tree = root_tree(repo, commit);
    g_autoptr(git_tree_entry) entry = NULL;
    if (!tree || git_tree_entry_bypath(&entry, tree, path) != 0 ||
        git_tree_entry_type(entry) == GIT_OBJECT_TREE)
        return false;
    if (out)
        *out = (TreeEntry){.id = from_oid(git_tree_entry_id(entry)),
                           .mode = (FileMode)git_tree_entry_filemode(entry)};
    return true;
}

/* A copy, so that the bytes end in a NUL and may outlive the repository. */
static GBytes *copy_bytes(const void *data, gsize size)
{
    return g_string_free_to_bytes(g_string_new_len(size ? data : "", (gssize)size));
}

bool repo_has_object(Repo *repo, const ObjectId *id)
{
    git_oid oid = to_oid(id);
    g_autoptr(git_odb) objects = NULL;
    return git_repository_odb(&objects, repo->handle) == 0 && git_odb_exists(objects, &oid);
}

GBytes *repo_blob(Repo *repo, const ObjectId *id, GError **error)
{
    git_oid oid = to_oid(id);
    g_autoptr(git_odb) objects = NULL;
    g_autoptr(git_blob) blob = NULL;
    size_t size = 0;
    git_object_t type;
    if (git_repository_odb(&objects, repo->handle) != 0 ||
        git_odb_read_header(&size, &type, objects, &oid) != 0)
        fail(error, ERROR_CANNOT_RUN, "blob %.10s is not in this clone, and coldread never fetches", id->hex);
    else if (size > LIMIT_SOURCE_BYTES)
        fail(error, ERROR_CANNOT_RUN, "it is larger than the limit of %d MiB", LIMIT_SOURCE_BYTES / MEBIBYTE);
    else if (git_blob_lookup(&blob, repo->handle, &oid) != 0)
        fail(error, ERROR_CANNOT_RUN, "cannot read blob %.10s: %s", id->hex, last_error());
    else
        return copy_bytes(git_blob_rawcontent(blob), size);
    return NULL;
}

static int collect_path(const char *directory, const git_tree_entry *entry, void *paths)
{
    if (git_tree_entry_type(entry) != GIT_OBJECT_TREE)
        g_ptr_array_add(paths, g_strconcat(directory, git_tree_entry_name(entry), NULL));
    return 0;
}

GPtrArray *repo_paths(Repo *repo, const ObjectId *commit)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const git_tree *tree = root_tree(repo, commit);
    if (tree)
        git_tree_walk(tree, GIT_TREEWALK_PRE, collect_path, paths);
    return paths;
}

typedef struct {
    GHashTable *by_blob; /* id -> paths */
    GPtrArray *sorted;
} Sorting;

static int take_paths(const git_oid *oid, void *data)
{
    const Sorting *sorting = data;
    ObjectId id = from_oid(oid);
    GPtrArray *paths = g_hash_table_lookup(sorting->by_blob, id.hex);
    if (paths) {
        g_ptr_array_extend(sorting->sorted, paths, NULL, NULL);
        g_hash_table_remove(sorting->by_blob, id.hex);
    }
    return g_hash_table_size(sorting->by_blob) == 0;
}

static void take_rest(G_GNUC_UNUSED gpointer id, gpointer paths, gpointer sorted)
{
    g_ptr_array_extend(sorted, paths, NULL, NULL);
}

void repo_sort_as_stored(Repo *repo, const ObjectId *commit, GPtrArray *paths)
{
    g_autoptr(GHashTable) by_blob = groups_new();
    g_autofree TreeEntry *entries = g_new0(TreeEntry, paths->len);
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++)
        g_ptr_array_add(repo_entry(&entries[i], repo, commit, paths->pdata[i])
                            ? groups_get(by_blob, entries[i].id.hex)
                            : absent,
                        paths->pdata[i]);
    g_ptr_array_set_size(paths, 0);
    g_autoptr(git_odb) objects = NULL;
    if (git_repository_odb(&objects, repo->handle) == 0)
        git_odb_foreach(objects, take_paths, &(Sorting){.by_blob = by_blob, .sorted = paths});
    g_hash_table_foreach(by_blob, take_rest, paths);
    g_ptr_array_extend(paths, absent, NULL, NULL);
}

GArray *repo_commits(Repo *repo, const ObjectId *since, const ObjectId *tip)
{
    GArray *commits = g_array_new(false, false, sizeof(Commit));
    g_autoptr(git_revwalk) walk = NULL;
    git_oid oid = to_oid(since), start = to_oid(tip ? tip : &repo->head);
    if (git_revwalk_new(&walk, repo->handle) != 0 || git_revwalk_hide(walk, &oid) != 0)
        return commits;
    git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_REVERSE);
    git_revwalk_push(walk, &start);
    if (tip)
        git_revwalk_simplify_first_parent(walk);
    else
        git_revwalk_push_glob(walk, "heads/*");
    while (commits->len < MOST_COMMITS && git_revwalk_next(&oid, walk) == 0) {
        Commit found = {.id = from_oid(&oid)};
        g_autoptr(git_commit) commit = find_commit(repo, &found.id);
        found.time = commit ? git_commit_time(commit) * G_USEC_PER_SEC : 0;
        g_array_append_val(commits, found);
    }
    return commits;
}

GBytes *repo_filter(Repo *repo, const char *path, GBytes *bytes, FilterDirection direction)
{
    g_autoptr(git_filter_list) filters = NULL;
    git_buf filtered = {0};
    git_filter_mode_t mode = direction == FILTER_TO_BLOB ? GIT_FILTER_TO_ODB : GIT_FILTER_TO_WORKTREE;
    if (git_filter_list_load(&filters, repo->handle, NULL, path, mode, GIT_FILTER_ALLOW_UNSAFE) != 0 ||
        !filters ||
        git_filter_list_apply_to_buffer(&filtered, filters, g_bytes_get_data(bytes, NULL),
                                        g_bytes_get_size(bytes)) != 0)
        return g_bytes_ref(bytes);
    GBytes *result = copy_bytes(filtered.ptr, filtered.size);
    git_buf_dispose(&filtered);
    return result;
}

char *repo_user(Repo *repo)
{
    g_autoptr(git_config) config = NULL;
    const char *name = NULL;
    if (git_repository_config_snapshot(&config, repo->handle) == 0)
        git_config_get_string(&name, config, "user.name");
    return g_strdup(str_blank(name) ? g_get_user_name() : name);
}
