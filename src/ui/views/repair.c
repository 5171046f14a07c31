/* The Repair view: its list of chains, the repair's own hunks, and a person's word on each. */
#include "ui/views/repair.h"

#include "ui/actions.h"
#include "ui/dialogs/dialog.h"
#include "ui/marks.h"
#include "ui/views/findings.h"

static Pane *list_pane(App *app)
{
    return app_pane(app, VIEW_REPAIR, REPAIR_LIST);
}

static Reader *repair_reader(App *app)
{
    return app_pane(app, VIEW_REPAIR, REPAIR_DIFF)->reader;
}

/* Before git has answered, every link would read as lost. */
static guint count_rows(App *app)
{
    const Walk *walk = app->workspace->walk;
    return app->workspace->needs & NEED_GIT ? walk->chains->len + walk->unclaimed->len : 0;
}

static Chain *chain_at(App *app, guint index)
{
    Walk *walk = app->workspace->walk;
    Chain *chain = index < MIN(walk->chains->len, count_rows(app)) ? walk->chains->pdata[index] : NULL;
    if (chain)
        walk_weigh(walk, chain);
    return chain;
}

static const Unclaimed *unclaimed_at(App *app, guint index)
{
    const Walk *walk = app->workspace->walk;
    return index >= walk->chains->len && index < count_rows(app)
               ? &g_array_index(walk->unclaimed, Unclaimed, index - walk->chains->len)
               : NULL;
}

Chain *repair_chain(App *app)
{
    return chain_at(app, list_pane(app)->list.cursor);
}

const Unclaimed *repair_unclaimed(App *app)
{
    return unclaimed_at(app, list_pane(app)->list.cursor);
}

static const RepairRound *current_round(App *app)
{
    const Chain *chain = repair_chain(app);
    return &app->workspace->rounds.of[chain                   ? chain->round
                                      : repair_unclaimed(app) ? repair_unclaimed(app)->round
                                                              : ROUND_VALIDATOR];
}

/* The line of a chain's finding in this diff's new side, or zero. */
static guint line_in(App *app, const Diff *diff, Chain *chain)
{
    walk_weigh(app->workspace->walk, chain);
    if (chain->first->origin->diff == diff)
        return chain->first->origin->predates_diff ? 0 : chain->first->line;
    return diff == app->workspace->rounds.of[chain->round].repair ? chain->line_after
           : diff == app->workspace->diff ? review_current_line(app->workspace->review, chain->first)
                                          : 0;
}

static void add_pins(Reader *reader, gpointer data)
{
    App *app = data;
    const Chain *current = repair_chain(app);
    EACH (Chain, chain, app->workspace->walk->chains) {
        if (!chain->first || !str_is(chain->first->path, reader->file->path))
            continue;
        g_autofree char *title = finding_title(chain->first);
        guint line = line_in(app, reader->diff, chain);
        bool in_repair = reader->diff == app->workspace->rounds.of[chain->round].repair;
        /* A line that the repair removed is pinned where it stood. */
        bool removed = in_repair && chain->touch == TOUCH_LINES;
        reader_pin(reader, (Pin){.side = removed ? SIDE_OLD : SIDE_NEW,
                                 .line = removed ? chain->first->line : line,
                                 .current = chain == current,
                                 .text = g_strdup_printf(
                                     "%s flagged %s: %s", chain->id,
                                     in_repair && !removed ? "this, which the repair left as it was" : "this",
                                     title)});
    }
}

static const char *first_changed(const GPtrArray *paths, const Diff *diff, guint from)
{
    for (guint i = from; diff && i < paths->len; i++)
        if (diff_change(diff, paths->pdata[i]))
            return paths->pdata[i];
    return paths->len ? paths->pdata[0] : NULL;
}

static void show_chain(App *app, Chain *chain)
{
    const RepairRound *round = current_round(app);
    int link = app->repair->link;
    Finding *finding = link == LINK_VALIDATOR && chain->returned ? chain->returned
                       : link == LINK_FINDING                    ? chain->first
                                                                 : NULL;
    if (finding) {
        reader_open(repair_reader(app), finding->origin->diff, finding->path, SIDE_NEW, finding->line,
                    finding->origin->predates_diff ? round_caveat(round) : NULL);
        return;
    }
    Diff *diff = app->repair->whole ? app->workspace->diff : round->repair;
    g_autoptr(GPtrArray) paths = chain_paths(app->workspace->walk, chain);
    const char *path = link == LINK_HUNKS ? first_changed(paths, NULL, 0)
                                          : first_changed(paths, diff, link == LINK_FILES && paths->len > 1);
    guint line = diff && chain->first && str_is(path, chain->first->path) && link != LINK_FILES
                     ? line_in(app, diff, chain)
                     : 0;
    bool untouched = diff && path && diff == round->repair && !diff_change(diff, path);
    reader_open(repair_reader(app), diff, path, SIDE_NEW, line,
                app->repair->whole
                    ? NULL
                    : str_or(round_caveat(round), untouched ? "The repair did not change this file." : NULL));
}

static void show_current(App *app)
{
    const Unclaimed *unclaimed = repair_unclaimed(app);
    if (repair_chain(app))
        show_chain(app, repair_chain(app));
    else
        reader_open(repair_reader(app),
                    app->repair->whole ? app->workspace->diff : current_round(app)->repair,
                    unclaimed ? unclaimed->change->path : NULL, SIDE_NEW, 0, NULL);
}

static void select_row(App *app, G_GNUC_UNUSED int direction)
{
    app->repair->link = -1;
    app_pane(app, VIEW_REPAIR, REPAIR_CHAIN)->scroll = app_pane(app, VIEW_REPAIR, REPAIR_FINDING)->scroll = 0;
    show_current(app);
}

static void draw_row(App *app, Pen *pen, guint index)
{
    Walk *walk = app->workspace->walk;
    if (unclaimed_at(app, index)) {
        pen_put(pen, ROLE_BAD, " ! unclaimed  ");
        pen_put(pen, ROLE_TEXT, unclaimed_at(app, index)->change->path);
        return;
    }
    Chain *chain = walk->chains->pdata[index];
    if (!chain->weighed && (pen->capture || !chain->finding || app_has_slack(app)))
        walk_weigh(walk, chain);
    mark_word(pen, walk_word(walk, chain));
    for (LinkKind kind = 0; kind < LINK_COUNT; kind++)
        pen_put(pen, mark_link_role(chain->links[kind].state),
                chain->weighed ? mark_link_symbol(chain->links[kind].state) : " ");
    pen_put(pen, ROLE_TEXT, " ");
    if (chain->finding)
        mark_finding(pen, chain->finding, chain->entry || chain_is_blocker(chain) ? ROLE_TEXT : ROLE_MUTED);
    else
        pen_printf(pen, ROLE_MUTED, "%s %s", chain->id,
                   chain->links[LINK_FINDING].state == LINK_BROKEN ? "(unknown id)" : "(its text is lost)");
}

static void draw_list_title(App *app, Pen *pen)
{
    guint unclaimed = count_rows(app) ? app->workspace->walk->unclaimed->len : 0;
    pen_put(pen, ROLE_STRONG, " Repairs ");
    if (unclaimed)
        pen_printf(pen, ROLE_BAD, "! %u unclaimed change%s, listed last ", unclaimed, plural(unclaimed));
}

static bool row_matches(App *app, guint index, const Needle *needle)
{
    const Walk *walk = app->workspace->walk;
    const Chain *chain = index < walk->chains->len ? walk->chains->pdata[index] : NULL;
    return chain
               ? needle_in(needle, chain->id) || (chain->finding && finding_mentions(chain->finding, needle))
               : needle_in(needle, unclaimed_at(app, index)->change->path);
}

static void describe_empty(App *app, Page *page)
{
    page_line(page, ROLE_MUTED,
              !(app->workspace->needs & NEED_GIT) ? "checking…"
              : !app->workspace->slice            ? "No slice is open, so there is no repair."
                                       : "This slice has not been repaired. When a validator fails it, each "
                                         "finding's chain appears here.");
}

static void describe_no_hunks(App *app, Page *page)
{
    page_line(page, ROLE_WARN, repair_reader(app)->remark);
    page_gap(page);
    page_start(page, 0);
    if (repair_reader(app)->remark)
        page_printf(page, ROLE_MUTED, "%s shows the whole slice's diff, which is not the repair's.",
                    action_key(app, "whole-diff").text);
}

static void draw_diff_title(App *app, Pen *pen)
{
    Reader *reader = repair_reader(app);
    const RepairRound *round = current_round(app);
    reader_draw_title(reader, pen,
                      reader->diff == app->workspace->diff   ? "the whole slice"
                      : reader->diff != round->repair        ? "before the repair"
                      : round->provenance == BEFORE_RECORDED ? "the repair alone"
                                                             : "commits since the repair began");
}

void repair_go_to(App *app, Chain *chain)
{
    guint index = 0;
    g_ptr_array_find(app->workspace->walk->chains, chain, &index);
    app_show(app, VIEW_REPAIR);
    app->views[VIEW_REPAIR].focus = REPAIR_LIST;
    list_reveal(&list_pane(app)->list, index, list_pane(app)->area.height);
    select_row(app, 1);
}

static void go_to_chosen(App *app, const MenuItem *item, G_GNUC_UNUSED gpointer unused)
{
    if (item->number < app->workspace->walk->chains->len)
        repair_go_to(app, app->workspace->walk->chains->pdata[item->number]);
}

/* From a hunk to the findings that explain it, the nearest first. */
static void explain(App *app, Reader *reader)
{
    const Walk *walk = app->workspace->walk;
    g_autoptr(GPtrArray) chains = reader->file ? walk_explaining(walk, reader->file->path) : NULL;
    if (!chains || !chains->len) {
        app_flash(app, ROLE_WARN, "No repair claims this file.");
        return;
    }
    Menu *menu = menu_open(app, (MenuSpec){.title = "Repairs that claim this file", .accept = go_to_chosen});
    gint64 nearest = G_MAXINT64;
    EACH (Chain, chain, chains) {
        guint index = 0, line = chain->first && str_is(chain->first->path, reader->file->path)
                                    ? line_in(app, reader->diff, chain)
                                    : 0;
        gint64 distance = line ? ABS((gint64)line - reader_line(reader)) : G_MAXINT;
        g_ptr_array_find(walk->chains, chain, &index);
        g_autofree char *text = g_strdup_printf(line ? "%s, line %u" : "%s", chain->id, line);
        menu_add(menu, (MenuItem){.text = text,
                                  .detail = chain->finding ? finding_headline(chain->finding) : NULL,
                                  .number = index});
        if (distance < nearest)
            menu_select_last(menu);
        nearest = MIN(nearest, distance);
    }
}

static void explain_hunk(App *app)
{
    explain(app, repair_reader(app));
}

void repair_from_finding(App *app, G_GNUC_UNUSED int unused)
{
    if (!app_await_git(app))
        return;
    bool in_list = app->views[VIEW_FINDINGS].focus != FINDINGS_DIFF &&
                   !app_pane(app, VIEW_FINDINGS, FINDINGS_LIST)->hidden;
    Chain *chain = walk_chain_of(app->workspace->walk, app->findings->selected);
    if (!in_list)
        explain(app, findings_reader(app));
    else if (chain)
        repair_go_to(app, chain);
    else
        app_flash(app, ROLE_MUTED, "This finding has no repair chain.");
}

void repair_to_finding(App *app, G_GNUC_UNUSED int unused)
{
    const Chain *chain = repair_chain(app);
    if (chain && chain->finding)
        findings_go_to(app, chain->finding);
    else
        app_flash(app, ROLE_MUTED, "There is no finding behind this row.");
}

void repair_step(App *app, int direction)
{
    if (!repair_chain(app))
        return;
    int link = app->repair->link;
    app->repair->link =
        link < 0 && direction < 0 ? LINK_COUNT - 1 : (link + direction + LINK_COUNT) % LINK_COUNT;
    app_pane(app, VIEW_REPAIR, REPAIR_CHAIN)->follows = true;
    show_current(app);
}

void repair_toggle_whole(App *app, G_GNUC_UNUSED int unused)
{
    app->repair->whole = !app->repair->whole;
    app->repair->link = -1;
    show_current(app);
}

static Chain *chain_to_judge(App *app)
{
    Chain *chain = app_await_git(app) ? repair_chain(app) : NULL;
    if (!chain && workspace_is_complete(app->workspace))
        app_flash(app, ROLE_WARN, "No repair is selected.");
    return chain;
}

static bool save_word(App *app, Workspace *workspace, Chain *chain, int status, const char *note)
{
    g_autoptr(GError) error = NULL;
    Key step = {0};
    walk_mark(&step, workspace->walk, chain, status, note, &error);
    return app_saved(app, workspace, step, error);
}

void repair_judge(App *app, int status)
{
    Chain *chain = chain_to_judge(app);
    if (!chain || !save_word(app, app->workspace, chain, status, NULL) || !status)
        return;
    Walk *walk = app->workspace->walk;
    for (guint step = 1, start = list_pane(app)->list.cursor; step < walk->chains->len; step++) {
        Chain *next = walk->chains->pdata[(start + step) % walk->chains->len];
        Word word = walk_word(walk, next);
        if ((next->entry || chain_is_blocker(next)) && (!word.status || word.stale)) {
            repair_go_to(app, next);
            return;
        }
    }
}

void repair_renew(App *app, G_GNUC_UNUSED int unused)
{
    Chain *chain = chain_to_judge(app);
    if (chain && walk_word(app->workspace->walk, chain).stale)
        repair_judge(app, (int)walk_word(app->workspace->walk, chain).status);
    else if (chain)
        app_flash(app, ROLE_MUTED, "There is no stale word to renew.");
}

typedef struct {
    Workspace *workspace;
    Chain *chain;
} Noting;

static void free_noting(gpointer noting)
{
    workspace_unref(((Noting *)noting)->workspace);
    g_free(noting);
}

static bool accept_note(App *app, const char *text, gpointer data)
{
    const Noting *noting = data;
    return save_word(app, noting->workspace, noting->chain, -1, text);
}

void repair_note(App *app, G_GNUC_UNUSED int unused)
{
    Chain *chain = chain_to_judge(app);
    if (chain)
        prompt_open(app, (PromptSpec){.label = "Note:",
                                      .text = walk_word(app->workspace->walk, chain).note,
                                      .accept = accept_note,
                                      .is_long = true,
                                      .closure = {g_memdup2(&(Noting){workspace_ref(app->workspace), chain},
                                                            sizeof(Noting)),
                                                  free_noting}});
}

static void start(App *app)
{
    app->repair = g_memdup2(&(RepairView){.link = -1}, sizeof(RepairView));
    app_pane(app, VIEW_REPAIR, REPAIR_DIFF)->reader = reader_new(&app->reading, add_pins, app);
}

/* The diff of `workspace` that plays the part that `diff` played in `earlier`. */
static Diff *same_diff(const Workspace *workspace, const Workspace *earlier, const Diff *diff)
{
    for (Round round = 0; diff && round < ROUND_COUNT; round++) {
        if (diff == earlier->rounds.of[round].repair)
            return workspace->rounds.of[round].repair;
        if (diff == earlier->rounds.of[round].seen)
            return workspace->rounds.of[round].seen;
    }
    return diff ? workspace->diff : NULL;
}

static void refresh(App *app, const Workspace *earlier)
{
    List *list = &list_pane(app)->list;
    const GPtrArray *chains = app->workspace->walk->chains;
    const Chain *before = earlier && earlier->needs & NEED_GIT && list->cursor < earlier->walk->chains->len
                              ? earlier->walk->chains->pdata[list->cursor]
                              : NULL;
    list->cursor = earlier ? list->cursor : 0;
    for (guint i = 0; before && i < chains->len; i++)
        if (g_str_equal(((const Chain *)chains->pdata[i])->subject.hex, before->subject.hex))
            list->cursor = i;
    list_move(list, count_rows(app), 0);

    Reader *reader = repair_reader(app);
    const Chain *now = repair_chain(app);
    Diff *diff = earlier ? same_diff(app->workspace, earlier, reader->diff) : NULL;
    bool same_row = before ? now && g_str_equal(now->subject.hex, before->subject.hex) &&
                                 now->touch == before->touch && now->entries == before->entries
                           : !now;
    if (diff && reader->file && same_row)
        reader_refresh(reader, diff);
    else
        show_current(app);
}

static void stop(App *app)
{
    reader_free(repair_reader(app));
    g_free(app->repair);
}

static const PaneType LIST_PANE = {.title = draw_list_title,
                                   .weight = 2,
                                   .stacked_weight = 5,
                                   .count = count_rows,
                                   .row = draw_row,
                                   .select = select_row,
                                   .matches = row_matches,
                                   .shrinks = true,
                                   .page = describe_empty};
static const PaneType DIFF_PANE = {.title = draw_diff_title,
                                   .on_right = true,
                                   .weight = 3,
                                   .stacked_weight = 8,
                                   .page = describe_no_hunks,
                                   .open = explain_hunk};

const ViewType REPAIR_VIEW = {
    .name = "Repair",
    .panes = {&LIST_PANE, &CHAIN_PANE, &DIFF_PANE, &CHAIN_FINDING_PANE},
    .left_percent = 42,
    .hints = (const Hint[]){{"verify", "verified"},
                            {"not-fixed", "not fixed"},
                            {"repair-unproven", "needs evidence"},
                            {"next-link", "link"},
                            {"whole-diff", "whole slice"},
                            {"to-finding", "finding"},
                            {"undo", "undo"},
                            {"repair-note", "note"},
                            {"next-hunk", "hunk"},
                            {"export", "export"},
                            {0}},
    .start = start,
    .refresh = refresh,
    .stop = stop,
};
