#include "ui/commands/commands.h"
#include "ui/dialogs/dialog.h"

typedef struct {
    PromptSpec spec;
    char *label, *first_text;
    Entry entry;
} Prompt;

static void draw(G_GNUC_UNUSED App *app, gpointer state, Rect screen)
{
    const Prompt *prompt = state;
    Pen pen = pen_at(screen, screen.height - 1);
    pen.base = style_of(ROLE_BAR);
    pen_printf(&pen, ROLE_KEY, " %s ", prompt->label);
    if (prompt->spec.is_long)
        pen_put_right(&pen, ROLE_MUTED, " ctrl-o $EDITOR ", 50);
    entry_draw(&prompt->entry, &pen);
}

static void handle(App *app, gpointer state, const Input *input)
{
    Prompt *prompt = state;
    const PromptSpec *spec = &prompt->spec;
    gunichar key = input->pasted ? PRESS_NONE : input->key;
    if (key == PRESS_ESCAPE) {
        if (spec->change)
            spec->change(app, prompt->first_text, spec->closure.data);
        g_clear_pointer(&app->flash, g_free);
        dialog_close(app, prompt);
    } else if (key == PRESS_ENTER) {
        if (spec->accept(app, prompt->entry.text->str, spec->closure.data))
            dialog_close(app, prompt);
    } else if (key == CONTROL('o') && spec->is_long) {
        edit_entry(app, &prompt->entry);
    } else if (entry_handle(&prompt->entry, input) && spec->change) {
        spec->change(app, prompt->entry.text->str, spec->closure.data);
    }
}

static void free_prompt(gpointer state)
{
    Prompt *prompt = state;
    closure_clear(&prompt->spec.closure);
    entry_clear(&prompt->entry);
    g_free(prompt->label);
    g_free(prompt->first_text);
    g_free(prompt);
}

void prompt_open(App *app, PromptSpec spec)
{
    static const DialogType type = {.draw = draw, .handle = handle, .free = free_prompt, .takes_text = true};
    Prompt *prompt = g_new(Prompt, 1);
    *prompt =
        (Prompt){.spec = spec, .label = g_strdup(spec.label), .first_text = g_strdup(str_or(spec.text, ""))};
    entry_set(&prompt->entry, spec.text);
    dialog_open(app, &type, prompt);
}
