/* From a path as some tool wrote it, perhaps on another machine, to a path in this repository. */
#pragma once

#include "core/git/diff.h"
#include "core/store/store.h"

typedef struct {
    Diff *diff;         /* NULL with no repository */
    const Store *store; /* its verdicts tell which commits to look for renames from */
    char *prefix;       /* from the top of the repository to the project: "" or "sub/" */
    GPtrArray *tracked; /* the paths of the diff's new commit; this and the rest are made on demand */
    GPtrArray *paths;
    GHashTable *exact, *suffixes, *renamed;
    GPtrArray *listings; /* git's, from those commits */
    GHashTable *answers[2];
} Places;

void places_clear(Places *places);

/* Every file of the diff's new side, in byte order. */
const GPtrArray *places_all(Places *places);

typedef enum {
    MATCH_WRITTEN, /* relative to the project, as the pipeline writes paths */
    MATCH_SUFFIX,  /* by the longest suffix that names exactly one file */
} PathMatch;

/* NULL for a path that leaves the repository or enters .git, or whose suffix names no one file. */
const char *places_find(Places *places, const char *written, PathMatch match);

/* Whether places_find() got from `written` to `path` through a rename. */
bool places_is_renamed(const Places *places, const char *written, const char *path);
/* `path` as the pipeline would write it. Points into `path`. */
const char *places_in_project(const Places *places, const char *path);
