#include "core/base/strings.h"
#include "core/json/write.h"

#include <math.h>

static const cJSON *last_member(const cJSON *object, const char *key, gsize length)
{
    const cJSON *first = json_first_member(object);
    for (const cJSON *member = first; member;) {
        member = member->prev;
        if (member->string[0] == key[0] && strncmp(member->string, key, length) == 0 &&
            !member->string[length])
            return member;
        if (member == first)
            break;
    }
    return NULL;
}

const cJSON *json_get(const cJSON *object, const char *key)
{
    return last_member(object, key, strlen(key));
}

const cJSON *json_get_any_case(const cJSON *object, const char *key)
{
    const cJSON *exact = json_get(object, key);
    return exact || !cJSON_IsObject(object) ? exact : cJSON_GetObjectItem(object, key);
}

const cJSON *json_at(const cJSON *object, const char *keys)
{
    for (const char *dot; object && (dot = strchr(keys, '.')); keys = dot + 1)
        object = last_member(object, keys, (gsize)(dot - keys));
    return object ? json_get(object, keys) : NULL;
}

const char *json_string(const cJSON *object, const char *keys)
{
    return cJSON_GetStringValue(json_at(object, keys));
}

int json_count(const cJSON *object, const char *keys, int otherwise)
{
    const cJSON *node = json_at(object, keys);
    return json_is_integer(node) && node->valuedouble >= 0 && node->valuedouble <= G_MAXINT ? node->valueint
                                                                                            : otherwise;
}

const cJSON *json_last(const cJSON *array)
{
    const cJSON *first = json_first(array);
    return first ? first->prev : NULL;
}

GPtrArray *json_items(const cJSON *array)
{
    GPtrArray *items = g_ptr_array_new();
    JSON_EACH (item, array)
        g_ptr_array_add(items, (cJSON *)item);
    return items;
}

bool json_is_integer(const cJSON *node)
{
    return node && cJSON_IsNumber(node) && isfinite(node->valuedouble) &&
           node->valuedouble == floor(node->valuedouble);
}

bool json_is_set(const cJSON *node)
{
    return node && !cJSON_IsNull(node);
}

bool json_is_text(const cJSON *node)
{
    return node && !str_blank(node->valuestring);
}

char *json_describe(const cJSON *node)
{
    if (!node || cJSON_IsArray(node) || cJSON_IsObject(node))
        return g_strdup(!node ? "absent" : cJSON_IsArray(node) ? "an array" : "an object");
    g_autofree char *text = json_format(node, JSON_COMPACT);
    return strlen(text) > 100 ? str_one_line(text, 100) : g_steal_pointer(&text);
}
