#include "ui/dialogs/form.h"

#include "ui/commands/commands.h"

enum { FORM_WIDTH = 110, LABEL_WIDTH = 13, ORIGINAL_ROWS = 3 };

typedef struct {
    FormSpec spec;
    char *title;
    char *originals[FIELD_COUNT], *first_values[FIELD_COUNT];
    const char *complaints[FIELD_COUNT];
    Entry entries[FIELD_COUNT];
    Field field;
} Form;

static unsigned read_values(const char **values, const Form *form)
{
    unsigned changed = 0;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        values[field] = form->entries[field].text->str;
        changed |= (unsigned)!g_str_equal(values[field], form->first_values[field]) << field;
    }
    return changed;
}

static void check(App *app, Form *form)
{
    const char *values[FIELD_COUNT];
    read_values(values, form);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        form->complaints[field] = field_complaint(field, values[field]);
        if (!form->complaints[field] && !str_blank(values[field]))
            form->complaints[field] = form->spec.object(app, field, values);
    }
}

/* A wrong value cannot be saved. A missing one can, and blocks the export instead. */
static bool is_wrong(const Form *form, Field field)
{
    const char *text = form->entries[field].text->str;
    return !str_blank(text) && g_strcmp0(text, form->originals[field]) != 0 && form->complaints[field];
}

static void draw_field(const Form *form, Pen *pen, Field field)
{
    const char *text = form->entries[field].text->str, *complaint = form->complaints[field];
    if (field == form->field)
        pen->base = style_of(ROLE_SELECTION_IDLE);
    int value_column = pen->x + LABEL_WIDTH;
    pen_put(pen, ROLE_ACCENT, field == form->field ? "▶" : " ");
    pen_put(pen, ROLE_MUTED, FIELDS[field].label);
    pen_put(pen, ROLE_WARN, form->originals[field] && !g_str_equal(text, form->originals[field]) ? "*" : "");
    pen_pad_to(pen, value_column);
    g_autofree char *remark =
        complaint ? g_strdup_printf(" %s %s ", is_wrong(form, field) ? "✗" : "!", complaint) : NULL;
    if (remark)
        pen_put_right(pen, is_wrong(form, field) ? ROLE_BAD : ROLE_WARN, remark, 8);
    if (field == form->field) {
        entry_draw(&form->entries[field], pen);
    } else {
        pen_flow(pen, ROLE_TEXT, text);
        pen_finish(pen);
    }
}

static void draw(App *app, gpointer state, Rect screen)
{
    Form *form = state;
    check(app, form);
    Rect area = dialog_box(screen, FIELD_COUNT + 1 + ORIGINAL_ROWS, FORM_WIDTH, form->title,
                           "tab/up/down field, ctrl-o $EDITOR, enter save, esc cancel");
    int scroll = MAX((int)form->field + 1 - area.height, 0);
    for (Field field = (Field)scroll; field < FIELD_COUNT && (int)field - scroll < area.height; field++) {
        Pen pen = pen_at(area, (int)field - scroll);
        draw_field(form, &pen, field);
    }
    g_autoptr(Page) page = page_new();
    page->label_width = LABEL_WIDTH - 1;
    page_line(page, ROLE_MUTED,
              form->field == FIELD_ATTRIBUTED ? "true, or false if the defect is older than the slice"
                                              : NULL);
    page_field(page, "Source said", ROLE_CLAIM, form->originals[form->field]);
    Rect below = {area.top + FIELD_COUNT + 1, area.left + 1, MAX(area.height - FIELD_COUNT - 1, 0),
                  MAX(area.width - 2, 0)};
    page_draw(page, below, &(int){0}, NULL, false);
}

static void save(App *app, Form *form)
{
    const char *values[FIELD_COUNT];
    unsigned changed = read_values(values, form);
    check(app, form);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (is_wrong(form, field)) {
            form->field = field;
            app_flash(app, ROLE_BAD, "%s %s.", FIELDS[field].label, form->complaints[field]);
            return;
        }
    }
    if (form->spec.accept(app, values, changed, form->spec.closure.data))
        dialog_close(app, form);
}

static void handle(App *app, gpointer state, const Input *input)
{
    Form *form = state;
    switch (input->pasted ? PRESS_NONE : input->key) {
    case PRESS_ESCAPE: dialog_close(app, form); break;
    case PRESS_ENTER: save(app, form); break;
    case PRESS_TAB:
    case PRESS_DOWN: form->field = (form->field + 1) % FIELD_COUNT; break;
    case PRESS_BACK_TAB:
    case PRESS_UP: form->field = (form->field + FIELD_COUNT - 1) % FIELD_COUNT; break;
    case CONTROL('o'): edit_entry(app, &form->entries[form->field]); break;
    default: entry_handle(&form->entries[form->field], input);
    }
}

static void free_form(gpointer state)
{
    Form *form = state;
    closure_clear(&form->spec.closure);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        entry_clear(&form->entries[field]);
        g_free(form->originals[field]);
        g_free(form->first_values[field]);
    }
    g_free(form->title);
    g_free(form);
}

void form_open(App *app, FormSpec spec)
{
    static const DialogType type = {.draw = draw, .handle = handle, .free = free_form, .takes_text = true};
    Form *form = g_new(Form, 1);
    *form = (Form){.spec = spec, .title = g_strdup(spec.title), .field = spec.first};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        entry_set(&form->entries[field], spec.values[field]);
        form->originals[field] = g_strdup(spec.originals[field]);
        form->first_values[field] = g_strdup(form->entries[field].text->str);
    }
    dialog_open(app, &type, form);
}
