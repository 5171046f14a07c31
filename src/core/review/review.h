/* All loaded findings, placed in the repository and joined with what the store says about them. */
#pragma once

#include "core/base/arena.h"
#include "core/pipeline/slice.h"
#include "core/review/finding.h"
#include "core/review/places.h"

typedef struct {
    GPtrArray *findings; /* in input order; then those that people added; then the gone */
    GPtrArray *origins;
    GPtrArray *problems; /* sentences about what could not be read */
    bool over_limit;     /* there were more findings than were read */
    Store *store;        /* borrowed, like the slice and the diffs */
    const Slice *slice;  /* may be NULL */
    Places places;
    Key scope; /* of what people add and tick here */

    GHashTable *by_file; /* path, or the name as written -> findings */
    GHashTable *by_key;  /* findings of the run */
    GHashTable *by_subject;
    GHashTable *tasks; /* path -> task, on demand */
    Origin *person, *gone;
    GPtrArray *unloaded; /* P0s and P1s that stand against the slice, in files that were not named */
    Key version;         /* of the slice's state file, or empty */
    GHashTable *scanned; /* see drift.h */
    char *last_path;     /* see review_content() */
    Content *last_content;
    GPtrArray *unmeasured; /* the files for review_measure(), and how many it has been through */
    guint measured;
    GStringChunk *strings;
    Arena arena;
} Review;

/* `diff` and `slice` may be NULL. `scope` names what is under review when there is no slice. */
Review *review_new(Store *store, Diff *diff, const Slice *slice, const char *scope);
void review_free(Review *review);

/* Joins the findings with the store. Call it once, after importing. With `watches`, it returns the
 * `baselines` for the next load: see drift.h. */
GHashTable *review_settle(Review *review, bool watches, GHashTable *baselines);

/* Takes in what the store has gained since. True when findings came, went or may sort differently. */
bool review_sync(Review *review);

const char *review_key(Review *review, Finding *finding);

/* Works out every key, which is faster than asking for each in turn. */
void review_find_keys(Review *review);
/* The one finding that a prefix of a key, or an id, names. */
Finding *review_find(Review *review, const char *name, GError **error);

/* The same finding in a review that was loaded later, or NULL. */
Finding *review_counterpart(Review *review, Review *earlier, Finding *finding);

/* The findings in a file, or NULL. */
const GPtrArray *review_in_file(const Review *review, const char *path);

/* A file as the slice has it, until the next call. There must be a diff. */
Content *review_content(Review *review, const char *path);
/* The same for any of its diffs. Unref the result. */
Content *review_content_in(Review *review, Diff *diff, const char *path);
/* The finding that this one was merged into, or NULL. */
Finding *review_merged_into(const Review *review, const Finding *finding);

/* Its task; else the one whose evidence cites its file; else the slice's name; else NULL. */
const char *review_task(Review *review, Finding *finding);

/* Its line in the slice as it stands, carried through any repair since. */
guint review_current_line(Review *review, const Finding *finding);

/* Why its line cannot be shown, as a sentence; NULL if it can, or if file_diff_notes() says why not. */
char *review_why_unplaced(Finding *finding);

/* How its line lies to the changes. */
Reach finding_reach(Finding *finding);

/* Works out every finding's reach, until the monotonic time `deadline`. True when all are done. */
bool review_measure(Review *review, gint64 deadline);

typedef struct {
    guint triaged, total;
} Progress;

Progress review_progress(const Review *review);

/* For importers: a new origin, and a finding of it. NULL once the limit on findings is reached. */
Origin *review_add_origin(Review *review, Origin origin);
Finding *review_add(Review *review, const Origin *origin, const cJSON *node);

/* Takes `text`, which may be NULL, and returns a copy that lives as long as the review. */
const char *review_keep(Review *review, char *text);

/* The name under which `by_file` has it. */
const char *finding_file_name(const Finding *finding);
/* The keys of a table by file name, in the order in which the files are fastest to read. */
GPtrArray *review_reading_order(const Review *review, GHashTable *by_file);
