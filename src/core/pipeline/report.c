#include "core/pipeline/report.h"

#include "core/base/strings.h"

static void free_item(gpointer item)
{
    g_free(((Item *)item)->message);
    g_free(item);
}

Report *report_new(void)
{
    Report *report = g_new0(Report, 1);
    for (int level = 0; level < LEVEL_COUNT; level++)
        report->items[level] = g_ptr_array_new_with_free_func(free_item);
    report->by_node = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    return report;
}

void report_free(Report *report)
{
    for (int level = 0; level < LEVEL_COUNT; level++)
        g_ptr_array_unref(report->items[level]);
    g_hash_table_unref(report->by_node);
    g_free(report);
}

static Item *add_item(Report *report, RuleId rule, Level level, Place place, char *taken_message)
{
    if (level != LEVEL_UNCHECKED && report->items[level]->len == LIMIT_FAULTS) {
        if (!report->unlisted.document)
            report_skip(report, RULE_FILE_LIMIT, place.document, SKIP_NEVER_APPLIES,
                        "there are more faults than can be listed");
        report->unlisted.document = place.document;
        g_free(taken_message);
        return &report->unlisted;
    }
    const cJSON *member = place.key ? json_get(place.node, place.key) : NULL;
    Item *item = g_new(Item, 1);
    *item = (Item){.rule = rule,
                   .level = level,
                   .message = taken_message,
                   .hint = RULES[rule].hint,
                   .document = place.document,
                   .node = member ? member : place.node,
                   .key = member ? NULL : place.key};
    g_ptr_array_add(report->items[level], item);
    if (place.node) {
        item->offset = json_start(item->node);
        g_ptr_array_add(groups_get(report->by_node, place.node), item);
    }
    return item;
}

Item *report_add(Report *report, RuleId rule, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return add_item(report, rule, RULES[rule].level, place, message);
}

Item *report_value(Report *report, RuleId rule, Place place, const char *what, const char *wanted)
{
    const cJSON *value = place.key ? json_get(place.node, place.key) : place.node;
    const cJSON *misspelt = value || !place.key ? NULL : json_get_any_case(place.node, place.key);
    if (misspelt) {
        Item *item =
            report_add(report, rule, place, "%s is missing: the file has \"%s\", and keys are case-sensitive",
                       what, misspelt->string);
        item->hint = "Write the key in lower case.";
        item->offset = json_start(misspelt);
        return item;
    }
    if (!value)
        return report_add(report, rule, place, "%s is missing: it must be %s", what, wanted);
    g_autofree char *found = json_describe(value);
    return report_add(report, rule, place, "%s must be %s, but it is %s%s", what, wanted,
                      cJSON_IsString(value) ? "the string " : "", found);
}

void report_skip(Report *report, RuleId rule, Document *document, SkipReason reason, const char *why)
{
    Item *item = add_item(report, rule, LEVEL_UNCHECKED, (Place){.document = document},
                          g_strconcat("not checked: ", why, NULL));
    if (RULES[rule].level != LEVEL_UNCHECKED)
        item->hint =
            reason == SKIP_COULD_NOT ? "Remove that obstacle and check again." : "Nothing to change.";
    report->incomplete |= reason == SKIP_COULD_NOT;
}

bool report_syntax(Report *report, Document *document)
{
    const JsonFault *fault = document_fault(document);
    if (document->error) {
        report_skip(report, RULE_FILE_UNREADABLE, document, SKIP_COULD_NOT, document->error->message);
    } else if (fault && fault->over_limit) {
        report_skip(report, RULE_FILE_LIMIT, document, SKIP_COULD_NOT, fault->message);
    } else if (fault) {
        Item *item = report_add(report, RULE_JSON_SYNTAX, (Place){.document = document}, "not valid JSON: %s",
                                fault->message);
        item->hint = str_or(fault->hint, item->hint);
        item->offset = fault->offset;
    }
    return document->json && json_is_whole(document->json) && !document_is_held(document);
}

bool report_ok(const Report *report)
{
    return report_status(report) == 0;
}

int report_status(const Report *report)
{
    return report->items[LEVEL_VIOLATION]->len     ? ERROR_REFUSED
           : report->incomplete || report->pending ? ERROR_CANNOT_RUN
                                                   : 0;
}

const GPtrArray *report_about(const Report *report, const cJSON *node)
{
    return report ? g_hash_table_lookup(report->by_node, node) : NULL;
}

char *item_pointer(const Item *item)
{
    g_autofree char *pointer = item->node ? json_pointer(item->node) : g_strdup("");
    return g_strconcat(pointer, item->key ? "/" : NULL, item->key, NULL);
}

JsonPosition item_position(const Item *item)
{
    JsonDoc *json = item->node ? item->document->shown : item->document->json;
    return json ? json_position(json, item->offset) : (JsonPosition){.line = 1, .column = 1};
}
