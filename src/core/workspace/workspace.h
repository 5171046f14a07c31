/* Everything that a request means, loaded at one moment. It is all that the command line and the console
 * open.
 *
 * One thread loads a workspace and one then uses it. It changes only by filling its caches and by taking in
 * what the store has gained. */
#pragma once

#include "core/pipeline/check.h"
#include "core/repair/walk.h"
#include "core/workspace/inputs.h"

typedef enum {
    NEED_REVIEW = 1 << 0, /* the diff, the store, the findings and the repair walk */
    NEED_GIT = 1 << 1,    /* git's listings; without them the diff goes by what the state declares */
    NEED_CHECKS = 1 << 2,
    NEED_RUNS = 1 << 3,
    NEED_KEEPING = 1 << 4, /* keep what the pipeline will forget */
    NEED_PATHS = 1 << 5,   /* list the repository's files */
    NEED_HASTE = 1 << 6, /* make do with the earlier workspace's `git status`, and leave its rules pending */
    NEED_EVERY_WARNING = 1 << 7, /* even one that takes reading thousands of files */
    NEED_ALL = NEED_REVIEW | NEED_GIT | NEED_CHECKS | NEED_RUNS | NEED_KEEPING | NEED_PATHS,
} Need;

typedef struct {
    unsigned needs;
    Inputs inputs;
    Sources sources;        /* its repo is NULL when there is none */
    GError *git_error;      /* why there is no repository, or no status */
    GError *refusal;        /* why the request cannot be met as it was made */
    gint64 status_cost;     /* microseconds that `git status` took */
    const char *skipped[3]; /* what that listing leaves out */

    Slice *slice; /* this and the rest are NULL when there is none, or no need */
    Diff *diff;
    char *range; /* what the diff spans, for people */
    GPtrArray *tracked;
    Store *store;
    Review *review;
    GHashTable *baselines; /* see review/drift.h */
    Rounds rounds;
    Walk *walk;
    Report *report;
    GPtrArray *boundary; /* BoundaryRow */

    GPtrArray *problems;    /* sentences about what is wrong or missing, worst first */
    char *unread_output;    /* what the running validator saved beside the state, if that was not named */
    GPtrArray *news;        /* sentences about what was kept */
    GHashTable *git_stamps; /* path -> FileStamp, of the files that tell when HEAD moves */
} Workspace;

/* Never fails. `needs` is a set of Need, and `earlier` may be NULL. */
Workspace *workspace_load(Request *request, unsigned needs, const Workspace *earlier);
Workspace *workspace_ref(Workspace *workspace);
void workspace_unref(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_unref)

/* Whether git has answered, so that nothing in it is provisional. */
bool workspace_is_complete(const Workspace *workspace);

/* The slice's run, else the one that was named, else NULL. */
const Run *workspace_run(const Workspace *workspace);

/* A run that holds the lock, or would once its ledger was mended; or NULL. */
const Run *workspace_lock_holder(const Workspace *workspace);

typedef enum {
    STANDING_NOTHING, /* to check */
    STANDING_CHECKING,
    STANDING_VALID,
    STANDING_NO_GATE, /* only SARIF or reports are loaded */
    STANDING_UNCHECKED,
    STANDING_VIOLATED,
    STANDING_MOVED_ON,  /* it passed, and only later changes make it fail now */
    STANDING_REPAIRING, /* it fails only as any slice does in the middle of a repair */
} Standing;

Standing workspace_standing(const Workspace *workspace);

/* Fills in `report` and `boundary`. Part of loading. */
void workspace_check(Workspace *workspace);
