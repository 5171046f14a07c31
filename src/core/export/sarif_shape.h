/* Writing what an analyzer said so that the SARIF 2.1.0 schema accepts it, even where the analyzer's own file
 * would not pass. */
#pragma once

#include "core/json/write.h"

/* Writes the members of `object`, which is of the schema's `type`, into an object that is open; all but
 * `except`, which may be NULL. Nulls are left out, and whatever has no place in the schema moves into the
 * object's property bag. */
void sarif_write_members(JsonWriter *writer, const cJSON *object, const char *type, const char *except);
