/* The questions that a reviewer asks of a hunk. They are data: see lenses/ and docs/reviewing.md. */
#pragma once

#include "core/git/diff.h"
#include "core/pipeline/state.h"

typedef struct {
    char *name;
    char *stack;                     /* it applies only in such a package, or NULL */
    GRegex *paths, *lines, *removed; /* each may be NULL, which fits anything */
    GPtrArray *questions;
} Lens;

/* The built-in lenses and the user's. */
GPtrArray *lenses_load(GError **error);

/* Those that fit some edits of a file. `stacks` is from stacks_of(). */
GPtrArray *lenses_for(const GPtrArray *lenses, const FileDiff *file, const Edit *edits, guint count,
                      const GPtrArray *stacks);

/* The stacks (flutter, getx, node, python) of the package that `path` is in. `state` may be NULL. */
GPtrArray *stacks_of(Diff *diff, const char *path, const State *state);

/* The AGENTS.md and CLAUDE.md files above `path`, nearest first. */
GPtrArray *instruction_files(Diff *diff, const char *path);

/* What a removed line was: "guard", "check", "clean-up" or "test". NULL for any other. */
const char *removed_safeguard(Line line);
