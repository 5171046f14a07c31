/* Finding a line again after its file has changed, from an Anchor alone.
 *
 * A line whose text is unique is simply looked up. Any other is located by landmarks: the nearest unique
 * lines above and below it, each with how many copies of the line lay in between. Both sides must point to
 * the same line, or there is no answer: a verdict on the wrong twin is worse than none. */
#pragma once

#include "core/git/content.h"
#include "core/store/store.h"

/* A file's lines by their text. */
typedef struct LineIndex LineIndex;

LineIndex *line_index_new(Content *content);
void line_index_free(LineIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineIndex, line_index_free)

/* Of `count` lines from `first` on, less trailing white space. Zero when `first` is not in the file. */
guint64 lines_digest(const Content *content, guint first, guint count);

/* Fills in the members of `anchor` that describe the code at `anchor->line`. Its strings go to `strings`. */
void anchor_describe(Anchor *anchor, LineIndex *index, guint extra_lines, GStringChunk *strings);

typedef struct {
    guint line;      /* zero when it is gone, changed or ambiguous */
    bool doubtful;   /* the text is there, but in other surroundings */
    guint low, high; /* if it was changed, its replacement lies strictly between these */
} Whereabouts;

Whereabouts anchor_locate(const Anchor *anchor, LineIndex *index);

/* Whether this file, under whatever name, has most of the anchor's surroundings. */
bool anchor_resembles(const Anchor *anchor, LineIndex *index);
