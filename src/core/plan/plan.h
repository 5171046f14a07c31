/* What a slice promised, each promise against the evidence that the agent gave for it. */
#pragma once

#include "core/pipeline/slice.h"

/* Worst first. Nothing here was verified by a person, so the best there is, is a claim. */
typedef enum {
    COVERAGE_FAILED,
    COVERAGE_NONE,
    COVERAGE_UNKNOWN,
    COVERAGE_CLAIMED,
    COVERAGE_REFERENCE
} Coverage;

typedef struct {
    const char *kind; /* "task", "invariant", ... */
    char *id;
    char *text;         /* what was promised, or NULL */
    char *standing;     /* the evidence, in a sentence */
    const char *caveat; /* what that does not mean, or NULL */
    char *excerpt;      /* from the plan or PRD, or NULL */
    char *source;       /* "path:line" of the excerpt */
    Coverage coverage;
    GPtrArray *expected, *files, *checks; /* strings, borrowed from the state */
} Promise;

typedef struct {
    GPtrArray *promises; /* uncovered first */
    char *plan_note;     /* the plan's path, or why there is none */
    char *backlog_note;  /* NULL when the slice names no sprint */
    bool backlog_blocks; /* there is none, or more than one */
} Plan;

/* `paths` is every file of the repository, relative to its top, which is `prefix` above the project. */
Plan *plan_read(const Slice *slice, const GPtrArray *paths, const char *prefix);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
