#include "core/repair/rounds.h"

#include "core/base/strings.h"

static void read_progress(Rounds *rounds, const Slice *slice)
{
    const Run *run = slice_cycle_run(slice);
    RepairRound *first = &rounds->of[ROUND_VALIDATOR], *review = &rounds->of[ROUND_REVIEW];
    bool of_review = run && run_repairs_review(run);
    bool open = run && str_is(run->cycle_status, "repair_running");
    review->began = of_review;
    review->running = of_review && open;
    review->required =
        of_review || (run && str_is(json_string(run->data, "review_cycle.status"), "repair_required"));
    first->running = open && !of_review;
    first->began =
        first->running || (run && json_count(run->cycle, "attempts_used", 0) >= 2) ||
        (!of_review && (slice->state->repairs->len || (run && str_is(run->cycle_status, "ready_for_retry"))));
    first->required = first->began || (run && str_is(run->cycle_status, "repair_required"));
}

static bool read_recorded(RepairRound *round, Round which, const Slice *slice, const Store *store, Repo *repo)
{
    const cJSON *before = round->running ? json_get(slice->run->repair_slot, "boundary_before") : NULL;
    g_autoptr(Document) kept = before ? NULL : keeper_recall(store, slice, keeper_boundary_name(which));
    before = kept ? document_root(kept) : before;
    if (!json_string(before, "head_sha"))
        return false;
    if (!repo_resolve(&round->before.commit, repo, json_string(before, "head_sha"), NULL)) {
        round->obstacle =
            "The repair's changes are not known, because this clone lacks the commit from before it.";
        return false;
    }
    round->before.dirt = round->dirt = snapshot_read(json_get(before, "worktree_final"), true);
    return true;
}

/* With nothing kept, a committed repair can still be told from the slice by when it was committed. */
static bool infer_from_commits(RepairRound *round, const Slice *slice, Repo *repo)
{
    const Run *run = slice_cycle_run(slice);
    Instant requested = run ? clock_parse(json_string(run->cycle, "repair.requested_at")) : 0;
    g_autoptr(GArray) commits =
        requested && *slice->fork.hex ? repo_commits(repo, &slice->fork, &slice->head) : NULL;
    guint earlier = 0;
    while (commits && earlier < commits->len &&
           g_array_index(commits, Commit, earlier).time < requested - G_USEC_PER_SEC)
        earlier++;
    /* If no commit came before the repair, those after it hold the slice's own work too. */
    if (!earlier || earlier == commits->len)
        return false;
    round->before = (Version){.commit = g_array_index(commits, Commit, earlier - 1).id};
    return true;
}

static Diff *diff_between(const Slice *slice, Sources *sources, Version old, Version new)
{
    bool same = g_str_equal(old.commit.hex, new.commit.hex);
    bool listed =
        g_str_equal(old.commit.hex, slice->fork.hex) && g_str_equal(new.commit.hex, slice->head.hex);
    g_autoptr(GPtrArray) committed =
        same || listed ? NULL
                       : committed_finish(committed_start(slice->root, &old.commit, &new.commit), NULL);
    const GPtrArray *changes = listed ? slice->committed : committed;
    return same || changes ? diff_new(sources, old, new, changes) : NULL;
}

/* Until the repairer rewrites the state file, the worktree is the only place where its work shows. */
static Version version_after(const RepairRound *round, const Slice *slice, const Diff *whole)
{
    const Sources *sources = whole->sources;
    if (round->running && sources->status && g_str_equal(round->before.commit.hex, slice->head.hex) &&
        snapshot_equal(round->dirt, slice->state->final) && !slice->state->dialect->server_writes_state)
        return (Version){.commit = sources->repo->head, .dirt = sources->status, .is_worktree = true};
    return whole->new;
}

static const char *find_obstacle(const Slice *slice, const Diff *whole)
{
    if (!state_is_whole(slice->state))
        return "The repair's changes are not known, because the state file does not parse.";
    if (!whole)
        return "The repair's changes are not known, because the slice's own diff is not open.";
    return *slice->fork.hex
               ? NULL
               : "The repair's changes are not known, because this clone lacks the slice's revisions.";
}

void rounds_read(Rounds *rounds, const Slice *slice, const Store *store, Diff *whole, bool may_wait)
{
    read_progress(rounds, slice);
    const char *obstacle = find_obstacle(slice, whole);
    for (int which = 0; which < ROUND_COUNT; which++)
        rounds->of[which].obstacle = obstacle;
    if (!whole || !*slice->fork.hex)
        return;
    Sources *sources = whole->sources;
    const RepairRound *later = NULL;
    for (int which = ROUND_COUNT - 1; which >= 0; which--) {
        RepairRound *round = &rounds->of[which];
        if (!round->began)
            continue;
        if (read_recorded(round, (Round)which, slice, store, sources->repo)) {
            round->provenance = BEFORE_RECORDED;
            round->seen =
                may_wait ? diff_between(slice, sources, whole->old, round->before)
                         : diff_of_paths(sources, whole->old, round->before, slice->state->files_changed);
        } else if (!later && may_wait && infer_from_commits(round, slice, sources->repo)) {
            round->provenance = BEFORE_INFERRED;
        }
        if (round->seen)
            round->seen->may_approximate = true;
        Version after = later                                  ? later->before
                        : round->provenance == BEFORE_INFERRED ? (Version){.commit = slice->head}
                                                               : version_after(round, slice, whole);
        if (may_wait && round->provenance && (!later || later->provenance == BEFORE_RECORDED))
            round->repair = diff_between(slice, sources, round->before, after);
        later = round;
    }
}

void rounds_clear(Rounds *rounds)
{
    for (RepairRound *round = rounds->of; round < rounds->of + ROUND_COUNT; round++) {
        g_clear_pointer(&round->seen, diff_free);
        g_clear_pointer(&round->repair, diff_free);
        g_clear_pointer(&round->dirt, snapshot_unref);
    }
}

const char *round_caveat(const RepairRound *round)
{
    if (!round->began)
        return "The repair has not started.";
    if (!round->repair && round->obstacle)
        return round->obstacle;
    if (!round->repair)
        return "The repair's own changes are lost: the ledger drops the boundary from before a repair when "
               "it completes, and coldread was not watching.";
    if (round->provenance == BEFORE_INFERRED)
        return "coldread was not watching, so these are the commits made since the repair was asked for. "
               "They may include work that was uncommitted before it, and lack what it left uncommitted.";
    return NULL;
}
