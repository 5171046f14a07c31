/* Handing the terminal to $EDITOR. A swap file in the worktree is enough to stall a run, so the real file is
 * opened only when no run holds the lock and it is what the screen shows. */
#include "ui/actions.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/dialog.h"
#include "ui/term/terminal.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

/* `path` is absolute, so no editor takes it for an option. */
static char **editor_command(const char *path, guint line, GError **error)
{
    const char *setting = !str_blank(g_getenv("VISUAL"))   ? g_getenv("VISUAL")
                          : !str_blank(g_getenv("EDITOR")) ? g_getenv("EDITOR")
                                                           : "vi";
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(setting, NULL, &words, error))
        return NULL;
    bool wants_goto = STR_IN(path_name(words[0]), "code", "codium", "cursor"),
         wants_suffix = wants_goto || STR_IN(path_name(words[0]), "subl", "zed", "hx");
    g_autofree char *place =
        wants_suffix ? g_strdup_printf("%s:%u", path, line) : g_strdup_printf("+%u", line);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)words);
    if (wants_goto)
        g_strv_builder_add(command, "--goto");
    g_strv_builder_add_many(command, place, wants_suffix ? NULL : path, NULL);
    return g_strv_builder_end(command);
}

static void on_editor_exit(G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result, gpointer app)
{
    ((App *)app)->away = false;
}

/* The main loop keeps running meanwhile, so that a run's packets are still kept. */
static bool run_editor(App *app, const char *path, guint line)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) command = editor_command(path, MAX(line, 1), &error);
    g_autofree char *directory = g_path_get_dirname(path);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_set_environ(launcher, terminal_child_environment());
    g_subprocess_launcher_set_cwd(launcher, directory);
    g_subprocess_launcher_take_stdin_fd(launcher, dup(terminal_descriptor()));
    terminal_leave();
    g_autoptr(GSubprocess) editor =
        command ? g_subprocess_launcher_spawnv(launcher, (const char *const *)command, &error) : NULL;
    app->away = editor != NULL;
    if (editor)
        g_subprocess_wait_async(editor, NULL, on_editor_exit, app);
    while (app->away) {
        g_main_context_iteration(NULL, true);
        if (app->away && app->quitting)
            g_subprocess_send_signal(editor, SIGHUP);
    }
    terminal_return();
    if (error)
        app_flash(app, ROLE_BAD, "Cannot run the editor: %s. Set $EDITOR.", error->message);
    return editor && g_subprocess_get_successful(editor);
}

/* Copies stay until the console ends, since an editor with its own window returns at once. */
static char *write_scratch(App *app, const char *name, GBytes *bytes, int mode)
{
    g_autoptr(GError) error = NULL;
    app->scratch = app->scratch ? app->scratch : g_dir_make_tmp("coldread-XXXXXX", &error);
    g_autofree char *path = app->scratch ? g_build_filename(app->scratch, name, NULL) : NULL;
    if (path)
        g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                                 G_FILE_SET_CONTENTS_CONSISTENT, mode, &error);
    if (error)
        app_flash(app, ROLE_BAD, "Cannot write a temporary file: %s", error->message);
    return error ? NULL : g_steal_pointer(&path);
}

void edit_entry(App *app, Entry *entry)
{
    g_autoptr(GBytes) before = g_bytes_new(entry->text->str, entry->text->len);
    g_autofree char *path = write_scratch(app, "coldread-text.md", before, 0600);
    g_autoptr(GBytes) after =
        path && run_editor(app, path, 1) ? file_read(path, LIMIT_DOCUMENT_BYTES, NULL) : NULL;
    g_autofree char *text = after ? str_trim(g_bytes_get_data(after, NULL)) : NULL;
    if (text)
        entry_set(entry, text);
}

/* Why the real file should not be opened, or NULL. */
static char *find_danger(Workspace *workspace, const FileDiff *file)
{
    const Run *holder = workspace_lock_holder(workspace);
    Version now = {
        .commit = workspace->sources.repo->head, .dirt = workspace->sources.status, .is_worktree = true};
    g_autoptr(Content) actual = version_content(&workspace->sources, &now, file->path);
    if (holder)
        return g_strdup_printf("run %s holds the lock, and an edit or a swap file would stall it",
                               holder->id);
    if (file->new->kind == CONTENT_ABSENT || actual->mode == MODE_SYMLINK ||
        !g_bytes_equal(actual->bytes, file->new->bytes))
        return g_strdup("the worktree does not hold what is on screen");
    return NULL;
}

typedef struct {
    char *path;
    guint line;
} Target;

static void free_target(gpointer target)
{
    g_free(((Target *)target)->path);
    g_free(target);
}

static void edit_target(App *app, gpointer target)
{
    run_editor(app, ((Target *)target)->path, ((Target *)target)->line);
}

static void edit_real(App *app, const FileDiff *file, guint line, const char *danger)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Content) listed = worktree_content(&app->workspace->sources, file->path);
    g_autofree char *path = listed->kind != CONTENT_ABSENT && listed->mode != MODE_SYMLINK
                                ? file_resolve_inside(app->workspace->sources.repo->top, file->path, &error)
                                : NULL;
    if (!path) {
        app_flash(app, ROLE_BAD, "%s is not a file in the worktree.", file->path);
    } else if (!danger) {
        run_editor(app, path, line);
    } else {
        Page *page = page_new();
        page_start(page, 0);
        page_printf(page, ROLE_WARN, "Careful: %s. Open the real %s anyway?", danger, file->path);
        Target target = {.path = g_steal_pointer(&path), .line = line};
        confirm_open(app, "Open the real file?", page, edit_target,
                     (Closure){g_memdup2(&target, sizeof target), free_target});
    }
}

void open_in_editor(App *app, int mode)
{
    Reader *reader = app_await_git(app) ? app_reader(app) : NULL;
    if (!reader)
        return;
    const FileDiff *file = reader->file;
    const Content *shown = file->new->kind == CONTENT_ABSENT ? file->old : file->new;
    guint line = reader_line(reader);
    g_autofree char *danger = find_danger(app->workspace, file);
    if (mode == EDIT_REAL || !danger) {
        edit_real(app, file, line, danger);
    } else if (shown->kind != CONTENT_TEXT) {
        app_flash(app, ROLE_WARN, "There is no text to open.");
    } else {
        g_autofree char *copy = write_scratch(app, path_name(file->path), shown->bytes, 0400);
        if (copy && run_editor(app, copy, line))
            app_flash(app, ROLE_WARN, "That was a read-only copy, because %s. %s opens the real file.",
                      danger, action_key(app, "editor-real").text);
    }
}
