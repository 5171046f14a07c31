/* Many small blocks that are freed together. */
#pragma once

#include "core/base/base.h"

/* A zeroed Arena is empty and ready. */
typedef struct {
    char *next, *end;
    gsize block_size; /* of the next block; set it when the total is roughly known */
    GSList *blocks;
} Arena;

/* g_malloc(), for a block that may be many megabytes and will be filled. */
void *bulk_alloc(gsize size);

void arena_grow(Arena *arena, gsize size);
void arena_clear(Arena *arena);

static inline void *arena_alloc(Arena *arena, gsize size)
{
    size = (size + 7) & ~(gsize)7;
    if (!arena->next || (gsize)(arena->end - arena->next) < size)
        arena_grow(arena, size);
    void *block = arena->next;
    arena->next += size;
    return block;
}
