/* The pipeline's few files are polled, which works on any file system. The worktree is probed with `git
 * status`: regularly where that is cheap, and where it is not, when a directory monitor reports a change. */
#include "core/workspace/live.h"

#include "core/base/strings.h"

#include <gio/gio.h>
#include <stdatomic.h>

enum {
    TICK_MS = 50,
    TICKS_PER_SWEEP = 40,   /* over the files of idle runs */
    TICKS_PER_EVENTS = 10,  /* from the monitors */
    FEW_FILES = 24,         /* so few that every tick can sweep */
    PROBE_COST_RATIO = 400, /* a regular probe takes a quarter of a percent of the time */
    MONITORS_PER_TURN = 25,
    MOST_MONITORS = 50000,
};

static const gint64 SHORTEST_PROBE_GAP = 1500 * G_TIME_SPAN_MILLISECOND;
static const gint64 LONGEST_BLIND_GAP = 4 * G_TIME_SPAN_SECOND;
static const gint64 SLOW_STATUS = 40 * G_TIME_SPAN_MILLISECOND;
static const gint64 PARTING_WAIT = 300 * G_TIME_SPAN_MILLISECOND;

typedef enum { WANT_NOTHING, WANT_PROBE, WANT_LOAD, WANT_PROMPT_LOAD } Want;

struct Live {
    Workspace *current;
    Request *request;
    unsigned needs;
    LiveHandlers handlers;
    Want want;
    bool busy, stopped;
    guint timer, ticks, monitor_adder;
    gint64 probe_cost, next_probe;
    GHashTable *monitors; /* directory -> GFileMonitor, or NULL while it waits in `unmonitored` */
    GMainContext *events; /* the monitors' own: the main loop would visit each of them at every turn */
    GQueue unmonitored;
    GPtrArray *monitored_paths;
};

typedef struct {
    Live *live;
    Request *request;
    Workspace *earlier, *loaded;
    unsigned needs;
    bool probes;
    gint64 cost;
    atomic_int handovers; /* GLib orders the two threads too, but TSan cannot see its locks */
} Job;

static void run_job(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                    G_GNUC_UNUSED GCancellable *cancellable)
{
    Job *job = data;
    job->handovers++;
    const Workspace *earlier = job->earlier;
    bool changed = true;
    if (job->probes) {
        gint64 started = g_get_monotonic_time();
        const char *top = earlier->sources.repo->top;
        g_autoptr(Snapshot) status =
            status_finish(status_start(top), top, earlier->skipped, earlier->sources.status, NULL);
        job->cost = g_get_monotonic_time() - started;
        changed = !status != !earlier->sources.status || !snapshot_equal(status, earlier->sources.status);
    }
    if (changed)
        job->loaded = workspace_load(job->request, job->needs, earlier);
    job->handovers++;
    g_task_return_boolean(task, true);
}

static void schedule_probe(Live *live, gint64 delay)
{
    live->next_probe = MIN(live->next_probe, g_get_monotonic_time() + delay);
}

static void want_monitor(Live *live, const char *directory);

static void on_worktree_event(G_GNUC_UNUSED GFileMonitor *monitor, GFile *file, G_GNUC_UNUSED GFile *other,
                              GFileMonitorEvent event, gpointer data)
{
    Live *live = data;
    const char *path = g_file_peek_path(file);
    if (path_enters_git(path))
        return;
    if (event == G_FILE_MONITOR_EVENT_CREATED && g_file_test(path, G_FILE_TEST_IS_DIR) &&
        !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        want_monitor(live, path);
    schedule_probe(live, CLAMP(live->probe_cost * 10, 0, LONGEST_BLIND_GAP / 2));
}

static gboolean add_monitors(gpointer data)
{
    Live *live = data;
    g_main_context_push_thread_default(live->events);
    for (int i = 0; i < MONITORS_PER_TURN && live->unmonitored.length; i++) {
        const char *directory = g_queue_pop_head(&live->unmonitored);
        g_autoptr(GFile) file = g_file_new_for_path(directory);
        GFileMonitor *monitor = g_file_monitor_directory(file, G_FILE_MONITOR_NONE, NULL, NULL);
        if (monitor)
            g_signal_connect(monitor, "changed", G_CALLBACK(on_worktree_event), live);
        g_hash_table_insert(live->monitors, g_strdup(directory), monitor);
    }
    g_main_context_pop_thread_default(live->events);
    if (live->unmonitored.length)
        return G_SOURCE_CONTINUE;
    live->monitor_adder = 0;
    schedule_probe(live, 0); /* for what changed before its monitor was there */
    return G_SOURCE_REMOVE;
}

static void want_monitor(Live *live, const char *directory)
{
    if (g_hash_table_contains(live->monitors, directory) ||
        g_hash_table_size(live->monitors) >= MOST_MONITORS)
        return;
    char *name = g_strdup(directory);
    g_hash_table_insert(live->monitors, name, NULL);
    g_queue_push_tail(&live->unmonitored, name);
    if (!live->monitor_adder)
        live->monitor_adder = g_idle_add_full(G_PRIORITY_LOW, add_monitors, live, NULL);
}

/* `last` is the path before this one: neighbours mostly share their directory. */
static void monitor_above(Live *live, const char *path, const char *last)
{
    gsize length = (gsize)(path_name(path) - path);
    if (last && (gsize)(path_name(last) - last) == length && strncmp(path, last, length) == 0)
        return;
    const char *top = live->current->sources.repo->top;
    g_autofree char *directory = g_build_filename(top, path, NULL);
    for (char *slash; (slash = strrchr(directory, '/')) && (gsize)(slash - directory) >= strlen(top);) {
        *slash = '\0';
        if (g_hash_table_contains(live->monitors, directory))
            break;
        want_monitor(live, directory);
    }
}

static void monitor_worktree(Live *live)
{
    const Workspace *workspace = live->current;
    const char *last = NULL;
    EACH (const char, path, workspace->tracked != live->monitored_paths ? workspace->tracked : NULL) {
        monitor_above(live, path, last);
        last = path;
    }
    g_clear_pointer(&live->monitored_paths, g_ptr_array_unref);
    live->monitored_paths = workspace->tracked ? g_ptr_array_ref(workspace->tracked) : NULL;
    EACH (const Dirt, dirt, workspace->sources.status ? workspace->sources.status->entries : NULL)
        monitor_above(live, dirt->path, NULL);
}

static void plan_next_probe(Live *live, gint64 cost)
{
    live->probe_cost = live->probe_cost ? MIN(live->probe_cost, cost) : cost;
    gint64 gap = MAX(live->probe_cost * PROBE_COST_RATIO, SHORTEST_PROBE_GAP);
    schedule_probe(live, gap);
    if (gap > LONGEST_BLIND_GAP && live->current->sources.repo)
        monitor_worktree(live);
}

static void start_job(Live *live);

static void finish_job(G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result, gpointer data)
{
    g_autofree Job *job = data;
    job->handovers++;
    Live *live = job->live;
    g_autoptr(Request) request = job->request;
    workspace_unref(job->earlier);
    g_autoptr(Workspace) loaded = job->loaded;
    live->busy = false;
    if (live->stopped)
        return;
    if (loaded && request == live->request) {
        workspace_unref(live->current);
        live->current = workspace_ref(loaded);
        live->handlers.loaded(loaded, live->handlers.data);
    }
    if (job->needs & NEED_HASTE)
        live->want = MAX(live->want, WANT_LOAD);
    else
        plan_next_probe(live, job->probes || !loaded ? job->cost : loaded->status_cost);
    start_job(live);
}

static void start_job(Live *live)
{
    if (live->busy || !live->want)
        return;
    /* Where git is slow, a saved file is shown first, and checked against git afterwards. */
    bool hasty =
        live->want == WANT_PROMPT_LOAD && live->current->sources.status && live->probe_cost > SLOW_STATUS;
    Job job = {.live = live,
               .request = request_ref(live->request),
               .earlier = workspace_ref(live->current),
               .needs = live->needs | (hasty ? NEED_HASTE : 0),
               .probes = live->want == WANT_PROBE && live->current->sources.repo};
    live->want = WANT_NOTHING;
    live->busy = true;
    live->next_probe = G_MAXINT64;
    Job *started = g_memdup2(&job, sizeof job);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, finish_job, started);
    g_task_set_task_data(task, started, NULL);
    started->handovers++;
    g_task_run_in_thread(task, run_job);
}

static bool has_moved(const char *path, FileStamp stamp)
{
    return !document_is_stream(path) && !file_stamp_equal(file_stamp(path), stamp);
}

static bool any_stamp_moved(GHashTable *stamps)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, stamps);
    for (gpointer path, stamp; g_hash_table_iter_next(&each, &path, &stamp);)
        if (has_moved(path, *(FileStamp *)stamp))
            return true;
    return false;
}

static gboolean document_moved(G_GNUC_UNUSED gpointer path, gpointer document, G_GNUC_UNUSED gpointer unused)
{
    return has_moved(((Document *)document)->path, ((Document *)document)->stamp);
}

static bool directory_moved(const Inputs *inputs, const char *directory)
{
    const FileStamp *stamp = g_hash_table_lookup(inputs->listed, directory);
    return stamp && has_moved(directory, *stamp);
}

static bool hot_file_moved(const Workspace *workspace)
{
    const Inputs *inputs = &workspace->inputs;
    bool moved = false;
    EACH (Document, document, inputs->named)
        moved |= document_moved(NULL, document, NULL);
    EACH (Document, document, inputs->states)
        moved |= document_moved(NULL, document, NULL);
    EACH (const Run, run, inputs->runs)
        if (run->active || run == workspace_run(workspace))
            moved |= document_moved(NULL, run->document, NULL) || directory_moved(inputs, run->directory);
    for (const char *const *name = STATE_DIRECTORIES; *name; name++) {
        g_autofree char *directory = g_canonicalize_filename(*name, inputs->root);
        moved |= directory_moved(inputs, directory);
    }
    return moved;
}

static gboolean on_tick(gpointer data)
{
    Live *live = data;
    const Workspace *workspace = live->current;
    const Journal *journal = workspace->store ? &workspace->store->journal : NULL;
    if (live->handlers.store_grew && journal && journal->path && !workspace->store->unreadable &&
        file_stamp(journal->path).size != journal->size)
        live->handlers.store_grew(live->handlers.data);
    if (live->busy)
        return G_SOURCE_CONTINUE;
    if (++live->ticks % TICKS_PER_EVENTS == 0)
        g_main_context_iteration(live->events, false);
    bool sweeps =
        live->ticks % TICKS_PER_SWEEP == 0 || g_hash_table_size(workspace->inputs.documents) <= FEW_FILES;
    if (hot_file_moved(workspace) ||
        (sweeps && (g_hash_table_find(workspace->inputs.documents, document_moved, NULL) ||
                    any_stamp_moved(workspace->inputs.listed))))
        live->want = WANT_PROMPT_LOAD;
    else if (any_stamp_moved(workspace->git_stamps))
        live->want = WANT_LOAD;
    else if (workspace->sources.repo && g_get_monotonic_time() >= live->next_probe)
        live->want = WANT_PROBE;
    start_job(live);
    return G_SOURCE_CONTINUE;
}

static void drop_monitor(gpointer monitor)
{
    if (monitor) {
        g_file_monitor_cancel(monitor);
        g_object_unref(monitor);
    }
}

Live *live_start(Workspace *current, unsigned needs, LiveHandlers handlers)
{
    Live *live = g_new(Live, 1);
    *live = (Live){.current = workspace_ref(current),
                   .request = request_ref(current->inputs.request),
                   .needs = needs,
                   .handlers = handlers,
                   .want = current->needs == needs ? WANT_PROBE : WANT_LOAD,
                   .events = g_main_context_new(),
                   .monitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, drop_monitor)};
    live->timer = g_timeout_add(TICK_MS, on_tick, live);
    start_job(live);
    return live;
}

void live_retarget(Live *live, Request *request)
{
    request_unref(live->request);
    live->request = request_ref(request);
    live->want = WANT_PROMPT_LOAD;
    start_job(live);
}

static gboolean wake(G_GNUC_UNUSED gpointer unused)
{
    return G_SOURCE_CONTINUE;
}

void live_stop(Live *live)
{
    live->stopped = true;
    g_source_remove(live->timer);
    g_clear_handle_id(&live->monitor_adder, g_source_remove);
    g_queue_clear(&live->unmonitored);
    g_hash_table_unref(live->monitors);
    g_main_context_unref(live->events);
    guint waker = g_timeout_add(TICK_MS, wake, NULL);
    for (gint64 deadline = g_get_monotonic_time() + PARTING_WAIT;
         live->busy && g_get_monotonic_time() < deadline;)
        g_main_context_iteration(NULL, true);
    g_source_remove(waker);
    g_clear_pointer(&live->monitored_paths, g_ptr_array_unref);
    workspace_unref(live->current);
    request_unref(live->request);
    if (!live->busy) /* else its job still points to it */
        g_free(live);
}
