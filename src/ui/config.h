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

/* On a fault, the settings before it hold, and the defaults for the rest. */
bool config_load(Config *config, GError **error);
void config_clear(Config *config);
