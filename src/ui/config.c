#include "ui/config.h"

#include "core/base/assets.h"
#include "ui/actions.h"
#include "ui/term/theme.h"

static bool add_keys(Config *config, const Action *action, const char *keys)
{
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    for (char **name = names; *name; name++) {
        Binding binding = {.key = key_parse(*name), .action = action};
        if (**name && binding.key == PRESS_NONE)
            return false;
        if (**name)
            g_array_append_val(config->bindings, binding);
    }
    return true;
}

/* The action loses its old keys, and other actions of the same views lose the keys that it takes. */
static bool rebind(Config *config, const Ini *ini, const char *name, const char *keys, GError **error)
{
    const Action *action = action_named(name);
    guint kept = config->bindings->len;
    if (!action)
        return ini_fail(error, ini, "keys", name, "there is no action \"%s\"; the : key lists them", name);
    if (!add_keys(config, action, keys)) {
        g_array_set_size(config->bindings, kept);
        return ini_fail(error, ini, "keys", name, "\"%s\" is not a list of keys such as: x ctrl-x enter",
                        keys);
    }
    for (guint i = kept; i-- > 0;) {
        const Binding *old = &g_array_index(config->bindings, Binding, i);
        bool replaced = old->action == action;
        for (guint j = kept; j < config->bindings->len; j++)
            replaced |= old->action->views & action->views &&
                        old->key == g_array_index(config->bindings, Binding, j).key;
        if (replaced) {
            g_array_remove_index(config->bindings, i);
            kept--;
        }
    }
    return true;
}

static bool read_switch(bool *out, const char *value)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    bool on = STR_IN(lower, "true", "yes", "on"), known = on || STR_IN(lower, "false", "no", "off");
    *out = known ? on : *out;
    return known;
}

static bool read_number(guint *out, const char *value)
{
    guint64 number = *out;
    bool valid = g_ascii_string_to_unsigned(value, 10, 0, 100000, &number, NULL);
    *out = (guint)number;
    return valid;
}

static bool read_setting(Config *config, const Ini *ini, const char *name, const char *value, GError **error)
{
    bool *flag = str_is(name, "side-by-side") ? &config->split
                 : str_is(name, "wrap")       ? &config->wrap
                 : str_is(name, "syntax")     ? &config->syntax
                 : str_is(name, "mouse")      ? &config->mouse
                                              : NULL;
    guint *number = str_is(name, "context")         ? &config->context
                    : str_is(name, "quiet-minutes") ? &config->quiet_minutes
                                                    : NULL;
    if (flag)
        return read_switch(flag, value) ||
               ini_fail(error, ini, "general", name, "%s is true or false, not \"%s\"", name, value);
    if (number)
        return read_number(number, value) ||
               ini_fail(error, ini, "general", name, "%s is a whole number, not \"%s\"", name, value);
    if (str_is(name, "theme")) {
        g_autoptr(GPtrArray) themes = theme_names();
        if (!g_ptr_array_find_with_equal_func(themes, value, g_str_equal, NULL))
            return ini_fail(error, ini, "general", name, "there is no theme \"%s\"; the T key lists them",
                            value);
        g_free(config->theme);
        config->theme = g_strdup(value);
        return true;
    }
    for (Order order = 0; str_is(name, "sort") && order < ORDER_COUNT; order++) {
        if (g_str_equal(value, ORDER_NAMES[order])) {
            config->order = order;
            return true;
        }
    }
    return ini_fail(error, ini, "general", name,
                    str_is(name, "sort") ? "%s is severity, file, status, task, rule or input"
                                         : "there is no setting \"%s\"",
                    name);
}

static void note_fault(GPtrArray *faults, GError **error)
{
    if (*error)
        g_ptr_array_add(faults, g_strdup((*error)->message));
    g_clear_error(error);
}

static void read_group(Config *config, const Ini *ini, const char *group, GPtrArray *faults)
{
    GError *error = NULL;
    bool known = STR_IN(group, "general", "keys") ||
                 ini_fail(&error, ini, group, NULL, "the sections are [general] and [keys], not [%s]", group);
    note_fault(faults, &error);
    g_auto(GStrv) names = g_key_file_get_keys(ini->keys, group, NULL, NULL);
    for (char **name = names; known && *name; name++) {
        g_autofree char *value = ini_get(ini, group, *name);
        (g_str_equal(group, "keys") ? rebind : read_setting)(config, ini, *name, value, &error);
        note_fault(faults, &error);
    }
}

static void note_unbound(const Config *config, const Ini *ini, GPtrArray *faults)
{
    for (const Action *action = ACTIONS; action->name; action++) {
        bool bound = g_key_file_has_key(ini->keys, "keys", action->name, NULL);
        for (guint i = 0; i < config->bindings->len; i++)
            bound |= g_array_index(config->bindings, Binding, i).action == action;
        GError *error = NULL;
        if (!bound)
            ini_fail(&error, ini, "keys", NULL, "\"%s\" has lost its key %s to another action", action->name,
                     action->keys);
        note_fault(faults, &error);
    }
}

void config_load(Config *config, GPtrArray *faults)
{
    *config = (Config){.theme = g_strdup("dark"),
                       .syntax = true,
                       .mouse = true,
                       .context = 3,
                       .quiet_minutes = 30,
                       .bindings = g_array_new(false, false, sizeof(Binding))};
    for (const Action *action = ACTIONS; action->name; action++)
        add_keys(config, action, action->keys);
    GError *error = NULL;
    g_autoptr(Ini) ini = ini_load("config.ini", &error);
    note_fault(faults, &error);
    g_auto(GStrv) groups = ini ? g_key_file_get_groups(ini->keys, NULL) : NULL;
    for (char **group = groups; group && *group; group++)
        read_group(config, ini, *group, faults);
    if (ini && g_key_file_has_group(ini->keys, "keys"))
        note_unbound(config, ini, faults);
}

void config_clear(Config *config)
{
    g_free(config->theme);
    g_array_unref(config->bindings);
}
