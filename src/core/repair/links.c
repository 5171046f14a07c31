/* Whether each link of a chain holds. */
#include "core/base/strings.h"
#include "core/repair/walk.h"

const char *const LINK_NAMES[LINK_COUNT] = {"finding", "entry", "files",    "hunks",
                                            "checks",  "claim", "validator"};
const char *const LINK_STATE_NAMES[] = {"unknown", "holds", "broken"};
const char *const TOUCH_NAMES[] = {"unknown", "flagged_lines", "same_file", "neither"};

enum { NAMED_FILES = 6 };

static void G_GNUC_PRINTF(4, 5) set(Chain *chain, LinkKind kind, LinkState state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    chain->links[kind] = (Link){.state = state, .text = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
}

static void weigh_finding(const Walk *walk, Chain *chain)
{
    g_autofree char *place = chain->first ? finding_place(chain->first) : NULL;
    if (chain->first)
        set(chain, LINK_FINDING, LINK_HOLDS, "The %s reported it at %s.", ROUND_NAMES[chain->round], place);
    else if (walk->has_packet[chain->round])
        set(chain, LINK_FINDING, LINK_BROKEN, "Unknown id: the packet has no finding %s.", chain->id);
    else
        set(chain, LINK_FINDING, LINK_UNKNOWN,
            "Its text is lost: the ledger no longer has that packet, and coldread was not watching. A saved "
            "packet can be given as a PATH.");
}

static void weigh_entry(const Walk *walk, const RepairRound *round, Chain *chain)
{
    if (chain->entries > 1)
        set(chain, LINK_ENTRY, LINK_BROKEN, "Repeated id: %u entries name it. The first is shown.",
            chain->entries);
    else if (chain->entry)
        set(chain, LINK_ENTRY, LINK_HOLDS, "One repair entry names it.");
    else if (!state_is_whole(walk->review->slice->state))
        set(chain, LINK_ENTRY, LINK_UNKNOWN, "Not known: the state file does not parse.");
    else if (!chain_is_blocker(chain))
        set(chain, LINK_ENTRY, LINK_UNKNOWN, "No repair names it; only P0 and P1 need one.");
    else if (round->began)
        set(chain, LINK_ENTRY, LINK_BROKEN, "No repair names it%s, though it blocks the slice.",
            round->running ? " so far" : "");
    else
        set(chain, LINK_ENTRY, LINK_UNKNOWN, "The repair has not started.");
}

static void weigh_files(const Walk *walk, const RepairRound *round, Chain *chain)
{
    if (!chain->entry->files->len) {
        set(chain, LINK_FILES, LINK_BROKEN, "The entry claims no file.");
        return;
    }
    g_autoptr(GPtrArray) unchanged = g_ptr_array_new();
    EACH (char, file, round->repair ? chain->entry->files : NULL) {
        const char *path = places_find(&walk->review->places, file, MATCH_WRITTEN);
        if (!path || !diff_change(round->repair, path))
            g_ptr_array_add(unchanged, file);
    }
    g_autofree char *listed = strings_list(unchanged->len ? unchanged : chain->entry->files, NAMED_FILES);
    if (!round->repair || (unchanged->len && round->provenance != BEFORE_RECORDED))
        set(chain, LINK_FILES, LINK_UNKNOWN, "Claims %s; whether the repair changed that is not known.",
            listed);
    else if (unchanged->len)
        set(chain, LINK_FILES, LINK_BROKEN, "Claims %s, which the repair did not change.", listed);
    else
        set(chain, LINK_FILES, LINK_HOLDS, "Changed, as claimed: %s.", listed);
}

static void weigh_hunks(const RepairRound *round, Chain *chain)
{
    const Finding *finding = chain->first;
    if (!round->repair || round->provenance != BEFORE_RECORDED || !finding || !finding->path) {
        set(chain, LINK_HUNKS, LINK_UNKNOWN, "%s",
            str_or(round_caveat(round), "It is not known which lines were flagged."));
        return;
    }
    g_autoptr(FileDiff) file = diff_file(round->repair, finding->path, false);
    bool changed = diff_change(round->repair, finding->path), touched;
    chain->line_after = edits_carry(file->edits, finding->line, &touched);
    /* With no entry there is no claim to break. */
    LinkState miss = chain->entry ? LINK_BROKEN : LINK_UNKNOWN;
    if (changed && (!content_is_known(file->old) || !content_is_known(file->new))) {
        chain->line_after = 0;
        set(chain, LINK_HUNKS, LINK_UNKNOWN, "The repair changed %s, but %s.", finding->path,
            str_or(file->old->why, file->new->why));
    } else if (touched) {
        chain->touch = TOUCH_LINES;
        set(chain, LINK_HUNKS, LINK_HOLDS, "Touched the flagged lines: line %u, now line %u.", finding->line,
            chain->line_after);
    } else if (changed) {
        chain->touch = TOUCH_FILE;
        set(chain, LINK_HUNKS, miss, "Touched only the same file: flagged line %u is unchanged, now line %u.",
            finding->line, chain->line_after);
    } else {
        chain->touch = TOUCH_NEITHER;
        set(chain, LINK_HUNKS, miss, "Touched neither the flagged lines nor %s.", finding->path);
    }
}

static void weigh_claim(Chain *chain)
{
    bool resolved = str_is(chain->entry->status, "resolved");
    g_autofree char *checks = strings_list(chain->entry->checks, NAMED_FILES);
    if (chain->entry->checks->len)
        set(chain, LINK_CHECKS, LINK_HOLDS, "The agent says it ran: %s", checks);
    else
        set(chain, LINK_CHECKS, resolved ? LINK_BROKEN : LINK_UNKNOWN,
            resolved ? "Called resolved with no check." : "No check was run.");
    set(chain, LINK_CLAIM, resolved ? LINK_HOLDS : LINK_BROKEN, "The agent claims \"%s\".",
        str_or(chain->entry->status, "nothing"));
}

static void weigh_validator(const Walk *walk, Chain *chain)
{
    const Run *run = slice_cycle_run(walk->review->slice);
    const char *verified = NULL;
    JSON_EACH (item, run && (chain->round == ROUND_REVIEW) == run_repairs_review(run)
                         ? json_at(run->cycle, "verification.findings")
                         : NULL)
        if (str_is(json_string(item, "finding_id"), chain->id))
            verified = json_string(item, "verdict");
    if (chain->returned)
        set(chain, LINK_VALIDATOR, LINK_BROKEN, "It came back in attempt 2.");
    else if (chain->round == ROUND_VALIDATOR && g_hash_table_contains(walk->confirmed_ids, chain->id))
        set(chain, LINK_VALIDATOR, LINK_HOLDS, "The second validator lists it as repaired.");
    else if (verified)
        set(chain, LINK_VALIDATOR, str_is(verified, "resolved") ? LINK_HOLDS : LINK_BROKEN,
            "The pipeline's verification says \"%s\".", verified);
    else if (chain->round == ROUND_REVIEW)
        set(chain, LINK_VALIDATOR, LINK_UNKNOWN, "No second validator follows a review's repair.");
    else
        set(chain, LINK_VALIDATOR, LINK_UNKNOWN,
            walk->second ? "The second validator does not mention it." : "No second validator has reported.");
}

void walk_weigh(Walk *walk, Chain *chain)
{
    if (chain->weighed)
        return;
    chain->weighed = true;
    const RepairRound *round = &walk->rounds->of[chain->round];
    weigh_finding(walk, chain);
    weigh_entry(walk, round, chain);
    weigh_hunks(round, chain);
    weigh_validator(walk, chain);
    if (chain->entry) {
        weigh_files(walk, round, chain);
        weigh_claim(chain);
    }
    for (LinkKind kind = 0; kind < LINK_COUNT; kind++)
        if (!chain->links[kind].text)
            set(chain, kind, LINK_UNKNOWN,
                state_is_whole(walk->review->slice->state) ? "Nothing is claimed." : "Not known.");
}
