/* Instants, as microseconds since 1970. Zero means unknown. */
#pragma once

#include "core/base/base.h"

typedef gint64 Instant;

typedef struct {
    char text[32];
} TimeText;

/* ISO 8601; UTC unless it names a zone. Zero for NULL and for anything else. */
Instant clock_parse(const char *text);

/* "2026-06-22T12:00:30.000Z", as the pipeline writes it. */
TimeText clock_iso(Instant instant);

/* Local time: "12:00:30" within a day of `now`, else "2026-06-22 12:00". */
TimeText clock_local(Instant instant, Instant now);

/* "41s", "5m 03s", "2h 10m", "3d 4h". */
TimeText clock_span(gint64 microseconds);
