/* The files built into the binary (themes, lenses, the demo), and the user's own beside them. */
#pragma once

#include "core/base/base.h"

/* A built-in file, by its path in the source tree, or NULL. A NUL follows its last byte. */
GBytes *assets_read(const char *path);

/* The names in a built-in folder, in byte order. Those of folders end in a slash. */
GPtrArray *assets_list(const char *folder);

/* An INI file that remembers its text, so that a fault in it can name the line. */
typedef struct {
    GKeyFile *keys;
    char *name;
    char **lines;
} Ini;

/* The user's `path` under $XDG_CONFIG_HOME/coldread if there is one, else the built-in file. With neither,
 * the result is empty. */
Ini *ini_load(const char *path, GError **error);
void ini_free(Ini *ini);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ini, ini_free)

/* The names, less `suffix`, of the built-in and the user's files in `folder`, in byte order. */
GPtrArray *ini_names(const char *folder, const char *suffix);

/* The value as written, or NULL. */
char *ini_get(const Ini *ini, const char *group, const char *key);

/* As fail(), with "file:line: " before the message. `key` is NULL for the group's own line. */
bool ini_fail(GError **error, const Ini *ini, const char *group, const char *key, const char *format, ...)
    G_GNUC_PRINTF(5, 6);
