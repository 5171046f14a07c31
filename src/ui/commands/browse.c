/* Beyond the diff: any file of the revision, and every use of a word. */
#include "ui/commands/commands.h"
#include "ui/dialogs/dialog.h"
#include "ui/diff/words.h"
#include "ui/views/views.h"

enum { MOST_USES = 1000, EXCERPT_BYTES = 160 };

static void open_place(App *app, const MenuItem *item, G_GNUC_UNUSED gpointer workspace)
{
    Reader *reader = app_pane(app, VIEW_FINDINGS, FINDINGS_DIFF)->reader;
    app_show(app, VIEW_FINDINGS);
    app->views[VIEW_FINDINGS].focus = FINDINGS_DIFF;
    reader_open(reader, app->workspace->diff, item->data, SIDE_NEW, item->number, NULL);
    reader_expand(reader, (Stretch){.first = 1, .last = G_MAXUINT});
}

/* The paths belong to the workspace, so the menu holds it. */
static Menu *open_places_menu(App *app, const char *title)
{
    return menu_open(app,
                     (MenuSpec){.title = title,
                                .filters = true,
                                .accept = open_place,
                                .closure = {workspace_ref(app->workspace), (GDestroyNotify)workspace_unref}});
}

void open_any_file(App *app, G_GNUC_UNUSED int unused)
{
    if (!app_await_git(app))
        return;
    Menu *menu = open_places_menu(app, "Open a file");
    EACH (const char, path, places_all(&app->workspace->review->places))
        menu_add(menu, (MenuItem){.text = path, .data = path});
}

typedef struct {
    Menu *menu; /* cancels this task when it closes */
    Workspace *workspace;
    char *word;
    guint next;
} Usages;

static void free_usages(gpointer usages)
{
    g_free(((Usages *)usages)->word);
    g_free(usages);
}

static void add_uses(const Usages *usages, const char *path)
{
    g_autoptr(Content) content = diff_new_content(usages->workspace->diff, path);
    gsize size, length = strlen(usages->word);
    const char *text = g_bytes_get_data(content->bytes, &size), *end = text + size;
    for (const char *at = text; content->lines && menu_count(usages->menu) < MOST_USES &&
                                (at = memmem(at, (gsize)(end - at), usages->word, length));) {
        if ((at > text && is_word_byte(at[-1])) || is_word_byte(at[length])) {
            at += length;
            continue;
        }
        guint number = content_line_at(content, (gsize)(at - text));
        Line line = content_line(content, number);
        g_autofree char *place = g_strdup_printf("%s:%u", path, number);
        g_autofree char *excerpt = g_strndup(line.text, (gsize)MIN(line.end - line.text, EXCERPT_BYTES));
        menu_add(usages->menu,
                 (MenuItem){.text = place, .detail = g_strstrip(excerpt), .data = path, .number = number});
        at = line.end;
    }
}

static bool step_usages(G_GNUC_UNUSED App *app, gpointer data, gint64 deadline)
{
    Usages *usages = data;
    const GPtrArray *paths = places_all(&usages->workspace->review->places);
    while (usages->next < paths->len && menu_count(usages->menu) < MOST_USES &&
           g_get_monotonic_time() < deadline)
        add_uses(usages, paths->pdata[usages->next++]);
    guint count = menu_count(usages->menu);
    bool done = usages->next == paths->len || count == MOST_USES;
    g_autofree char *title =
        done ? g_strdup_printf("%s: %s%u line%s", usages->word, count == MOST_USES ? "the first " : "", count,
                               plural(count))
             : g_strdup_printf("%s: searching, %u of %u files", usages->word, usages->next, paths->len);
    menu_set_title(usages->menu, title);
    return done;
}

void find_usages(App *app, G_GNUC_UNUSED int unused)
{
    Reader *reader = app_await_git(app) ? app_reader(app) : NULL;
    Line word = reader ? reader_word(reader) : (Line){0};
    if (word.text == word.end) {
        if (reader)
            app_flash(app, ROLE_WARN, "There is no word under the cursor.");
        return;
    }
    Usages usages = {.menu = open_places_menu(app, ""),
                     .workspace = app->workspace,
                     .word = g_strndup(word.text, (gsize)(word.end - word.text))};
    app_start_task(
        app, (Task){.step = step_usages, .free = free_usages, .data = g_memdup2(&usages, sizeof usages)});
}
