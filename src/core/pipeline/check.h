/* The pipeline's gate, rule for rule. Each function adds to a report and changes nothing else. */
#pragma once

#include "core/pipeline/slice.h"

/* What git knows about the worktree. With neither `status` nor `error`, it has yet to answer. */
typedef struct {
    Repo *repo;
    const Snapshot *status;
    const GError *error;
} GitFacts;

/* One path, against each list that should have it. */
typedef struct {
    char *path;
    bool in_boundary, committed, uncommitted, declared, evidenced;
    bool dirty_before;  /* and unchanged since, so it stays outside */
    bool changed_after; /* the worktree no longer matches worktree_final */
} BoundaryRow;

/* All rules for a state file. Returns the BoundaryRows in byte order, or NULL when the boundary is unknown.
 * `repairs` is the repairer's output, or NULL. */
GPtrArray *check_slice(Report *report, const Slice *slice, const GitFacts *git, Document *repairs);

void check_gate(Report *report, Document *gate);
void check_gate_finding(Report *report, Document *gate, const cJSON *finding, guint index);

/* `slice` may be NULL. */
void check_packet(Report *report, Document *packet, const Slice *slice);

/* The SHA-256 that answers the open slot's challenge. */
bool challenge_answer(Sha256 *out, const Slice *slice, const char *file, GError **error);

/* The verdict that findings of at worst this severity give. */
const char *verdict_for(bool has_blocker, bool has_p2);

bool finding_is_blocker(const cJSON *finding);
bool finding_id_is_valid(const char *trimmed);

/* The parts of check_slice(). */

void check_sprint(Report *report, const Slice *slice);
GPtrArray *check_boundary(Report *report, const Slice *slice, const GitFacts *git);
void check_repair(Report *report, const Slice *slice, const GitFacts *git, Document *repairs);

/* The ids of the evals in the state's sprint file, in byte order. */
GPtrArray *sprint_eval_ids(const Slice *slice, GError **error);

/* Whether `path` is at or under an entry of a policy scope. */
bool scope_covers(const char *entry, const char *path);

/* Appends "; <label>: a, b" for the paths that `set` has and `other` lacks. Returns whether there were any.
 */
bool describe_difference(GString *out, const char *label, GHashTable *set, GHashTable *other);
