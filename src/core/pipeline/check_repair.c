/* The rules that apply while a repair of this state file is open. */
#include "core/base/strings.h"
#include "core/pipeline/check.h"

/* One account of the repair: the state file's, or the repairer's own output. */
typedef struct {
    Document *document;
    const char *key;
    const GPtrArray *entries; /* those about the packet under repair */
    GHashTable *by_id;
} Account;

static Place whole(const Account *account)
{
    return (Place){account->document, document_root(account->document), account->key};
}

/* `known_ids` is NULL when there is no packet to hold them against. */
static void check_entries(Report *report, Account *account, GHashTable *known_ids)
{
    EACH (Evidence, repair, account->entries) {
        Place id = {account->document, repair->node, "finding_id"};
        if (known_ids && (!repair->id || !g_hash_table_contains(known_ids, repair->id)))
            report_value(report, RULE_REPAIR_UNKNOWN_ID, id, "finding_id",
                         "the id of a finding in the packet");
        if (g_hash_table_contains(account->by_id, str_or(repair->id, "")))
            report_add(report, RULE_REPAIR_DUPLICATE_ID, id, "%s is repaired twice",
                       str_or(repair->id, "a finding with no id"));
        else
            g_hash_table_insert(account->by_id, (char *)str_or(repair->id, ""), repair);
        if (!repair->files->len)
            report_add(report, RULE_REPAIR_NO_FILES,
                       (Place){account->document, repair->node, "files_touched"},
                       "the repair of %s lists no file", str_or(repair->id, "a finding"));
    }
}

static bool same_strings(GPtrArray *a, GPtrArray *b)
{
    g_autoptr(GPtrArray) first = g_ptr_array_copy(a, NULL, NULL);
    g_autoptr(GPtrArray) second = g_ptr_array_copy(b, NULL, NULL);
    strings_sort(first);
    strings_sort(second);
    for (guint i = 0; i < a->len && a->len == b->len; i++)
        if (!g_str_equal(first->pdata[i], second->pdata[i]))
            return false;
    return a->len == b->len;
}

static void compare_accounts(Report *report, const Account *output, const Account *state)
{
    g_autoptr(GString) message = g_string_new(NULL);
    g_autoptr(GHashTable) differing = set_new();
    Place place = whole(output);
    EACH (const Evidence, said, output->entries) {
        const Evidence *kept = g_hash_table_lookup(state->by_id, str_or(said->id, ""));
        if (kept && !(g_strcmp0(said->status, kept->status) == 0 && same_strings(said->files, kept->files) &&
                      same_strings(said->checks, kept->checks))) {
            g_hash_table_add(differing, (char *)str_or(said->id, ""));
            place = (Place){output->document, said->node, NULL};
        }
    }
    describe_difference(message, "files, checks or status differ", differing, NULL);
    describe_difference(message, "only in the output", output->by_id, state->by_id);
    describe_difference(message, "only in the state", state->by_id, output->by_id);
    if (message->len)
        report_add(report, RULE_REPAIR_OUTPUT_DIFFERS, place,
                   "the output is not what repair_evidence says: %s", message->str);
}

static void check_files(Report *report, const Slice *slice, Repo *repo, const Account *account)
{
    const cJSON *before = json_get(slice->run->repair_slot, "boundary_before");
    const char *old_head = json_string(before, "head_sha");
    if (!cJSON_IsArray(json_get(before, "worktree_final"))) {
        report_skip(report, RULE_REPAIR_FILES_MISMATCH, account->document, SKIP_NEVER_APPLIES,
                    "the ledger has no boundary from before the repair");
        return;
    }
    g_autoptr(GPtrArray) committed = NULL;
    if (!str_blank(old_head) && !str_is(old_head, json_string(slice->state->root, "head_sha"))) {
        g_autoptr(GError) error = NULL;
        ObjectId from;
        if (repo && *slice->head.hex && repo_resolve(&from, repo, old_head, &error))
            committed = committed_finish(committed_start(slice->root, &from, &slice->head), &error);
        if (!committed) {
            report_skip(report, RULE_REPAIR_FILES_MISMATCH, account->document, SKIP_COULD_NOT,
                        error ? error->message : "head_sha is not a commit");
            return;
        }
    }
    g_autoptr(Snapshot) dirt = snapshot_read(json_get(before, "worktree_final"), true);
    g_autoptr(GHashTable) changed = set_new();
    g_autoptr(GHashTable) claimed = set_new();
    snapshot_delta(changed, dirt, slice->state->final);
    EACH (const Committed, change, committed)
        g_hash_table_add(changed, change->printed);
    EACH (const Evidence, repair, account->entries)
        EACH (char, path, repair->files)
            g_hash_table_add(claimed, path);
    g_autoptr(GString) message = g_string_new(NULL);
    if (!slice->state->dialect->allows_unclaimed_repairs)
        describe_difference(message, "changed by the repair but not claimed", changed, claimed);
    describe_difference(message, "claimed but not changed by the repair", claimed, changed);
    if (message->len)
        report_add(report, RULE_REPAIR_FILES_MISMATCH, whole(account), "%s", message->str);
}

static bool check_resolved(Report *report, const Account *account, const char *id)
{
    const Evidence *repair = g_hash_table_lookup(account->by_id, id);
    const char *lack = !repair                               ? "has no repair"
                       : !str_is(repair->status, "resolved") ? "is not marked resolved"
                       : !repair->files->len                 ? "has a repair with no file"
                       : !repair->checks->len                ? "is called resolved, but no check was run"
                                                             : NULL;
    if (lack)
        report_add(report, RULE_REPAIR_UNRESOLVED,
                   repair ? (Place){account->document, repair->node, NULL} : whole(account),
                   "%s blocks the slice and %s", id, lack);
    return !lack;
}

static bool is_escalation(const Run *run)
{
    return str_is(json_string(run->cycle, "repair.origin"), "escalation");
}

/* An earlier repair's entries stay in repair_evidence. This one's are the last for each id that can be its
 * own. */
static GPtrArray *own_entries(const Slice *slice, GHashTable *known_ids, const GPtrArray *said)
{
    const Run *run = slice->run;
    GPtrArray *repairs = slice->state->repairs;
    if (!run_repairs_review(run) || (json_count(run->cycle, "attempts_used", 1) < 2 && !is_escalation(run)))
        return g_ptr_array_ref(repairs);
    g_autoptr(GHashTable) said_ids = set_new();
    EACH (const Evidence, entry, said)
        g_hash_table_add(said_ids, (char *)str_or(entry->id, ""));
    g_autoptr(GHashTable) last = set_new();
    EACH (Evidence, repair, repairs)
        if (repair->id && (g_hash_table_contains(said_ids, repair->id) || !finding_id_is_valid(repair->id) ||
                           (known_ids && g_hash_table_contains(known_ids, repair->id))))
            g_hash_table_insert(last, (char *)repair->id, repair);
    GPtrArray *own = g_ptr_array_new();
    EACH (Evidence, repair, repairs)
        if (repair->id && g_hash_table_lookup(last, repair->id) == repair)
            g_ptr_array_add(own, repair);
    return own;
}

void check_repair(Report *report, const Slice *slice, const GitFacts *git, Document *repairs)
{
    const Run *run = slice->run;
    if (!slice_is_named_by(slice, "repair.active.state_path")) {
        if (repairs)
            report_skip(report, RULE_FILE_FORMAT, repairs, SKIP_NEVER_APPLIES,
                        "no repair of this slice is open");
        return;
    }
    bool of_review = run_repairs_review(run);
    /* An escalation answers the backlog, and a review may have left no packet. */
    const cJSON *findings = is_escalation(run)
                                ? NULL
                                : json_at(run->data, of_review ? "review_cycle.findings_packet.findings"
                                                               : "validator_cycle.findings_packet.findings");
    g_autoptr(GHashTable) known_ids = findings || !of_review ? set_new() : NULL;
    JSON_EACH (finding, findings)
        if (json_string(finding, "id"))
            g_hash_table_add(known_ids, (char *)json_string(finding, "id"));

    g_autoptr(GPtrArray) said = repairs ? repairs_read(document_root(repairs)) : NULL;
    g_autoptr(GHashTable) state_ids = set_new();
    g_autoptr(GHashTable) output_ids = set_new();
    Account state = {.document = slice->state->document, .key = "repair_evidence", .by_id = state_ids};
    Account output = {.document = repairs, .key = "repairs", .entries = said, .by_id = output_ids};
    g_autoptr(GPtrArray) answers = own_entries(slice, known_ids, said);
    state.entries = answers;
    check_entries(report, &state, known_ids);
    if (repairs) {
        check_entries(report, &output, known_ids);
        compare_accounts(report, &output, &state);
    }
    check_files(report, slice, git->repo, repairs ? &output : &state);
    JSON_EACH (finding, findings) {
        const char *id = json_string(finding, "id");
        if (finding_is_blocker(finding) && !str_blank(id) && check_resolved(report, &state, id) && repairs)
            check_resolved(report, &output, id);
    }
}
