/* A diagnosis in plain English: what happened, whose turn it is, and what to do. */
#pragma once

#include "core/pipeline/run.h"

typedef struct {
    char *text;
    char *call; /* the tool's name and its JSON arguments, or NULL */
} Step;

typedef struct {
    char *sentence;
    const char *turn;
    GPtrArray *steps; /* Step */
} Advice;

/* `runs` is every run of the project, for who holds the lock. */
Advice *advice_for(const Run *run, const GPtrArray *runs, Instant now);
void advice_free(Advice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Advice, advice_free)

/* Sentences about what the ledger claims and nothing backs. `state` is the tree of its state file, or NULL.
 */
GPtrArray *run_contradictions(const Run *run, const cJSON *state);

/* The path beside the ledger of the state file that the run last named, or NULL. */
char *run_state_file(const Run *run);

typedef enum {
    STAGE_PENDING,
    STAGE_CURRENT,
    STAGE_DONE,
    STAGE_FAILED,
    STAGE_STUCK,
    STAGE_SKIPPED
} StageState;

typedef struct {
    const char *name;
    StageState state;
} Stage;

/* An array of Stage, for the run's mode. */
GArray *run_stages(const Run *run, const Diagnosis *diagnosis);
