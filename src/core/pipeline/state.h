/* A state file of any schema, expanded into one model that points back into the file. */
#pragma once

#include "core/git/listing.h"
#include "core/pipeline/dialect.h"
#include "core/pipeline/report.h"

/* An item of task_evidence, repair_evidence, validation_map, eval_results or proof_refs. */
typedef struct {
    const cJSON *node;
    const char *id;     /* of its task, finding, eval or criterion; NULL when it names none */
    const char *status; /* as its author claims */
    GPtrArray *files;   /* strings, with indexes looked up */
    GPtrArray *checks;
    GPtrArray *cited; /* every file that counts as evidence, under any key */
} Evidence;

typedef enum {
    PROMISE_OBLIGATION,
    PROMISE_INVARIANT,
    PROMISE_SCENARIO,
    PROMISE_RISK,
    PROMISE_LISTS
} PromiseList;

typedef struct {
    Document *document;
    const cJSON *root;
    DialectChoice rules;
    const Dialect *dialect;
    int schema;    /* the one that it is read as */
    bool accepted; /* by this dialect */
    bool direct;   /* the direct executor wrote it */
    bool extended; /* it has revisions and snapshots, unlike a legacy state */
    GPtrArray *files_changed;
    GPtrArray *tasks, *repairs, *validations, *evals, *proofs; /* Evidence */
    const cJSON *promises[PROMISE_LISTS]; /* arrays of objects, or in a compact state of ids */
    Snapshot *baseline, *final;
    GArray *faults; /* StateFault: what was wrong with the compact form */
} State;

typedef struct {
    RuleId rule;
    Place place;
    const char *what, *wanted;
} StateFault;

/* Never fails. `version` is the ledger's, or NULL. */
State *state_read(Document *document, const char *version);
void state_free(State *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(State, state_free)

/* The repairs of a repairer's output, as Evidence. */
GPtrArray *repairs_read(const cJSON *output);

/* One entry of a snapshot, whether an object or a tuple. */
typedef struct {
    const cJSON *path, *status, *sha256;
} EntryParts;

EntryParts snapshot_entry_parts(const cJSON *entry, bool allow_tuple);

/* Entries with no usable path are left out. */
Snapshot *snapshot_read(const cJSON *array, bool allow_tuples);

/* The id of an item of `promises`, or NULL. */
const char *promise_id(const cJSON *item);

/* Obligation id -> the items of validation_map that name it. */
GHashTable *state_validations_by_id(const State *state);

/* Whether all of the file could be read, so that what it lacks is really absent. */
bool state_is_whole(const State *state);
/* Whether the sprint rules apply. */
bool state_declares_sprint(const State *state);
