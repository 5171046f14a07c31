/* A finding's fields, checked as they are typed. */
#pragma once

#include "ui/dialogs/dialog.h"

typedef struct {
    const char *title;
    const char *values[FIELD_COUNT];
    const char *originals[FIELD_COUNT]; /* the source's, shown beside a value that differs */
    Field first;                        /* to have the cursor */
    /* `changed` has a bit for each field that was edited. False keeps it open. */
    bool (*accept)(App *app, const char *const values[FIELD_COUNT], unsigned changed, gpointer data);
    /* Why a value that is well formed cannot be right, or NULL. */
    const char *(*object)(App *app, Field field, const char *const values[FIELD_COUNT]);
    Closure closure;
} FormSpec;

void form_open(App *app, FormSpec spec);
