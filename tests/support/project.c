#include "support/project.h"

#include "core/json/write.h"

#include <glib/gstdio.h>
#include <locale.h>
#include <sys/wait.h>
#include <unistd.h>

MockProject *project;
char *sandbox;
Result last;

typedef struct {
    gpointer data;
    GDestroyNotify destroy;
} Deferred;

static GArray *deferred;

gpointer defer(gpointer data, GDestroyNotify destroy)
{
    g_array_append_vals(deferred, &(Deferred){.data = data, .destroy = destroy}, 1);
    return data;
}

int project_open(G_GNUC_UNUSED void **state)
{
    static const char *const unset[] = {"COLORTERM",       "NO_COLOR",         "TMUX",   "STY",
                                        "VISUAL",          "EDITOR",           "LC_ALL", "LC_CTYPE",
                                        "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"};
    static const char *path;
    g_autofree char *made = g_dir_make_tmp("coldread-test-XXXXXX", NULL);
    sandbox = file_real_path(made);
    deferred = g_array_new(false, false, sizeof(Deferred));
    path = path ? path : g_intern_string(g_getenv("PATH"));
    for (gsize i = 0; i < G_N_ELEMENTS(unset); i++)
        g_unsetenv(unset[i]);
    const char *const settings[][2] = {{"HOME", sandbox},
                                       {"PATH", text("%s/bin:%s", sandbox, path)},
                                       {"LANG", "C.UTF-8"},
                                       {"TERM", "xterm-256color"},
                                       {"GIT_CONFIG_NOSYSTEM", "1"},
                                       {"G_DEBUG", "fatal-warnings"},
                                       {"G_SLICE", "always-malloc"},
                                       {"GIO_USE_VFS", "local"},
                                       {"ASAN_OPTIONS", "exitcode=99"},
                                       {"UBSAN_OPTIONS", "exitcode=99"}};
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
        g_setenv(settings[i][0], settings[i][1], true);
    (void)setlocale(LC_CTYPE, "");
    project = mock_project_new(text("%s/repo", sandbox));
    return project->error || g_chdir(project->root) != 0;
}

int project_close(G_GNUC_UNUSED void **state)
{
    for (guint i = deferred->len; i-- > 0;)
        g_array_index(deferred, Deferred, i).destroy(g_array_index(deferred, Deferred, i).data);
    g_array_unref(deferred);
    int failed = project->error != NULL;
    mock_project_free(project);
    file_remove_tree(sandbox, NULL);
    g_free(sandbox);
    return failed | g_chdir("/");
}

#define FORMATTED(result, format)                                                                            \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    char *(result) = defer(g_strdup_vprintf(format, arguments), g_free);                                     \
    va_end(arguments)

const char *text(const char *format, ...)
{
    FORMATTED(result, format);
    return result;
}

const char *repeat(const char *piece, guint count)
{
    GString *result = g_string_new(NULL);
    while (count--)
        g_string_append(result, piece);
    return defer(g_string_free(result, false), g_free);
}

const char *numbered(guint count, guint changed, const char *replacement)
{
    GString *lines = g_string_new(NULL);
    for (guint number = 1; number <= count; number++) {
        if (number == changed)
            g_string_append_printf(lines, "%s\n", replacement);
        else
            g_string_append_printf(lines, "line %u\n", number);
    }
    return defer(g_string_free(lines, false), g_free);
}

const cJSON *json(const char *format, ...)
{
    FORMATTED(source, format);
    const JsonDoc *doc =
        DEFER(json_read_text(g_strdelimit(source, "'", '"'), strlen(source)), json_doc_unref);
    assert_null(json_fault(doc));
    return json_root(doc);
}

const char *contents(const char *path)
{
    char *read = NULL;
    return g_file_get_contents(path, &read, NULL, NULL) ? defer(read, g_free) : "";
}

const char *fixture(const char *name)
{
    return text("%s/tests/fixtures/%s", COLDREAD_SOURCE, name);
}

void put_bytes(const char *path, const char *bytes, gsize size)
{
    g_mkdir_with_parents(defer(g_path_get_dirname(path), g_free), 0755);
    (void)!truncate(path, 0); /* which GLib 2.74 leaves out */
    assert_true(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                         g_str_has_prefix(bytes, "#!") ? 0755 : 0644, NULL));
}

void put(const char *path, const char *content)
{
    put_bytes(path, content, strlen(content));
}

void put_json(const char *path, const char *format, ...)
{
    FORMATTED(source, format);
    put(path, g_strdelimit(source, "'", '"'));
}

void replace_in(const char *path, const char *old, const char *replacement)
{
    g_autoptr(GString) content = g_string_new(contents(path));
    assert_int_equal(g_string_replace(content, old, replacement, 1), 1);
    put(path, content->str);
}

void commit(void)
{
    mock_commit(project, "change");
    assert_null(project->error);
}

void shell(const char *command)
{
    assert_status(spawn((const char *const[]){"sh", "-ec", command, NULL}), 0);
}

const char *finding(const char *id, const char *severity, const char *file, guint line, const char *extra)
{
    return text("{'id': '%s', 'severity': '%s', 'file': '%s', 'line': %u, 'task_id': 'T01', 'title': 'Title "
                "of %s', 'failure_mode': 'Failure of %s', 'evidence': 'Evidence',"
                " 'recommendation': 'Advice', 'fix_validation': 'make check-%s'%s}",
                id, severity, file, line, id, id, id, extra);
}

MockRun *slice_handed_over(const char *version)
{
    put("src/a.c", numbered(40, 0, NULL));
    put("src/b.c", numbered(40, 0, NULL));
    put("plan.md", "# Plan\n");
    commit();
    MockRun *run = DEFER(mock_preflight(project, "run-1", version, NULL), mock_run_free);
    mock_start(run);
    put("src/a.c", numbered(40, 5, "committed bug"));
    commit();
    put("src/b.c", numbered(40, 5, "uncommitted bug"));
    mock_write_state(run, NULL);
    mock_checkpoint(run, "state_path_created");
    return run;
}

MockRun *slice_failed(const char *version)
{
    MockRun *run = slice_handed_over(version);
    mock_validator_start(run);
    mock_validator_complete(run, json("{'verdict': 'fail', 'findings': [%s, %s, %s], 'observations': "
                                      "[{'file': 'src/a.c', 'line': 1, 'msg': 'A remark'}]}",
                                      finding("F-001", "P0", "src/a.c", 5, ""),
                                      finding("F-002", "P1", "src/b.c", 5, ""),
                                      finding("F-003", "P2", "src/a.c", 30, "")));
    return run;
}

void slice_repair(MockRun *run)
{
    mock_repair_start(run);
    put("src/a.c", numbered(40, 5, "real fix\nsecond line"));
    replace_in("src/b.c", "line 35", "beside the point");
    mock_write_state(run, json("{'residual_risk': 'Untested on Tuesdays', 'repair_evidence': ["
                               "{'finding_id': 'F-001', 'files_touched': ['src/a.c'], 'checks_run': ['make "
                               "a'], 'status': 'resolved'},"
                               "{'finding_id': 'F-002', 'files_touched': ['src/b.c'], 'checks_run': ['make "
                               "b'], 'status': 'resolved'}]}"));
}

int spawn(const char *const *argv)
{
    char *output = NULL, *complaint = NULL;
    int status = 0;
    assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint,
                             &status, NULL));
    last = (Result){.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                    .out = defer(output, g_free),
                    .err = defer(complaint, g_free)};
    return last.status;
}

static const cJSON *find(const char *keys)
{
    const JsonDoc *doc = DEFER(json_read_text(last.out, strlen(last.out)), json_doc_unref);
    check_has(json_fault(doc) ? text("not JSON: %s%s", last.out, last.err) : "", "not JSON", false, __FILE__,
              __LINE__);
    const cJSON *node = json_root(doc);
    g_auto(GStrv) steps = g_strsplit(keys, ".", -1);
    for (char **step = steps; *step; step++)
        node = cJSON_IsArray(node) ? cJSON_GetArrayItem(node, (int)g_ascii_strtoll(*step, NULL, 10))
                                   : json_get(node, *step);
    return node;
}

static const char *show(const cJSON *node)
{
    return !node                  ? "absent"
           : cJSON_IsString(node) ? node->valuestring
                                  : defer(g_strdelimit(json_format(node, JSON_COMPACT), "\"", '\''), g_free);
}

const char *out(const char *keys)
{
    return show(find(keys));
}

const char *each(const char *keys, const char *key)
{
    GString *joined = g_string_new(NULL);
    JSON_EACH (item, find(keys))
        g_string_append_printf(joined, "%s%s", joined->len ? " " : "", show(json_at(item, key)));
    return defer(g_string_free(joined, false), g_free);
}

Workspace *load(unsigned needs, const char *path)
{
    g_autoptr(Request) request = request_new(".");
    if (path)
        g_ptr_array_add(request->paths, g_strdup(path));
    return DEFER(workspace_load(request, needs, NULL), workspace_unref);
}

void check_has(const char *haystack, const char *needle, bool wanted, const char *file, int line)
{
    if ((haystack && strstr(haystack, needle)) == wanted)
        return;
    g_printerr("%s \"%s\" in:\n%s\n", wanted ? "Expected" : "Did not expect", needle,
               str_or(haystack, "(NULL)"));
    _fail(file, line);
}

void check_status(int status, int wanted, const char *file, int line)
{
    if (status == wanted)
        return;
    g_printerr("Exit status %d instead of %d:\n%.2000s%.4000s\n", status, wanted, last.out, last.err);
    _fail(file, line);
}
