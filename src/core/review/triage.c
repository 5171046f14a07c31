#include "core/review/triage.h"

#include "core/base/strings.h"
#include "core/review/drift.h"
#include "core/review/follow.h"
#include "core/store/vault.h"

enum { DUPLICATE_LINES = 3, DUPLICATE_PERCENT = 40, MOST_COMPARED = 100, COMPARED_BYTES = 1000 };

#define SET_TICKED "ticked"

void remarks_add(GArray *remarks, Finding *finding, const char *name, const char *value)
{
    g_array_append_vals(remarks, &(Remark){.finding = finding, .name = name, .value = value}, 1);
}

/* Keeps the last file's line index, so that many remarks on one file read it once. */
typedef struct {
    Review *review;
    Draft draft;
    GStringChunk *strings;
    const Finding *indexed;
    Content *content;
    LineIndex *index;
    const Finding *recorded; /* the last whose scanned content was recorded */
    bool keeps_contents;
    GError *error;
} Writing;

static void writing_clear(Writing *writing)
{
    draft_clear(&writing->draft);
    g_string_chunk_free(writing->strings);
    g_clear_error(&writing->error);
    g_clear_pointer(&writing->content, content_unref);
    g_clear_pointer(&writing->index, line_index_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writing, writing_clear)

static const char *keep(Writing *writing, const char *text)
{
    return g_string_chunk_insert(writing->strings, text);
}

static Anchor describe(Writing *writing, Finding *finding)
{
    const Finding *last = writing->indexed;
    if (!last || last->origin->diff != finding->origin->diff || g_strcmp0(last->path, finding->path) != 0) {
        g_clear_pointer(&writing->content, content_unref);
        g_clear_pointer(&writing->index, line_index_free);
        writing->content = follow_content(writing->review, finding);
        writing->index = line_index_new(writing->content);
        writing->indexed = finding;
    }
    g_autofree char *title = finding_title(finding);
    Diff *diff = writing->review->places.diff;
    Anchor anchor = {
        .scope = finding->origin->scope,
        .slice = finding->origin == writing->review->person ? NULL : writing->review->version.hex,
        .family = finding->family.hex,
        .report = finding_is_of_run(finding) ? NULL : keep(writing, follow_report_key(finding).hex),
        .path = finding_file_name(finding),
        .head = diff ? diff->new.commit.hex : NULL,
        .title = keep(writing, title),
        .severity = severity_name(finding_severity(finding)),
        .line = finding->is_deleted ? 0 : finding->line,
        .reported_line = finding->said_line,
        .column = finding->column,
        .twins = finding->twins,
        .rank = finding->rank,
        .ranks = finding->ranks,
    };
    anchor_describe(&anchor, writing->index, finding->extra_lines, writing->strings);
    finding->flagged = lines_digest(writing->content, anchor.line, finding->extra_lines + 1);
    return anchor;
}

static void record_scan(Writing *writing, const Finding *finding)
{
    const Finding *last = writing->recorded;
    if (writing->error || (last && drift_shares_scan(last, finding)))
        return;
    guint before = writing->draft.count;
    drift_record(&writing->draft, writing->review, finding, writing->content, &writing->error);
    writing->keeps_contents |= writing->draft.count > before + 1;
    writing->recorded = finding;
}

/* Writes one remark, and returns the id of the finding's subject. */
static const char *write_remark(Writing *writing, const Remark *remark)
{
    Finding *finding = remark->finding;
    const char *key = review_key(writing->review, finding),
               *id = finding->subject ? finding->subject->id : key;
    /* Only a verdict speaks for the code as it is now: a note must not make a stale one fresh. */
    bool needs_anchor = finding->origin->kind != ORIGIN_GONE &&
                        (!subject_anchor(finding->subject) || g_str_equal(remark->name, SET_STATUS));
    Anchor anchor = needs_anchor ? describe(writing, finding) : (Anchor){0};
    /* After an edit, the same key may name this finding's twin, so the subject's id holds the content too. */
    if (!finding->subject && !finding_is_of_run(finding))
        id = keep(writing, KEY_OF(key, anchor.blob, finding_said(finding, FIELD_LINE)).hex);
    draft_set(&writing->draft, id, remark->name, remark->value, needs_anchor ? &anchor : NULL);
    if (needs_anchor)
        record_scan(writing, finding);
    return id;
}

static bool save(Key *step, Writing *writing, GError **error)
{
    if (writing->error)
        return fail(error, ERROR_CANNOT_RUN, "%s", writing->error->message);
    if (!store_save(writing->review->store, &writing->draft, error))
        return false;
    if (writing->keeps_contents)
        vault_trim(writing->review->store->journal.directory, VAULT_BYTES);
    *step = writing->draft.id;
    return true;
}

bool triage_save(Key *step, Review *review, GArray *remarks, GError **error)
{
    g_auto(Writing) writing = {.review = review, .strings = g_string_chunk_new(4096)};
    g_autoptr(GHashTable) by_file = groups_new();
    for (guint i = 0; i < remarks->len; i++) {
        Remark *remark = &g_array_index(remarks, Remark, i);
        g_ptr_array_add(groups_get(by_file, finding_file_name(remark->finding)), remark);
    }
    g_autoptr(GPtrArray) names = review_reading_order(review, by_file);
    EACH (const char, name, names)
        EACH (Remark, remark, groups_get(by_file, name))
            remark->subject = write_remark(&writing, remark);
    if (!save(step, &writing, error))
        return false;
    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = &g_array_index(remarks, Remark, i);
        follow_bind(review, remark->finding, store_find(review->store, remark->subject));
    }
    return true;
}

bool triage_add(Key *step, Key *key, Review *review, const char *const values[FIELD_COUNT], GError **error)
{
    g_auto(Writing) writing = {.review = review, .strings = g_string_chunk_new(4096)};
    g_autofree char *unique = g_uuid_string_random();
    Finding finding = {.origin = review->person,
                       .path = values[FIELD_FILE],
                       .line = (guint)g_ascii_strtoull(values[FIELD_LINE], NULL, 10)};
    memcpy(finding.said, values, sizeof finding.said);
    Anchor anchor = describe(&writing, &finding);
    *key = KEY_OF(unique);
    draft_set(&writing.draft, key->hex, SET_ADDED, review->scope.hex, &anchor);
    draft_set(&writing.draft, key->hex, SET_STATUS, STATUS_NAMES[STATUS_CONFIRMED], NULL);
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (field != FIELD_FILE && field != FIELD_LINE && !str_blank(values[field]))
            draft_set(&writing.draft, key->hex, FIELDS[field].key, values[field], NULL);
    return save(step, &writing, error);
}

bool triage_merge(Key *step, Review *review, Finding *kept, const GPtrArray *duplicates, GError **error)
{
    g_auto(Writing) writing = {.review = review, .strings = g_string_chunk_new(4096)};
    int severity = finding_severity(kept);
    EACH (Finding, duplicate, duplicates)
        severity = MIN(severity, finding_severity(duplicate));
    const char *id = write_remark(&writing, &(Remark){.finding = kept, .name = SET_MERGED});
    /* Merging must not make a blocker vanish. */
    if (severity < finding_severity(kept))
        write_remark(
            &writing,
            &(Remark){.finding = kept, .name = FIELDS[FIELD_SEVERITY].key, .value = severity_name(severity)});
    EACH (Finding, duplicate, duplicates)
        write_remark(&writing, &(Remark){.finding = duplicate, .name = SET_MERGED, .value = id});
    return save(step, &writing, error);
}

static GHashTable *words_of(Finding *finding)
{
    GHashTable *words = g_hash_table_new(NULL, NULL);
    const char *texts[] = {finding_text(finding, FIELD_TITLE), finding_text(finding, FIELD_FAILURE)};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        guint hash = 0, length = 0;
        for (const char *c = texts[i]; c && c < texts[i] + COMPARED_BYTES; c = *c ? c + 1 : NULL) {
            bool in_word = g_ascii_isalnum(*c) || *c & 0x80;
            if (!in_word && length > 3)
                g_hash_table_add(words, GUINT_TO_POINTER(hash));
            hash = in_word ? hash * 33 + (guchar)g_ascii_tolower(*c) : 0;
            length = in_word ? length + 1 : 0;
        }
    }
    return words;
}

static bool are_alike(GHashTable *words, Finding *other)
{
    g_autoptr(GHashTable) others = words_of(other);
    guint shared = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, others);
    for (gpointer word; g_hash_table_iter_next(&each, &word, NULL);)
        shared += g_hash_table_contains(words, word);
    return shared && shared * 100 >=
                         (g_hash_table_size(words) + g_hash_table_size(others) - shared) * DUPLICATE_PERCENT;
}

GPtrArray *triage_duplicates(const Review *review, Finding *finding)
{
    GPtrArray *duplicates = g_ptr_array_new();
    g_autoptr(GHashTable) words = NULL;
    guint compared = 0;
    EACH (Finding, other,
          finding->path && finding_needs_triage(finding) ? review_in_file(review, finding->path) : NULL) {
        if (other == finding || ABS((gint64)other->line - finding->line) > DUPLICATE_LINES ||
            !finding_needs_triage(other))
            continue;
        if (compared++ == MOST_COMPARED)
            break;
        words = words ? words : words_of(finding);
        if (are_alike(words, other))
            g_ptr_array_add(duplicates, other);
    }
    return duplicates;
}

static Key tick_subject(const Review *review, const char *path, const char *topic)
{
    return KEY_OF(review->scope.hex, SET_TICKED, path, topic);
}

static Key change_key(Diff *diff, const char *path)
{
    g_autoptr(FileDiff) file = diff_file(diff, path, false);
    return KEY_OF(content_id(file->old), content_id(file->new));
}

bool triage_is_ticked(const Review *review, Diff *diff, const char *path, const char *topic)
{
    const char *ticked =
        subject_value(store_find(review->store, tick_subject(review, path, topic).hex), SET_TICKED);
    return ticked && g_str_equal(ticked, change_key(diff, path).hex);
}

bool triage_tick(Key *step, Review *review, Diff *diff, const char *path, const char *topic, bool ticked,
                 GError **error)
{
    g_auto(Writing) writing = {.review = review, .strings = g_string_chunk_new(64)};
    draft_set(&writing.draft, tick_subject(review, path, topic).hex, SET_TICKED,
              ticked ? change_key(diff, path).hex : NULL, NULL);
    return save(step, &writing, error);
}

GPtrArray *triage_unread(const Review *review)
{
    Diff *diff = review->places.diff;
    GPtrArray *unread = g_ptr_array_new();
    EACH (const Change, change, diff ? diff->changes : NULL)
        if (!triage_is_ticked(review, diff, change->path, NULL))
            g_ptr_array_add(unread, (char *)change->path);
    return unread;
}
