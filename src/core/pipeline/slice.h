/* A state file with its ledger and what git says about its revisions. */
#pragma once

#include "core/pipeline/run.h"
#include "core/pipeline/state.h"

typedef struct {
    State *state;
    const Run *run; /* borrowed; NULL when no ledger is beside it */
    char *root;     /* of its project */
    char *path;     /* as the pipeline names it */
    const char *run_id, *name;
    Key identity;              /* tells it from a slice of the same name in an earlier run of the same id */
    ObjectId base, head, fork; /* `fork` is their merge base; each is empty when unknown */
    GitJob *listing;
    GPtrArray *committed; /* Committed; NULL until git has answered */
    GError *listing_error;
} Slice;

Slice *slice_new(Document *state, const Run *run, const char *root);
void slice_free(Slice *slice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slice, slice_free)

/* Has git list the committed changes meanwhile, if the revisions are full ids and so need no resolving. */
void slice_start_listing(Slice *slice);
void slice_resolve(Slice *slice, Repo *repo);

/* `earlier` may be NULL. Its listing serves if its revisions are the same. */
void slice_finish_listing(Slice *slice, const Slice *earlier);

/* Whether the ledger's value at `keys`, under its validator cycle, is this state file's path. */
bool slice_is_named_by(const Slice *slice, const char *keys);

/* Its run, if the validator cycle is about this slice. */
const Run *slice_cycle_run(const Slice *slice);

/* Whether the ledger records that a validator passed it. */
bool slice_has_passed(const Slice *slice);
