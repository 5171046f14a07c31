#include "core/base/arena.h"

#include <stdint.h>
#include <sys/mman.h>

enum { SMALLEST_BLOCK = 2048, LARGEST_BLOCK = 32 * MEBIBYTE, HUGE_PAGE = 2 * MEBIBYTE };

void *bulk_alloc(gsize size)
{
    char *block = g_malloc(size);
#ifdef MADV_HUGEPAGE
    /* With small pages, a quarter of the time for a large file goes on page faults. */
    if (size >= (gsize)8 * HUGE_PAGE)
        madvise(block + -(uintptr_t)block % HUGE_PAGE, size - HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return block;
}

void arena_grow(Arena *arena, gsize size)
{
    gsize usual = CLAMP(arena->block_size, (gsize)SMALLEST_BLOCK, (gsize)LARGEST_BLOCK);
    size = MAX(size, usual);
    arena->next = bulk_alloc(size);
    arena->end = arena->next + size;
    arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    arena->block_size = usual + usual / 2;
}

void arena_clear(Arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    *arena = (Arena){0};
}
