#include "ui/dialogs/dialog.h"

enum { WIDEST = 120, NARROWEST = 44, MOST_ROWS = 22, TEXT_COLUMN = 44 };

struct Menu {
    MenuSpec spec;
    const char *title;
    GArray *items; /* MenuItem */
    GArray *shown; /* their indexes */
    GStringChunk *strings;
    Entry entry;
    GPtrArray *needles; /* one for each word typed */
    List list;
    Rect area;
    int text_width, detail_width;
};

static const MenuItem *item_at(const Menu *menu, guint row)
{
    return row < menu->shown->len
               ? &g_array_index(menu->items, MenuItem, g_array_index(menu->shown, guint, row))
               : NULL;
}

static void show_if_matching(Menu *menu, guint index)
{
    const MenuItem *item = &g_array_index(menu->items, MenuItem, index);
    EACH (const Needle, needle, menu->needles)
        if (!needle_in(needle, item->text) && !needle_in(needle, item->detail))
            return;
    /* What is typed in full comes first, so that Enter takes it. */
    if (g_str_equal(item->text, menu->entry.text->str))
        g_array_prepend_val(menu->shown, index);
    else
        g_array_append_val(menu->shown, index);
}

static void filter(Menu *menu)
{
    g_auto(GStrv) words = g_strsplit(menu->entry.text->str, " ", -1);
    g_ptr_array_set_size(menu->needles, 0);
    for (char **word = words; *word; word++)
        if (**word)
            g_ptr_array_add(menu->needles, needle_new(*word));
    g_array_set_size(menu->shown, 0);
    for (guint i = 0; i < menu->items->len; i++)
        show_if_matching(menu, i);
    menu->list = (List){0};
}

static void draw(G_GNUC_UNUSED App *app, gpointer state, Rect screen)
{
    Menu *menu = state;
    int text_width = menu->detail_width ? MIN(menu->text_width, TEXT_COLUMN) : menu->text_width;
    int width =
        CLAMP(MAX(text_width + menu->detail_width + 6, string_width(menu->title) + 4), NARROWEST, WIDEST);
    Rect area = dialog_box(screen, (int)CLAMP(menu->items->len, 1, MOST_ROWS) + menu->spec.filters, width,
                           menu->title,
                           menu->spec.filters ? "type to narrow, up/down move, enter choose, esc cancel"
                                              : "j/k move, enter choose, esc cancel");
    if (menu->spec.filters && area.height) {
        Pen pen = pen_at(area, 0);
        pen_put(&pen, ROLE_KEY, " > ");
        entry_draw(&menu->entry, &pen);
        area = (Rect){area.top + 1, area.left, area.height - 1, area.width};
    }
    menu->area = area;
    list_follow(&menu->list, menu->shown->len, area.height);
    for (guint row = menu->list.top; row < MIN(menu->list.top + (guint)area.height, menu->shown->len);
         row++) {
        const MenuItem *item = item_at(menu, row);
        Pen pen = list_row_pen(&menu->list, area, row, true);
        pen.needle = menu->needles->len ? menu->needles->pdata[0] : NULL;
        pen_printf(&pen, ROLE_TEXT, " %s ", item->text);
        pen_pad_to(&pen, area.left + text_width + 4);
        pen_flow(&pen, ROLE_MUTED, str_or(item->detail, ""));
        pen_finish(&pen);
    }
    Pen empty = pen_at(area, 0);
    pen_put(&empty, ROLE_MUTED, menu->shown->len ? "" : "  Nothing matches.");
    canvas_scrollbar(area, menu->list.top, menu->shown->len, ROLE_ACCENT);
}

static void handle(App *app, gpointer state, const Input *input)
{
    Menu *menu = state;
    const MenuSpec *spec = &menu->spec;
    gunichar key = input->pasted ? PRESS_NONE : input->key;
    bool clicked = key == PRESS_CLICK && rect_holds(menu->area, input->y, input->x);
    int rows = dialog_motion(input, menu->area.height, !spec->filters);
    const MenuItem *chosen = clicked ? item_at(menu, menu->list.top + (guint)(input->y - menu->area.top))
                             : key == PRESS_ENTER ? item_at(menu, menu->list.cursor)
                                                  : NULL;
    if (chosen || key == PRESS_ESCAPE || (key == 'q' && !spec->filters)) {
        app_cancel_task(app); /* it may be filling this menu */
        if (chosen)
            spec->accept(app, chosen, spec->closure.data);
        else if (spec->preview)
            spec->preview(app, NULL, spec->closure.data);
        dialog_close(app, menu);
    } else if (rows) {
        if (list_move(&menu->list, menu->shown->len, rows) && spec->preview)
            spec->preview(app, item_at(menu, menu->list.cursor), spec->closure.data);
    } else if (spec->filters && entry_handle(&menu->entry, input)) {
        filter(menu);
    }
}

static void free_menu(gpointer state)
{
    Menu *menu = state;
    closure_clear(&menu->spec.closure);
    g_array_unref(menu->items);
    g_array_unref(menu->shown);
    g_ptr_array_unref(menu->needles);
    g_string_chunk_free(menu->strings);
    entry_clear(&menu->entry);
    g_free(menu);
}

Menu *menu_open(App *app, MenuSpec spec)
{
    static const DialogType type = {.draw = draw, .handle = handle, .free = free_menu};
    Menu *menu = g_new(Menu, 1);
    *menu = (Menu){.spec = spec,
                   .items = g_array_new(false, false, sizeof(MenuItem)),
                   .shown = g_array_new(false, false, sizeof(guint)),
                   .strings = g_string_chunk_new(4096),
                   .needles = g_ptr_array_new_with_free_func((GDestroyNotify)needle_free)};
    entry_set(&menu->entry, NULL);
    menu_set_title(menu, spec.title);
    dialog_open(app, &type, menu);
    return menu;
}

void menu_add(Menu *menu, MenuItem item)
{
    item.text = g_string_chunk_insert(menu->strings, item.text);
    item.detail = item.detail ? g_string_chunk_insert(menu->strings, item.detail) : NULL;
    menu->text_width = MAX(menu->text_width, string_width(item.text));
    menu->detail_width = MAX(menu->detail_width, string_width(str_or(item.detail, "")));
    g_array_append_val(menu->items, item);
    show_if_matching(menu, menu->items->len - 1);
}

void menu_select_last(Menu *menu)
{
    list_move(&menu->list, menu->shown->len, FAR);
}

void menu_set_title(Menu *menu, const char *title)
{
    menu->title = g_string_chunk_insert(menu->strings, title);
}

guint menu_count(const Menu *menu)
{
    return menu->items->len;
}
