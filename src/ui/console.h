/* The console, as the command line sees it. */
#pragma once

#include "core/workspace/inputs.h"

/* Call it before any thread starts. */
bool console_prepare(GError **error);

/* Runs the main loop until the user quits. `greeting` is shown until the first key, and may be NULL. */
bool console_run(Request *request, const char *greeting, GError **error);
