/* The demo's story: a slice of a web shop fails validation and gets a repair that is not all it claims. */
#pragma once

#include "core/base/base.h"

typedef enum {
    STORY_TOLD, /* it has already happened, and two more runs are stuck behind it */
    STORY_LIVE, /* it plays forward on the main loop, and ends in a pass */
} StoryPace;

typedef struct Story Story;

Story *story_begin(const char *directory, StoryPace pace, GError **error);
void story_free(Story *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Story, story_free)
