/* The rules that hold a state file against git. */
#include "core/base/strings.h"
#include "core/pipeline/check.h"

enum { NAMED_PATHS = 12 };

/* Sets of paths. `expected` has committed names as git prints them, which is how the pipeline compares. */
typedef struct {
    Report *report;
    const Slice *slice;
    const State *state;
    const GitFacts *git;
    GHashTable *committed, *uncommitted, *declared, *evidenced, *owned, *expected, *changed_after;
    GStringChunk *strings;
    bool has_quoted_name;
} Boundary;

static void clear_boundary(Boundary *boundary)
{
    GHashTable *sets[] = {boundary->committed,    boundary->uncommitted, boundary->declared,
                          boundary->evidenced,    boundary->owned,       boundary->expected,
                          boundary->changed_after};
    for (gsize i = 0; i < G_N_ELEMENTS(sets); i++)
        g_hash_table_unref(sets[i]);
    g_string_chunk_free(boundary->strings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Boundary, clear_boundary)

static Place field(const Boundary *boundary, const char *key)
{
    return (Place){.document = boundary->state->document, .node = boundary->state->root, .key = key};
}

static bool describe_paths(GString *out, const char *label, const GPtrArray *paths)
{
    g_autofree char *list = strings_list(paths, NAMED_PATHS);
    if (paths->len)
        g_string_append_printf(out, "%s%s: %s", out->len ? "; " : "", label, list);
    return paths->len > 0;
}

bool describe_difference(GString *out, const char *label, GHashTable *set, GHashTable *other)
{
    g_autoptr(GPtrArray) only = set_difference(set, other);
    return describe_paths(out, label, only);
}

static void skip_rules(Report *report, const State *state, RuleId first, SkipReason reason, const char *why)
{
    static const RuleId rules[] = {RULE_GIT_REVISION,       RULE_GIT_HEAD_STALE,
                                   RULE_GIT_WORKTREE_STALE, RULE_BOUNDARY_FILES_CHANGED,
                                   RULE_BOUNDARY_EVIDENCE,  RULE_BOUNDARY_DIFF_STAT};
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
        if (rules[i] >= first)
            report_skip(report, rules[i], state->document, reason, why);
}

static bool is_owned(const Boundary *boundary, const char *path)
{
    return !boundary->state->dialect->compares_own_paths || g_hash_table_contains(boundary->owned, path);
}

static bool is_pipelines_own(const Boundary *boundary, const char *path)
{
    return boundary->state->dialect->compares_own_paths && path_below(".talos", path);
}

static void gather_claims(Boundary *boundary)
{
    const State *state = boundary->state;
    const GPtrArray *lists[] = {state->tasks, state->repairs,
                                state->dialect->compares_own_paths ? state->proofs : NULL};
    EACH (char, path, state->files_changed) {
        g_hash_table_add(boundary->declared, path);
        g_hash_table_add(boundary->owned, path);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (const Evidence, evidence, lists[i])
            EACH (char, path, evidence->cited)
                if (!str_blank(path) && g_hash_table_add(boundary->evidenced, path))
                    g_hash_table_add(boundary->owned, path);
}

static void gather_changes(Boundary *boundary)
{
    const GPtrArray *listing = boundary->slice->committed;
    for (guint i = 0; listing && i < listing->len; i++) {
        const Committed *change = listing->pdata[i];
        if (is_pipelines_own(boundary, change->path))
            continue;
        /* The pipeline trims git's whole answer, and so the outer ends of the first and last names. */
        char *printed = g_string_chunk_insert(boundary->strings,
                                              i == 0 ? str_skip_space(change->printed) : change->printed);
        g_hash_table_add(boundary->expected, i + 1 == listing->len ? g_strchomp(printed) : printed);
        g_hash_table_add(boundary->owned, printed);
        g_hash_table_add(boundary->committed, change->path);
        boundary->has_quoted_name |= !g_str_equal(change->path, change->printed);
    }
    g_autoptr(GHashTable) delta = set_new();
    snapshot_delta(delta, boundary->state->baseline, boundary->state->final);
    g_autoptr(GPtrArray) paths = set_difference(delta, NULL);
    EACH (char, path, paths)
        if (is_owned(boundary, path) && !is_pipelines_own(boundary, path) &&
            g_hash_table_add(boundary->uncommitted, path))
            g_hash_table_add(boundary->expected, path);
}

static void check_revision(const Boundary *boundary, const char *key, const ObjectId *resolved)
{
    const char *written = json_string(boundary->state->root, key);
    if (str_blank(written))
        return;
    if (!*resolved->hex)
        report_add(boundary->report, RULE_GIT_REVISION, field(boundary, key),
                   "%s \"%s\" is not a commit in this repository", key, written)
            ->hint = object_id_parse(&(ObjectId){0}, written)
                         ? "Fetch that commit: a shallow clone may lack it."
                         : RULES[RULE_GIT_REVISION].hint;
    else if (g_ascii_strncasecmp(written, resolved->hex, strlen(written)) != 0)
        report_add(boundary->report, RULE_GIT_MOVING_REVISION, field(boundary, key),
                   "%s is the name \"%s\", which now means %.12s", key, written, resolved->hex);
}

static void check_later_commits(const Boundary *boundary)
{
    const Slice *slice = boundary->slice;
    Repo *repo = boundary->git->repo;
    ObjectId fork;
    if (!repo_merge_base(&fork, repo, &slice->head, &repo->head) || !g_str_equal(fork.hex, slice->head.hex))
        report_add(boundary->report, RULE_GIT_HEAD_STALE, field(boundary, "head_sha"),
                   "head_sha is not an ancestor of HEAD, which is %s", repo->head.hex);
    g_autoptr(GPtrArray) overlap = g_ptr_array_new();
    g_autoptr(GPtrArray) owned = set_difference(boundary->owned, NULL);
    EACH (char, path, g_str_equal(slice->head.hex, repo->head.hex) ? NULL : owned) {
        TreeEntry then = {0}, now = {0};
        repo_entry(&then, repo, &slice->head, path);
        repo_entry(&now, repo, &repo->head, path);
        if (then.mode != now.mode || !g_str_equal(then.id.hex, now.id.hex))
            g_ptr_array_add(overlap, path);
    }
    g_autoptr(GString) message = g_string_new(NULL);
    if (describe_paths(message, "committed after head_sha", overlap))
        report_add(boundary->report, RULE_GIT_HEAD_OVERLAPS, field(boundary, "head_sha"), "%s", message->str);
}

static void check_revisions(const Boundary *boundary)
{
    const Slice *slice = boundary->slice;
    const char *written = json_string(boundary->state->root, "head_sha"),
               *head = boundary->git->repo->head.hex;
    check_revision(boundary, "base_sha", &slice->base);
    check_revision(boundary, "head_sha", &slice->head);
    if (*slice->base.hex && *slice->head.hex && !*slice->fork.hex)
        report_add(boundary->report, RULE_GIT_REVISION, field(boundary, "base_sha"),
                   "base_sha and head_sha share no ancestor");
    if (!*slice->head.hex)
        report_skip(boundary->report, RULE_GIT_HEAD_STALE, boundary->state->document, SKIP_COULD_NOT,
                    "head_sha is not a commit");
    else if (boundary->state->dialect->compares_own_paths)
        check_later_commits(boundary);
    else if (!str_is(written, head))
        report_add(boundary->report, RULE_GIT_HEAD_STALE, field(boundary, "head_sha"),
                   "head_sha is %s, but %s %s", written,
                   g_str_equal(slice->head.hex, head) ? "it must be spelled as the full id"
                                                      : "HEAD has moved to",
                   head);
}

/* git's listing as the pipeline would take it down. It hashes below its own root, under the normalised name.
 */
static Snapshot *fresh_snapshot(const Boundary *boundary)
{
    const char *root = boundary->slice->root, *top = boundary->git->repo->top;
    Snapshot *fresh = snapshot_new();
    EACH (const Dirt, listed, boundary->git->status->entries) {
        g_autofree char *valid = g_utf8_make_valid(listed->path, -1);
        g_autofree char *path = path_normalize(valid);
        Dirt dirt = {.path = path, .status = listed->status, .sha256 = listed->sha256};
        Sha256 hash;
        if (dirt.status != 'D' && (!g_str_equal(root, top) || !g_str_equal(path, listed->path)))
            dirt.sha256 = !path_leaves_root(path) && worktree_hash(&hash, root, path) ? hash.hex : NULL;
        if (listed->origin && listed->status == 'D')
            report_add(boundary->report, RULE_GIT_RENAMED_DELETED, field(boundary, "worktree_final"),
                       "%s was renamed to %s and then deleted", listed->origin, listed->path);
        if (!g_str_has_prefix(path, boundary->state->dialect->snapshot_skips) && is_owned(boundary, path))
            snapshot_add(fresh, dirt);
    }
    return fresh;
}

static void check_worktree(const Boundary *boundary)
{
    const Snapshot *final = boundary->state->final;
    g_autoptr(Snapshot) fresh = fresh_snapshot(boundary);
    g_autoptr(GHashTable) delta = set_new();
    snapshot_delta(delta, final, fresh);
    g_autoptr(GPtrArray) paths = set_difference(delta, NULL);
    enum { EDITED, STRAY, CLEAN, RESHAPED, REPEATED, KINDS };
    static const char *const labels[KINDS] = {
        "changed after the handoff", "uncommitted now but not in worktree_final",
        "in worktree_final but clean now", "keys must be just path, status, sha256, in that order",
        "git lists twice, as after git rm --cached"};
    g_autoptr(GHashTable) kinds = groups_new();
    Place place = field(boundary, "worktree_final");
    EACH (char, path, paths) {
        const Dirt *claimed = snapshot_find(final, path), *found = snapshot_find(fresh, path);
        if (!is_owned(boundary, path))
            continue;
        bool reshaped = claimed && found && claimed->status == found->status &&
                        g_strcmp0(claimed->sha256, found->sha256) == 0;
        g_ptr_array_add(groups_get(kinds, labels[!claimed   ? STRAY
                                                 : !found   ? CLEAN
                                                 : reshaped ? RESHAPED
                                                            : EDITED]),
                        path);
        if (!reshaped)
            g_hash_table_add(boundary->changed_after, g_string_chunk_insert(boundary->strings, path));
        if (claimed && place.key)
            place = (Place){.document = place.document, .node = claimed->node};
    }
    EACH (Dirt, dirt, final->entries->len == g_hash_table_size(final->by_path) ? fresh->entries : NULL)
        if (snapshot_find(fresh, dirt->path) != dirt)
            g_ptr_array_add(groups_get(kinds, labels[REPEATED]), (char *)dirt->path);

    g_autoptr(GString) message = g_string_new(NULL);
    for (int kind = 0; kind < KINDS; kind++)
        describe_paths(message, labels[kind], groups_get(kinds, labels[kind]));
    if (!message->len)
        return;
    Item *item = report_add(boundary->report, RULE_GIT_WORKTREE_STALE, place,
                            "worktree_final is not the worktree now: %s", message->str);
    if (groups_get(kinds, labels[REPEATED])->len)
        item->hint = RULES[RULE_SNAPSHOT_DUPLICATE].hint;
}

static bool was_dirty_before(const Boundary *boundary, const char *path)
{
    const Dirt *before = snapshot_find(boundary->state->baseline, path);
    return before && dirt_equal(before, snapshot_find(boundary->state->final, path)) &&
           !g_hash_table_contains(boundary->committed, path);
}

static void compare_claims(const Boundary *boundary, RuleId rule, const char *key, GHashTable *claimed,
                           const char *verb)
{
    g_autoptr(GString) message = g_string_new(NULL);
    g_autoptr(GPtrArray) extra = set_difference(claimed, boundary->expected);
    g_autoptr(GPtrArray) unchanged = g_ptr_array_new();
    g_autoptr(GPtrArray) dirty_before = g_ptr_array_new();
    EACH (char, path, extra)
        g_ptr_array_add(was_dirty_before(boundary, path) ? dirty_before : unchanged, path);
    g_autofree char *missing_label = g_strconcat("changed but not ", verb, NULL);
    g_autofree char *extra_label = g_strconcat(verb, " but not changed", NULL);
    describe_difference(message, missing_label, boundary->expected, claimed);
    describe_paths(message, extra_label, unchanged);
    describe_paths(message, "dirty before the slice and unchanged since", dirty_before);
    if (!message->len)
        return;
    Item *item = report_add(boundary->report, rule, field(boundary, key), "%s", message->str);
    if (boundary->has_quoted_name)
        item->hint = "The pipeline compares committed names as git quotes them. For accents, run: git config "
                     "core.quotePath false";
}

static void check_diff_stat(const Boundary *boundary)
{
    const cJSON *node = json_get(boundary->state->root, "diff_stat");
    /* JavaScript turns an array into the text of its items. */
    while (json_first(node))
        node = node->child;
    const char *text = str_skip_space(str_or(cJSON_GetStringValue(node), ""));
    const char *digits_end = text + strspn(text, "0123456789"), *word = str_skip_space(digits_end);
    const char *after = g_str_has_prefix(word, "file") ? word + 4 + (word[4] == 's') : NULL;
    guint count = g_hash_table_size(boundary->expected);
    if (digits_end > text && word > digits_end && after && !g_ascii_isalnum(*after) && *after != '_' &&
        g_ascii_strtoull(text, NULL, 10) == count)
        return;
    g_autofree char *wanted = g_strdup_printf("text that starts with \"%u file%s\"", count, plural(count));
    report_value(boundary->report, RULE_BOUNDARY_DIFF_STAT, field(boundary, "diff_stat"), "diff_stat",
                 wanted);
}

static void free_row(gpointer row)
{
    g_free(((BoundaryRow *)row)->path);
    g_free(row);
}

static void add_to_set(gpointer path, G_GNUC_UNUSED gpointer value, gpointer set)
{
    g_hash_table_add(set, path);
}

static GPtrArray *list_rows(const Boundary *boundary)
{
    GHashTable *sets[] = {boundary->committed, boundary->uncommitted,   boundary->declared,
                          boundary->evidenced, boundary->changed_after, boundary->state->final->by_path};
    g_autoptr(GHashTable) all = set_new();
    for (gsize i = 0; i < G_N_ELEMENTS(sets); i++)
        g_hash_table_foreach(sets[i], add_to_set, all);
    g_autoptr(GPtrArray) paths = set_difference(all, NULL);
    GPtrArray *rows = g_ptr_array_new_with_free_func(free_row);
    EACH (const char, path, paths) {
        BoundaryRow row = {
            .path = g_strdup(path),
            .committed = g_hash_table_contains(boundary->committed, path),
            .uncommitted = g_hash_table_contains(boundary->uncommitted, path),
            .declared = g_hash_table_contains(boundary->declared, path),
            .evidenced = g_hash_table_contains(boundary->evidenced, path),
            .dirty_before = was_dirty_before(boundary, path),
            .changed_after = g_hash_table_contains(boundary->changed_after, path),
        };
        row.in_boundary = row.committed || row.uncommitted;
        g_ptr_array_add(rows, g_memdup2(&row, sizeof row));
    }
    return rows;
}

GPtrArray *check_boundary(Report *report, const Slice *slice, const GitFacts *git)
{
    const State *state = slice->state;
    if (!state->extended || !git->repo) {
        skip_rules(report, state, RULE_GIT_REVISION, state->extended ? SKIP_COULD_NOT : SKIP_NEVER_APPLIES,
                   state->extended ? git->error->message : "a legacy state has no revisions or snapshots");
        return NULL;
    }
    g_auto(Boundary) boundary = {
        .report = report,
        .slice = slice,
        .state = state,
        .git = git,
        .committed = set_new(),
        .uncommitted = set_new(),
        .declared = set_new(),
        .evidenced = set_new(),
        .owned = set_new(),
        .expected = set_new(),
        .changed_after = set_new(),
        .strings = g_string_chunk_new(4096),
    };
    gather_claims(&boundary);
    gather_changes(&boundary);
    if (!g_str_equal(slice->root, git->repo->top))
        report_add(report, RULE_GIT_SUBDIRECTORY, (Place){.document = state->document},
                   "the project is in %s/ of its repository",
                   str_or(path_below(git->repo->top, slice->root), slice->root));
    check_revisions(&boundary);

    bool has_snapshots = cJSON_IsArray(json_get(state->root, "worktree_baseline")) &&
                         cJSON_IsArray(json_get(state->root, "worktree_final"));
    if (!has_snapshots || git->error)
        report_skip(report, RULE_GIT_WORKTREE_STALE, state->document, SKIP_COULD_NOT,
                    git->error ? git->error->message : "a snapshot is missing");
    else if (git->status)
        check_worktree(&boundary);
    else
        report->pending = true;

    if (!has_snapshots || !slice->committed) {
        skip_rules(report, state, RULE_BOUNDARY_FILES_CHANGED, SKIP_COULD_NOT,
                   slice->listing_error ? slice->listing_error->message
                                        : "the boundary needs both revisions and both snapshots");
        return NULL;
    }
    compare_claims(&boundary, RULE_BOUNDARY_FILES_CHANGED, "files_changed", boundary.declared, "declared");
    compare_claims(&boundary, RULE_BOUNDARY_EVIDENCE, "task_evidence", boundary.evidenced, "cited");
    check_diff_stat(&boundary);
    return list_rows(&boundary);
}
