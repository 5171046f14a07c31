#include "cli/cli.h"
#include "demo/story.h"
#include "ui/console.h"
#include <glib-unix.h>

static int leave_in(const char *directory)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) present = file_list(directory);
    if (present->len)
        return cli_complain(ERROR_CANNOT_RUN, "will not build the sample in %s: it is not empty", directory);
    g_autoptr(Story) story = story_begin(directory, STORY_TOLD, &error);
    if (!story)
        return cli_fail(error);
    cli_print("The sample project is in %s", directory);
    return 0;
}

static gboolean carry_on(G_GNUC_UNUSED gpointer unused)
{
    return G_SOURCE_CONTINUE;
}

int command_demo(Invocation *invocation)
{
    gboolean live = false;
    g_autofree char *into = NULL;
    const GOptionEntry options[] = {
        OPTION_FLAG("live", &live, "Play a run forward, in about a minute"),
        OPTION_TEXT("into", 0, &into, "DIR",
                    "Only build the sample in DIR and leave it there, to try the other commands"),
        {0}};
    if (!cli_parse(invocation, options, 0, 0))
        return ERROR_CANNOT_RUN;
    g_autofree char *kept = into ? g_canonicalize_filename(into, invocation->request->directory) : NULL;
    if (kept)
        return leave_in(kept);

    g_autoptr(GError) error = NULL;
    g_autofree char *temporary =
        console_prepare(&error) ? g_dir_make_tmp("coldread-demo-XXXXXX", &error) : NULL;
    if (!temporary)
        return cli_fail(error);
    /* A closing terminal can hang up twice, and the second must not cut the clean-up short. */
    guint hangups = g_unix_signal_add(SIGHUP, carry_on, NULL);
    g_autofree char *project = g_build_filename(temporary, "shop", NULL);
    Story *story = story_begin(project, live ? STORY_LIVE : STORY_TOLD, &error);
    if (story) {
        g_autoptr(Request) request = request_new(project);
        g_autofree char *greeting =
            live ? g_strdup("A run plays forward now. F R C P L switch views.")
                 : g_strdup_printf("Try 1 2 3, then R, C, P and L. The sample is in %s", project);
        console_run(request, greeting, &error);
        story_free(story);
    }
    file_remove_tree(temporary, NULL);
    g_source_remove(hangups);
    return error ? cli_fail(error) : 0;
}
