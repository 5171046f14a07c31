#include "ui/actions.h"

#include "ui/commands/commands.h"
#include "ui/views/views.h"

enum {
    FINDINGS = 1 << VIEW_FINDINGS,
    REPAIR = 1 << VIEW_REPAIR,
    DIFFS = FINDINGS | REPAIR,
    EVERYWHERE = (1 << VIEW_COUNT) - 1,
};

static const char TRIAGE[] = "Triage", WALK[] = "Repairs", GENERAL[] = "General", MOVE[] = "Moving",
                  READ[] = "Reading the diff";

/* clang-format off */
const Action ACTIONS[] = {
    {"confirm",         "1",      FINDINGS, TRIAGE, "CONFIRMED, and go to the next untriaged", judge_finding, STATUS_CONFIRMED},
    {"refute",          "2",      FINDINGS, TRIAGE, "REFUTED, and go on", judge_finding, STATUS_REFUTED},
    {"needs-evidence",  "3",      FINDINGS, TRIAGE, "NEEDS_EVIDENCE, and go on", judge_finding, STATUS_NEEDS_EVIDENCE},
    {"clear-verdict",   "0",      FINDINGS, TRIAGE, "Take your verdict back, or a finding that you added", judge_finding, STATUS_UNTRIAGED},
    {"accept",          "A",      FINDINGS, TRIAGE, "Accept the source's verdict, or renew a stale one", accept_verdict, 0},
    {"note",            "c",      FINDINGS, TRIAGE, "Write a note", write_note, 0},
    {"select",          "space",  FINDINGS, TRIAGE, "Select, for one verdict or field on many; tick a question", findings_toggle_selection, 0},
    {"select-all",      "V",      FINDINGS, TRIAGE, "Select all that are listed, or none", findings_select_all, 0},
    {"filter",          "f",      FINDINGS, TRIAGE, "Filter the list", findings_ask_filter, 0},
    {"changed-lines",   "d",      FINDINGS, TRIAGE, "List only findings on changed lines", findings_toggle_changed, 0},
    {"sort",            "S",      FINDINGS, TRIAGE, "Sort or group the list", findings_ask_order, 0},
    {"add",             "a",      FINDINGS, TRIAGE, "Add a finding at the cursor, or from a question", add_finding, 0},
    {"edit",            "E",      FINDINGS, TRIAGE, "Edit the finding, or fill one field of the selected", edit_finding, 0},
    {"older",           "b",      FINDINGS, TRIAGE, "Mark as older than the slice", toggle_older, 0},
    {"merge",           "D",      FINDINGS, TRIAGE, "Merge duplicates into this finding", merge_duplicates, 0},
    {"history",         "H",      FINDINGS, TRIAGE, "Show who said what, and when", show_history, 0},
    {"observations",    "O",      FINDINGS, TRIAGE, "Show the packets' observations and boundary violations", show_observations, 0},
    {"next-step",       ")",      FINDINGS, TRIAGE, "Follow the code flow", findings_step, 1},
    {"previous-step",   "(",      FINDINGS, TRIAGE, "Go back along the code flow", findings_step, -1},
    {"to-repair",       "r",      FINDINGS, TRIAGE, "Go to this finding's repair", repair_from_finding, 0},
    {"files",           "t",      FINDINGS, TRIAGE, "Switch between the findings and the file tree", files_toggle, 0},
    {"mark-read",       "m",      FINDINGS, TRIAGE, "Mark the file as read", files_mark_read, 0},
    {"lenses",          "i",      FINDINGS, TRIAGE, "Show the review questions for this hunk", lenses_toggle, 0},

    {"verify",          "1",      REPAIR, WALK, "VERIFIED, and go to the next", repair_judge, REPAIR_VERIFIED},
    {"not-fixed",       "2",      REPAIR, WALK, "NOT_FIXED, and go on", repair_judge, REPAIR_NOT_FIXED},
    {"repair-unproven", "3",      REPAIR, WALK, "NEEDS_EVIDENCE, and go on", repair_judge, STATUS_NEEDS_EVIDENCE},
    {"repair-clear",    "0",      REPAIR, WALK, "Take your word back", repair_judge, STATUS_UNTRIAGED},
    {"repair-renew",    "A",      REPAIR, WALK, "Renew a stale word", repair_renew, 0},
    {"repair-note",     "c",      REPAIR, WALK, "Write a note", repair_note, 0},
    {"next-link",       ")",      REPAIR, WALK, "Step along the chain", repair_step, 1},
    {"previous-link",   "(",      REPAIR, WALK, "Step back along the chain", repair_step, -1},
    {"whole-diff",      "d",      REPAIR, WALK, "Switch between the repair alone and the whole slice", repair_toggle_whole, 0},
    {"to-finding",      "r",      REPAIR, WALK, "Go to this repair's finding", repair_to_finding, 0},

    {"undo",            "u",      EVERYWHERE, GENERAL, "Undo your last step", undo_step, 0},
    {"findings-view",   "F",      EVERYWHERE, GENERAL, "Findings view", show_view, VIEW_FINDINGS},
    {"repair-view",     "R",      EVERYWHERE, GENERAL, "Repair view", show_view, VIEW_REPAIR},
    {"checks-view",     "C",      EVERYWHERE, GENERAL, "Checks view", show_view, VIEW_CHECKS},
    {"plan-view",       "P",      EVERYWHERE, GENERAL, "Plan view", show_view, VIEW_PLAN},
    {"ledger-view",     "L",      EVERYWHERE, GENERAL, "Ledger view", show_view, VIEW_LEDGER},
    {"export",          "x",      EVERYWHERE, GENERAL, "Export: hand the review back", open_export, 0},
    {"copy",            "y",      EVERYWHERE, GENERAL, "Copy the finding, the line or the tool call", copy_text, 0},
    {"theme",           "T",      EVERYWHERE, GENERAL, "Choose a theme", choose_theme, 0},
    {"notices",         "M",      EVERYWHERE, GENERAL, "List all notices", show_notices, 0},
    {"palette",         ":",      EVERYWHERE, GENERAL, "Find any action by name", open_palette, 0},
    {"repaint",         "ctrl-l", EVERYWHERE, GENERAL, "Repaint the screen", repaint, 0},
    {"help",            "?",      EVERYWHERE, GENERAL, "This help", show_help, 0},
    {"quit",            "q",      EVERYWHERE, GENERAL, "Quit", quit_console, 0},

    {"down",            "j down",      EVERYWHERE, MOVE, "Down", move_rows, 1},
    {"up",              "k up",        EVERYWHERE, MOVE, "Up", move_rows, -1},
    {"half-down",       "ctrl-d",      EVERYWHERE, MOVE, "Half a page down", move_halves, 1},
    {"half-up",         "ctrl-u",      EVERYWHERE, MOVE, "Half a page up", move_halves, -1},
    {"page-down",       "pgdn ctrl-f", EVERYWHERE, MOVE, "A page down", move_halves, 2},
    {"page-up",         "pgup ctrl-b", EVERYWHERE, MOVE, "A page up", move_halves, -2},
    {"top",             "g home",      EVERYWHERE, MOVE, "To the top", move_rows, -FAR},
    {"bottom",          "G end",       EVERYWHERE, MOVE, "To the bottom", move_rows, FAR},
    {"next-pane",       "tab",         EVERYWHERE, MOVE, "Next pane", cycle_panes, 1},
    {"previous-pane",   "shift-tab",   EVERYWHERE, MOVE, "Previous pane", cycle_panes, -1},
    {"zoom",            "z",           EVERYWHERE, MOVE, "Zoom the pane", toggle_zoom, 0},
    {"open",            "enter",       EVERYWHERE, MOVE, "Open what is under the cursor", open_item, 0},
    {"back",            "esc",         EVERYWHERE, MOVE, "Leave a zoom, search, selection or filter", go_back, 0},
    {"search",          "/",           EVERYWHERE, MOVE, "Search in the pane", ask_search, 0},
    {"next-match",      "n",           EVERYWHERE, MOVE, "Next match", search_again, 1},
    {"previous-match",  "N",           EVERYWHERE, MOVE, "Previous match", search_again, -1},

    {"next-hunk",       "]",       DIFFS, READ, "Next hunk", step_hunk, 1},
    {"previous-hunk",   "[",       DIFFS, READ, "Previous hunk", step_hunk, -1},
    {"next-file",       "}",       DIFFS, READ, "Next file", step_file, 1},
    {"previous-file",   "{",       DIFFS, READ, "Previous file", step_file, -1},
    {"diff-down",       "J",       DIFFS, READ, "Move down in the diff from any pane", move_in_diff, 1},
    {"diff-up",         "K",       DIFFS, READ, "Move up in the diff from any pane", move_in_diff, -1},
    {"right",           "l right", DIFFS, READ, "Scroll right", scroll_sideways, 1},
    {"left",            "h left",  DIFFS, READ, "Scroll left", scroll_sideways, -1},
    {"side-by-side",    "s",       DIFFS, READ, "Side by side, or unified", toggle_reading, READING_SPLIT},
    {"wrap",            "w",       DIFFS, READ, "Wrap long lines", toggle_reading, READING_WRAP},
    {"white-space",     "W",       DIFFS, READ, "Hide changes of white space", toggle_reading, READING_SPACE},
    {"more-context",    "+",       DIFFS, READ, "More context", change_context, 1},
    {"less-context",    "-",       DIFFS, READ, "Less context", change_context, -1},
    {"function",        "@",       DIFFS, READ, "Show the whole enclosing function", expand_function, 0},
    {"whole-file",      "=",       DIFFS, READ, "Show the whole file, or only its hunks", toggle_whole_file, 0},
    {"safeguards",      "!",       DIFFS, READ, "Next removed guard, check, clean-up or test", seek_safeguard, 0},
    {"next-word",       ".",       DIFFS, READ, "Next word on the line", step_word, 1},
    {"previous-word",   ",",       DIFFS, READ, "Previous word on the line", step_word, -1},
    {"usages",          "*",       DIFFS, READ, "Search the repository for the word under the cursor", find_usages, 0},
    {"open-file",       "o",       DIFFS, READ, "Open any file of this revision", open_any_file, 0},
    {"editor",          "e",       DIFFS, READ, "Open in $EDITOR; a copy where the real file is unsafe", open_in_editor, EDIT_SAFELY},
    {"editor-real",     "ctrl-e",  DIFFS, READ, "Open the real file, asking first if that is unsafe", open_in_editor, EDIT_REAL},
    {0},
};
/* clang-format on */

const Action *action_named(const char *name)
{
    const Action *action = ACTIONS;
    while (action->name && !g_str_equal(action->name, name))
        action++;
    return action->name ? action : NULL;
}

KeyName action_key(const App *app, const char *name)
{
    for (guint i = 0; i < app->config.bindings->len; i++) {
        const Binding *binding = &g_array_index(app->config.bindings, Binding, i);
        if (g_str_equal(binding->action->name, name))
            return key_label(binding->key);
    }
    return (KeyName){0};
}

char *action_keys(const App *app, const Action *action)
{
    GString *keys = g_string_new(NULL);
    for (guint i = 0; i < app->config.bindings->len; i++) {
        const Binding *binding = &g_array_index(app->config.bindings, Binding, i);
        if (binding->action == action)
            g_string_append_printf(keys, "%s%s", keys->len ? " " : "", key_label(binding->key).text);
    }
    return g_string_free(keys, false);
}

void actions_dispatch(App *app, gunichar key)
{
    const Action *elsewhere = NULL;
    app_cancel_task(app);
    for (guint i = 0; i < app->config.bindings->len; i++) {
        const Binding *binding = &g_array_index(app->config.bindings, Binding, i);
        if (binding->key != key)
            continue;
        if (binding->action->views & 1U << app->view) {
            binding->action->run(app, binding->action->argument);
            return;
        }
        elsewhere = elsewhere ? elsewhere : binding->action;
    }
    if (elsewhere)
        app_flash(app, ROLE_MUTED, "%s works in the %s view.", key_label(key).text,
                  VIEWS[g_bit_nth_lsf(elsewhere->views, -1)]->name);
}
