#include "ui/diff/syntax.h"

#include "core/base/file.h"
#include "ui/term/theme.h"

#include <gio/gio.h>

/* The pause keeps a held key from starting a process for every file that flies past. */
enum { PAUSE_MS = 40, LARGEST_BYTES = 512 * 1024, CACHED = 48, WAITING = 2 };

typedef struct {
    Syntax *syntax;
    Content *content;
    char *key, *name;
} Request;

struct Syntax {
    void (*ready)(gpointer data);
    gpointer data;
    bool searched;
    char *program;
    GHashTable *roles; /* key -> bytes, or NULL where bat gave nothing */
    GQueue waiting;
    Request *running;
    GSubprocess *process;
    guint timer;
};

static void free_request(gpointer data)
{
    Request *request = data;
    content_unref(request->content);
    g_free(request->key);
    g_free(request->name);
    g_free(request);
}

/* bat's base16 theme names colours by their place in the palette. */
static Role role_for(const char *parameters)
{
    static const struct {
        const char *code;
        Role role;
    } codes[] = {{"38;5;8m", ROLE_COMMENT}, {"38;5;9m", ROLE_CONSTANT}, {"32m", ROLE_STRING},
                 {"33m", ROLE_TYPE},        {"34m", ROLE_FUNCTION},     {"35m", ROLE_KEYWORD},
                 {"36m", ROLE_FUNCTION}};
    gsize length = strspn(parameters, "0123456789;") + 1;
    for (gsize i = 0; i < G_N_ELEMENTS(codes); i++)
        if (length >= strlen(codes[i].code) &&
            g_str_has_prefix(parameters + length - strlen(codes[i].code), codes[i].code))
            return codes[i].role;
    return ROLE_TEXT;
}

/* Only bytes that bat gave back unchanged are coloured, so its output can never alter what is shown. */
static guint8 *read_roles(const Content *content, const char *output)
{
    const char *text = g_bytes_get_data(content->bytes, NULL);
    guint8 *roles = g_malloc0(g_bytes_get_size(content->bytes) + 1);
    for (guint number = 1; number <= content->lines && *output; number++) {
        Line line = content_line(content, number);
        Role role = ROLE_TEXT;
        for (; *output && *output != '\n'; output++) {
            if (output[0] == '\033' && output[1] == '[' &&
                output[2 + strspn(output + 2, "0123456789;")] == 'm') {
                role = role_for(output + 2);
                output = strchr(output, 'm');
            } else if (line.text < line.end && *line.text == *output) {
                roles[line.text++ - text] = (guint8)role;
            }
        }
        output += *output == '\n';
    }
    return roles;
}

static gboolean start_next(gpointer data);

static void on_finished(GObject *source, GAsyncResult *result, gpointer data)
{
    Request *request = data;
    Syntax *syntax = request->syntax;
    g_autoptr(GBytes) output = NULL;
    bool answered = g_subprocess_communicate_finish(G_SUBPROCESS(source), result, &output, NULL, NULL);
    if (syntax) {
        g_autofree char *text =
            answered ? g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output)) : NULL;
        if (g_hash_table_size(syntax->roles) >= CACHED)
            g_hash_table_remove_all(syntax->roles);
        g_hash_table_insert(syntax->roles, g_steal_pointer(&request->key),
                            text ? read_roles(request->content, text) : NULL);
        syntax->running = NULL;
        g_clear_object(&syntax->process);
        if (!syntax->timer)
            start_next(syntax);
        syntax->ready(syntax->data);
    }
    free_request(request);
}

static gboolean start_next(gpointer data)
{
    Syntax *syntax = data;
    syntax->timer = 0;
    if (!syntax->searched) {
        syntax->program = g_find_program_in_path("batcat"); /* Debian's name for it */
        syntax->program = syntax->program ? syntax->program : g_find_program_in_path("bat");
        syntax->searched = true;
    }
    if (syntax->running || !syntax->program || !syntax->waiting.length)
        return G_SOURCE_REMOVE;
    Request *request = g_queue_pop_tail(&syntax->waiting);
    g_autofree char *name = g_strconcat("--file-name=", request->name, NULL);
    syntax->process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                             G_SUBPROCESS_FLAGS_STDERR_SILENCE | G_SUBPROCESS_FLAGS_INHERIT_FDS,
                         NULL, syntax->program, "--no-config", "--style=plain", "--paging=never",
                         "--color=always", "--theme=base16", "--tabs=0", "--wrap=never", name, NULL);
    if (!syntax->process) {
        g_clear_pointer(&syntax->program, g_free);
        free_request(request);
        return G_SOURCE_REMOVE;
    }
    syntax->running = request;
    g_subprocess_communicate_async(syntax->process, request->content->bytes, NULL, on_finished, request);
    return G_SOURCE_REMOVE;
}

static int compare_keys(gconstpointer request, gconstpointer key)
{
    return strcmp(((const Request *)request)->key, key);
}

const guint8 *syntax_roles(Syntax *syntax, Content *content, const char *path)
{
    if (!syntax || (syntax->searched && !syntax->program) || !content->lines ||
        g_bytes_get_size(content->bytes) > LARGEST_BYTES)
        return NULL;
    g_autofree char *key = g_strconcat(content_id(content), path_name(path), NULL);
    gpointer roles = NULL;
    if (g_hash_table_lookup_extended(syntax->roles, key, NULL, &roles) ||
        g_queue_find_custom(&syntax->waiting, key, compare_keys) ||
        (syntax->running && compare_keys(syntax->running, key) == 0))
        return roles;
    Request request = {.syntax = syntax,
                       .content = content_ref(content),
                       .key = g_steal_pointer(&key),
                       .name = g_strdup(path_name(path))};
    g_queue_push_tail(&syntax->waiting, g_memdup2(&request, sizeof request));
    if (syntax->waiting.length > WAITING)
        free_request(g_queue_pop_head(&syntax->waiting));
    g_clear_handle_id(&syntax->timer, g_source_remove);
    syntax->timer = g_timeout_add(PAUSE_MS, start_next, syntax);
    return NULL;
}

Syntax *syntax_new(void (*ready)(gpointer data), gpointer data)
{
    Syntax syntax = {.ready = ready,
                     .data = data,
                     .roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return g_memdup2(&syntax, sizeof syntax);
}

void syntax_free(Syntax *syntax)
{
    if (syntax->running) {
        syntax->running->syntax = NULL;
        g_subprocess_force_exit(syntax->process);
    }
    g_clear_object(&syntax->process);
    g_clear_handle_id(&syntax->timer, g_source_remove);
    g_queue_clear_full(&syntax->waiting, free_request);
    g_hash_table_unref(syntax->roles);
    g_free(syntax->program);
    g_free(syntax);
}
