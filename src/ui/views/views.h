/* The five views, and the ways from one into another. */
#pragma once

#include "ui/app.h"

extern const ViewType FINDINGS_VIEW, REPAIR_VIEW, CHECKS_VIEW, PLAN_VIEW, LEDGER_VIEW;

enum { FINDINGS_LIST, FINDINGS_FILES, FINDINGS_DIFF, FINDINGS_DETAIL, FINDINGS_LENSES };
enum { REPAIR_LIST, REPAIR_CHAIN, REPAIR_DIFF, REPAIR_FINDING };

/* findings.c */
void findings_go_to(App *app, Finding *finding);
void findings_show_task(App *app, const char *task, const GPtrArray *files);
void findings_rearrange(App *app, bool reshaped);
void findings_back(App *app);
void findings_toggle_selection(App *app, int unused);
void findings_select_all(App *app, int unused);
void findings_ask_filter(App *app, int unused);
void findings_toggle_changed(App *app, int unused);
void findings_ask_order(App *app, int unused);
void findings_step(App *app, int direction);

/* detail.c */
void show_history(App *app, int unused);
void show_observations(App *app, int unused);

/* files.c */
void files_toggle(App *app, int unused);
void files_mark_read(App *app, int unused);

/* lenses.c */
void lenses_toggle(App *app, int unused);

/* repair.c */
void repair_go_to(App *app, Chain *chain);
void repair_from_finding(App *app, int unused);
void repair_to_finding(App *app, int unused);
void repair_judge(App *app, int status);
void repair_renew(App *app, int unused);
void repair_note(App *app, int unused);
void repair_step(App *app, int direction);
void repair_toggle_whole(App *app, int unused);
