/* Reading files that others control: never past a limit, never outside the project, never blocking. */
#pragma once

#include "core/base/base.h"

/* Enough of stat() to tell that a file changed. All zero when it does not exist. */
typedef struct {
    gint64 modified; /* microseconds since 1970 */
    gint64 changed;  /* nanoseconds; catches a rewrite that puts the old time back */
    gint64 size;
    guint64 inode;
} FileStamp;

FileStamp file_stamp(const char *path);
bool file_stamp_equal(FileStamp a, FileStamp b);

/* Opens a regular file for reading, or returns -1. A pipe or a device is refused. */
int file_open(const char *path, GError **error);

/* In all bytes returned here, a NUL follows the last one. */
GBytes *file_read(const char *path, gsize limit, GError **error);
GBytes *file_read_descriptor(int descriptor, const char *name, gsize limit, GError **error);

/* The real path of `path` (relative to `root`, or absolute), unless it is missing, or leads out of `root` or
 * into .git. `root` must be a real path itself. */
char *file_resolve_inside(const char *root, const char *path, GError **error);
GBytes *file_read_inside(const char *root, const char *path, gsize limit, GError **error);

/* `path` with its links resolved as far as it exists. */
char *file_real_path(const char *path);

/* The entries of a directory as full paths, in byte order. Empty when it cannot be listed. */
GPtrArray *file_list(const char *directory);

/* Deletes a file, or a directory with all in it. Links are not followed. */
bool file_remove_tree(const char *path, GError **error);

/* The pipeline's reading of a path: `\` is `/`, and `.`, `..` and doubled slashes are folded. */
char *path_normalize(const char *path);
bool path_leaves_root(const char *normalized);
bool path_enters_git(const char *normalized);

/* What follows `directory/` in `path`, "" when they are the same, else NULL. Points into `path`. */
const char *path_below(const char *directory, const char *path);

/* What follows the last slash. Points into `path`. */
const char *path_name(const char *path);
