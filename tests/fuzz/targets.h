/* One entry point for each parser. libFuzzer drives them, and tests/commands/inputs.c replays what it found.
 */
#pragma once

#include "core/base/base.h"

typedef struct {
    const char *name;
    /* A NUL follows the last byte. `scratch` is a directory that it may write in. */
    void (*feed)(GBytes *input, const char *scratch);
} FuzzTarget;

/* Ends with one that has no name. */
extern const FuzzTarget FUZZ_TARGETS[];
