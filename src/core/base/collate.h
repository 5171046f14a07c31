/* The pipeline's sort order: JavaScript's localeCompare, which is ICU's root collation. */
#pragma once

#include "core/base/base.h"

/* Loads ICU, which takes a millisecond. Call it beside slow work to have that out of the way. */
void collate_prepare(void);

int collate(const char *a, const char *b);

/* Maps each member of the set `strings` to its place in the order. Strings that tie share a place. */
void collate_rank(GHashTable *strings);
