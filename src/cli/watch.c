#include "cli/cli.h"
#include "core/base/strings.h"
#include "core/ledger/advice.h"
#include "core/workspace/live.h"

#include <glib-unix.h>
#include <stdio.h>

enum { WATCH_NEEDS = NEED_GIT | NEED_RUNS | NEED_KEEPING };

typedef struct {
    Workspace *workspace;
    GHashTable *said; /* ledger's path or problem -> what was last printed about it */
    GMainLoop *loop;
} Watch;

static void say(const char *text)
{
    cli_print("%s %s", clock_iso(g_get_real_time()).text, text);
    (void)fflush(stdout);
}

static bool is_news(Watch *watch, const char *topic, const char *text)
{
    bool known = str_is(g_hash_table_lookup(watch->said, topic), text);
    g_hash_table_insert(watch->said, g_strdup(topic), g_strdup(text));
    return !known;
}

/* A deadline passes without any file changing, so this runs every second too. */
static gboolean report_runs(gpointer data)
{
    Watch *watch = data;
    Instant now = g_get_real_time();
    EACH (const Run, run, watch->workspace->inputs.runs) {
        Diagnosis diagnosis = run_diagnose(run, now);
        g_autofree char *state = g_strconcat(run_state_name(diagnosis.state), diagnosis.cause ? " (" : NULL,
                                             diagnosis.cause, ")", NULL);
        if (!is_news(watch, run->document->path, state))
            continue;
        g_autoptr(Advice) advice = advice_for(run, watch->workspace->inputs.runs, now);
        g_autofree char *line = g_strdup_printf("%s: %s. %s", run->id, state, advice->sentence);
        say(line);
    }
    return G_SOURCE_CONTINUE;
}

static void on_loaded(Workspace *workspace, gpointer data)
{
    Watch *watch = data;
    g_clear_pointer(&watch->workspace, workspace_unref);
    watch->workspace = workspace_ref(workspace);
    report_runs(watch);
    EACH (const char, news, workspace->news)
        say(news);
    EACH (const char, problem, workspace->problems)
        if (is_news(watch, problem, ""))
            cli_complain(0, "warning: %s", problem);
}

static gboolean on_signal(gpointer data)
{
    g_main_loop_quit(((Watch *)data)->loop);
    return G_SOURCE_CONTINUE;
}

int command_watch(Invocation *invocation)
{
    if (!cli_parse(invocation, NULL, 0, 0))
        return ERROR_CANNOT_RUN;
    g_autoptr(Workspace) first = workspace_load(invocation->request, WATCH_NEEDS, NULL);
    if (first->store->read_only)
        return cli_complain(ERROR_CANNOT_RUN, "nothing can be kept: %s",
                            first->sources.repo ? first->store->read_only->message
                                                : first->git_error->message);
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, false);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Watch watch = {.said = said, .loop = loop};
    guint sources[] = {g_timeout_add_seconds(1, report_runs, &watch),
                       g_unix_signal_add(SIGINT, on_signal, &watch),
                       g_unix_signal_add(SIGTERM, on_signal, &watch)};
    g_autofree char *greeting = g_strdup_printf("watching %s; Ctrl-C stops", first->inputs.root);
    say(greeting);
    on_loaded(first, &watch);
    Live *live = live_start(first, WATCH_NEEDS, (LiveHandlers){.loaded = on_loaded, .data = &watch});
    g_main_loop_run(loop);
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++)
        g_source_remove(sources[i]);
    live_stop(live);
    workspace_unref(watch.workspace);
    return 0;
}
