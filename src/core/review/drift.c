#include "core/review/drift.h"

#include "core/base/strings.h"
#include "core/review/anchor.h"
#include "core/store/vault.h"

#define SET_BLOB "blob"
#define SET_SHA256 "sha256"

/* The repository when a findings file was first read. */
typedef struct {
    ObjectId commit;
    Snapshot *dirt;
    GHashTable *bytes; /* of each uncommitted file that has a finding */
} Baseline;

static bool can_drift(const Finding *finding)
{
    return finding_rests_on_code(finding) && finding->path && finding->said_line;
}

static Key scan_key(const Finding *finding)
{
    return KEY_OF("scanned", document_digest(finding->origin->document), finding->said[FIELD_FILE]);
}

bool drift_shares_scan(const Finding *a, const Finding *b)
{
    return a->origin->document == b->origin->document && str_is(a->said[FIELD_FILE], b->said[FIELD_FILE]);
}

/* NULL if the store does not know what was scanned, or that is still the file's content. */
static Content *recall(Review *review, const Subject *subject, const char *path)
{
    ObjectId blob;
    if (!object_id_parse(&blob, subject_value(subject, SET_BLOB)) ||
        g_str_equal(blob.hex, diff_new_blob(review->places.diff, path).hex))
        return NULL;
    const char *sha256 = subject_value(subject, SET_SHA256);
    g_autofree char *vault = vault_directory(review->store->journal.directory, "");
    GBytes *bytes =
        sha256 ? vault_read(vault, sha256) : repo_blob(review->places.diff->sources->repo, &blob, NULL);
    return bytes ? content_new(bytes, MODE_UNKNOWN, &blob) : NULL;
}

/* A new scan may give the very same bytes. Then its lines hold what they held before, perhaps in another
 * order. */
static bool still_fits(const GPtrArray *findings, const Content *scanned, const Content *now)
{
    guint64 difference = 0;
    EACH (const Finding, finding, findings)
        difference += lines_digest(scanned, finding->said_line, 1) - lines_digest(now, finding->said_line, 1);
    return difference == 0;
}

static void carry_scan(Review *review, const GPtrArray *findings, const Content *scanned)
{
    const Content *now = review_content(review, ((const Finding *)findings->pdata[0])->path);
    if (now->kind != CONTENT_TEXT || scanned->kind != CONTENT_TEXT || still_fits(findings, scanned, now))
        return;
    g_autoptr(GArray) edits = edits_between(scanned, now, false);
    EACH (Finding, finding, findings) {
        if (finding->line != finding->said_line)
            continue;
        finding->line = MAX(edits_carry(edits, finding->said_line, NULL), 1);
        finding->is_deleted = edits_delete(edits, finding->said_line);
    }
}

/* `watched` is the content that `report` was first seen with; both may be NULL. What the store has is older.
 */
static void carry(Review *review, const char *path, const Document *report, Content *watched)
{
    g_autoptr(GHashTable) by_scan =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *group = NULL;
    EACH (Finding, finding, review_in_file(review, path)) {
        if (!can_drift(finding))
            continue;
        if (!group || !drift_shares_scan(group->pdata[0], finding)) {
            Key scan = scan_key(finding);
            group = g_hash_table_lookup(by_scan, scan.hex);
            group = group ? group : groups_get(by_scan, g_strdup(scan.hex));
        }
        g_ptr_array_add(group, finding);
    }
    g_autoptr(GPtrArray) scans = set_difference(by_scan, review->scanned);
    EACH (const char, scan, scans) {
        const GPtrArray *findings = g_hash_table_lookup(by_scan, scan);
        const Subject *record = store_find(review->store, scan);
        bool is_watched =
            ((const Finding *)findings->pdata[0])->origin->document == report && subject_is_empty(record);
        Content *scanned = is_watched ? content_ref(watched) : recall(review, record, path);
        if (scanned) {
            g_hash_table_insert(review->scanned, g_strdup(scan), scanned);
            carry_scan(review, findings, scanned);
        }
    }
}

GArray *drift_edits(Review *review, const Finding *finding)
{
    const Content *scanned = can_drift(finding) && g_hash_table_size(review->scanned)
                                 ? g_hash_table_lookup(review->scanned, scan_key(finding).hex)
                                 : NULL;
    return scanned ? edits_between(scanned, review_content(review, finding->path), false) : NULL;
}

void drift_recall(Review *review, const char *file_name)
{
    carry(review, file_name, NULL, NULL);
}

bool drift_record(Draft *draft, Review *review, const Finding *finding, Content *now, GError **error)
{
    if (!can_drift(finding) || review->store->read_only)
        return true;
    Key scan = scan_key(finding);
    Content *scanned = g_hash_table_lookup(review->scanned, scan.hex);
    scanned = scanned ? scanned : now;
    if (scanned->kind != CONTENT_TEXT || !subject_is_empty(store_find(review->store, scan.hex)))
        return true;
    draft_set(draft, scan.hex, SET_BLOB, content_id(scanned), NULL);
    if (repo_has_object(review->places.diff->sources->repo, &scanned->blob))
        return true;
    Sha256 hash = digest_bytes(scanned->bytes);
    g_autofree char *vault = vault_directory(review->store->journal.directory, "");
    draft_set(draft, scan.hex, SET_SHA256, hash.hex, NULL);
    return vault_has(vault, hash.hex) || vault_write(vault, hash.hex, scanned->bytes, error);
}

static void clear_baseline(gpointer data)
{
    Baseline *baseline = data;
    snapshot_unref(baseline->dirt);
    g_hash_table_unref(baseline->bytes);
}

static void baseline_unref(gpointer baseline)
{
    g_atomic_rc_box_release_full(baseline, clear_baseline);
}

static Baseline *take_baseline(Review *review)
{
    const Version *now = &review->places.diff->new;
    Baseline *baseline = g_atomic_rc_box_new(Baseline);
    *baseline = (Baseline){
        .commit = now->commit,
        .dirt = snapshot_ref((Snapshot *)now->dirt),
        .bytes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref)};
    EACH (const Dirt, dirt, now->dirt ? now->dirt->entries : NULL)
        if (review_in_file(review, dirt->path) && review_content(review, dirt->path)->kind == CONTENT_TEXT)
            g_hash_table_insert(baseline->bytes, (char *)dirt->path,
                                g_bytes_ref(review_content(review, dirt->path)->bytes));
    return baseline;
}

/* The file as the baseline had it, or NULL if it has not changed since. */
static Content *earlier_content(const Diff *diff, const Baseline *baseline, const char *path)
{
    Repo *repo = diff->sources->repo;
    const Dirt *dirt = snapshot_find(baseline->dirt, path);
    TreeEntry then = {0}, now = {0};
    if (!dirt && !g_str_equal(baseline->commit.hex, diff->new.commit.hex)) {
        repo_entry(&then, repo, &baseline->commit, path);
        repo_entry(&now, repo, &diff->new.commit, path);
    }
    if (dirt_equal(dirt, snapshot_find(diff->new.dirt, path)) && g_str_equal(then.id.hex, now.id.hex))
        return NULL;
    GBytes *bytes = g_hash_table_lookup(baseline->bytes, path);
    return bytes  ? content_new(g_bytes_ref(bytes), MODE_UNKNOWN, NULL)
           : dirt ? NULL
                  : commit_content(repo, &baseline->commit, path);
}

GHashTable *drift_watch(Review *review, GHashTable *baselines)
{
    GHashTable *kept = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)document_unref, baseline_unref);
    EACH (const Origin, origin, review->places.diff ? review->origins : NULL) {
        if ((origin->kind != ORIGIN_FILE && origin->kind != ORIGIN_SARIF) ||
            g_hash_table_contains(kept, origin->document))
            continue;
        Baseline *baseline = baselines ? g_hash_table_lookup(baselines, origin->document) : NULL;
        g_hash_table_insert(kept, document_ref(origin->document),
                            baseline ? g_atomic_rc_box_acquire(baseline) : take_baseline(review));
        g_autoptr(GPtrArray) paths = baseline ? set_difference(review->by_file, NULL) : NULL;
        EACH (const char, path, paths) {
            g_autoptr(Content) watched = earlier_content(review->places.diff, baseline, path);
            if (watched)
                carry(review, path, origin->document, watched);
        }
    }
    return kept;
}
