/* Strings as the pipeline judges them, and the small wordings that all messages share. */
#pragma once

#include "core/base/base.h"

/* False when either is NULL. */
static inline bool str_is(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static inline const char *str_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static inline const char *plural(gsize count)
{
    return count == 1 ? "" : "s";
}

#define STR_IN(text, ...) str_in(text, (const char *const[]){__VA_ARGS__, NULL})
static inline bool str_in(const char *text, const char *const *choices)
{
    return text && g_strv_contains(choices, text);
}

const char *str_skip_bom(const char *text);

/* White space is JavaScript's here, which includes U+00A0 and U+FEFF. NULL is blank. */
const char *str_skip_space(const char *text);
bool str_blank(const char *text);
char *str_trim(const char *text);

/* Trimmed, with each run of white space or control characters as one space, and cut to about `limit` bytes.
 */
char *str_one_line(const char *text, gsize limit);

/* Safe to print on a terminal: control characters and invalid bytes are spelled out, as \x1b. */
char *str_printable(const char *text);

/* Whether a character would move the cursor, reorder text or hide, if it were printed. */
bool char_is_control(gunichar character);

/* The end of a character in text that may not be valid UTF-8. An invalid byte is one character, -1. */
const char *char_next(gunichar *character, const char *text, const char *end);

/* A set that borrows its strings. */
GHashTable *set_new(void);

/* The members of `set` that `other` (which may be NULL) lacks, in byte order. */
GPtrArray *set_difference(GHashTable *set, GHashTable *other);

void strings_sort(GPtrArray *strings);

/* "a, b and 3 more", naming at most `most`. */
char *strings_list(const GPtrArray *strings, guint most);

/* The GPtrArray under `key`, made on first use. The table comes from groups_new() and borrows its keys. */
GHashTable *groups_new(void);
GPtrArray *groups_get(GHashTable *groups, gconstpointer key);

/* Text to look for, in any letter case unless it has a capital itself. */
typedef struct Needle Needle;

Needle *needle_new(const char *text);
void needle_free(Needle *needle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Needle, needle_free)

/* The first match in [text, end), or NULL. `match_end` may be NULL. */
const char *needle_find(const Needle *needle, const char *text, const char *end, const char **match_end);
bool needle_in(const Needle *needle, const char *text);
