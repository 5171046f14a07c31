/* One version of one file, split into lines. */
#pragma once

#include "core/git/repo.h"

typedef enum {
    CONTENT_ABSENT,
    CONTENT_TEXT, /* also a link's target and a submodule's commit */
    CONTENT_BINARY,
    CONTENT_UNAVAILABLE,
    CONTENT_PENDING, /* git has yet to say whether it may be shown */
} ContentKind;

typedef struct {
    ContentKind kind;
    FileMode mode;
    GBytes *bytes; /* empty unless it is text or binary */
    char *why;     /* it is unavailable or pending */
    guint lines;
    bool all_crlf;   /* no line ends in a bare line feed */
    guint32 *starts; /* the offset of each line, and of the end */
    ObjectId blob;   /* read through content_id() */
} Content;

typedef struct {
    const char *text, *end; /* without the line feed */
} Line;

/* Takes `bytes`. `blob` may be NULL. */
Content *content_new(GBytes *bytes, FileMode mode, const ObjectId *blob);
Content *content_without_bytes(ContentKind kind, const char *why);
Content *content_ref(Content *content);
void content_unref(Content *content);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Content, content_unref)

/* Whether its bytes, or its absence, are known. */
bool content_is_known(const Content *content);

/* The id that git would give it; empty when it has no bytes. */
const char *content_id(Content *content);

/* Lines count from 1. One that does not exist is empty. */
Line content_line(const Content *content, guint number);

/* The line that holds the byte at `offset`. */
guint content_line_at(const Content *content, gsize offset);

/* The first line of the function around `number`, judged by indentation, or 0. */
guint content_function_start(const Content *content, guint number);
guint content_function_end(const Content *content, guint start);

/* Lines that one version replaces with others. Starts count from 0. */
typedef struct {
    guint old_start, old_count, new_start, new_count;
} Edit;

/* An array of Edit, as git's own diff finds them. */
GArray *edits_between(const Content *old, const Content *new, bool ignore_space);

/* Where line `number` of the old version stands in the new one. `touched` (may be NULL) is set when an edit
 * replaced the line or borders on it. */
guint edits_carry(const GArray *edits, guint number, bool *touched);

/* Whether line `number` of the old version was removed, with no line in its place. */
bool edits_delete(const GArray *edits, guint number);
/* Whether an edit adds line `number` of the new version, or removes lines right beside it. */
bool edits_cover(const GArray *edits, guint number, guint margin);
