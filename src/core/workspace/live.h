/* Keeps a workspace current. Loading runs on another thread, and each result arrives through the main loop.
 */
#pragma once

#include "core/workspace/workspace.h"

typedef struct Live Live;

typedef struct {
    void (*loaded)(Workspace *workspace, gpointer data); /* ref it to keep it */
    void (*store_grew)(gpointer data);                   /* may be NULL */
    gpointer data;
} LiveHandlers;

/* Loads again at once if `current` has less than `needs`. */
Live *live_start(Workspace *current, unsigned needs, LiveHandlers handlers);

/* Follows another request from now on. */
void live_retarget(Live *live, Request *request);

/* Gives a load that is under way a moment to end, but does not wait for a slow git. */
void live_stop(Live *live);
