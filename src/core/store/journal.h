/* The append-only file under the store: one checksummed JSON record per line. See docs/store.md. */
#pragma once

#include "core/json/json.h"

enum { JOURNAL_FORMAT = 1 };

typedef struct {
    char *directory;
    char *path;
    gint64 offset;       /* how far it has been read */
    gint64 size;         /* of the file when it was last read; a torn tail lies between the two */
    guint damaged;       /* stretches that held no whole record */
    gint64 first_damage; /* the offset of the first */
} Journal;

void journal_init(Journal *journal, const char *directory);
void journal_clear(Journal *journal);

typedef void JournalReader(const cJSON *record, gpointer data);

/* Hands over each record that was added since the last call. A missing file is an empty one, and one of a
 * newer format is refused. */
bool journal_read(Journal *journal, JournalReader *reader, gpointer data, GError **error);

/* Whether an append can be expected to work, found without writing. */
bool journal_is_writable(const Journal *journal, GError **error);

/* Adds `object`, the text of a JSON object with at least one member, and returns once it is on disk. */
bool journal_append(const Journal *journal, const GString *object, GError **error);
