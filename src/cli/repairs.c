#include "cli/cli.h"
#include "core/base/strings.h"

static void write_lines(JsonWriter *writer, const char *key, const Content *content, guint start, guint count)
{
    json_open(writer, key, '[');
    for (guint number = start + 1; number <= start + count; number++) {
        Line line = content_line(content, number);
        g_autofree char *text = g_strndup(line.text, (gsize)(line.end - line.text));
        json_put_string(writer, NULL, text);
    }
    json_close(writer, ']');
}

static void write_hunks(JsonWriter *writer, Diff *repair, const char *path)
{
    g_autoptr(FileDiff) file = diff_file(repair, path, false);
    for (guint i = 0; i < file->edits->len; i++) {
        const Edit *edit = &g_array_index(file->edits, Edit, i);
        json_open(writer, NULL, '{');
        json_put_string(writer, "file", path);
        json_put_number(writer, "old_line", edit->old_start + 1);
        json_put_number(writer, "new_line", edit->new_start + 1);
        write_lines(writer, "removed", file->old, edit->old_start, edit->old_count);
        write_lines(writer, "added", file->new, edit->new_start, edit->new_count);
        json_close(writer, '}');
    }
}

static void write_chain(JsonWriter *writer, Walk *walk, Chain *chain)
{
    Word word = walk_word(walk, chain);
    g_autofree char *title = chain->finding ? finding_title(chain->finding) : NULL;
    json_open(writer, NULL, '{');
    json_put_string(writer, "finding_id", chain->id);
    json_put_string(writer, "key", chain_key(chain));
    json_put_string(writer, "origin", ROUND_NAMES[chain->round]);
    json_put_string(writer, "severity",
                    chain->finding ? severity_name(finding_severity(chain->finding)) : NULL);
    json_put_string(writer, "title", title);
    json_put_string(writer, "file", chain->first ? chain->first->path : NULL);
    json_put_ordinal(writer, "line_before", chain->first ? chain->first->line : 0);
    json_put_ordinal(writer, "line", chain->line_after);
    json_put_string(writer, "claimed", chain->entry ? chain->entry->status : NULL);
    json_put_strings(writer, "files_touched", chain->entry ? chain->entry->files : NULL);
    json_put_strings(writer, "checks_run", chain->entry ? chain->entry->checks : NULL);
    json_put_string(writer, "touched", TOUCH_NAMES[chain->touch]);
    json_put_string(writer, "status", REPAIR_STATUS_NAMES[word.status]);
    json_put_bool(writer, "stale", word.stale);
    json_put_string(writer, "note", word.note);
    json_open(writer, "links", '{');
    for (LinkKind kind = 0; kind < LINK_COUNT; kind++) {
        json_open(writer, LINK_NAMES[kind], '{');
        json_put_string(writer, "state", LINK_STATE_NAMES[chain->links[kind].state]);
        json_put_string(writer, "text", chain->links[kind].text);
        json_close(writer, '}');
    }
    json_close(writer, '}');
    Diff *repair = walk->rounds->of[chain->round].repair;
    g_autoptr(GPtrArray) paths = repair && chain->entry ? chain_paths(walk, chain) : NULL;
    json_open(writer, "hunks", '[');
    EACH (const char, path, paths)
        write_hunks(writer, repair, path);
    json_close(writer, ']');
    json_close(writer, '}');
    cli_json_drain(writer);
}

static GPtrArray *caveats(const Walk *walk)
{
    GPtrArray *found = g_ptr_array_new();
    for (const RepairRound *round = walk->rounds->of; round < walk->rounds->of + ROUND_COUNT; round++)
        if (round->required && round_caveat(round))
            g_ptr_array_add(found, (char *)round_caveat(round));
    return found;
}

static void print_json(Walk *walk, const GPtrArray *unclaimed, const GPtrArray *unknowns)
{
    JsonWriter writer = cli_json_start('{');
    json_open(&writer, "chains", '[');
    EACH (Chain, chain, walk->chains)
        write_chain(&writer, walk, chain);
    json_close(&writer, ']');
    json_put_strings(&writer, "unclaimed", unclaimed);
    json_put_string(&writer, "residual_risk", walk->residual_risk);
    json_put_strings(&writer, "caveats", unknowns);
    cli_json_finish(&writer, '}');
}

static void print_plain(Walk *walk, const GPtrArray *unclaimed, const GPtrArray *unknowns)
{
    EACH (Chain, chain, walk->chains) {
        Word word = walk_word(walk, chain);
        g_autofree char *title = chain->finding ? finding_title(chain->finding) : NULL;
        cli_print("%s  %s  %s%s  %s", chain_key(chain), chain->id, REPAIR_STATUS_NAMES[word.status],
                  word.stale ? " (stale)" : "", str_or(title, ""));
        for (LinkKind kind = 0; kind < LINK_COUNT; kind++)
            if (chain->entry || kind == LINK_ENTRY || chain->links[kind].state)
                cli_print("  %-9s  %-7s  %s", LINK_NAMES[kind], LINK_STATE_NAMES[chain->links[kind].state],
                          chain->links[kind].text);
        if (word.note)
            cli_print("  note: %s", word.note);
    }
    EACH (const char, path, unclaimed)
        cli_print("unclaimed: %s changed, and no repair claims it", path);
    if (walk->residual_risk)
        cli_print("residual risk, says the agent: %s", walk->residual_risk);
    EACH (const char, caveat, unknowns)
        cli_print("note: %s", caveat);
    if (!walk->chains->len && !unclaimed->len)
        cli_complain(0, "there is no repair to walk");
}

int command_repairs(Invocation *invocation)
{
    gboolean json = false;
    int status = ERROR_CANNOT_RUN;
    bool parsed =
        cli_parse(invocation, (GOptionEntry[]){OPTION_FLAG("json", &json, "Print one JSON object"), {0}}, 0,
                  ANY_NUMBER);
    g_autoptr(Workspace) workspace = parsed ? cli_load(&status, invocation, 0, NEED_REVIEW | NEED_GIT) : NULL;
    if (!workspace)
        return status;
    Walk *walk = workspace->walk;
    EACH (Chain, chain, walk->chains)
        walk_weigh(walk, chain);
    g_autoptr(GPtrArray) unclaimed = g_ptr_array_new();
    for (guint i = 0; i < walk->unclaimed->len; i++)
        g_ptr_array_add(unclaimed, (char *)g_array_index(walk->unclaimed, Unclaimed, i).change->path);
    g_autoptr(GPtrArray) unknowns = caveats(walk);
    (json ? print_json : print_plain)(walk, unclaimed, unknowns);
    return 0;
}
