/* What people said and what was kept, folded from the journal. One thread at a time may use a Store. */
#pragma once

#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/json/write.h"
#include "core/store/journal.h"

/* Where a finding stood when a person judged it: enough to find it again after the code has moved. */
typedef struct {
    const char *scope;  /* the tool or file that reported it */
    const char *slice;  /* key of the slice and its state file, as they were */
    const char *family; /* key of its tool, rule and message */
    const char *report; /* key of the findings file's bytes */
    const char *path;
    const char *head;                  /* the commit that was checked out */
    const char *blob;                  /* empty when the file could not be read */
    const char *text;                  /* key of the flagged line */
    const char *flagged;               /* key of all the flagged lines */
    const char *above, *below;         /* landmarks: see review/anchor.h */
    const char *before, *code, *after; /* the lines themselves, for people */
    const char *title, *severity;
    guint line, reported_line, column;
    guint occurrences; /* of the flagged line's text in the file */
    guint twins;       /* findings of this family in the file */
    guint rank, ranks; /* its place among those on the same line, and their number */
} Anchor;

/* One write to the journal, which is undone as a whole. */
typedef struct {
    const char *id;
    const char *by;
    Instant at;
    bool undone;
    GPtrArray *subjects;
} Batch;

typedef struct Event {
    struct Event *earlier;
    const Batch *batch;
    const char *name;
    const char *value; /* NULL clears it */
    const Anchor *anchor;
} Event;

/* Something that values are recorded about: a finding, a repair, a file, a kept packet. */
typedef struct {
    const char *id;
    Event *latest;
} Subject;

typedef struct {
    Journal journal;
    GError *read_only; /* why nothing can be saved, or NULL */
    bool unreadable;   /* and what was saved is unknown */
    char *user;
    GPtrArray *subjects; /* oldest first */
    GPtrArray *touched;  /* subjects that changed; whoever catches up empties it */
    GHashTable *by_id, *batches;
    struct StoreMemory *memory;
} Store;

/* Never fails. With no directory, or one that cannot be used, the store is read-only and says why. */
Store *store_open(const char *directory, const char *user, const GError *why_none);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

char *store_directory(const char *git_common_directory);

/* Reads what this or another process has added. */
void store_refresh(Store *store);

/* A sentence about damaged records, or NULL. */
char *store_damage(const Store *store);

Subject *store_find(const Store *store, const char *id);

/* These take a NULL subject, and skip what was undone. */
const Event *subject_event(const Subject *subject, const char *name);
const char *subject_value(const Subject *subject, const char *name);
const Anchor *subject_anchor(const Subject *subject);
bool subject_is_empty(const Subject *subject);

/* Changes that are saved together. Start from a zeroed one. */
typedef struct {
    JsonWriter writer;
    Key id;
    guint count;
} Draft;

void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

/* `anchor` may be NULL, to keep the one that the subject has. */
void draft_set(Draft *draft, const char *subject, const char *name, const char *value, const Anchor *anchor);

/* Returns once the changes are on disk and in `store`. `draft->id` then names them for store_undo(). */
bool store_save(Store *store, Draft *draft, GError **error);
bool store_undo(Store *store, const char *batch, GError **error);
