/* File contents that the pipeline records only by hash, kept by run so that one run's can be forgotten. */
#pragma once

#include "core/base/base.h"

enum { VAULT_BYTES = 256 * MEBIBYTE };

/* The directory for one run's contents; with "" for what analyzers scanned; with NULL, the one that holds
 * all. */
char *vault_directory(const char *store_directory, const char *run_id);

/* `directory` may be NULL. Content that no longer has its hash counts as absent. */
GBytes *vault_read(const char *directory, const char *sha256);
bool vault_has(const char *directory, const char *sha256);
bool vault_write(const char *directory, const char *sha256, GBytes *bytes, GError **error);

/* Deletes the oldest contents until the rest fit in `bound` bytes. */
void vault_trim(const char *store_directory, gint64 bound);

/* Deletes one run's contents, or all. `freed` is their size. */
bool vault_forget(guint *files, guint64 *freed, const char *store_directory, const char *run_id,
                  GError **error);
