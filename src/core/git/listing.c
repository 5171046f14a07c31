#include "core/git/listing.h"

#include "core/base/strings.h"

#include <unistd.h>

Snapshot *snapshot_new(void)
{
    Snapshot *snapshot = g_atomic_rc_box_new(Snapshot);
    *snapshot = (Snapshot){.entries = g_ptr_array_new_with_free_func(g_free),
                           .by_path = set_new(),
                           .strings = g_string_chunk_new(4096)};
    return snapshot;
}

Snapshot *snapshot_ref(Snapshot *snapshot)
{
    return snapshot ? g_atomic_rc_box_acquire(snapshot) : NULL;
}

static void clear_snapshot(gpointer data)
{
    Snapshot *snapshot = data;
    g_ptr_array_unref(snapshot->entries);
    g_hash_table_unref(snapshot->by_path);
    g_string_chunk_free(snapshot->strings);
}

void snapshot_unref(Snapshot *snapshot)
{
    if (snapshot)
        g_atomic_rc_box_release_full(snapshot, clear_snapshot);
}

void snapshot_add(Snapshot *snapshot, Dirt dirt)
{
    const char **strings[] = {&dirt.path, &dirt.sha256, &dirt.shape, &dirt.origin};
    for (gsize i = 0; i < G_N_ELEMENTS(strings); i++)
        if (*strings[i])
            *strings[i] = g_string_chunk_insert(snapshot->strings, *strings[i]);
    Dirt *entry = g_memdup2(&dirt, sizeof dirt);
    g_ptr_array_add(snapshot->entries, entry);
    g_hash_table_insert(snapshot->by_path, (char *)entry->path, entry);
}

const Dirt *snapshot_find(const Snapshot *snapshot, const char *path)
{
    return snapshot ? g_hash_table_lookup(snapshot->by_path, path) : NULL;
}

bool dirt_equal(const Dirt *a, const Dirt *b)
{
    if (!a || !b)
        return a == b;
    return a->status == b->status && g_str_equal(a->path, b->path) && g_strcmp0(a->sha256, b->sha256) == 0 &&
           g_strcmp0(a->shape, b->shape) == 0;
}

void snapshot_delta(GHashTable *paths, const Snapshot *before, const Snapshot *after)
{
    const Snapshot *both[] = {before, after};
    for (gsize i = 0; i < G_N_ELEMENTS(both); i++)
        EACH (const Dirt, dirt, both[i] ? both[i]->entries : NULL)
            if (!dirt_equal(snapshot_find(before, dirt->path), snapshot_find(after, dirt->path)))
                g_hash_table_add(paths, (char *)dirt->path);
}

bool snapshot_equal(const Snapshot *a, const Snapshot *b)
{
    g_autoptr(GHashTable) delta = set_new();
    snapshot_delta(delta, a, b);
    return g_hash_table_size(delta) == 0;
}

bool worktree_hash(Sha256 *out, const char *root, const char *path)
{
    g_autofree char *full = g_build_filename(root, path, NULL);
    if (g_file_test(full, G_FILE_TEST_IS_SYMLINK)) {
        g_autofree char *target = g_file_read_link(full, NULL);
        g_autoptr(GBytes) bytes = g_bytes_new_static(target, target ? strlen(target) : 0);
        *out = digest_bytes(bytes);
        return target != NULL;
    }
    int descriptor = file_open(full, NULL);
    if (descriptor < 0)
        return false;
    bool read = digest_descriptor(out, descriptor);
    close(descriptor);
    return read;
}

GitJob *status_start(const char *directory)
{
    return GIT_JOB(directory, "status", "--porcelain=v1", "-z", "--untracked-files=all");
}

static char status_letter(const char *record)
{
    for (const char *letter = "UDRCAT"; *letter; letter++)
        if (record[0] == *letter || record[1] == *letter)
            return *letter;
    return record[0] == '?' ? 'A' : 'M';
}

static bool is_skipped(const char *path, const char *const *skipped)
{
    while (*skipped && !g_str_has_prefix(path, *skipped))
        skipped++;
    return *skipped != NULL;
}

/* A file written again within the clock's tick keeps its stamp, so only an old stamp vouches for a hash. */
static bool is_settled(FileStamp stamp)
{
    return stamp.changed && stamp.changed / 1000 < g_get_real_time() - 2 * G_TIME_SPAN_SECOND;
}

static void add_hashed(Snapshot *snapshot, Dirt dirt, const char *top, const Snapshot *earlier)
{
    Sha256 hash;
    if (dirt.status != 'D') {
        g_autofree char *full = g_build_filename(top, dirt.path, NULL);
        const Dirt *known = snapshot_find(earlier, dirt.path);
        dirt.stamp = file_stamp(full);
        if (known && dirt.stamp.changed && file_stamp_equal(known->stamp, dirt.stamp) &&
            !g_file_test(full, G_FILE_TEST_IS_SYMLINK))
            dirt.sha256 = known->sha256;
        else if (worktree_hash(&hash, top, dirt.path))
            dirt.sha256 = hash.hex;
        if (!is_settled(dirt.stamp))
            dirt.stamp.changed = 0;
    }
    snapshot_add(snapshot, dirt);
}

Snapshot *status_finish(GitJob *job, const char *top, const char *const *skipped, const Snapshot *earlier,
                        GError **error)
{
    g_autoptr(GBytes) output = git_job_finish(job, error);
    if (!output)
        return NULL;
    Snapshot *snapshot = snapshot_new();
    gsize size;
    const char *text = g_bytes_get_data(output, &size);
    for (gsize at = 0; at + 3 < size && !text[size - 1];) {
        const char *record = text + at;
        at += strlen(record) + 1;
        if (strlen(record) < 4)
            continue;
        Dirt dirt = {.path = record + 3, .status = status_letter(record)};
        if (at < size && strcspn(record, "RC") < 2) {
            dirt.origin = text + at;
            at += strlen(dirt.origin) + 1;
            if (!is_skipped(dirt.origin, skipped))
                snapshot_add(snapshot, (Dirt){.path = dirt.origin, .status = 'D'});
        }
        if (!is_skipped(dirt.path, skipped))
            add_hashed(snapshot, dirt, top, earlier);
    }
    return snapshot;
}

GitJob *committed_start(const char *directory, const ObjectId *base, const ObjectId *head)
{
    g_autofree char *range = g_strconcat(base->hex, "...", head->hex, NULL);
    /* Not -z: the pipeline compares the names as git quotes them. */
    return GIT_JOB(directory, "diff", "--name-status", "--no-relative", range, "--");
}

static char *unquote(const char *printed)
{
    if (*printed != '"' || strlen(printed) < 2)
        return g_strdup(printed);
    g_autoptr(GString) inner = g_string_new_len(printed + 1, (gssize)strlen(printed) - 2);
    /* g_strcompress() knows all of git's escapes but the bell. */
    for (gsize i = 0; i + 1 < inner->len; i++)
        if (inner->str[i] == '\\' && inner->str[++i] == 'a')
            g_string_insert(g_string_erase(inner, (gssize)i, 1), (gssize)i, "007");
    return g_strcompress(inner->str);
}

static void free_committed(gpointer data)
{
    Committed *change = data;
    g_free(change->path);
    g_free(change->printed);
    g_free(change->old_path);
    g_free(change);
}

GPtrArray *committed_finish(GitJob *job, GError **error)
{
    g_autoptr(GBytes) output = git_job_finish(job, error);
    if (!output)
        return NULL;
    GPtrArray *changes = g_ptr_array_new_with_free_func(free_committed);
    g_autofree char *text = g_strndup(str_or(g_bytes_get_data(output, NULL), ""), g_bytes_get_size(output));
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", 3);
        guint count = g_strv_length(fields);
        if (count < 2)
            continue;
        Committed change = {.path = unquote(fields[count - 1]),
                            .printed = g_strdup(fields[count - 1]),
                            .old_path = count == 3 ? unquote(fields[1]) : NULL,
                            .status = *fields[0]};
        g_ptr_array_add(changes, g_memdup2(&change, sizeof change));
    }
    return changes;
}
