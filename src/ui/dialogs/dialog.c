#include "ui/dialogs/dialog.h"

typedef struct {
    const DialogType *type;
    gpointer state;
} Dialog;

void dialog_open(App *app, const DialogType *type, gpointer state)
{
    g_ptr_array_add(app->dialogs, g_memdup2(&(Dialog){.type = type, .state = state}, sizeof(Dialog)));
}

void dialog_close(App *app, gpointer state)
{
    for (guint i = app->dialogs->len; i-- > 0;)
        if (((Dialog *)app->dialogs->pdata[i])->state == state)
            g_ptr_array_remove_index(app->dialogs, i);
}

void dialog_free(gpointer data)
{
    Dialog *dialog = data;
    dialog->type->free(dialog->state);
    g_free(dialog);
}

void dialog_handle(App *app, const Input *input)
{
    const Dialog *top = app->dialogs->pdata[app->dialogs->len - 1];
    top->type->handle(app, top->state, input);
}

bool dialog_takes_text(const App *app)
{
    return app->dialogs->len &&
           ((const Dialog *)app->dialogs->pdata[app->dialogs->len - 1])->type->takes_text;
}

void dialogs_draw(App *app, Rect screen)
{
    EACH (const Dialog, dialog, app->dialogs)
        dialog->type->draw(app, dialog->state, screen);
}

Rect dialog_box(Rect screen, int height, int width, const char *title, const char *keys)
{
    Rect box = {.height = MAX(MIN(height + 2, screen.height - 2), 0), .width = MIN(width + 2, screen.width)};
    box.top = (screen.height - box.height) / 2;
    box.left = (screen.width - box.width) / 2;
    /* A column more on each side, so that no wide character is left cut in half. */
    int margin = MIN(box.left, 1);
    canvas_blank((Rect){box.top, box.left - margin, box.height, box.width + 2 * margin});
    Pen pen = canvas_box(box, ROLE_BORDER_FOCUS);
    pen_printf(&pen, ROLE_STRONG, " %s ", title);
    Pen footer = pen_at(screen, screen.height - 1);
    footer.base = style_of(ROLE_BAR);
    g_auto(GStrv) hints = g_strsplit(keys, ", ", -1);
    for (char **hint = hints; *hint; hint++) {
        int length = (int)strcspn(*hint, " ");
        pen_printf(&footer, ROLE_KEY, " %.*s", length, *hint);
        pen_printf(&footer, ROLE_MUTED, "%s ", *hint + length);
    }
    pen_finish(&footer);
    return rect_inset(box, 1, 1);
}

int dialog_motion(const Input *input, int height, bool letters)
{
    const struct {
        gunichar key, letter;
        int rows;
    } motions[] = {
        {PRESS_DOWN, 'j', 1},
        {PRESS_UP, 'k', -1},
        {CONTROL('n'), 0, 1},
        {CONTROL('p'), 0, -1},
        {PRESS_WHEEL_DOWN, 0, 3},
        {PRESS_WHEEL_UP, 0, -3},
        {PRESS_PAGE_DOWN, ' ', height},
        {PRESS_PAGE_UP, 0, -height},
        {0, CONTROL('d'), height / 2},
        {0, CONTROL('u'), -height / 2},
        {0, 'G', FAR},
        {0, 'g', -FAR},
        {0, PRESS_END, FAR},
        {0, PRESS_HOME, -FAR},
    };
    for (gsize i = 0; !input->pasted && i < G_N_ELEMENTS(motions); i++)
        if (input->key == motions[i].key || (letters && input->key == motions[i].letter))
            return motions[i].rows;
    return 0;
}

void closure_clear(Closure *closure)
{
    if (closure->free)
        closure->free(closure->data);
}
