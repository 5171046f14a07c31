#include "demo/story.h"

#include "core/base/assets.h"
#include "core/workspace/workspace.h"
#include "demo/mock.h"

#include <utime.h>

static const char VERSION[] = "0.9.2";
static const gint64 TOLD_AGO = 38 * G_TIME_SPAN_MINUTE;

struct Story {
    MockProject *project;
    MockRun *run;
    gsize next;
    guint timer;
};

/* Copies the built-in demo/<stage>/<folder> into the project. */
static void lay_down(Story *story, const char *stage, const char *folder)
{
    g_autofree char *source = g_strdup_printf("demo/%s/%s", stage, folder);
    g_autoptr(GPtrArray) names = assets_list(source);
    EACH (const char, name, names) {
        g_autofree char *path = g_strconcat(folder, name, NULL);
        g_autofree char *asset = g_strconcat(source, name, NULL);
        g_autofree char *full = g_build_filename(story->project->root, path, NULL);
        g_autoptr(GBytes) bytes = assets_read(asset);
        time_t then = (time_t)(story->project->now / G_USEC_PER_SEC);
        if (!bytes) {
            lay_down(story, stage, path);
            continue;
        }
        mock_write(story->project, path, bytes);
        utime(full, then ? &(struct utimbuf){.actime = then, .modtime = then} : NULL);
    }
}

static void with_json(Story *story, void (*act)(MockRun *, const cJSON *), const char *name)
{
    g_autofree char *path = g_strconcat("demo/run/", name, NULL);
    g_autoptr(GBytes) bytes = assets_read(path);
    g_autoptr(JsonDoc) json = json_read(bytes);
    act(story->run, json_root(json));
}

static void check_in(Story *story)
{
    mock_checkpoint(story->run, "executor_started");
}

static void start_work(Story *story)
{
    mock_checkpoint(story->run, "task_started");
    lay_down(story, "committed", "");
    mock_commit(story->project, "Let coupons stack and expire");
}

static void finish_work(Story *story)
{
    lay_down(story, "uncommitted", "");
    mock_checkpoint(story->run, "first_write");
}

static void hand_off(Story *story)
{
    with_json(story, mock_write_state, "state.json");
    mock_checkpoint(story->run, "state_path_created");
}

static void validate(Story *story)
{
    mock_validator_start(story->run);
}

static void fail_validation(Story *story)
{
    with_json(story, mock_validator_complete, "first-packet.json");
}

static void open_repair(Story *story)
{
    /* In a story that is already told, this stands for the console that was watching. */
    if (story->project->now) {
        g_autoptr(Request) request = request_new(story->project->root);
        workspace_unref(workspace_load(request, NEED_GIT | NEED_KEEPING, NULL));
    }
    mock_repair_start(story->run);
}

static void repair(Story *story)
{
    lay_down(story, "repair", "");
}

static void report_repair(Story *story)
{
    with_json(story, mock_write_state, "repair.json");
}

static void mend_repair(Story *story)
{
    lay_down(story, "base", "config/");
    mock_write_state(story->run, NULL);
    mock_repair_complete(story->run);
}

static void pass_validation(Story *story)
{
    with_json(story, mock_validator_complete, "second-packet.json");
}

static void close_run(Story *story)
{
    mock_end(story->run, "complete");
}

static const struct {
    void (*play)(Story *story);
    guint live_seconds, told_seconds; /* before it; a told story stops at the first with none */
} SCENES[] = {
    {check_in, 2, 6},       {start_work, 2, 41},       {finish_work, 3, 188}, {hand_off, 3, 64},
    {validate, 3, 5},       {fail_validation, 5, 142}, {open_repair, 10, 4},  {repair, 4, 95},
    {report_repair, 4, 31}, {mend_repair, 10, 0},      {validate, 4, 0},      {pass_validation, 6, 0},
    {close_run, 4, 0},
};

static gboolean play_next(gpointer data)
{
    Story *story = data;
    SCENES[story->next++].play(story);
    story->timer = story->next < G_N_ELEMENTS(SCENES)
                       ? g_timeout_add(SCENES[story->next].live_seconds * 1000, play_next, story)
                       : 0;
    return G_SOURCE_REMOVE;
}

static void tell(Story *story)
{
    MockProject *project = story->project;
    for (; SCENES[story->next].told_seconds; story->next++) {
        project->now += SCENES[story->next].told_seconds * G_TIME_SPAN_SECOND;
        SCENES[story->next].play(story);
    }
    /* An operator frees the lock for the next run, whose executor dies with it. */
    project->now += 9 * G_TIME_SPAN_MINUTE;
    mock_end(story->run, "abort");
    project->now += G_TIME_SPAN_MINUTE;
    MockRun *stalled = mock_preflight(project, "search-43", VERSION, NULL);
    project->now += 3 * G_TIME_SPAN_SECOND;
    mock_start(stalled);
    static const char *const checkpoints[] = {"executor_started", "plan_loaded", "task_started"};
    for (gsize i = 0; i < G_N_ELEMENTS(checkpoints); i++) {
        project->now += (gint64)(i + 1) * 14 * G_TIME_SPAN_SECOND;
        mock_checkpoint(stalled, checkpoints[i]);
    }
    project->now += 11 * G_TIME_SPAN_MINUTE;
    mock_run_free(mock_preflight(project, "emails-44", VERSION, stalled));
    mock_run_free(stalled);
}

Story *story_begin(const char *directory, StoryPace pace, GError **error)
{
    g_autoptr(Story) story = g_new0(Story, 1);
    story->project = mock_project_new(directory);
    story->project->now = pace == STORY_TOLD ? g_get_real_time() - TOLD_AGO : 0;
    lay_down(story, "base", "");
    mock_commit(story->project, "Open the shop");
    story->run = mock_preflight(story->project, "checkout-42", VERSION, NULL);
    mock_start(story->run);
    if (pace == STORY_TOLD)
        tell(story);
    else
        story->timer = g_timeout_add(SCENES[0].live_seconds * 1000, play_next, story);
    if (!story->project->error)
        return g_steal_pointer(&story);
    g_propagate_prefixed_error(error, g_steal_pointer(&story->project->error), "cannot build the demo: ");
    return NULL;
}

void story_free(Story *story)
{
    g_clear_handle_id(&story->timer, g_source_remove);
    mock_run_free(story->run);
    mock_project_free(story->project);
    g_free(story);
}
