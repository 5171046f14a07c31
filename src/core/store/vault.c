#include "core/store/vault.h"

#include "core/base/digest.h"
#include "core/base/file.h"

#include <errno.h>
#include <glib/gstdio.h>

char *vault_directory(const char *store_directory, const char *run_id)
{
    return g_build_filename(store_directory, "contents", run_id ? KEY_OF(run_id).hex : NULL, NULL);
}

static char *content_path(const char *directory, const char *sha256)
{
    bool is_hash = strspn(sha256, "0123456789abcdef") == 64 && !sha256[64];
    return directory && is_hash ? g_build_filename(directory, sha256, NULL) : NULL;
}

GBytes *vault_read(const char *directory, const char *sha256)
{
    g_autofree char *path = content_path(directory, sha256);
    g_autoptr(GBytes) bytes = path ? file_read(path, LIMIT_SOURCE_BYTES, NULL) : NULL;
    return bytes && g_str_equal(digest_bytes(bytes).hex, sha256) ? g_steal_pointer(&bytes) : NULL;
}

bool vault_has(const char *directory, const char *sha256)
{
    g_autofree char *path = content_path(directory, sha256);
    return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

bool vault_write(const char *directory, const char *sha256, GBytes *bytes, GError **error)
{
    g_autofree char *path = content_path(directory, sha256);
    if (g_mkdir_with_parents(directory, 0700) != 0)
        return fail(error, ERROR_CANNOT_RUN, "cannot create %s: %s", directory, g_strerror(errno));
    return g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600,
                                    error);
}

typedef struct {
    char *path;
    FileStamp stamp;
} Kept;

static void clear_kept(gpointer kept)
{
    g_free(((Kept *)kept)->path);
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    gint64 first = ((const Kept *)a)->stamp.modified, second = ((const Kept *)b)->stamp.modified;
    return (first < second) - (first > second);
}

static GArray *list_kept(const char *store_directory, const char *run_id)
{
    GArray *kept = g_array_new(false, false, sizeof(Kept));
    g_array_set_clear_func(kept, clear_kept);
    g_autofree char *all = vault_directory(store_directory, NULL);
    g_autofree char *only = run_id ? vault_directory(store_directory, run_id) : NULL;
    g_autoptr(GPtrArray) runs = file_list(all);
    EACH (const char, run, runs) {
        g_autoptr(GPtrArray) files = !only || g_str_equal(run, only) ? file_list(run) : NULL;
        EACH (const char, file, files)
            g_array_append_vals(kept, &(Kept){.path = g_strdup(file), .stamp = file_stamp(file)}, 1);
    }
    return kept;
}

void vault_trim(const char *store_directory, gint64 bound)
{
    g_autoptr(GArray) kept = list_kept(store_directory, NULL);
    g_array_sort(kept, newest_first);
    for (guint i = 0; i < kept->len; i++) {
        bound -= g_array_index(kept, Kept, i).stamp.size;
        if (bound < 0)
            g_unlink(g_array_index(kept, Kept, i).path);
    }
}

bool vault_forget(guint *files, guint64 *freed, const char *store_directory, const char *run_id,
                  GError **error)
{
    g_autoptr(GArray) kept = list_kept(store_directory, run_id);
    *files = kept->len;
    *freed = 0;
    for (guint i = 0; i < kept->len; i++)
        *freed += (guint64)g_array_index(kept, Kept, i).stamp.size;
    g_autofree char *directory = vault_directory(store_directory, run_id);
    return file_remove_tree(directory, error);
}
