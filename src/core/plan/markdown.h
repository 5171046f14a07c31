/* Finding things in the pipeline's Markdown documents: plans, PRDs and backlogs. */
#pragma once

#include "core/base/base.h"

typedef struct {
    char *path; /* relative to the project */
    char **lines;
    guint count;
    guint8 *levels; /* of each line's heading; 0 for other lines, and inside a fence */
} Markdown;

/* Lines [first, end). Empty when the thing was not found. */
typedef struct {
    guint first, end;
} Passage;

Markdown *markdown_parse(const char *path, GBytes *bytes);
Markdown *markdown_read(const char *root, const char *path, GError **error);
void markdown_free(Markdown *markdown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Markdown, markdown_free)

/* A heading's text, without its hashes. */
const char *markdown_heading(const Markdown *markdown, guint line);

/* The heading at `line` with all that is under it. */
Passage markdown_under(const Markdown *markdown, guint line);

/* The section whose heading starts with `label`, such as "2", "6.1" or "T01". */
Passage markdown_section(const Markdown *markdown, const char *label);

/* The heading, list item or table row within `within` that starts with `id`. */
Passage markdown_item(const Markdown *markdown, Passage within, const char *id);

char *markdown_text(const Markdown *markdown, Passage passage);

/* The Markdown files, relative to the project, that are named on lines labelled as `label_pattern` says. */
GPtrArray *markdown_references(const Markdown *markdown, const char *label_pattern);
