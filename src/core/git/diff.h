/* What changed between two versions. The list of paths is made at once, and hunks only when asked for. */
#pragma once

#include "core/git/version.h"

typedef struct {
    const char *path;
    const char *old_path; /* of a rename or copy, else NULL */
    guint index;
    bool committed, uncommitted;
} Change;

typedef struct {
    Sources *sources;
    Version old, new;
    /* When the old side's uncommitted content is gone, compare with its commit, and say so. */
    bool may_approximate;
    bool lacks_old_side; /* its commit is not known, so a file that looks unchanged may not be */
    GPtrArray *changes;  /* Change, by path */
    GHashTable *by_path;
    GHashTable *cache;
    GStringChunk *strings;
} Diff;

typedef struct {
    char *path;
    char *old_path;
    Content *old, *new;
    GArray *edits; /* Edit */
    guint added, removed;
    bool approximate; /* it includes changes that were there before */
    bool ignores_space;
} FileDiff;

/* `committed` is git's listing between the two commits, or NULL when there is none yet. */
Diff *diff_new(Sources *sources, Version old, Version new, const GPtrArray *committed);

/* As diff_new(), for paths that someone else names. Those that git cannot show are still listed. */
Diff *diff_of_paths(Sources *sources, Version old, Version new, const GPtrArray *paths);

void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

/* NULL for a path that did not change. */
const Change *diff_change(const Diff *diff, const char *path);

/* Any path will do: one that did not change has the same content on both sides. Unref the result. */
FileDiff *diff_file(Diff *diff, const char *path, bool ignore_space);
void file_diff_unref(FileDiff *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileDiff, file_diff_unref)

/* The new side alone, which is cheaper. */
Content *diff_new_content(Diff *diff, const char *path);

/* Its blob's id, where that is known without reading it; else empty. */
ObjectId diff_new_blob(Diff *diff, const char *path);
/* 'A', 'D', 'R', 'T' or 'M'; ' ' when nothing differs, and '?' when a side is unknown. */
char file_diff_letter(const FileDiff *file);

/* Sentences for all that hunks cannot show: a rename, a mode, binary or lost content. */
GPtrArray *file_diff_notes(const FileDiff *file);
