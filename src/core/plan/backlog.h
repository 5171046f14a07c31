/* Which backlog has the last word on a slice's sprint. */
#pragma once

#include "core/pipeline/slice.h"
#include "core/plan/markdown.h"

/* A sentence, or NULL when no sprint is named. `plan` and `prd` may be NULL; see plan_read() for the rest. */
char *backlog_explain(bool *blocks, const Slice *slice, const Markdown *plan, const Markdown *prd,
                      const GPtrArray *paths, const char *prefix);
