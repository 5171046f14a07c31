#include "core/ledger/timeline.h"

#include "core/base/strings.h"
#include "core/ledger/phrases.h"

#include <unistd.h>

enum { LOG_WINDOW = 256 * 1024, LOG_PROBE = 16 * 1024, COMPACTED_HISTORY = 8 };

static char *summarize(const cJSON *event, const char *heading)
{
    static const char *const keys[] = {"tool", "action", "phase", "event", "validator_status"};
    GString *summary = g_string_new(heading);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *word = json_string(event, keys[i]);
        /* A checkpoint's own name says it all. */
        if (word && !(json_string(event, "event") && STR_IN(keys[i], "action", "phase")))
            g_string_append_printf(summary, "%s%s", summary->len ? " " : "", word);
    }
    const char *error = str_or(json_string(event, "error"), json_string(event, "error.message"));
    g_autofree char *english = phrase_for_message(error);
    if (error)
        g_string_append_printf(summary, ": %s", str_or(english, error));
    return g_string_free(summary, false);
}

/* The same call is recorded as a gate result, in a history and as a checkpoint. `seen` keeps the first. */
static void add_moment(Timeline *timeline, GHashTable *seen, const char *source, const cJSON *event,
                       const char *heading)
{
    const char *time = json_string(event, "timestamp"),
               *what = str_or(json_string(event, "event"), json_string(event, "action"));
    Moment moment = {.at = clock_parse(time),
                     .source = json_string(event, "event") && seen ? "checkpoint" : source,
                     .node = event,
                     .refused = STR_IN(json_string(event, "status"), "blocked", "error")};
    if (!moment.at || (seen && !g_hash_table_add(seen, g_strconcat(time, " ", str_or(what, heading), NULL))))
        return;
    moment.summary = summarize(event, heading);
    g_ptr_array_add(timeline->moments, g_memdup2(&moment, sizeof moment));
}

static GString *read_window(int descriptor, gint64 start, gsize size)
{
    GString *text = g_string_set_size(g_string_new(NULL), size);
    ssize_t count = pread(descriptor, text->str, size, start);
    return g_string_truncate(text, (gsize)MAX(count, 0));
}

/* The time of the first whole line after `offset`, or zero. */
static Instant time_after(int descriptor, gint64 offset)
{
    g_autoptr(GString) text = read_window(descriptor, offset, LOG_PROBE);
    const char *line = strchr(text->str, '\n');
    g_autoptr(JsonDoc) entry = line ? json_read_text(line + 1, strcspn(line + 1, "\n")) : NULL;
    return clock_parse(json_string(json_root(entry), "timestamp"));
}

/* The log is in time order and can be very large, so only the stretch that ends with the run is read. */
static gint64 find_log_end(int descriptor, gint64 size, Instant last)
{
    gint64 low = 0, high = size;
    while (last && high - low > LOG_PROBE) {
        gint64 middle = low + (high - low) / 2;
        if (time_after(descriptor, middle) > last)
            high = middle;
        else
            low = middle;
    }
    return MIN(high + LOG_WINDOW / 4, size);
}

static void add_log(Timeline *timeline, const Run *run)
{
    g_autofree char *written = g_build_filename(run->directory, "..", "mcp.log", NULL);
    g_autofree char *path = file_resolve_inside(run->root, written, NULL);
    int descriptor = path ? file_open(path, NULL) : -1;
    if (descriptor < 0)
        return;
    gint64 end = find_log_end(descriptor, file_stamp(path).size, run->updated),
           start = MAX(end - LOG_WINDOW, 0);
    timeline->log_is_cut = start > 0 && time_after(descriptor, start) >= run->created;
    g_autoptr(GString) text = read_window(descriptor, start, (gsize)(end - start));
    close(descriptor);
    for (char *line = text->str, *stop = line + text->len; line < stop; line += strlen(line) + 1) {
        line[strcspn(line, "\n")] = '\0';
        g_autoptr(JsonDoc) entry = strstr(line, run->id) ? json_read_text(line, strlen(line)) : NULL;
        if (!entry || json_fault_past_encoding(entry) ||
            !str_is(json_string(json_root(entry), "run"), run->id))
            continue;
        add_moment(timeline, NULL, "log", json_root(entry), "");
        g_ptr_array_add(timeline->documents, g_steal_pointer(&entry));
    }
}

static int compare_moments(gconstpointer a, gconstpointer b)
{
    Instant first = (*(const Moment *const *)a)->at, second = (*(const Moment *const *)b)->at;
    return (first > second) - (first < second);
}

static void free_moment(gpointer moment)
{
    g_free(((Moment *)moment)->summary);
    g_free(moment);
}

Timeline *timeline_read(const Run *run)
{
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->moments = g_ptr_array_new_with_free_func(free_moment);
    timeline->documents = g_ptr_array_new_with_free_func((GDestroyNotify)json_doc_unref);
    if (run->document->shown)
        g_ptr_array_add(timeline->documents, json_doc_ref(run->document->shown));
    const struct {
        const char *source;
        const cJSON *events;
    } histories[] = {{"dispatch", json_get(run->dispatch, "history")},
                     {"validator", json_get(run->cycle, "history")}};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(histories); i++) {
        JSON_EACH (event, histories[i].events)
            add_moment(timeline, seen, histories[i].source, event, "");
        timeline->ledger_is_cut |=
            run->dialect->compacts_ledger && cJSON_GetArraySize(histories[i].events) == COMPACTED_HISTORY;
    }
    JSON_EACH (checkpoint, json_get(run->liveness, "checkpoints"))
        add_moment(timeline, seen, "checkpoint", checkpoint, "");
    for (const cJSON *gate = json_first_member(json_get(run->data, "gates")); gate; gate = gate->next) {
        g_autofree char *heading = g_strconcat(gate->string, " ", json_string(gate, "status"), NULL);
        add_moment(timeline, seen, "gate", gate, heading);
    }
    add_log(timeline, run);
    g_ptr_array_sort(timeline->moments, compare_moments);
    Moment **moments = (Moment **)timeline->moments->pdata;
    for (guint i = 1; i < timeline->moments->len; i++)
        timeline->longest_gap = MAX(timeline->longest_gap, moments[i]->at - moments[i - 1]->at);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    g_ptr_array_unref(timeline->moments);
    g_ptr_array_unref(timeline->documents);
    g_free(timeline);
}
