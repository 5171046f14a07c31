#include "core/review/sarif.h"

#include "core/base/strings.h"

enum { MOST_BASES = 16, MOST_STEPS = 1000 };

/* The driver or an extension. */
typedef struct {
    const cJSON *node;
    GPtrArray *rules;
    GHashTable *by_id, *by_guid;
} Component;

struct SarifRun {
    const cJSON *node;
    GPtrArray *components; /* the driver, then the extensions */
    GPtrArray *artifacts, *invocations, *flow_locations;
};

static void free_component(gpointer data)
{
    Component *component = data;
    g_ptr_array_unref(component->rules);
    g_hash_table_unref(component->by_id);
    g_hash_table_unref(component->by_guid);
    g_free(component);
}

static const char *nonempty(const cJSON *object, const char *keys)
{
    const char *text = json_string(object, keys);
    return text && *text ? text : NULL;
}

static void add_component(SarifRun *run, const cJSON *node)
{
    Component component = {
        .node = node, .rules = json_items(json_get(node, "rules")), .by_id = set_new(), .by_guid = set_new()};
    for (guint i = component.rules->len; i-- > 0;) {
        cJSON *rule = component.rules->pdata[i];
        g_hash_table_insert(component.by_id, (char *)str_or(json_string(rule, "id"), ""), rule);
        g_hash_table_insert(component.by_guid, (char *)str_or(json_string(rule, "guid"), ""), rule);
    }
    g_ptr_array_add(run->components, g_memdup2(&component, sizeof component));
}

SarifRun *sarif_run_new(const cJSON *node)
{
    SarifRun *run = g_new(SarifRun, 1);
    *run = (SarifRun){.node = node,
                      .components = g_ptr_array_new_with_free_func(free_component),
                      .artifacts = json_items(json_get(node, "artifacts")),
                      .invocations = json_items(json_get(node, "invocations")),
                      .flow_locations = json_items(json_get(node, "threadFlowLocations"))};
    add_component(run, json_at(node, "tool.driver"));
    JSON_EACH (extension, json_at(node, "tool.extensions"))
        add_component(run, extension);
    return run;
}

void sarif_run_free(SarifRun *run)
{
    g_ptr_array_unref(run->components);
    g_ptr_array_unref(run->artifacts);
    g_ptr_array_unref(run->invocations);
    g_ptr_array_unref(run->flow_locations);
    g_free(run);
}

static const void *item_at(const GPtrArray *items, int index)
{
    return index >= 0 && (guint)index < items->len ? items->pdata[index] : NULL;
}

static const Component *find_component(const SarifRun *run, const cJSON *reference)
{
    int index = json_count(reference, "index", -1);
    const Component *indexed = index >= 0 && index < G_MAXINT ? item_at(run->components, index + 1) : NULL;
    EACH (const Component, component, reference && !indexed ? run->components : NULL)
        if (str_is(json_string(component->node, "guid"), json_string(reference, "guid")) ||
            str_is(json_string(component->node, "name"), json_string(reference, "name")))
            return component;
    return indexed ? indexed : run->components->pdata[0];
}

static const cJSON *find_rule(const Component *component, int index, const char *guid, const char *id)
{
    const cJSON *rule = item_at(component->rules, index);
    if (!rule && guid)
        rule = g_hash_table_lookup(component->by_guid, guid);
    if (!rule && id)
        rule = g_hash_table_lookup(component->by_id, id);
    g_autofree char *parent =
        !rule && id && strchr(id, '/') ? g_strndup(id, (gsize)(strrchr(id, '/') - id)) : NULL;
    return parent ? g_hash_table_lookup(component->by_id, parent) : rule;
}

static const char *overridden_level(const SarifRun *run, const cJSON *result, const SarifResult *read)
{
    const cJSON *invocation = item_at(run->invocations, json_count(result, "provenance.invocationIndex",
                                                                   run->invocations->len == 1 ? 0 : -1));
    JSON_EACH (override, json_get(invocation, "ruleConfigurationOverrides")) {
        const cJSON *descriptor = json_get(override, "descriptor");
        const cJSON *rule = find_rule(find_component(run, json_get(descriptor, "toolComponent")),
                                      json_count(descriptor, "index", -1), nonempty(descriptor, "guid"),
                                      nonempty(descriptor, "id"));
        if ((read->rule ? rule == read->rule : str_is(nonempty(descriptor, "id"), read->rule_id)) &&
            json_string(override, "configuration.level"))
            return json_string(override, "configuration.level");
    }
    return NULL;
}

static char *fill_in(const char *format, const cJSON *arguments)
{
    g_autoptr(GPtrArray) values = json_items(arguments);
    GString *text = g_string_new(NULL);
    for (const char *c = format; *c; c++) {
        gsize digits = *c == '{' ? strspn(c + 1, "0123456789") : 0;
        const cJSON *value = digits && digits < 6 && c[digits + 1] == '}'
                                 ? item_at(values, (int)g_ascii_strtoll(c + 1, NULL, 10))
                                 : NULL;
        if (value && text->len < MEBIBYTE) {
            g_autofree char *described = value->valuestring ? NULL : json_describe(value);
            g_string_append(text, str_or(value->valuestring, described));
            c += digits + 1;
        } else {
            g_string_append_c(text, *c);
            c += (*c == '{' || *c == '}') && c[1] == *c;
        }
    }
    return g_string_free(text, false);
}

static char *read_message(const cJSON *message, const cJSON *rule, const Component *component,
                          const Component *driver)
{
    const char *text = json_string(message, "text"), *id = json_string(message, "id");
    const cJSON *arguments = json_get(message, "arguments");
    if (text && !json_first(arguments))
        return g_strdup(text);
    const cJSON *tables[] = {json_get(rule, "messageStrings"),
                             json_get(component->node, "globalMessageStrings"),
                             json_get(driver->node, "globalMessageStrings")};
    for (gsize i = 0; id && !text && i < G_N_ELEMENTS(tables); i++)
        text = json_string(json_get(tables[i], id), "text");
    return fill_in(str_or(text, ""), arguments);
}

/* Unlike GLib's decoders, this leaves a stray % or %00 as it is, which real uris have. */
static char *percent_decode(const char *uri)
{
    char *decoded = g_malloc(strlen(uri) + 1), *out = decoded;
    for (const char *c = uri; *c; c++) {
        int byte = *c == '%' && g_ascii_isxdigit(c[1]) && g_ascii_isxdigit(c[2])
                       ? g_ascii_xdigit_value(c[1]) * 16 + g_ascii_xdigit_value(c[2])
                       : 0;
        *out++ = (char)(byte ? byte : *c);
        c += byte ? 2 : 0;
    }
    *out = '\0';
    return decoded;
}

static char *apply_bases(const SarifRun *run, const char *uri, const char *base_id)
{
    g_autoptr(GString) full = g_string_new(uri);
    for (int i = 0; base_id && i < MOST_BASES && full->str[0] != '/' && !g_uri_peek_scheme(full->str); i++) {
        const cJSON *base = json_get(json_get(run->node, "originalUriBaseIds"), base_id);
        const char *start = nonempty(base, "uri");
        if (start)
            g_string_prepend(g_string_prepend(full, g_str_has_suffix(start, "/") ? "" : "/"), start);
        base_id = json_string(base, "uriBaseId");
    }
    const char *path = full->str;
    if (g_ascii_strncasecmp(path, "file:", 5) == 0) {
        path += 5;
        path += g_str_has_prefix(path, "//") ? 2 + strcspn(path + 2, "/") : 0;
    }
    return percent_decode(path);
}

static SarifPlace read_place(const SarifRun *run, const cJSON *location)
{
    const cJSON *physical = json_get(location, "physicalLocation"),
                *artifact = json_get(physical, "artifactLocation");
    SarifPlace place = {.region = json_get(physical, "region")};
    place.line = (guint)json_count(place.region, "startLine", 0);
    if (!json_string(artifact, "uri"))
        artifact = json_get(item_at(run->artifacts, json_count(artifact, "index", -1)), "location");
    const char *uri = json_string(artifact, "uri");
    if (uri) {
        place.uri = percent_decode(uri);
        place.path = apply_bases(run, uri, json_string(artifact, "uriBaseId"));
    }
    return place;
}

static void sarif_place_clear(SarifPlace *place)
{
    g_free(place->uri);
    g_free(place->path);
    g_free(place->message);
}

SarifResult sarif_result(const SarifRun *run, const cJSON *result)
{
    const cJSON *reference = json_get(result, "rule");
    const Component *component = find_component(run, json_get(reference, "toolComponent"));
    SarifResult read = {.rule_id = str_or(nonempty(result, "ruleId"), nonempty(reference, "id")),
                        .kind = str_or(json_string(result, "kind"), "fail")};
    read.rule = find_rule(component, json_count(result, "ruleIndex", json_count(reference, "index", -1)),
                          nonempty(reference, "guid"), read.rule_id);
    read.rule_id = str_or(read.rule_id, nonempty(read.rule, "id"));
    read.level = str_or(json_string(result, "level"), str_is(read.kind, "fail") ? NULL : "none");
    if (!read.level)
        read.level = str_or(overridden_level(run, result, &read),
                            str_or(json_string(read.rule, "defaultConfiguration.level"), "warning"));
    read.message = read_message(json_get(result, "message"), read.rule, component, run->components->pdata[0]);
    read.place = read_place(run, json_first(json_get(result, "locations")));
    JSON_EACH (suppression, json_get(result, "suppressions"))
        read.suppressed |= cJSON_IsObject(suppression) &&
                           str_is(str_or(json_string(suppression, "status"), "accepted"), "accepted");
    return read;
}

void sarif_result_clear(SarifResult *result)
{
    g_free(result->message);
    sarif_place_clear(&result->place);
}

static void add_step(GArray *steps, const SarifRun *run, const cJSON *location, const char *otherwise)
{
    if (!location || steps->len == MOST_STEPS)
        return;
    SarifPlace place = read_place(run, location);
    place.message = read_message(json_get(location, "message"), NULL, run->components->pdata[0],
                                 run->components->pdata[0]);
    if (!*place.message) {
        g_free(place.message);
        place.message = g_strdup(otherwise);
    }
    g_array_append_val(steps, place);
}

GArray *sarif_steps(const SarifRun *run, const cJSON *result)
{
    GArray *steps = g_array_new(false, false, sizeof(SarifPlace));
    g_array_set_clear_func(steps, (GDestroyNotify)sarif_place_clear);
    JSON_EACH (flow, json_get(result, "codeFlows"))
        JSON_EACH (thread, json_get(flow, "threadFlows"))
            JSON_EACH (step, json_get(thread, "locations")) {
                const cJSON *shared = json_get(step, "location")
                                          ? step
                                          : item_at(run->flow_locations, json_count(step, "index", -1));
                add_step(steps, run, json_get(shared, "location"), "on the path");
            }
    JSON_EACH (location, json_get(result, "locations"))
        if (location != json_first(json_get(result, "locations")))
            add_step(steps, run, location, "also here");
    JSON_EACH (location, json_get(result, "relatedLocations"))
        add_step(steps, run, location, "related");
    return steps;
}

char *sarif_fixes(const cJSON *result)
{
    GString *text = g_string_new(NULL);
    JSON_EACH (fix, json_get(result, "fixes")) {
        if (json_string(fix, "description.text"))
            g_string_append_printf(text, "%s\n", json_string(fix, "description.text"));
        JSON_EACH (change, json_get(fix, "artifactChanges"))
            JSON_EACH (replacement, json_get(change, "replacements")) {
                int line = json_count(replacement, "deletedRegion.startLine", 0);
                const char *inserted = nonempty(replacement, "insertedContent.text");
                if (line)
                    g_string_append_printf(text, "At line %d: ", line);
                g_string_append_printf(text, "%s%s\n", inserted ? "write " : "delete the flagged text",
                                       str_or(inserted, ""));
            }
    }
    bool empty = !*g_strchomp(text->str);
    return g_string_free(text, empty);
}

char *sarif_run_failure(const cJSON *run)
{
    const char *said = NULL;
    bool failed = !cJSON_IsArray(json_get(run, "results"));
    JSON_EACH (invocation, json_get(run, "invocations")) {
        failed |= cJSON_IsFalse(json_get(invocation, "executionSuccessful"));
        JSON_EACH (notification, json_get(invocation, "toolExecutionNotifications"))
            if (!said || str_is(json_string(notification, "level"), "error"))
                said = json_string(notification, "message.text");
    }
    return failed ? g_strdup_printf("the run of %s failed, so its results are incomplete: %s",
                                    str_or(json_string(run, "tool.driver.name"), "an analyzer"),
                                    str_or(said, "it gave no reason"))
                  : NULL;
}
