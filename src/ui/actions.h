/* The one table behind the keys, the help, the footer, the palette, the config file and the docs. */
#pragma once

#include "ui/app.h"

typedef struct Action {
    const char *name;
    const char *keys; /* by default, between spaces */
    unsigned views;   /* a bit for each ViewId */
    const char *group;
    const char *help;
    void (*run)(App *app, int argument);
    int argument;
} Action;

/* Ends with one that has no name. */
extern const Action ACTIONS[];

const Action *action_named(const char *name);

/* The first key that runs it, or an empty name. */
KeyName action_key(const App *app, const char *name);

/* All its keys, between spaces. */
char *action_keys(const App *app, const Action *action);

void actions_dispatch(App *app, gunichar key);
