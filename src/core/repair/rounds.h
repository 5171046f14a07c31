/* The slice before and after each of its repairs, as far as that can be known. */
#pragma once

#include "core/git/diff.h"
#include "core/repair/keeper.h"

typedef enum {
    BEFORE_LOST,
    BEFORE_INFERRED, /* from the times of commits; what was uncommitted is unknown */
    BEFORE_RECORDED, /* by the ledger, or kept by the store */
} Provenance;

typedef struct {
    bool required; /* a repair was asked for */
    bool began;
    bool running;
    Provenance provenance;
    const char *obstacle; /* why nothing can be worked out for now, or NULL */
    Version before;
    Snapshot *dirt;
    Diff *seen;   /* the slice as the validator or reviewer saw it; NULL when lost, or no repair began */
    Diff *repair; /* the repair alone; NULL likewise */
} RepairRound;

typedef struct {
    RepairRound of[ROUND_COUNT];
} Rounds;

/* `whole` is the slice's diff. Unless `may_wait` is set, git is not asked, and `repair` stays NULL. */
void rounds_read(Rounds *rounds, const Slice *slice, const Store *store, Diff *whole, bool may_wait);
void rounds_clear(Rounds *rounds);

/* A sentence on what is not known about a repair's changes, or NULL. */
const char *round_caveat(const RepairRound *round);
