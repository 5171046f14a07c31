#include "core/workspace/workspace.h"

#include "core/base/collate.h"
#include "core/base/strings.h"
#include "core/review/import.h"
#include "core/store/vault.h"

static void G_GNUC_PRINTF(2, 3) add_problem(Workspace *workspace, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(workspace->problems, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void note_document(Workspace *workspace, const Document *document)
{
    g_autofree char *complaint = document_complaint(document);
    if (!complaint)
        return;
    bool partial = document->json && !json_is_whole(document->json) && document_root(document);
    add_problem(workspace, "%s%s", complaint,
                document_is_held(document) ? "; showing its last good version"
                : partial                  ? "; showing what came before that"
                                           : "");
    const JsonFault *fault = document_fault(document);
    if (!workspace->refusal && !document_root(document) &&
        g_ptr_array_find(workspace->inputs.named, document, NULL))
        fail(&workspace->refusal, fault && !fault->over_limit ? ERROR_REFUSED : ERROR_CANNOT_RUN, "%s",
             complaint);
}

static void note_documents(Workspace *workspace)
{
    const Inputs *inputs = &workspace->inputs;
    const Run *run = workspace_run(workspace);
    EACH (const Document, document, inputs->named)
        note_document(workspace, document);
    Document *found[] = {workspace->slice ? workspace->slice->state->document : NULL,
                         run ? run->document : NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(found); i++)
        if (found[i] && !g_ptr_array_find(inputs->named, found[i], NULL))
            note_document(workspace, found[i]);
}

static void stamp_git_files(Workspace *workspace)
{
    const Repo *repo = workspace->sources.repo;
    char *paths[] = {g_build_filename(repo->git_directory, "HEAD", NULL),
                     g_build_filename(repo->git_directory, "index", NULL),
                     g_build_filename(repo->common_directory, "packed-refs", NULL),
                     g_build_filename(repo->common_directory, str_or(repo->head_ref, "shallow"), NULL)};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        FileStamp stamp = file_stamp(paths[i]);
        g_hash_table_insert(workspace->git_stamps, paths[i], g_memdup2(&stamp, sizeof stamp));
    }
}

static void open_repository(Workspace *workspace)
{
    Repo *repo = workspace->sources.repo = repo_open(workspace->inputs.root, &workspace->git_error);
    if (!repo)
        return;
    stamp_git_files(workspace);
    repo_read_head(repo); /* again, so that no move can fall between it and the stamps */
    if (workspace->slice) {
        g_autofree char *store = store_directory(repo->common_directory);
        workspace->sources.vault = vault_directory(store, workspace->slice->run_id);
        slice_resolve(workspace->slice, repo);
    }
}

static void ask_git(Workspace *workspace, const Workspace *earlier)
{
    Slice *slice = workspace->slice;
    bool lists = workspace->needs & NEED_GIT, hasty = workspace->needs & NEED_HASTE && earlier;
    bool one_dialect = slice && workspace->inputs.states->len == 1;
    for (int i = 0; !slice && STATE_DIRECTORIES[i]; i++)
        workspace->skipped[i] = STATE_DIRECTORIES[i];
    workspace->skipped[0] = one_dialect ? slice->state->dialect->directory : workspace->skipped[0];

    /* Both listings run while libgit2 and ICU start up. */
    gint64 started = g_get_monotonic_time();
    g_autoptr(GitJob) status = lists && !hasty ? status_start(workspace->inputs.root) : NULL;
    if (lists && slice && !(earlier && earlier->slice && earlier->slice->committed))
        slice_start_listing(slice);
    if (slice && workspace->needs & NEED_CHECKS && slice->state->final->entries->len > 1)
        collate_prepare();
    open_repository(workspace);
    if (!workspace->sources.repo || !lists)
        return;
    if (slice)
        slice_finish_listing(slice, earlier ? earlier->slice : NULL);
    Snapshot *known = earlier ? earlier->sources.status : NULL;
    workspace->sources.status = hasty ? snapshot_ref(known)
                                      : status_finish(g_steal_pointer(&status), workspace->sources.repo->top,
                                                      workspace->skipped, known, &workspace->git_error);
    workspace->sources.status_failed = workspace->git_error != NULL;
    workspace->status_cost = hasty ? earlier->status_cost : g_get_monotonic_time() - started;
}

static Version worktree_version(const Workspace *workspace)
{
    return (Version){
        .commit = workspace->sources.repo->head, .dirt = workspace->sources.status, .is_worktree = true};
}

static void diff_revisions(Workspace *workspace)
{
    const Request *request = workspace->inputs.request;
    Repo *repo = workspace->sources.repo;
    Version old = {.commit = repo->head}, new = request->head ? (Version){0} : worktree_version(workspace);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) committed = NULL;
    ObjectId base;
    if (request->base && repo_resolve(&base, repo, request->base, &error) &&
        (!request->head || repo_resolve(&new.commit, repo, request->head, &error))) {
        if (repo_merge_base(&old.commit, repo, &base, &new.commit))
            committed = committed_finish(committed_start(repo->top, &base, &new.commit), &error);
        else
            fail(&error, ERROR_CANNOT_RUN, "%s and %s share no ancestor in this clone", request->base,
                 str_or(request->head, "HEAD"));
    }
    if (error) {
        add_problem(workspace, "%s", error->message);
        g_clear_error(&workspace->refusal);
        workspace->refusal = g_steal_pointer(&error);
        return;
    }
    workspace->diff = diff_new(&workspace->sources, old, new, committed);
    workspace->range =
        g_strdup_printf("%s…%s", str_or(request->base, "HEAD"), str_or(request->head, "worktree"));
}

static void diff_legacy(Workspace *workspace)
{
    const Slice *slice = workspace->slice;
    const char *inside = str_or(path_below(workspace->sources.repo->top, slice->root), "");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    EACH (const char, path, slice->state->files_changed) {
        g_autofree char *joined = g_build_filename(inside, path, NULL);
        g_ptr_array_add(paths, path_normalize(joined));
    }
    workspace->diff = diff_of_paths(&workspace->sources, (Version){.commit = workspace->sources.repo->head},
                                    worktree_version(workspace), paths);
    workspace->diff->lacks_old_side = !state_is_whole(slice->state);
    workspace->range = g_strdup(state_is_whole(slice->state) ? "legacy state: its files against HEAD"
                                                             : "broken state: the files against HEAD");
}

static void diff_slice(Workspace *workspace)
{
    const Slice *slice = workspace->slice;
    const State *state = slice->state;
    ObjectId head = *slice->head.hex ? slice->head : workspace->sources.repo->head;
    Version old = {.commit = *slice->fork.hex ? slice->fork : head, .dirt = state->baseline},
            new = {.commit = head, .dirt = state->final};
    workspace->diff = slice->committed ? diff_new(&workspace->sources, old, new, slice->committed)
                                       : diff_of_paths(&workspace->sources, old, new, state->files_changed);
    workspace->diff->may_approximate = true;
    workspace->diff->lacks_old_side = !*slice->fork.hex;
    guint uncommitted = 0;
    EACH (const Change, change, workspace->diff->changes)
        uncommitted += change->uncommitted;
    workspace->range = g_strdup_printf(uncommitted ? "%.7s…%.7s + %u uncommitted" : "%.7s…%.7s",
                                       *slice->base.hex ? slice->base.hex : "?",
                                       *slice->head.hex ? slice->head.hex : "?", uncommitted);
    const char *unknown = !*slice->head.hex ? "head_sha" : !*slice->base.hex ? "base_sha" : NULL;
    if (unknown)
        add_problem(workspace, "%s: %s \"%s\" is not a commit here, so the committed changes cannot be shown",
                    state->document->name, unknown, str_or(json_string(state->root, unknown), ""));
    else if (!*slice->fork.hex)
        add_problem(workspace,
                    "%s: its revisions share no ancestor, so the committed changes cannot be shown",
                    state->document->name);
    else if (slice->listing_error)
        add_problem(workspace, "%s; showing the files that the state declares",
                    slice->listing_error->message);
}

static void make_diff(Workspace *workspace)
{
    if (!workspace->sources.repo)
        return;
    if (!workspace->slice || workspace->inputs.request->base)
        diff_revisions(workspace);
    else if (workspace->slice->state->extended)
        diff_slice(workspace);
    else
        diff_legacy(workspace);
}

static void open_store(Workspace *workspace)
{
    Repo *repo = workspace->sources.repo;
    g_autofree char *directory = repo ? store_directory(repo->common_directory) : NULL;
    g_autofree char *user = repo ? repo_user(repo) : NULL;
    workspace->store = store_open(directory, user, workspace->git_error);
    g_autofree char *damage = store_damage(workspace->store);
    if (damage)
        add_problem(workspace, "%s", damage);
    if (repo && workspace->store->read_only)
        add_problem(workspace, "read-only: %s", workspace->store->read_only->message);
}

static void keep_runs(Workspace *workspace, const Workspace *earlier)
{
    Inputs *inputs = &workspace->inputs;
    g_autoptr(GError) error = NULL;
    EACH (const Run, run, workspace->sources.repo ? inputs->runs : NULL) {
        bool has_changed =
            earlier && g_hash_table_lookup(earlier->inputs.documents, run->document->path) != run->document;
        g_autoptr(GPtrArray) states = run_is_active(run) || has_changed || run == workspace_run(workspace)
                                          ? inputs_states_in(inputs, run->directory)
                                          : NULL;
        EACH (Document, state, states) {
            g_autoptr(Slice) slice =
                state->json && json_is_whole(state->json) ? slice_new(state, run, inputs->root) : NULL;
            if (slice && !error)
                keeper_keep(workspace->news, workspace->store, &workspace->sources, slice, &error);
        }
    }
    if (error)
        add_problem(workspace, "what the pipeline forgets is not being kept: %s", error->message);
}

/* A first validator's or a reviewer's findings are about the slice as it was before their repair. */
static void point_at_seen(Workspace *workspace)
{
    EACH (Origin, origin, workspace->review->origins) {
        if (origin->kind > ORIGIN_REVIEW)
            continue;
        const RepairRound *round =
            &workspace->rounds.of[origin->kind == ORIGIN_VALIDATOR && origin->attempt == 1 ? ROUND_VALIDATOR
                                                                                           : ROUND_REVIEW];
        if (origin->kind == ORIGIN_VALIDATOR && !round->began)
            round = &workspace->rounds.of[ROUND_REVIEW];
        origin->diff = round->seen ? round->seen : origin->diff;
        origin->predates_diff = round->began && !round->seen;
    }
}

static void note_unread_output(Workspace *workspace)
{
    const Slice *slice = workspace->slice;
    const Run *run = slice->run;
    g_autofree char *directory = g_path_get_dirname(slice->state->document->path);
    g_autofree char *path = g_build_filename(directory, VALIDATOR_OUTPUT, NULL);
    bool awaited = !run || slice_is_named_by(slice, "active.state_path");
    if (!awaited || g_hash_table_contains(workspace->inputs.documents, path) ||
        file_stamp(path).modified <= (run ? clock_parse(json_string(run->slot, "started_at")) : 0))
        return;
    g_autofree char *inside = file_resolve_inside(slice->root, path, NULL);
    g_autoptr(Document) output = inside ? document_read(inside, inside, NULL) : NULL;
    if (!output || output->kind != DOCUMENT_PACKET ||
        !cJSON_GetArraySize(json_get_any_case(document_packet(output), "findings")))
        return;
    workspace->unread_output = g_strdup(str_or(path_below(slice->root, path), path));
    add_problem(workspace, "the validator left %s; to see its findings, give it as a PATH",
                workspace->unread_output);
}

static void load_review(Workspace *workspace, const Workspace *earlier)
{
    const Inputs *inputs = &workspace->inputs;
    make_diff(workspace);
    Diff *diff = workspace->diff;
    if (diff && workspace->needs & NEED_PATHS) {
        bool same =
            earlier && earlier->tracked && g_str_equal(earlier->diff->new.commit.hex, diff->new.commit.hex);
        workspace->tracked =
            same ? g_ptr_array_ref(earlier->tracked) : repo_paths(workspace->sources.repo, &diff->new.commit);
    }
    Review *review = workspace->review =
        review_new(workspace->store, diff, workspace->slice,
                   inputs->request->base && diff ? diff->old.commit.hex : inputs->root);
    review->places.tracked = workspace->tracked ? g_ptr_array_ref(workspace->tracked) : NULL;
    EACH (Document, document, inputs->named)
        import_document(review, document);
    import_run(review);
    if (workspace->slice)
        rounds_read(&workspace->rounds, workspace->slice, workspace->store,
                    inputs->request->base ? NULL : diff, workspace->needs & NEED_GIT);
    if (workspace->slice)
        note_unread_output(workspace);
    point_at_seen(workspace);
    workspace->baselines = review_settle(review, earlier != NULL, earlier ? earlier->baselines : NULL);
    workspace->walk = walk_new(review, &workspace->rounds, inputs->repairs);
    EACH (const char, problem, review->problems)
        add_problem(workspace, "%s", problem);
    if (review->over_limit && !workspace->refusal)
        fail(&workspace->refusal, ERROR_CANNOT_RUN, "there are more findings than the limit of %d",
             LIMIT_FINDINGS);
}

/* Whether a check has findings to hold against the boundary. */
static bool has_findings(const Workspace *workspace)
{
    const Run *run = slice_cycle_run(workspace->slice);
    bool found = run && json_first(json_at(run->cycle, "findings_packet.findings"));
    EACH (const Document, document, workspace->inputs.named)
        found |= document->kind == DOCUMENT_PACKET || document->kind == DOCUMENT_GATE;
    return found && workspace->slice;
}

Workspace *workspace_load(Request *request, unsigned needs, const Workspace *earlier)
{
    Workspace *workspace = g_atomic_rc_box_new(Workspace);
    *workspace = (Workspace){.needs = needs,
                             .problems = g_ptr_array_new_with_free_func(g_free),
                             .news = g_ptr_array_new_with_free_func(g_free),
                             .git_stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    Inputs *inputs = &workspace->inputs;
    inputs_read(inputs, request, earlier ? &earlier->inputs : NULL);
    if (inputs->states->len)
        workspace->slice = slice_new(inputs->states->pdata[0],
                                     inputs_run_of(inputs, inputs->states->pdata[0]), inputs->root);
    note_documents(workspace);
    if (needs & NEED_RUNS)
        inputs_read_runs(inputs);
    if (needs & (NEED_REVIEW | NEED_GIT))
        ask_git(workspace, earlier);
    if (workspace->git_error)
        add_problem(workspace, "%s", workspace->git_error->message);

    bool reviews = needs & NEED_REVIEW || (needs & NEED_CHECKS && has_findings(workspace));
    if (reviews || needs & NEED_KEEPING)
        open_store(workspace);
    if (needs & NEED_KEEPING)
        keep_runs(workspace, earlier);
    if (reviews)
        load_review(workspace, earlier);
    if (needs & NEED_CHECKS)
        workspace_check(workspace);
    if (inputs->states->len > 1 && needs & NEED_REVIEW)
        add_problem(workspace, "%u state files were named, and only the first is shown", inputs->states->len);
    if (inputs->newer_state && needs & NEED_REVIEW)
        add_problem(workspace, "there is a newer slice, %s; the Ledger view opens it",
                    inputs->newer_state->name);
    inputs->earlier = NULL;
    return workspace;
}

Workspace *workspace_ref(Workspace *workspace)
{
    return g_atomic_rc_box_acquire(workspace);
}

static void clear_workspace(gpointer data)
{
    Workspace *workspace = data;
    g_clear_pointer(&workspace->boundary, g_ptr_array_unref);
    g_clear_pointer(&workspace->report, report_free);
    g_clear_pointer(&workspace->walk, walk_free);
    g_clear_pointer(&workspace->baselines, g_hash_table_unref);
    g_clear_pointer(&workspace->review, review_free);
    rounds_clear(&workspace->rounds);
    g_clear_pointer(&workspace->store, store_free);
    g_clear_pointer(&workspace->tracked, g_ptr_array_unref);
    g_clear_pointer(&workspace->diff, diff_free);
    g_clear_pointer(&workspace->slice, slice_free);
    sources_clear(&workspace->sources);
    inputs_clear(&workspace->inputs);
    g_clear_error(&workspace->git_error);
    g_clear_error(&workspace->refusal);
    g_ptr_array_unref(workspace->problems);
    g_ptr_array_unref(workspace->news);
    g_hash_table_unref(workspace->git_stamps);
    g_free(workspace->range);
    g_free(workspace->unread_output);
}

void workspace_unref(Workspace *workspace)
{
    g_atomic_rc_box_release_full(workspace, clear_workspace);
}

bool workspace_is_complete(const Workspace *workspace)
{
    return workspace->needs & NEED_GIT && !(workspace->needs & NEED_HASTE);
}

const Run *workspace_run(const Workspace *workspace)
{
    return workspace->slice ? workspace->slice->run : workspace->inputs.named_run;
}

const Run *workspace_lock_holder(const Workspace *workspace)
{
    EACH (const Run, run, workspace->inputs.runs)
        if (run->active)
            return run;
    return NULL;
}
