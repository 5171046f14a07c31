/* A run's ledger, and the diagnosis that follows from it at a given moment. */
#pragma once

#include "core/base/clock.h"
#include "core/pipeline/dialect.h"
#include "core/pipeline/document.h"

/* The cJSON members are NULL where the ledger has nothing, or null. */
typedef struct {
    Document *document;
    char *directory;
    char *root;  /* of its project */
    char *fault; /* why it is corrupt, or NULL */
    const char *id, *version, *mode;
    const Dialect *dialect;
    Instant created, updated;
    const cJSON *data, *dispatch, *cycle;
    const char *phase; /* the active dispatch's */
    const char *cycle_status;
    const cJSON *active; /* the dispatch that holds the lock */
    const cJSON *liveness;
    const cJSON *slot; /* the open validator slot */
    const cJSON *repair_slot;
} Run;

/* Never fails. `root` serves when the ledger's path does not tell. */
Run *run_read(Document *ledger, const char *root);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

typedef enum {
    RUN_CORRUPT,
    RUN_FAILED,
    RUN_STALLED,
    RUN_BLOCKED,
    RUN_VALIDATING,
    RUN_REPAIR_REQUIRED,
    RUN_REPAIRING,
    RUN_AWAITING_RETRY,
    RUN_REPAIR_CLOSED,
    RUN_REVIEWING,
    RUN_PLANNING,
    RUN_COMPLETE,
    RUN_PASSED,
    RUN_AWAITING_VALIDATOR,
    RUN_EXECUTING,
    RUN_IDLE,
    RUN_STATE_COUNT,
} RunState;

typedef struct {
    RunState state;
    const char *cause;
    bool holds_lock;
    bool overdue;       /* past its deadline, though the pipeline has not recorded a stall */
    Instant deadline;   /* of the executor; zero when none is running */
    const cJSON *event; /* the gate result or validator event behind `blocked` or `failed` */
} Diagnosis;

Diagnosis run_diagnose(const Run *run, Instant now);

/* The gate result with the greatest timestamp, or NULL. */
const cJSON *run_latest_gate(const Run *run);

const char *run_state_name(RunState state);

/* For people: "repair required", or "overdue" where a missed deadline is no proof of a stall. */
const char *run_state_label(const Run *run, const Diagnosis *diagnosis);

bool run_state_needs_attention(RunState state);

/* Whether it holds the lock, or its validator cycle is under way. */
bool run_is_active(const Run *run);
bool run_cycle_passed(const Run *run);

/* The state file that it last named, as the ledger spells it, or NULL. */
const char *run_state_path(const Run *run);

/* Whether `written`, a path in this ledger, is the file at `path` beside it. */
bool run_names_file(const char *written, const char *path);

/* Which validator wrote the packet that the ledger holds: 1 or 2. */
int run_packet_attempt(const Run *run);

/* Whether the cycle's latest repair answers the slice review, and not the validator. */
bool run_repairs_review(const Run *run);

int run_challenge_failures(const Run *run);

/* The id of the run that a LOCK_CONFLICT refusal of this one named, or NULL. */
char *run_refused_by(const Run *run);

/* The run among `runs` whose lock would refuse this one, which may be itself, or NULL. */
const Run *run_lock_holder(const GPtrArray *runs, const Run *run);
