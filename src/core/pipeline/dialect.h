/* The pipeline's versions, as rows of one table. Nothing else in coldread asks for a version number. */
#pragma once

#include "core/json/json.h"

typedef enum {
    SPRINT_NEVER,
    SPRINT_IF_MENTIONED, /* any sprint key is present, even as null */
    SPRINT_IF_NAMED,     /* sprint_id or sprint_file_path is not null */
} SprintTrigger;

enum { SCHEMA_V1 = 1 << 1, SCHEMA_V2 = 1 << 2, SCHEMA_V3 = 1 << 3 };

typedef struct {
    const char *name;
    const char *since;     /* the first version */
    const char *prefix;    /* of skills and tools */
    const char *directory; /* of runs */
    const char *snapshot_skips;
    unsigned schemas;
    SprintTrigger sprint;
    bool needs_allowed_scope;
    bool status_spoils_handoff; /* asking for the dispatch's status can call a finished executor stalled */
    bool compacts_ledger;
    bool has_acceptance;      /* a packet for a sprint must carry acceptance results */
    bool server_writes_state; /* so some of its values are made up, and there is one heartbeat */
    bool compares_own_paths;  /* and not the whole tree */
    bool allows_unclaimed_repairs;
    bool has_review_cycle; /* and ids in the report */
} Dialect;

extern const Dialect DIALECTS[];
extern const gsize DIALECT_COUNT;

/* The directories of runs, each with a trailing slash, then NULL. */
extern const char *const STATE_DIRECTORIES[];

/* Where one of them starts in `path`, or NULL. */
const char *dialect_find_directory(const char *path);

typedef struct {
    const Dialect *dialect;
    bool is_newer; /* than any version that coldread knows */
    char why[160];
} DialectChoice;

/* `version` is the ledger's and `state` the state file's tree; either may be NULL. */
DialectChoice dialect_choose(const char *path, const char *version, const cJSON *state);

/* The schema that a state declares: 1, 2 or 3, or 0 for any other. `where` may be NULL. */
int dialect_schema_of(const cJSON *state, const cJSON **where);

/* Whether `plan_path` is the stand-in that the server writes when there is no plan. */
bool dialect_plan_is_placeholder(const Dialect *dialect, const char *plan_path);
