/* A finding's fields, checked as they are typed. */
#pragma once

#include "ui/dialogs/dialog.h"

typedef struct {
    const char *title;
    const char *values[FIELD_COUNT];
    const char *originals[FIELD_COUNT]; /* the source's, shown beside a value that differs */
    Field first;                        /* to have the cursor */
    bool (*accept)(App *app, const char *const values[FIELD_COUNT], gpointer data); /* false keeps it open */
    Closure closure;
} FormSpec;

void form_open(App *app, FormSpec spec);
