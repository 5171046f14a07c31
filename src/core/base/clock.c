#include "core/base/clock.h"

Instant clock_parse(const char *text)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = text ? g_date_time_new_from_iso8601(text, utc) : NULL;
    return time ? g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time) : 0;
}

static TimeText format(GDateTime *taken, const char *pattern)
{
    g_autoptr(GDateTime) time = taken;
    g_autofree char *text = time ? g_date_time_format(time, pattern) : NULL;
    TimeText out;
    g_strlcpy(out.text, text ? text : "unknown", sizeof out.text);
    return out;
}

TimeText clock_iso(Instant instant)
{
    TimeText out = format(g_date_time_new_from_unix_utc(instant / G_USEC_PER_SEC), "%FT%T");
    gsize length = strlen(out.text);
    g_snprintf(out.text + length, sizeof out.text - length, ".%03dZ", (int)ABS(instant / 1000 % 1000));
    return out;
}

TimeText clock_local(Instant instant, Instant now)
{
    return format(instant ? g_date_time_new_from_unix_local(instant / G_USEC_PER_SEC) : NULL,
                  ABS(now - instant) < G_TIME_SPAN_DAY ? "%T" : "%F %R");
}

TimeText clock_span(gint64 microseconds)
{
    gint64 seconds = MAX(microseconds, 0) / G_USEC_PER_SEC;
    int days = (int)(seconds / 86400), hours = (int)(seconds / 3600 % 24), minutes = (int)(seconds / 60 % 60);
    TimeText out;
    if (days)
        g_snprintf(out.text, sizeof out.text, "%dd %dh", days, hours);
    else if (hours)
        g_snprintf(out.text, sizeof out.text, "%dh %02dm", hours, minutes);
    else if (minutes)
        g_snprintf(out.text, sizeof out.text, "%dm %02ds", minutes, (int)(seconds % 60));
    else
        g_snprintf(out.text, sizeof out.text, "%ds", (int)seconds);
    return out;
}
