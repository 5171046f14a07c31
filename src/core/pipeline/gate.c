#include "core/pipeline/gate.h"

#include "core/base/collate.h"
#include "core/base/strings.h"
#include "core/pipeline/check.h"

enum { PIECE_BYTES = 1 << 17 };

static const char *text_of(const cJSON *object, const char *key)
{
    return str_or(cJSON_GetStringValue(json_get(object, key)), "");
}

typedef struct {
    Report *report;
    GArray *findings;
} Reading;

static bool take_finding(const cJSON *item, gpointer data)
{
    const Reading *reading = data;
    check_gate_finding(reading->report, NULL, item, reading->findings->len);
    GateFinding finding = {
        .severity = text_of(item, "severity"),
        .task_id = text_of(item, "task_id"),
        .title = text_of(item, "title"),
        .file = text_of(item, "file"),
        .line = cJSON_GetNumberValue(json_get(item, "line")),
        .summary = text_of(item, "summary"),
        .failure_mode = text_of(item, "failure_mode"),
        .evidence = text_of(item, "evidence"),
        .recommendation = text_of(item, "recommendation"),
        .fix_validation = text_of(item, "fix_validation"),
        .diff_attributed = !cJSON_IsFalse(json_get(item, "diff_attributed")),
    };
    g_array_append_val(reading->findings, finding);
    return report_ok(reading->report);
}

bool gate_classify(GBytes *file, GateSink *sink, gpointer data)
{
    g_autoptr(Report) report = report_new();
    g_autoptr(GArray) findings = g_array_new(false, false, sizeof(GateFinding));
    g_autoptr(JsonDoc) json =
        json_read_items(file, take_finding, &(Reading){.report = report, .findings = findings});
    bool passes = json_is_whole(json) && !json_fault(json) && cJSON_IsArray(json_root(json));
    if (passes)
        gate_write(findings, sink, data);
    return passes;
}

typedef struct {
    guint64 rank; /* of severity, task and file together */
    double line;
    const GateFinding *finding;
} Ranked;

static int compare_ranked(gconstpointer a, gconstpointer b)
{
    const Ranked *first = a, *second = b;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return (first->line > second->line) - (first->line < second->line);
}

GPtrArray *gate_sort(const GArray *findings)
{
    g_autoptr(GHashTable) ranks = set_new();
    for (guint i = 0; i < findings->len; i++) {
        const GateFinding *finding = &g_array_index(findings, GateFinding, i);
        g_hash_table_add(ranks, (char *)finding->task_id);
        g_hash_table_add(ranks, (char *)finding->file);
    }
    collate_rank(ranks);
    g_autoptr(GArray) order = g_array_sized_new(false, false, sizeof(Ranked), findings->len);
    for (guint i = 0; i < findings->len; i++) {
        const GateFinding *finding = &g_array_index(findings, GateFinding, i);
        guint64 task = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, finding->task_id));
        guint64 file = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, finding->file));
        Ranked ranked = {.rank = (guint64)(finding->severity[1] - '0') << 60 | task << 30 | file,
                         .line = finding->line,
                         .finding = finding};
        g_array_append_val(order, ranked);
    }
    g_array_sort(order, compare_ranked);
    GPtrArray *sorted = g_ptr_array_sized_new(findings->len);
    for (guint i = 0; i < order->len; i++)
        g_ptr_array_add(sorted, (GateFinding *)g_array_index(order, Ranked, i).finding);
    return sorted;
}

void gate_write_place(JsonWriter *writer, const GateFinding *finding)
{
    json_put_string(writer, "file", finding->file);
    json_put_number(writer, "line", finding->line);
}

void gate_write_texts(JsonWriter *writer, const GateFinding *finding)
{
    json_put_string(writer, "failure_mode", finding->failure_mode);
    json_put_string(writer, "evidence", finding->evidence);
    json_put_string(writer, "recommendation", finding->recommendation);
    json_put_string(writer, "fix_validation", finding->fix_validation);
}

static void write_finding(JsonWriter *writer, const GateFinding *finding)
{
    json_open(writer, NULL, '{');
    json_put_string(writer, "severity", finding->severity);
    json_put_string(writer, "task_id", finding->task_id);
    json_put_string(writer, "title", finding->title);
    gate_write_place(writer, finding);
    json_put_string(writer, "summary", finding->summary);
    gate_write_texts(writer, finding);
    json_put_bool(writer, "diff_attributed", finding->diff_attributed);
    json_close(writer, '}');
}

/* In sorted order the findings lie all over memory, and waiting for it would take a third of the time. */
static void prefetch(const GPtrArray *sorted, guint index)
{
    enum { AHEAD = 4, CACHE_LINE = 64, TEXT_BYTES = 512 };
    if (index + 2 * AHEAD >= sorted->len)
        return;
    __builtin_prefetch(sorted->pdata[index + 2 * AHEAD]);
    const GateFinding *soon = sorted->pdata[index + AHEAD];
    for (gsize offset = 0; offset < TEXT_BYTES; offset += CACHE_LINE)
        __builtin_prefetch(soon->severity + offset);
}

void gate_write(const GArray *findings, GateSink *sink, gpointer data)
{
    g_autoptr(GPtrArray) sorted = gate_sort(findings);
    g_autoptr(GString) piece = g_string_new(NULL);
    JsonWriter writer = {.out = piece, .style = JSON_INDENTED};
    json_open(&writer, NULL, '[');
    for (guint i = 0; i < sorted->len; i++) {
        prefetch(sorted, i);
        write_finding(&writer, sorted->pdata[i]);
        if (piece->len >= PIECE_BYTES) {
            sink(piece, data);
            g_string_truncate(piece, 0);
        }
    }
    json_close(&writer, ']');
    sink(g_string_append_c(piece, '\n'), data);
}
