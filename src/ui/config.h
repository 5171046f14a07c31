/* The user's settings, from $XDG_CONFIG_HOME/coldread/config.ini. */
#pragma once

#include "core/review/query.h"

typedef struct {
    guint32 key;
    const struct Action *action;
} Binding;

typedef struct {
    char *theme;
    bool split, wrap, syntax, mouse;
    guint context, quiet_minutes;
    Order order;
    GArray *bindings; /* an action's first key comes first */
} Config;

/* Adds a sentence to `faults` for each line that cannot be used. The others hold. */
void config_load(Config *config, GPtrArray *faults);
void config_clear(Config *config);
