/* The handlers of the action table that belong to no one view. */
#pragma once

#include "ui/app.h"
#include "ui/widgets/entry.h"

/* general.c */
void show_view(App *app, int view);
void move_rows(App *app, int rows);
void move_halves(App *app, int halves);
void cycle_panes(App *app, int direction);
void toggle_zoom(App *app, int unused);
void open_item(App *app, int unused);
void go_back(App *app, int unused);
void copy_text(App *app, int unused);
void choose_theme(App *app, int unused);
void show_notices(App *app, int unused);
void open_palette(App *app, int unused);
void show_help(App *app, int unused);
void repaint(App *app, int unused);
void quit_console(App *app, int unused);

/* Puts `text` on the clipboard, without what could act in a terminal that it is pasted into. */
void copy_to_clipboard(App *app, const char *text);

/* reading.c */
typedef enum { READING_SPLIT, READING_WRAP, READING_SPACE } ReadingSwitch;
void toggle_reading(App *app, int which);
void step_hunk(App *app, int direction);
void step_file(App *app, int direction);
void move_in_diff(App *app, int rows);
void scroll_sideways(App *app, int direction);
void change_context(App *app, int direction);
void expand_function(App *app, int unused);
void toggle_whole_file(App *app, int unused);
void step_word(App *app, int direction);

/* Enter on a gap shows what it hides. Returns whether the cursor was on one. */
bool expand_gap(Reader *reader);

/* search.c */
void ask_search(App *app, int unused);
void search_again(App *app, int direction);
void seek_safeguard(App *app, int unused);

/* browse.c */
void find_usages(App *app, int unused);
void open_any_file(App *app, int unused);

/* editor.c */
typedef enum { EDIT_SAFELY, EDIT_REAL } EditMode;
void open_in_editor(App *app, int mode);
void edit_entry(App *app, Entry *entry);

/* triage.c */
void judge_finding(App *app, int status);
void accept_verdict(App *app, int unused);
void write_note(App *app, int unused);
void add_finding(App *app, int unused);
void edit_finding(App *app, int unused);
void toggle_older(App *app, int unused);
void merge_duplicates(App *app, int unused);
void undo_step(App *app, int unused);

/* export.c */
void open_export(App *app, int unused);
