#include "core/base/arena.h"

enum { SMALLEST_BLOCK = 2048, LARGEST_BLOCK = 32 * MEBIBYTE };

void arena_grow(Arena *arena, gsize size)
{
    gsize usual = CLAMP(arena->block_size, (gsize)SMALLEST_BLOCK, (gsize)LARGEST_BLOCK);
    size = MAX(size, usual);
    arena->next = g_malloc(size);
    arena->end = arena->next + size;
    arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    arena->block_size = usual + usual / 2;
}

void arena_clear(Arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    *arena = (Arena){0};
}
