#include "cli/cli.h"
#include "core/base/strings.h"

#include <stdio.h>

static const char *const LISTS[LEVEL_COUNT] = {"violations", "warnings", "unchecked"};

static void write_item(JsonWriter *writer, const Item *item)
{
    g_autofree char *pointer = item_pointer(item);
    JsonPosition at = item_position(item);
    json_open(writer, NULL, '{');
    json_put_string(writer, "code", RULES[item->rule].code);
    json_put_string(writer, "message", item->message);
    json_put_string(writer, "hint", item->hint);
    json_put_string(writer, "file", item->document->name);
    json_put_string(writer, "pointer", pointer);
    json_put_number(writer, "line", at.line);
    json_put_number(writer, "column", at.column);
    json_close(writer, '}');
    cli_json_drain(writer);
}

static void print_json(const Workspace *workspace)
{
    JsonWriter writer = cli_json_start('{');
    json_put_bool(&writer, "ok", report_ok(workspace->report));
    if (workspace->slice) {
        const State *state = workspace->slice->state;
        json_put_string(&writer, "state", state->document->name);
        json_open(&writer, "rules", '{');
        json_put_string(&writer, "set", state->dialect->name);
        json_put_string(&writer, "why", state->rules.why);
        json_put_ordinal(&writer, "schema",
                         state->accepted ? (guint)state->schema
                                         : (guint)dialect_schema_of(state->root, NULL));
        json_close(&writer, '}');
    }
    json_open(&writer, "boundary", '[');
    EACH (const BoundaryRow, row, workspace->boundary)
        if (row->in_boundary)
            json_put_string(&writer, NULL, row->path);
    json_close(&writer, ']');
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        json_open(&writer, LISTS[level], '[');
        EACH (const Item, item, workspace->report->items[level])
            write_item(&writer, item);
        json_close(&writer, ']');
    }
    cli_json_finish(&writer, '}');
}

/* Standard output has only lines that an editor can jump to; hints and the sum go to standard error. */
static void print_plain(const Workspace *workspace)
{
    GPtrArray *const *items = workspace->report->items;
    g_autoptr(GHashTable) hints = g_hash_table_new(NULL, NULL);
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        EACH (const Item, item, items[level]) {
            g_autofree char *line = cli_format_item(item);
            cli_print("%s", line);
        }
    }
    (void)fflush(stdout);
    EACH (const Item, item, items[LEVEL_VIOLATION])
        if (g_hash_table_add(hints, (char *)item->hint))
            cli_complain(0, "hint: %s [%s]", item->hint, RULES[item->rule].code);
    guint violations = items[LEVEL_VIOLATION]->len, warnings = items[LEVEL_WARNING]->len;
    cli_complain(0, "%s: %u violation%s, %u warning%s, %u unchecked%s%s",
                 report_ok(workspace->report) ? "ok"
                 : violations                 ? "failed"
                                              : "could not check",
                 violations, plural(violations), warnings, plural(warnings), items[LEVEL_UNCHECKED]->len,
                 workspace->slice ? ", by the rules of " : "",
                 workspace->slice ? workspace->slice->state->dialect->name : "");
}

int command_check(Invocation *invocation)
{
    gboolean json = false;
    if (!cli_parse(invocation, (GOptionEntry[]){OPTION_FLAG("json", &json, "Print one JSON object"), {0}}, 0,
                   ANY_NUMBER))
        return ERROR_CANNOT_RUN;
    repo_warm_up();
    cli_take_paths(invocation, 0);
    g_autoptr(Workspace) workspace =
        workspace_load(invocation->request, NEED_GIT | NEED_CHECKS | NEED_EVERY_WARNING, NULL);
    if (workspace_standing(workspace) == STANDING_NOTHING && invocation->request->base)
        return cli_complain(ERROR_CANNOT_RUN,
                            "nothing to check: with --base no slice is opened, so name a file");
    if (workspace_standing(workspace) == STANDING_NOTHING)
        return cli_complain(ERROR_CANNOT_RUN,
                            "nothing to check: there is no slice under .atlas/state or .talos/state in %s, "
                            "and no file was named",
                            workspace->inputs.root);
    if (json)
        print_json(workspace);
    else
        print_plain(workspace);
    int status = report_status(workspace->report);
    EACH (const char, problem, status == ERROR_CANNOT_RUN ? workspace->problems : NULL)
        cli_complain(status, "%s", problem);
    return status;
}
