/* A findings file speaks of the code as it was scanned. When that code is edited and nobody scans again, the
 * findings' lines are carried through the edits. The scanned content is known if a console was open at the
 * time, or if a verdict was given on that file.  */
#pragma once

#include "core/review/review.h"

/* Carries findings through the edits made since `baselines` (may be NULL) were taken. Returns those for the
 * next load, which are immutable and may be read from another thread. */
GHashTable *drift_watch(Review *review, GHashTable *baselines);
/* Carries the findings of one file from the content that drift_record() kept. */
void drift_recall(Review *review, const char *file_name);
/* Adds to `draft` which content the finding's report is about, unless the store knows. `now` is its file's.
 */
bool drift_record(Draft *draft, Review *review, const Finding *finding, Content *now, GError **error);

/* Whether one record serves for both. */
bool drift_shares_scan(const Finding *a, const Finding *b);

/* The edits to the finding's file since its scan, or NULL if none are known. */
GArray *drift_edits(Review *review, const Finding *finding);
