/* The selected chain, link by link, and its finding beside what the agent claims. */
#include "ui/actions.h"
#include "ui/marks.h"
#include "ui/views/findings.h"
#include "ui/views/repair.h"

enum { LINK_TEXT_COLUMN = 13 };

static void add_link(Page *page, const Chain *chain, LinkKind kind, bool current)
{
    const Link *link = &chain->links[kind];
    bool is_claim =
        link->state == LINK_HOLDS && (kind == LINK_CHECKS || kind == LINK_CLAIM || kind == LINK_VALIDATOR);
    page_start(page, LINK_TEXT_COLUMN);
    page_put(page, ROLE_ACCENT, current ? "▶" : " ");
    page_printf(page, mark_link_role(link->state), "%s ", mark_link_symbol(link->state));
    page_printf(page, current ? ROLE_STRONG : ROLE_MUTED, "%-10s", LINK_NAMES[kind]);
    page_put(page,
             link->state == LINK_BROKEN    ? ROLE_BAD
             : link->state == LINK_UNKNOWN ? ROLE_MUTED
             : is_claim                    ? ROLE_CLAIM
                                           : ROLE_TEXT,
             link->text);
    if (current)
        page_set_landmark(page);
}

static void add_word(Page *page, Word word)
{
    page_start(page, LINK_TEXT_COLUMN);
    page_printf(page, ROLE_STRONG, "   %-10s", "you");
    if (!word.status)
        page_put(page, ROLE_MUTED, "Nobody has verified it. Nothing above is a person's word.");
    else
        page_printf(page, word.stale ? ROLE_WARN : mark_status_role(word.status), "%s%s",
                    REPAIR_STATUS_NAMES[word.status], word.stale ? ", stale" : "");
    if (word.note) {
        page_start(page, LINK_TEXT_COLUMN);
        page_printf(page, ROLE_MUTED, "   %-10s", "note");
        page_put(page, ROLE_ACCENT, word.note);
    }
}

static void describe_chain(App *app, Page *page)
{
    Walk *walk = app->workspace->walk;
    Chain *chain = repair_chain(app);
    if (chain && walk_word(walk, chain).stale) {
        g_autofree char *text = g_strdup_printf(
            "Its files have changed since your word, perhaps only in the worktree. %s renews it.",
            action_key(app, "repair-renew").text);
        page_bullet(page, ROLE_WARN, "~", text);
    }
    for (LinkKind kind = 0; chain && kind < LINK_COUNT; kind++)
        add_link(page, chain, kind, (int)kind == app->repair->link);
    page_gap(page);
    if (chain)
        add_word(page, walk_word(walk, chain));
    if (repair_unclaimed(app)) {
        page_start(page, 0);
        page_printf(
            page, ROLE_BAD,
            "%s changed during the repair, and no repair claims it. No finding asked for this change.",
            repair_unclaimed(app)->change->path);
    }
    page_gap(page);
    page_line(page, ROLE_STRONG, walk->residual_risk ? "Residual risk, says the agent" : NULL);
    page_line(page, ROLE_CLAIM, walk->residual_risk);
}

static void draw_chain_title(App *app, Pen *pen)
{
    Chain *chain = repair_chain(app);
    pen_printf(pen, ROLE_STRONG, " %s ", chain ? chain->id : "Chain");
    if (!chain)
        return;
    Word word = walk_word(app->workspace->walk, chain);
    if (chain->entry)
        pen_printf(pen, ROLE_CLAIM, "agent: \"%s\" ", str_or(chain->entry->status, "nothing"));
    pen_put(pen, ROLE_TEXT, "· you: ");
    pen_printf(pen, word.stale ? ROLE_WARN : mark_status_role(word.status), "%s%s ",
               word.status ? REPAIR_STATUS_NAMES[word.status] : "no word yet", word.stale ? ", stale" : "");
}

const PaneType CHAIN_PANE = {
    .title = draw_chain_title, .weight = 3, .stacked_weight = 8, .page = describe_chain};

static void describe_finding(App *app, Page *page)
{
    const Chain *chain = repair_chain(app);
    if (!chain)
        return;
    g_autofree char *checks =
        chain->entry && chain->entry->checks->len ? strings_list(chain->entry->checks, 20) : NULL;
    const char *asked = chain->finding ? finding_text(chain->finding, FIELD_VALIDATION) : NULL;
    page_field(page, "Asked for", asked ? ROLE_TEXT : ROLE_MUTED, str_or(asked, "not known"));
    page_field(page, "Agent ran", checks ? ROLE_CLAIM : ROLE_MUTED,
               str_or(checks, chain->entry ? "nothing" : "not recorded"));
    page_gap(page);
    if (chain->finding)
        detail_add_fields(page, chain->finding, FIELD_SUMMARY, FIELD_RECOMMENDATION);
}

const PaneType CHAIN_FINDING_PANE = {.name = "What it had to fix",
                                     .on_right = true,
                                     .weight = 1,
                                     .stacked_weight = 3,
                                     .page = describe_finding};
