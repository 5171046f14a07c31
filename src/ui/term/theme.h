/* Colours by role. A theme is a palette, and may override any role: see themes/ and docs/keys-and-themes.md.
 */
#pragma once

#include "core/base/base.h"

typedef enum {
    ROLE_TEXT,
    ROLE_STRONG,
    ROLE_MUTED,
    ROLE_ACCENT,
    ROLE_BORDER,
    ROLE_BORDER_FOCUS,
    ROLE_BAR,
    ROLE_BRAND,
    ROLE_TAB,
    ROLE_KEY,
    ROLE_SELECTION,
    ROLE_SELECTION_IDLE,
    ROLE_GOOD,
    ROLE_BAD,
    ROLE_WARN,
    ROLE_CLAIM,
    ROLE_P0,
    ROLE_P1,
    ROLE_P2,
    ROLE_P3,
    ROLE_ADDED,
    ROLE_REMOVED,
    ROLE_ADDED_WORD,
    ROLE_REMOVED_WORD,
    ROLE_HUNK,
    ROLE_MATCH,
    ROLE_FAULT,
    ROLE_ESCAPE,
    ROLE_WORD,
    ROLE_COMMENT,
    ROLE_STRING,
    ROLE_KEYWORD,
    ROLE_CONSTANT,
    ROLE_FUNCTION,
    ROLE_TYPE,
    ROLE_COUNT,
} Role;

enum { COLOUR_INHERITED = -2, COLOUR_DEFAULT = -1 };

/* Colours are the terminal's own numbers. */
typedef struct {
    int foreground, background;
    unsigned attributes;
} Style;

typedef enum { DEPTH_NONE, DEPTH_BASIC, DEPTH_256, DEPTH_DIRECT } Depth;

/* On failure the theme in use stays. */
bool theme_use(const char *name, Depth depth, GError **error);

GPtrArray *theme_names(void);
const char *role_name(Role role);

/* The role's style, with what it leaves open taken from `under`. */
Style style_over(Style under, Role role);

/* The same, over ordinary text. */
Style style_of(Role role);
