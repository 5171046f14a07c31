#include "core/base/memory.h"

#include <sys/mman.h>

enum { HUGE_PAGE = 2 * MEBIBYTE, SMALLEST_BLOCK = 2048, LARGEST_BLOCK = 32 * MEBIBYTE };

void *memory_large(gsize size)
{
    char *block = g_malloc(size);
#ifdef MADV_HUGEPAGE
    if (size >= (gsize)2 * HUGE_PAGE) {
        gsize skip = -GPOINTER_TO_SIZE(block) % HUGE_PAGE;
        madvise(block + skip, (size - skip) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
#endif
    return block;
}

void arena_grow(Arena *arena, gsize size)
{
    gsize usual = CLAMP(arena->block_size, (gsize)SMALLEST_BLOCK, (gsize)LARGEST_BLOCK);
    size = MAX(size, usual);
    arena->next = memory_large(size);
    arena->end = arena->next + size;
    arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    arena->block_size = usual + usual / 2;
}

void arena_clear(Arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    *arena = (Arena){0};
}
