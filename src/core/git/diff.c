#include "core/git/diff.h"

#include "core/base/strings.h"

enum { CACHED_FILES = 64 };

static Change *add_change(Diff *diff, const char *path)
{
    Change *change = g_hash_table_lookup(diff->by_path, path);
    if (!change) {
        change = g_new0(Change, 1);
        change->path = g_string_chunk_insert(diff->strings, path);
        g_hash_table_insert(diff->by_path, (char *)change->path, change);
    }
    return change;
}

static int compare_changes(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const Change *const *)a)->path, (*(const Change *const *)b)->path);
}

static Diff *finish(Diff *diff)
{
    GHashTableIter changes;
    g_hash_table_iter_init(&changes, diff->by_path);
    for (gpointer change; g_hash_table_iter_next(&changes, NULL, &change);)
        g_ptr_array_add(diff->changes, change);
    g_ptr_array_sort(diff->changes, compare_changes);
    guint index = 0;
    EACH (Change, change, diff->changes)
        change->index = index++;
    return diff;
}

static Diff *start(Sources *sources, Version old, Version new)
{
    Diff diff = {
        .sources = sources,
        .old = old,
        .new = new,
        .changes = g_ptr_array_new(),
        .by_path = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .cache = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)file_diff_unref),
        .strings = g_string_chunk_new(4096),
    };
    return g_memdup2(&diff, sizeof diff);
}

/* A state file does not say which deletion belongs to a rename: git does, or else there is only one. */
static const char *rename_origin(const Diff *diff, const Dirt *renamed, const char *only_deletion)
{
    const Dirt *listed = snapshot_find(diff->sources->status, renamed->path);
    const char *origin = listed && listed->origin ? listed->origin : only_deletion;
    const Dirt *deletion = origin ? snapshot_find(diff->new.dirt, origin) : NULL;
    return deletion && deletion->status == 'D' ? origin : NULL;
}

static void add_uncommitted(Diff *diff)
{
    g_autoptr(GHashTable) delta = set_new();
    snapshot_delta(delta, diff->old.dirt, diff->new.dirt);
    g_autoptr(GPtrArray) paths = set_difference(delta, NULL);
    g_autoptr(GPtrArray) renames = g_ptr_array_new();
    const char *deletion = NULL;
    guint deletions = 0;
    EACH (const char, path, paths) {
        const Dirt *dirt = snapshot_find(diff->new.dirt, path);
        add_change(diff, path)->uncommitted = true;
        if (dirt && dirt->status == 'R' && !snapshot_find(diff->old.dirt, path))
            g_ptr_array_add(renames, (Dirt *)dirt);
        if (dirt && dirt->status == 'D' && deletions++ == 0)
            deletion = path;
    }
    EACH (const Dirt, renamed, renames) {
        const char *origin =
            rename_origin(diff, renamed, deletions == 1 && renames->len == 1 ? deletion : NULL);
        const Change *gone = origin ? diff_change(diff, origin) : NULL;
        if (!gone)
            continue;
        add_change(diff, renamed->path)->old_path = str_or(gone->old_path, gone->path);
        g_hash_table_remove(diff->by_path, origin);
    }
}

Diff *diff_new(Sources *sources, Version old, Version new, const GPtrArray *committed)
{
    Diff *diff = start(sources, old, new);
    EACH (const Committed, listed, committed) {
        Change *change = add_change(diff, listed->path);
        change->committed = true;
        change->old_path = listed->old_path ? g_string_chunk_insert(diff->strings, listed->old_path) : NULL;
    }
    add_uncommitted(diff);
    return finish(diff);
}

Diff *diff_of_paths(Sources *sources, Version old, Version new, const GPtrArray *paths)
{
    Diff *diff = start(sources, old, new);
    EACH (const char, path, paths) {
        Change *change = add_change(diff, path);
        change->uncommitted =
            new.is_worktree || !dirt_equal(snapshot_find(old.dirt, path), snapshot_find(new.dirt, path));
    }
    return finish(diff);
}

void diff_free(Diff *diff)
{
    g_hash_table_unref(diff->cache);
    g_ptr_array_unref(diff->changes);
    g_hash_table_unref(diff->by_path);
    g_string_chunk_free(diff->strings);
    g_free(diff);
}

const Change *diff_change(const Diff *diff, const char *path)
{
    return g_hash_table_lookup(diff->by_path, path);
}

/* Dirt that lies unchanged on a file whose commits differ is left out of both sides. */
static Content *side_content(Diff *diff, const Version *side, const Change *change, const char *path)
{
    if (change && !change->uncommitted && !side->is_worktree)
        return commit_content(diff->sources->repo, &side->commit, path);
    return version_content(diff->sources, side, path);
}

Content *diff_new_content(Diff *diff, const char *path)
{
    const FileDiff *cached = g_hash_table_lookup(diff->cache, path);
    return cached ? content_ref(cached->new) : side_content(diff, &diff->new, diff_change(diff, path), path);
}

ObjectId diff_new_blob(Diff *diff, const char *path)
{
    TreeEntry entry = {0};
    if (!snapshot_find(diff->new.dirt, path) && (diff->sources->status || !diff->new.is_worktree))
        repo_entry(&entry, diff->sources->repo, &diff->new.commit, path);
    return entry.id;
}

static void read_old_side(Diff *diff, FileDiff *file)
{
    const Change *change = diff_change(diff, file->path);
    const char *path = change ? str_or(change->old_path, file->path) : file->path;
    bool unlisted = diff->new.is_worktree && !diff->sources->status;
    file->old_path = change ? g_strdup(change->old_path) : NULL;
    file->old = change || unlisted ? side_content(diff, &diff->old, change, path) : content_ref(file->new);
    if (change && file->old->kind == CONTENT_UNAVAILABLE && diff->may_approximate &&
        snapshot_find(diff->old.dirt, path)) {
        content_unref(file->old);
        file->old = commit_content(diff->sources->repo, &diff->old.commit, path);
        file->approximate = true;
    }
}

static bool is_lfs_pointer(const Content *content)
{
    return content->lines &&
           g_str_has_prefix(content_line(content, 1).text, "version https://git-lfs.github.com/spec/");
}

/* A pointer against the content that it stands for would show as a rewrite. */
static bool mixes_lfs(const FileDiff *file)
{
    return is_lfs_pointer(file->old) && file->new->kind != CONTENT_ABSENT && !is_lfs_pointer(file->new);
}

FileDiff *diff_file(Diff *diff, const char *path, bool ignore_space)
{
    FileDiff *file = g_hash_table_lookup(diff->cache, path);
    if (file && file->ignores_space == ignore_space)
        return g_rc_box_acquire(file);
    file = g_rc_box_new0(FileDiff);
    file->path = g_strdup(path);
    file->ignores_space = ignore_space;
    file->new = diff_new_content(diff, path);
    read_old_side(diff, file);
    file->edits = edits_between(mixes_lfs(file) ? file->new : file->old, file->new, ignore_space);
    for (guint i = 0; i < file->edits->len; i++) {
        file->added += g_array_index(file->edits, Edit, i).new_count;
        file->removed += g_array_index(file->edits, Edit, i).old_count;
    }
    if (g_hash_table_size(diff->cache) >= CACHED_FILES)
        g_hash_table_remove_all(diff->cache);
    g_hash_table_replace(diff->cache, file->path, g_rc_box_acquire(file));
    return file;
}

static void clear_file(gpointer data)
{
    FileDiff *file = data;
    g_free(file->path);
    g_free(file->old_path);
    content_unref(file->old);
    content_unref(file->new);
    g_array_unref(file->edits);
}

void file_diff_unref(FileDiff *file)
{
    g_rc_box_release_full(file, clear_file);
}

static bool mode_changed(const FileDiff *file)
{
    return file->old->mode && file->new->mode && file->old->mode != file->new->mode;
}

char file_diff_letter(const FileDiff *file)
{
    const Content *old = file->old, *new = file->new;
    if (!content_is_known(old) || !content_is_known(new))
        return '?';
    if ((old->kind == CONTENT_ABSENT) != (new->kind == CONTENT_ABSENT))
        return old->kind == CONTENT_ABSENT ? 'A' : 'D';
    if (file->old_path)
        return 'R';
    if (mode_changed(file))
        return (old->mode ^ new->mode) & ~0777U ? 'T' : 'M';
    return g_bytes_equal(old->bytes, new->bytes) ? ' ' : 'M';
}

static const char *mode_name(FileMode mode)
{
    return mode == MODE_SYMLINK      ? "symbolic link"
           : mode == MODE_SUBMODULE  ? "submodule"
           : mode == MODE_EXECUTABLE ? "executable file"
                                     : "file";
}

static void add_kind_notes(GPtrArray *notes, const FileDiff *file)
{
    const Content *old = file->old, *new = file->new;
    char letter = file_diff_letter(file);
    const Content *present = letter == 'D' ? old : new;
    if (letter == 'A' || letter == 'D')
        g_ptr_array_add(notes, g_strdup_printf("%s %s%s.", letter == 'A' ? "New" : "Deleted",
                                               g_bytes_get_size(present->bytes) ? "" : "empty ",
                                               mode_name(present->mode)));
    else if (mode_changed(file))
        g_ptr_array_add(notes, g_strdup_printf("Mode changed from %o (%s) to %o (%s).", old->mode,
                                               mode_name(old->mode), new->mode, mode_name(new->mode)));
    else if (new->mode == MODE_SYMLINK)
        g_ptr_array_add(notes, g_strdup("Symbolic link: its target is shown, and never followed."));
    if (file->old_path)
        g_ptr_array_add(notes, g_strdup_printf("Renamed from %s.", file->old_path));
    if (mixes_lfs(file)) {
        g_ptr_array_add(
            notes,
            g_strdup("Stored in Git LFS: git has only a pointer to the old content, so there are no hunks."));
    } else if (old->kind == CONTENT_BINARY || new->kind == CONTENT_BINARY) {
        g_autofree char *before = g_format_size(g_bytes_get_size(old->bytes));
        g_autofree char *after = g_format_size(g_bytes_get_size(new->bytes));
        g_ptr_array_add(notes, letter == ' '
                                   ? g_strdup_printf("Binary file, %s.", after)
                                   : g_strdup_printf("Binary file, %s before and %s after.", before, after));
    }
}

GPtrArray *file_diff_notes(const FileDiff *file)
{
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    if (!content_is_known(file->new))
        g_ptr_array_add(notes, g_strdup_printf("Cannot show this file: %s.", file->new->why));
    else if (!content_is_known(file->old))
        g_ptr_array_add(notes, g_strdup_printf("No hunks, because the earlier version cannot be shown: %s.",
                                               file->old->why));
    else if (file->old->kind == CONTENT_ABSENT && file->new->kind == CONTENT_ABSENT)
        g_ptr_array_add(notes, g_strdup("Git neither tracks this file nor lists it as changed."));
    else
        add_kind_notes(notes, file);
    if (file->approximate)
        g_ptr_array_add(notes, g_strdup("This file was dirty before the slice and that content is gone, so "
                                        "these hunks include the earlier changes."));
    if (file->ignores_space && !file->edits->len && file->old->kind == CONTENT_TEXT &&
        file->new->kind == CONTENT_TEXT && !g_bytes_equal(file->old->bytes, file->new->bytes))
        g_ptr_array_add(notes, g_strdup("Only white space changed."));
    return notes;
}
