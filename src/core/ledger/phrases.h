/* English for the ledger's Portuguese messages and slugs. Each returns NULL for one that it does not know. */
#pragma once

#include "core/base/base.h"

/* A next_action, cause or validator_status. */
const char *phrase_for_slug(const char *slug);

char *phrase_for_message(const char *message);
