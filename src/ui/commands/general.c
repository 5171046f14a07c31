/* Moving about, copying, and the dialogs that are about the console itself. */
#include "ui/actions.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/dialog.h"
#include "ui/term/terminal.h"
#include "ui/views/views.h"

enum { HELP_KEY_WIDTH = 14 };

void show_view(App *app, int view)
{
    app_show(app, (ViewId)view);
}

void move_rows(App *app, int rows)
{
    pane_move(app, app_focused(app), rows);
}

void move_halves(App *app, int halves)
{
    move_rows(app, MAX(app_focused(app)->area.height / 2, 1) * halves);
}

void cycle_panes(App *app, int direction)
{
    View *view = &app->views[app->view];
    do
        view->focus = (view->focus + (guint)(MOST_PANES + direction)) % MOST_PANES;
    while (!view->panes[view->focus].type || view->panes[view->focus].hidden);
}

void toggle_zoom(App *app, G_GNUC_UNUSED int unused)
{
    app->zoomed = !app->zoomed;
}

void open_item(App *app, G_GNUC_UNUSED int unused)
{
    Pane *pane = app_focused(app);
    if (pane->reader && expand_gap(pane->reader))
        return;
    if (pane->type->open)
        pane->type->open(app);
    else if (pane->type->count)
        cycle_panes(app, 1);
}

void go_back(App *app, G_GNUC_UNUSED int unused)
{
    View *view = &app->views[app->view];
    guint first = view->panes[0].hidden;
    if (app->zoomed)
        app->zoomed = false;
    else if (app->needle)
        g_clear_pointer(&app->needle, needle_free);
    else if (view->focus != first)
        view->focus = first;
    else if (app->view == VIEW_FINDINGS)
        findings_back(app);
}

void copy_to_clipboard(App *app, const char *text)
{
    g_autoptr(GString) safe = g_string_new(NULL);
    while (*text) {
        g_autofree char *part = g_strndup(text, strcspn(text, "\n\t"));
        g_autofree char *printable = str_printable(part);
        text += strlen(part);
        g_string_append_len(g_string_append(safe, printable), text, *text != '\0');
        text += *text != '\0';
    }
    terminal_copy(safe->str);
    g_autofree char *start = str_one_line(safe->str, 60);
    app_flash(app, ROLE_GOOD, "Copied: %s", start);
}

void copy_text(App *app, G_GNUC_UNUSED int unused)
{
    g_autofree char *text = pane_text(app, app_focused(app));
    if (str_blank(text))
        app_flash(app, ROLE_WARN, "There is nothing to copy here.");
    else
        copy_to_clipboard(app, text);
}

static bool use_theme(App *app, const char *name)
{
    g_autoptr(GError) error = NULL;
    if (!theme_use(name, terminal_depth(), &error))
        app_flash(app, ROLE_BAD, "%s", error->message);
    terminal_forget_screen();
    return !error;
}

static void preview_theme(App *app, const MenuItem *item, G_GNUC_UNUSED gpointer unused)
{
    use_theme(app, item ? item->text : app->config.theme);
}

static void accept_theme(App *app, const MenuItem *item, G_GNUC_UNUSED gpointer unused)
{
    if (!use_theme(app, item->text))
        return;
    g_free(app->config.theme);
    app->config.theme = g_strdup(item->text);
    app_flash(app, ROLE_MUTED, "To keep it, set theme = %s under [general] in config.ini.", item->text);
}

void choose_theme(App *app, G_GNUC_UNUSED int unused)
{
    Menu *menu =
        menu_open(app, (MenuSpec){.title = "Theme", .accept = accept_theme, .preview = preview_theme});
    g_autoptr(GPtrArray) names = theme_names();
    EACH (const char, name, names) {
        menu_add(menu, (MenuItem){.text = name});
        if (g_str_equal(name, app->config.theme))
            menu_select_last(menu);
    }
}

void show_notices(App *app, G_GNUC_UNUSED int unused)
{
    Page *page = page_new();
    g_autoptr(GPtrArray) notices = app_notices(app);
    EACH (const char, notice, notices)
        page_bullet(page, ROLE_WARN, "!", notice);
    page_line(page, ROLE_MUTED, notices->len ? NULL : "There are no notices.");
    pager_open(app, "Notices", page);
}

static void run_chosen(App *app, const MenuItem *item, G_GNUC_UNUSED gpointer unused)
{
    const Action *action = item->data;
    if (!(action->views & 1U << app->view))
        app_show(app, (ViewId)g_bit_nth_lsf(action->views, -1));
    action->run(app, action->argument);
}

void open_palette(App *app, G_GNUC_UNUSED int unused)
{
    Menu *menu = menu_open(app, (MenuSpec){.title = "Actions", .filters = true, .accept = run_chosen});
    for (int here = 1; here >= 0; here--) {
        for (const Action *action = ACTIONS; action->name; action++) {
            g_autofree char *detail =
                g_strdup_printf("%-9s %s", action_key(app, action->name).text, action->help);
            if ((int)(action->views >> app->view & 1) == here)
                menu_add(menu, (MenuItem){.text = action->name, .detail = detail, .data = action});
        }
    }
}

void show_help(App *app, G_GNUC_UNUSED int unused)
{
    Page *page = page_new();
    const char *group = NULL;
    for (const Action *action = ACTIONS; action->name; action++) {
        if (!(action->views & 1U << app->view))
            continue;
        if (action->group != group) {
            page_gap(page);
            page_line(page, ROLE_STRONG, group = action->group);
        }
        g_autofree char *keys = action_keys(app, action);
        page_start(page, HELP_KEY_WIDTH);
        page_printf(page, ROLE_KEY, " %-*s ", HELP_KEY_WIDTH - 2, keys);
        page_put(page, ROLE_TEXT, action->help);
    }
    page_gap(page);
    page_line(page, ROLE_STRONG, "Symbols");
    page_line(page, ROLE_TEXT, " ✓ ✗ ? your verdict   ~ stale   (✗) the source's word   ! faulty   ≡ merged");
    page_line(page, ROLE_TEXT, " ● a link that holds   × broken   ○ unknown");
    g_autofree char *title = g_strdup_printf("Help: keys of the %s view", VIEWS[app->view]->name);
    pager_open(app, title, page);
}

void repaint(G_GNUC_UNUSED App *app, G_GNUC_UNUSED int unused)
{
    terminal_resize();
}

void quit_console(App *app, G_GNUC_UNUSED int unused)
{
    app->quitting = true;
}
