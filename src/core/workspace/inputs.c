#include "core/workspace/inputs.h"

#include "core/base/strings.h"
#include "core/ledger/advice.h"

Request *request_new(const char *directory)
{
    Request *request = g_atomic_rc_box_new(Request);
    g_autofree char *absolute = g_canonicalize_filename(directory, NULL);
    *request =
        (Request){.directory = file_real_path(absolute), .paths = g_ptr_array_new_with_free_func(g_free)};
    return request;
}

Request *request_ref(Request *request)
{
    return g_atomic_rc_box_acquire(request);
}

static void clear_request(gpointer data)
{
    Request *request = data;
    g_ptr_array_unref(request->paths);
    g_free(request->directory);
    g_free(request->base);
    g_free(request->head);
}

void request_unref(Request *request)
{
    g_atomic_rc_box_release_full(request, clear_request);
}

/* As an editor started in `directory` would find it. */
static char *relative_name(const char *directory, const char *path)
{
    g_autofree char *above = g_strdup(directory);
    GString *name = g_string_new(NULL);
    while (!path_below(above, path)) {
        *strrchr(above, '/') = '\0';
        g_string_append(name, "../");
    }
    return g_string_free(g_string_append(name, path_below(above, path)), false);
}

/* `name` is NULL for a file that coldread found itself. Such a file is not followed out of its project. */
static Document *read_file(Inputs *inputs, const char *path, const char *name)
{
    Document *document = g_hash_table_lookup(inputs->documents, path);
    if (document)
        return document;
    g_autofree char *relative = name ? NULL : relative_name(inputs->request->directory, path);
    g_autofree char *root = !name && g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? project_root_of(path) : NULL;
    GError *error = NULL;
    if (root)
        g_free(file_resolve_inside(root, path, &error));
    Document *earlier = inputs->earlier ? g_hash_table_lookup(inputs->earlier->documents, path) : NULL;
    document = error ? document_from_bytes(path, relative, NULL)
                     : document_read(path, str_or(name, relative), earlier);
    if (error) {
        document->error = error;
        document->stamp = file_stamp(path);
    }
    g_hash_table_insert(inputs->documents, document->path, document);
    return document;
}

static GPtrArray *list_directory(Inputs *inputs, const char *directory)
{
    FileStamp stamp = file_stamp(directory);
    if (!g_hash_table_contains(inputs->listed, directory))
        g_hash_table_insert(inputs->listed, g_strdup(directory), g_memdup2(&stamp, sizeof stamp));
    return file_list(directory);
}

static bool may_be_state(const char *path)
{
    return g_str_has_suffix(path, ".json") && *path_name(path) != '.' &&
           !STR_IN(path_name(path), "run.json", VALIDATOR_OUTPUT);
}

GPtrArray *inputs_states_in(Inputs *inputs, const char *directory)
{
    GPtrArray *states = g_ptr_array_new();
    g_autoptr(GPtrArray) paths = list_directory(inputs, directory);
    EACH (const char, path, paths)
        if (may_be_state(path) && read_file(inputs, path, NULL)->kind == DOCUMENT_STATE)
            g_ptr_array_add(states, read_file(inputs, path, NULL));
    return states;
}

static const Run *add_run(Inputs *inputs, Document *ledger)
{
    Run *run = run_read(ledger, inputs->root);
    g_ptr_array_add(inputs->runs, run);
    g_hash_table_insert(inputs->by_directory, run->directory, run);
    return run;
}

static const Run *run_in(Inputs *inputs, const char *directory)
{
    const Run *run = g_hash_table_lookup(inputs->by_directory, directory);
    g_autofree char *path = run ? NULL : g_build_filename(directory, "run.json", NULL);
    return run || !g_file_test(path, G_FILE_TEST_EXISTS) ? run
                                                         : add_run(inputs, read_file(inputs, path, NULL));
}

const Run *inputs_run_of(Inputs *inputs, const Document *state)
{
    g_autofree char *directory = g_path_get_dirname(state->path);
    const Run *run = *state->path == '/' ? run_in(inputs, directory) : NULL;
    return run ? run : inputs->named_run;
}

static GPtrArray *run_directories(Inputs *inputs)
{
    GPtrArray *directories = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *name = STATE_DIRECTORIES; *name; name++) {
        g_autofree char *parent = g_canonicalize_filename(*name, inputs->root);
        g_autoptr(GPtrArray) entries = list_directory(inputs, parent);
        g_autofree char *real = entries->len ? file_resolve_inside(inputs->root, parent, NULL) : NULL;
        EACH (const char, entry, real ? entries : NULL)
            if (!g_file_test(entry, G_FILE_TEST_IS_SYMLINK) && g_file_test(entry, G_FILE_TEST_IS_DIR))
                g_ptr_array_add(directories, g_strdup(entry));
    }
    return directories;
}

static int by_id(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const Run *const *)a)->id, (*(const Run *const *)b)->id);
}

void inputs_read_runs(Inputs *inputs)
{
    g_autoptr(GPtrArray) directories = run_directories(inputs);
    EACH (const char, directory, directories)
        if (!run_in(inputs, directory))
            g_ptr_array_unref(
                list_directory(inputs, directory)); /* so that its ledger is noticed when it comes */
    g_ptr_array_sort(inputs->runs, by_id);
}

static Instant executed_at(const Document *state)
{
    Instant at = clock_parse(json_string(document_root(state), "executed_at"));
    return at ? at : state->stamp.modified;
}

static Document *newest_state(Inputs *inputs, const GPtrArray *directories)
{
    Document *newest = NULL;
    Instant named_at = -1;
    EACH (const char, directory, directories) {
        const Run *run = run_in(inputs, directory);
        g_autofree char *path =
            run && run->active && !run->fault && run->updated > named_at ? run_state_file(run) : NULL;
        if (path && may_be_state(path) && g_file_test(path, G_FILE_TEST_EXISTS) &&
            read_file(inputs, path, NULL)->kind == DOCUMENT_STATE) {
            newest = read_file(inputs, path, NULL);
            named_at = run->updated;
        }
    }
    Instant newest_at = 0;
    EACH (const char, directory, newest ? NULL : directories) {
        g_autoptr(GPtrArray) states = inputs_states_in(inputs, directory);
        EACH (Document, state, states) {
            Instant at = executed_at(state);
            if (!newest || at > newest_at ||
                (at == newest_at && state->stamp.modified >= newest->stamp.modified)) {
                newest = state;
                newest_at = at;
            }
        }
    }
    return newest;
}

/* The nearest directory with the pipeline's files, without leaving the repository; else the repository's top.
 */
static char *find_root(const char *start)
{
    g_autofree char *directory = g_strdup(start);
    for (char *slash = directory + strlen(directory); slash > directory; slash = strrchr(directory, '/')) {
        *slash = '\0';
        const char *marks[] = {STATE_DIRECTORIES[0], STATE_DIRECTORIES[1], ".git"};
        for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
            g_autofree char *mark = g_build_filename(directory, marks[i], NULL);
            if (g_file_test(mark, G_FILE_TEST_EXISTS))
                return g_steal_pointer(&directory);
        }
    }
    return g_strdup(start);
}

/* The file's own name is kept, even if it is a link, since that is the name that the ledger knows. */
static char *absolute_path(const Request *request, const char *written)
{
    if (document_is_stream(written))
        return g_strdup(written);
    g_autofree char *path = g_canonicalize_filename(written, request->directory);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *real_parent = file_real_path(parent);
    return g_build_filename(real_parent, path_name(path), NULL);
}

static void add_named(Inputs *inputs, Document *document, GPtrArray *directories)
{
    if (g_ptr_array_find(inputs->named, document, NULL))
        return;
    g_ptr_array_add(inputs->named, document);
    if (document->kind == DOCUMENT_STATE && document->shown)
        g_ptr_array_add(inputs->states, document);
    if (document->kind == DOCUMENT_REPAIRS && !inputs->repairs)
        inputs->repairs = document;
    if (document->kind == DOCUMENT_LEDGER && document->shown) {
        const Run *run = add_run(inputs, document);
        inputs->named_run = inputs->named_run ? inputs->named_run : run;
        g_ptr_array_add(directories, g_strdup(run->directory));
    }
}

static void read_named(Inputs *inputs, const char *written, GPtrArray *directories)
{
    g_autofree char *path = absolute_path(inputs->request, written);
    g_autofree char *ledger = g_build_filename(path, "run.json", NULL);
    bool is_directory = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *root = project_root_of(is_directory ? ledger : path);
    if (root && !inputs->states->len && !directories->len) {
        g_free(inputs->root);
        inputs->root = g_steal_pointer(&root);
    }
    g_autoptr(GPtrArray) states = is_directory ? inputs_states_in(inputs, path) : NULL;
    if (!is_directory)
        add_named(inputs, read_file(inputs, path, g_str_equal(written, "-") ? "standard input" : written),
                  directories);
    else if (states->len && !g_file_test(ledger, G_FILE_TEST_EXISTS))
        g_ptr_array_add(directories, g_strdup(path));
    else
        add_named(inputs, read_file(inputs, ledger, NULL), directories);
}

static void choose_state(Inputs *inputs, const GPtrArray *named_directories)
{
    bool only_sarif = inputs->request->paths->len > 0, names_lost_state = false;
    EACH (const Document, document, inputs->named) {
        only_sarif &= document->kind == DOCUMENT_SARIF;
        names_lost_state |=
            !document->shown && (document->kind == DOCUMENT_STATE || document->kind == DOCUMENT_LEDGER);
    }
    if (inputs->states->len ||
        (!named_directories->len && (only_sarif || names_lost_state || inputs->request->base)))
        return;
    g_autoptr(GPtrArray) all = named_directories->len ? NULL : run_directories(inputs);
    Document *newest = newest_state(inputs, all ? all : named_directories), *chosen = newest;
    const Inputs *earlier = inputs->earlier;
    const Document *open = earlier && earlier->request == inputs->request && earlier->states->len
                               ? earlier->states->pdata[0]
                               : NULL;
    if (open && g_file_test(open->path, G_FILE_TEST_EXISTS))
        chosen = read_file(inputs, open->path, NULL);
    inputs->newer_state = chosen != newest && newest && !document_fault(chosen) ? newest : NULL;
    if (chosen)
        g_ptr_array_add(inputs->states, chosen);
}

static void inputs_init(Inputs *inputs, Request *request, const Inputs *earlier)
{
    *inputs = (Inputs){
        .request = request_ref(request),
        .root = find_root(request->directory),
        .documents = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)document_unref),
        .listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .named = g_ptr_array_new(),
        .states = g_ptr_array_new(),
        .runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
        .by_directory = set_new(),
        .earlier = earlier,
    };
}

void inputs_read(Inputs *inputs, Request *request, const Inputs *earlier)
{
    inputs_init(inputs, request, earlier);
    g_autoptr(GPtrArray) directories = g_ptr_array_new_with_free_func(g_free);
    EACH (const char, written, request->paths)
        read_named(inputs, written, directories);
    choose_state(inputs, directories);
}

void inputs_clear(Inputs *inputs)
{
    g_hash_table_unref(inputs->by_directory);
    g_ptr_array_unref(inputs->runs);
    g_ptr_array_unref(inputs->named);
    g_ptr_array_unref(inputs->states);
    g_hash_table_unref(inputs->documents);
    g_hash_table_unref(inputs->listed);
    request_unref(inputs->request);
    g_free(inputs->root);
}

GPtrArray *states_in(const char *directory)
{
    g_autoptr(Request) request = request_new(directory);
    Inputs inputs;
    inputs_init(&inputs, request, NULL);
    GPtrArray *states = inputs_states_in(&inputs, directory);
    EACH (Document, state, states)
        document_ref(state);
    g_ptr_array_set_free_func(states, (GDestroyNotify)document_unref);
    inputs_clear(&inputs);
    return states;
}
