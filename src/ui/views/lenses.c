/* The panel of review questions for the hunk under the cursor. */
#include "core/review/lenses.h"
#include "core/review/triage.h"
#include "ui/views/findings.h"

typedef struct {
    const char *group; /* on a group's first row */
    const char *text;
    bool is_file;
} Question;

typedef struct LensPanel {
    GPtrArray *lenses; /* loaded when the panel is first opened */
    GArray *questions;
    GPtrArray *instructions;
    char *subject; /* the file and hunk that they were chosen for */
    char *stacks;
} LensPanel;

LensPanel *lens_panel_new(void)
{
    return g_memdup2(&(LensPanel){.questions = g_array_new(false, false, sizeof(Question))},
                     sizeof(LensPanel));
}

void lens_panel_free(LensPanel *panel)
{
    g_clear_pointer(&panel->lenses, g_ptr_array_unref);
    g_clear_pointer(&panel->instructions, g_ptr_array_unref);
    g_array_unref(panel->questions);
    g_free(panel->subject);
    g_free(panel->stacks);
    g_free(panel);
}

void lenses_forget(App *app)
{
    g_clear_pointer(&app->findings->lenses->subject, g_free);
}

static Pane *lens_pane(App *app)
{
    return app_pane(app, VIEW_FINDINGS, FINDINGS_LENSES);
}

static void choose(App *app, const Reader *reader, Hunk hunk)
{
    LensPanel *panel = app->findings->lenses;
    const FileDiff *file = reader->file;
    g_autoptr(GPtrArray) stacks =
        stacks_of(reader->diff, file->path, app->workspace->slice ? app->workspace->slice->state : NULL);
    g_autoptr(GPtrArray) lenses = lenses_for(
        panel->lenses, file, hunk.edits ? &g_array_index(file->edits, Edit, hunk.first_edit) : NULL,
        hunk.edits, stacks);
    g_clear_pointer(&panel->instructions, g_ptr_array_unref);
    panel->instructions = instruction_files(reader->diff, file->path);
    panel->stacks = strings_list(stacks, stacks->len);
    for (guint i = 0; i < panel->instructions->len; i++)
        g_array_append_vals(panel->questions,
                            &(Question){.group = i ? NULL : "Governed by",
                                        .text = panel->instructions->pdata[i],
                                        .is_file = true},
                            1);
    EACH (const Lens, lens, lenses)
        for (guint i = 0; i < lens->questions->len; i++)
            g_array_append_vals(
                panel->questions,
                &(Question){.group = i ? NULL : lens->name, .text = lens->questions->pdata[i]}, 1);
}

static guint count_questions(App *app)
{
    LensPanel *panel = app->findings->lenses;
    Reader *reader = findings_reader(app);
    reader_settle(reader);
    const GArray *hunks = reader->layout.hunks;
    Hunk hunk = hunks && hunks->len
                    ? g_array_index(hunks, Hunk, layout_hunk_at(&reader->layout, reader->list.cursor))
                    : (Hunk){0};
    g_autofree char *subject =
        reader->file ? g_strdup_printf("%u %s", hunk.first_edit, reader->file->path) : g_strdup("");
    if (!str_is(subject, panel->subject)) {
        g_free(panel->subject);
        panel->subject = g_steal_pointer(&subject);
        g_clear_pointer(&panel->stacks, g_free);
        g_array_set_size(panel->questions, 0);
        if (reader->file)
            choose(app, reader, hunk);
    }
    return panel->questions->len;
}

static char *topic_of(App *app, const Question *question)
{
    return g_strconcat(app->findings->lenses->subject, " ", question->text, NULL);
}

static bool is_ticked(App *app, const Question *question)
{
    const Reader *reader = findings_reader(app);
    g_autofree char *topic = topic_of(app, question);
    return triage_is_ticked(app->workspace->review, reader->diff, reader->file->path, topic);
}

static void draw_question(App *app, Pen *pen, guint index)
{
    const Question *question = &g_array_index(app->findings->lenses->questions, Question, index);
    bool ticked = !question->is_file && is_ticked(app, question);
    int text_column = pen->x + 13;
    pen_put(pen, ROLE_ACCENT, str_or(question->group, ""));
    pen_put(pen, ROLE_TEXT, " ");
    pen_pad_to(pen, text_column);
    pen_put(pen, ticked ? ROLE_GOOD : ROLE_MUTED, question->is_file ? "→ " : ticked ? "✓ " : "○ ");
    pen_put(pen, ticked ? ROLE_MUTED : ROLE_TEXT, question->text);
}

static const Question *current_question(App *app)
{
    guint cursor = lens_pane(app)->list.cursor;
    return !lens_pane(app)->hidden && cursor < count_questions(app)
               ? &g_array_index(app->findings->lenses->questions, Question, cursor)
               : NULL;
}

const char *lenses_question(App *app)
{
    const Question *question = app_focused(app) == lens_pane(app) ? current_question(app) : NULL;
    return question && !question->is_file ? question->text : NULL;
}

void lenses_tick(App *app)
{
    const Question *question = current_question(app);
    Reader *reader = findings_reader(app);
    if (question && question->is_file) {
        reader_open(reader, reader->diff, question->text, SIDE_NEW, 0, NULL);
    } else if (question) {
        g_autofree char *topic = topic_of(app, question);
        g_autoptr(GError) error = NULL;
        Key step = {0};
        triage_tick(&step, app->workspace->review, reader->diff, reader->file->path, topic,
                    !is_ticked(app, question), &error);
        if (app_saved(app, app->workspace, step, error))
            pane_move(app, lens_pane(app), 1);
    }
}

static void draw_title(App *app, Pen *pen)
{
    count_questions(app);
    pen_put(pen, ROLE_STRONG, " Lenses ");
    if (!str_blank(app->findings->lenses->stacks))
        pen_printf(pen, ROLE_ACCENT, "%s ", app->findings->lenses->stacks);
    pen_put(pen, ROLE_MUTED, "· enter ticks a question, a makes it a finding ");
}

static void describe_empty(G_GNUC_UNUSED App *app, Page *page)
{
    page_line(page, ROLE_MUTED, "There is no hunk to ask about.");
}

const PaneType LENSES_PANE = {.title = draw_title,
                              .on_right = true,
                              .weight = 1,
                              .stacked_weight = 6,
                              .count = count_questions,
                              .row = draw_question,
                              .page = describe_empty,
                              .open = lenses_tick};

void lenses_toggle(App *app, G_GNUC_UNUSED int unused)
{
    LensPanel *panel = app->findings->lenses;
    g_autoptr(GError) error = NULL;
    panel->lenses = panel->lenses ? panel->lenses : lenses_load(&error);
    if (error) {
        app_flash(app, ROLE_BAD, "%s", error->message);
        return;
    }
    lens_pane(app)->hidden = !lens_pane(app)->hidden;
    if (!lens_pane(app)->hidden)
        app->views[VIEW_FINDINGS].focus = FINDINGS_LENSES;
}
