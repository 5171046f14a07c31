#include "core/base/file.h"

#include "core/base/arena.h"
#include "core/base/strings.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

FileStamp file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (FileStamp){0};
    return (FileStamp){
        .modified = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000,
        .changed = status.st_ctim.tv_sec * G_USEC_PER_SEC * 1000 + status.st_ctim.tv_nsec,
        .size = status.st_size,
        .inode = status.st_ino,
    };
}

bool file_stamp_equal(FileStamp a, FileStamp b)
{
    return a.modified == b.modified && a.changed == b.changed && a.size == b.size && a.inode == b.inode;
}

static bool cannot_read(GError **error, const char *name, const char *why)
{
    return fail(error, ERROR_CANNOT_RUN, "cannot read %s: %s", name, why);
}

int file_open(const char *path, GError **error)
{
    struct stat status;
    /* Looked at before it is opened, since opening a device can have effects. */
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        cannot_read(error, path, S_ISDIR(status.st_mode) ? "it is a directory" : "it is not a regular file");
        return -1;
    }
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        cannot_read(error, path, g_strerror(errno));
    return descriptor;
}

GBytes *file_read_descriptor(int descriptor, const char *name, gsize limit, GError **error)
{
    struct stat status;
    gsize expected = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? (gsize)status.st_size : 0;
    gsize size = 0, capacity = expected <= limit ? expected + 2 : 0;
    char *data = bulk_alloc(capacity);
    while (expected <= limit && size <= limit) {
        if (size + 1 == capacity) {
            capacity = MIN(MAX(capacity * 2, 1 << 16), limit + 2);
            data = g_realloc(data, capacity);
        }
        ssize_t count = read(descriptor, data + size, capacity - size - 1);
        if (count == 0) {
            data[size] = '\0';
            return g_bytes_new_take(data, size);
        }
        if (count < 0 && errno != EINTR) {
            cannot_read(error, name, g_strerror(errno));
            g_free(data);
            return NULL;
        }
        size += (gsize)MAX(count, 0);
    }
    g_free(data);
    fail(error, ERROR_CANNOT_RUN, "cannot read %s: it is larger than the limit of %zu MiB", name,
         limit / MEBIBYTE);
    return NULL;
}

GBytes *file_read(const char *path, gsize limit, GError **error)
{
    int descriptor = file_open(path, error);
    if (descriptor < 0)
        return NULL;
    GBytes *bytes = file_read_descriptor(descriptor, path, limit, error);
    close(descriptor);
    return bytes;
}

char *file_real_path(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_str_equal(parent, path) || strlen(path) >= PATH_MAX)
        return g_strdup(path);
    g_autofree char *real_parent = file_real_path(parent);
    return g_canonicalize_filename(path_name(path), real_parent);
}

char *file_resolve_inside(const char *root, const char *path, GError **error)
{
    g_autofree char *written = g_canonicalize_filename(path, root);
    g_autofree char *real = file_real_path(written);
    const char *inside = path_below(root, real);
    if (!inside || path_enters_git(inside))
        cannot_read(error, path, inside ? "it is inside .git" : "it leads outside the repository");
    else if (!g_file_test(real, G_FILE_TEST_EXISTS))
        cannot_read(error, path, g_strerror(ENOENT));
    else
        return g_steal_pointer(&real);
    return NULL;
}

GBytes *file_read_inside(const char *root, const char *path, gsize limit, GError **error)
{
    g_autofree char *real = file_resolve_inside(root, path, error);
    return real ? file_read(real, limit, error) : NULL;
}

GPtrArray *file_list(const char *directory)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        g_ptr_array_add(paths, g_build_filename(directory, name, NULL));
    strings_sort(paths);
    return paths;
}

bool file_remove_tree(const char *path, GError **error)
{
    g_autoptr(GPtrArray) entries = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : file_list(path);
    EACH (const char, entry, entries)
        if (!file_remove_tree(entry, error))
            return false;
    return g_remove(path) == 0 || errno == ENOENT ||
           fail(error, ERROR_CANNOT_RUN, "cannot delete %s: %s", path, g_strerror(errno));
}

char *path_normalize(const char *path)
{
    bool absolute = *path == '/' || *path == '\\';
    GString *out = g_string_new(absolute ? "/" : "");
    gsize floor = out->len; /* `..` takes nothing from before here */
    for (const char *part = path; *part;) {
        gsize length = strcspn(part, "/\\");
        bool up = length == 2 && part[0] == '.' && part[1] == '.';
        if (up && out->len > floor) {
            const char *slash = g_strrstr_len(out->str, (gssize)out->len - 1, "/");
            g_string_truncate(out, slash ? (gsize)(slash - out->str) + 1 : 0);
        } else if (length && !(length == 1 && *part == '.') && !(up && absolute)) {
            g_string_append_c(g_string_append_len(out, part, (gssize)length), '/');
            floor = up ? out->len : floor;
        }
        part += length + (part[length] != '\0');
    }
    if (!out->len)
        g_string_assign(out, "./");
    if (out->len > 1 && !g_str_has_suffix(path, "/") && !g_str_has_suffix(path, "\\"))
        g_string_truncate(out, out->len - 1);
    return g_string_free(out, false);
}

bool path_leaves_root(const char *normalized)
{
    return *normalized == '/' || g_str_equal(normalized, "..") || g_str_has_prefix(normalized, "../");
}

bool path_enters_git(const char *normalized)
{
    for (const char *part = normalized; part; part = strchr(part, '/')) {
        part += *part == '/';
        if (g_ascii_strncasecmp(part, ".git", 4) == 0 && (part[4] == '/' || part[4] == '\0'))
            return true;
    }
    return false;
}

const char *path_below(const char *directory, const char *path)
{
    gsize length = strlen(directory);
    length -= length && directory[length - 1] == '/';
    if (strncmp(path, directory, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
