/* What a person can say about findings. Each call is one step in the store, and is undone as one. */
#pragma once

#include "core/review/review.h"

/* A change to one finding. A NULL value clears the person's earlier one. */
typedef struct {
    Finding *finding;
    const char *name;
    const char *value;
    const char *subject; /* for triage_save()'s own use */
} Remark;

/* Saves an array of Remark. `step` receives what store_undo() needs, and is empty if there was nothing to do.
 * Follow each of these calls with review_sync(). */
bool triage_save(Key *step, Review *review, GArray *remarks, GError **error);

static inline GArray *remarks_new(void)
{
    return g_array_new(false, false, sizeof(Remark));
}

void remarks_add(GArray *remarks, Finding *finding, const char *name, const char *value);

/* Adds a confirmed finding. `values` is indexed by Field and needs a file and a line. `key` gets its key. */
bool triage_add(Key *step, Key *key, Review *review, const char *const values[FIELD_COUNT], GError **error);

/* Marks `duplicates` as the same defect as `kept`. */
bool triage_merge(Key *step, Review *review, Finding *kept, const GPtrArray *duplicates, GError **error);

/* Other findings at about the same place that say much the same. */
GPtrArray *triage_duplicates(const Review *review, Finding *finding);

/* A mark that holds only while this very change is what is on screen: that a file was read, or that a
 * question was asked of it. `topic` is NULL for the former. */
bool triage_is_ticked(const Review *review, Diff *diff, const char *path, const char *topic);
bool triage_tick(Key *step, Review *review, Diff *diff, const char *path, const char *topic, bool ticked,
                 GError **error);

/* The changed paths that have no read mark. */
GPtrArray *triage_unread(const Review *review);
