#include "core/review/follow.h"

#include "core/base/strings.h"
#include "core/review/drift.h"

enum { MOST_RENAME_TRIALS = 20000 };

Content *follow_content(Review *review, const Finding *finding)
{
    Diff *diff = finding->origin->diff;
    return diff && finding->path ? review_content_in(review, diff, finding->path)
                                 : content_without_bytes(CONTENT_ABSENT, NULL);
}

Key follow_report_key(const Finding *finding)
{
    Key key = {""};
    if (finding->origin->document)
        g_strlcpy(key.hex, document_digest(finding->origin->document), sizeof key.hex);
    return key;
}

static const char *family_of(Finding *finding)
{
    if (!*finding->family.hex)
        finding->family =
            KEY_OF(finding->origin->tool, str_or(finding->rule, finding->said[FIELD_TASK]),
                   finding->said[FIELD_TITLE], finding->said[FIELD_FAILURE],
                   json_string(json_first(json_get(json_first(json_get(finding->node, "locations")),
                                                   "logicalLocations")),
                               "fullyQualifiedName"));
    return finding->family.hex;
}

static int compare_numbers(guint a, guint b)
{
    return (a > b) - (a < b);
}

typedef struct {
    Finding *finding;
    guint line;
} Entry;

static int by_family_and_place(gconstpointer a, gconstpointer b)
{
    const Entry *first = a, *second = b;
    int order = strcmp(family_of(first->finding), family_of(second->finding));
    order = order ? order : compare_numbers(first->line, second->line);
    return order ? order : compare_numbers(first->finding->column, second->finding->column);
}

/* The findings of one file that rest on its code, with the content that they are about. */
typedef struct {
    Review *review;
    GArray *reported; /* Entry, by family, the line that the source gave, and column */
    GArray *placed;   /* likewise, by the line that it has been carried to */
    ObjectId blob;    /* may be empty */
    Content *content; /* read through sheet_index(), since a file that has not changed need not be read */
    LineIndex *index;
} Sheet;

static void sheet_clear(Sheet *sheet)
{
    g_array_unref(sheet->reported);
    g_array_unref(sheet->placed);
    g_clear_pointer(&sheet->content, content_unref);
    g_clear_pointer(&sheet->index, line_index_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

static Finding *finding_at(const GArray *entries, guint position)
{
    return g_array_index(entries, Entry, position).finding;
}

/* The position of the first finding at or after `line` in a family, or of the next family. */
static guint seek(const GArray *entries, const char *family, guint line)
{
    guint low = 0, high = entries->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        int order = strcmp(family_of(finding_at(entries, middle)), family);
        if ((order ? order : compare_numbers(g_array_index(entries, Entry, middle).line, line)) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Sheet sheet_open(Review *review, const char *file_name)
{
    GArray *reported = g_array_new(false, false, sizeof(Entry)),
           *placed = g_array_new(false, false, sizeof(Entry));
    EACH (Finding, finding, review_in_file(review, file_name)) {
        if (finding_rests_on_code(finding)) {
            g_array_append_vals(reported, &(Entry){.finding = finding, .line = finding->said_line}, 1);
            g_array_append_vals(placed, &(Entry){.finding = finding, .line = finding->line},
                                !finding->is_deleted);
        }
    }
    g_array_sort(reported, by_family_and_place);
    g_array_sort(placed, by_family_and_place);
    for (guint i = 0; i < reported->len; i++) {
        Finding *finding = finding_at(reported, i);
        const char *family = family_of(finding);
        guint first = seek(reported, family, finding->said_line);
        finding->twins = seek(reported, family, G_MAXUINT) - seek(reported, family, 0);
        finding->ranks = seek(reported, family, finding->said_line + 1) - first;
        finding->rank = i - first;
    }
    const char *path = reported->len && review->places.diff ? finding_at(reported, 0)->path : NULL;
    return (Sheet){.review = review,
                   .reported = reported,
                   .placed = placed,
                   .blob = path ? diff_new_blob(review->places.diff, path) : (ObjectId){""}};
}

static LineIndex *sheet_index(Sheet *sheet)
{
    if (!sheet->index) {
        sheet->content = sheet->reported->len ? follow_content(sheet->review, finding_at(sheet->reported, 0))
                                              : content_without_bytes(CONTENT_ABSENT, NULL);
        sheet->index = line_index_new(sheet->content);
    }
    return sheet->index;
}

static bool is_unchanged(const Sheet *sheet, const Anchor *anchor)
{
    return anchor && *sheet->blob.hex && g_str_equal(anchor->blob, sheet->blob.hex);
}

static Whereabouts locate(Sheet *sheet, const Anchor *anchor)
{
    return is_unchanged(sheet, anchor) ? (Whereabouts){.line = anchor->line}
                                       : anchor_locate(anchor, sheet_index(sheet));
}

/* Of `count` lines from the finding's on. */
static guint64 digest_at(Sheet *sheet, const Finding *finding, guint count)
{
    const Anchor *anchor = subject_anchor(finding->subject);
    if (finding->is_deleted)
        return 0;
    if (count == 1 && is_unchanged(sheet, anchor) && anchor->line == finding->line)
        return g_ascii_strtoull(anchor->text, NULL, 16);
    sheet_index(sheet);
    return lines_digest(sheet->content, finding->line, count);
}

void follow_assign_keys(Review *review, const char *file_name)
{
    g_auto(Sheet) sheet = sheet_open(review, file_name);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < sheet.reported->len; i++) {
        Finding *finding = finding_at(sheet.reported, i);
        Key text = key_from_number(digest_at(&sheet, finding, 1));
        char *twin = g_strconcat(family_of(finding), text.hex, NULL), ordinal[12];
        guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(seen, twin));
        g_hash_table_insert(seen, twin, GUINT_TO_POINTER(earlier + 1));
        g_snprintf(ordinal, sizeof ordinal, "%u", earlier);
        finding->key = KEY_OF(family_of(finding), file_name, text.hex, ordinal);
    }
}

void follow_bind(Review *review, Finding *finding, Subject *subject)
{
    finding->subject = subject;
    g_hash_table_insert(review->by_subject, subject, finding);
}

static bool is_bound(const Review *review, const Subject *subject)
{
    return g_hash_table_contains(review->by_subject, subject);
}

/* Of two subjects that fit one finding, the later word stands, and the other counts as superseded. */
static void offer(Sheet *sheet, Finding *finding, Subject *subject, bool doubtful)
{
    if (!subject_is_empty(finding->subject) &&
        finding->subject->latest->batch->at > subject->latest->batch->at) {
        g_hash_table_insert(sheet->review->by_subject, subject, finding);
        return;
    }
    follow_bind(sheet->review, finding, subject);
    finding->flagged = digest_at(sheet, finding, finding->extra_lines + 1);
    finding->doubted = doubtful ? subject_anchor(subject) : NULL;
}

/* The anchor's own among the findings of its family on `line`. */
static Finding *pick_on_line(const GArray *entries, const Anchor *anchor, guint line)
{
    guint first = seek(entries, anchor->family, line),
          count = seek(entries, anchor->family, line + 1) - first;
    if (count == anchor->ranks)
        return anchor->rank < count ? finding_at(entries, first + anchor->rank) : NULL;
    for (guint i = first; i < first + count; i++)
        if (finding_at(entries, i)->column == anchor->column)
            return finding_at(entries, i);
    return NULL;
}

static Finding *only_between(const Sheet *sheet, const Anchor *anchor, guint first_line, guint end_line)
{
    guint first = seek(sheet->placed, anchor->family, first_line);
    return seek(sheet->placed, anchor->family, end_line) == first + 1 ? finding_at(sheet->placed, first)
                                                                      : NULL;
}

/* The finding that was judged, if the very same report is loaded. */
static Finding *in_same_report(const Sheet *sheet, const Anchor *anchor)
{
    Finding *reported = pick_on_line(sheet->reported, anchor, anchor->reported_line);
    return reported && g_str_equal(follow_report_key(reported).hex, anchor->report) ? reported : NULL;
}

/* There was no line to go by: the file was not there, or the finding is about all of it. */
static Finding *match_without_line(const Sheet *sheet, const Anchor *anchor)
{
    Finding *only = anchor->twins == 1 ? only_between(sheet, anchor, 0, G_MAXUINT) : NULL;
    Finding *reported = pick_on_line(sheet->reported, anchor, anchor->reported_line);
    /* A finding whose line had been deleted is none that a later scan can report. */
    if (*anchor->blob && anchor->reported_line && !anchor->line)
        return in_same_report(sheet, anchor);
    return !only && reported && (reported->twins == anchor->twins || in_same_report(sheet, anchor)) ? reported
                                                                                                    : only;
}

/* The same bytes may be an old report or a new scan. They are old if they miss a line that they once flagged.
 */
static bool report_is_old(Sheet *sheet, const GPtrArray *subjects)
{
    EACH (const Subject, subject, subjects) {
        const Anchor *anchor = subject_anchor(subject);
        guint line = *anchor->text && in_same_report(sheet, anchor) ? locate(sheet, anchor).line : 0;
        if (line && !pick_on_line(sheet->placed, anchor, line))
            return true;
    }
    return false;
}

static void match_exactly(Sheet *sheet, Subject *subject, bool is_old)
{
    const Anchor *anchor = subject_anchor(subject);
    if (!*anchor->text) {
        Finding *finding = match_without_line(sheet, anchor);
        if (finding)
            offer(sheet, finding, subject, false);
        return;
    }
    Whereabouts now = locate(sheet, anchor);
    Finding *finding = is_old || !now.line ? in_same_report(sheet, anchor) : NULL;
    if (finding && now.line) {
        finding->line = now.line;
        finding->is_deleted = false;
    } else if (now.line) {
        finding = pick_on_line(sheet->placed, anchor, now.line);
    }
    if (finding)
        offer(sheet, finding, subject, now.doubtful || !now.line);
}

/* A verdict whose line was rewritten stays, as stale, with the one finding that stands where that line stood.
 */
static void match_changed(Sheet *sheet, const GPtrArray *subjects)
{
    g_autoptr(GHashTable) claims = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH (Subject, subject, subjects) {
        const Anchor *anchor = subject_anchor(subject);
        if (is_bound(sheet->review, subject) || !*anchor->text)
            continue;
        Whereabouts now = locate(sheet, anchor);
        Finding *finding =
            !now.line && now.low < now.high ? only_between(sheet, anchor, now.low + 1, now.high) : NULL;
        if (finding && subject_is_empty(finding->subject) &&
            !g_str_equal(key_from_number(digest_at(sheet, finding, 1)).hex, anchor->text))
            g_ptr_array_add(groups_get(claims, finding), subject);
    }
    for (guint i = 0; i < sheet->placed->len; i++) {
        Finding *finding = finding_at(sheet->placed, i);
        const GPtrArray *claimants = g_hash_table_lookup(claims, finding);
        if (claimants && claimants->len == 1)
            offer(sheet, finding, claimants->pdata[0], true);
    }
}

static void match_files(Review *review, GHashTable *subjects_by_file)
{
    g_autoptr(GPtrArray) names = review_reading_order(review, subjects_by_file);
    EACH (const char, name, names) {
        if (!review_in_file(review, name))
            continue;
        const GPtrArray *subjects = g_hash_table_lookup(subjects_by_file, name);
        drift_recall(review, name);
        g_auto(Sheet) sheet = sheet_open(review, name);
        bool is_old = report_is_old(&sheet, subjects);
        EACH (Subject, subject, subjects)
            match_exactly(&sheet, subject, is_old);
        match_changed(&sheet, subjects);
    }
}

/* Family -> the files that have a finding of it, each once. */
static GHashTable *files_by_family(Review *review)
{
    GHashTable *files = groups_new();
    g_autoptr(GPtrArray) names = set_difference(review->by_file, NULL);
    EACH (char, name, names) {
        EACH (Finding, finding, review_in_file(review, name)) {
            GPtrArray *list = finding->path && finding_rests_on_code(finding)
                                  ? groups_get(files, family_of(finding))
                                  : NULL;
            if (list && (!list->len || list->pdata[list->len - 1] != name))
                g_ptr_array_add(list, name);
        }
    }
    return files;
}

/* The one file that did not exist when the verdict was given and that looks like the anchor's, or NULL. */
static const char *find_new_name(Review *review, const Anchor *anchor, const GPtrArray *candidates,
                                 guint *trials)
{
    Diff *diff = review->places.diff;
    ObjectId then = {0};
    object_id_parse(&then, anchor->head);
    const char *found = NULL;
    EACH (const char, path, candidates) {
        if (++*trials > MOST_RENAME_TRIALS)
            return NULL;
        if (repo_entry(NULL, diff->sources->repo, &then, path))
            continue;
        g_autoptr(Content) content = diff_new_content(diff, path);
        g_autoptr(LineIndex) index = line_index_new(content);
        if (!anchor_resembles(anchor, index))
            continue;
        if (found)
            return NULL;
        found = path;
    }
    return found;
}

static void match_renamed(Review *review, const GPtrArray *subjects)
{
    Diff *diff = review->places.diff;
    g_autoptr(GHashTable) candidates = NULL;
    g_autoptr(GHashTable) moved = groups_new();
    guint trials = 0;
    EACH (Subject, subject, diff ? subjects : NULL) {
        const Anchor *anchor = subject_anchor(subject);
        if (is_bound(review, subject) || !*anchor->blob ||
            version_has(diff->sources, &diff->new, anchor->path))
            continue;
        candidates = candidates ? candidates : files_by_family(review);
        const char *path =
            places_find(&review->places, anchor->path, MATCH_WRITTEN); /* git may know of the rename */
        if (!path || g_str_equal(path, anchor->path))
            path = find_new_name(review, anchor, g_hash_table_lookup(candidates, anchor->family), &trials);
        if (path)
            g_ptr_array_add(groups_get(moved, path), subject);
    }
    match_files(review, moved);
}

static Finding *add_for_subject(Review *review, const Origin *origin, Subject *subject, const Anchor *anchor)
{
    Finding *finding = review_add(review, origin, NULL);
    g_strlcpy(finding->key.hex, subject->id, sizeof finding->key.hex);
    finding->said[FIELD_FILE] = anchor->path;
    finding->said_line = anchor->line;
    follow_bind(review, finding, subject);
    return finding;
}

static void add_persons(Review *review, Subject *subject, const Anchor *anchor)
{
    Finding *finding = add_for_subject(review, review->person, subject, anchor);
    finding->path = places_find(&review->places, anchor->path, MATCH_WRITTEN);
    g_autoptr(Content) content = follow_content(review, finding);
    g_autoptr(LineIndex) index = line_index_new(content);
    Whereabouts now = anchor_locate(anchor, index);
    finding->line = now.line ? now.line : anchor->line;
    finding->flagged = lines_digest(content, finding->line, 1);
    g_ptr_array_add(groups_get(review->by_file, finding_file_name(finding)), finding);
}

/* A P0 or P1 that stands against this very slice keeps it from passing, whichever files were named. */
static bool blocks_slice(const Review *review, const Subject *subject)
{
    const Anchor *anchor = subject_anchor(subject);
    const char *status = subject_value(subject, SET_STATUS);
    return *anchor->slice && g_str_equal(anchor->slice, review->version.hex) &&
           !subject_value(subject, SET_MERGED) &&
           STR_IN(status, STATUS_NAMES[STATUS_CONFIRMED], STATUS_NAMES[STATUS_NEEDS_EVIDENCE]) &&
           STR_IN(str_or(subject_value(subject, FIELDS[FIELD_SEVERITY].key), anchor->severity), "P0", "P1");
}

static void add_gone(Review *review, const GPtrArray *subjects)
{
    g_autoptr(GHashTable) scopes = set_new();
    EACH (const Origin, origin, review->origins)
        if (origin->scope)
            g_hash_table_add(scopes, (char *)origin->scope);
    EACH (Subject, subject, subjects) {
        const Anchor *anchor = subject_anchor(subject);
        if (!anchor || is_bound(review, subject) || !subject_value(subject, SET_STATUS))
            continue;
        bool rescanned = g_hash_table_contains(scopes, anchor->scope);
        if (!rescanned && !blocks_slice(review, subject))
            continue;
        Finding *finding = add_for_subject(review, review->gone, subject, anchor);
        finding->said[FIELD_TITLE] = anchor->title;
        finding->said[FIELD_SEVERITY] = anchor->severity;
        if (!rescanned)
            g_ptr_array_add(review->unloaded, g_ptr_array_steal_index(review->findings, finding->index));
    }
}

/* Undoing the addition of a finding takes it out of the list. */
static void drop_undone(Review *review, Subject *subject)
{
    Finding *finding = g_hash_table_lookup(review->by_subject, subject);
    if (finding->origin != review->person || subject_value(subject, SET_ADDED))
        return;
    g_hash_table_remove(review->by_subject, subject);
    g_ptr_array_remove(groups_get(review->by_file, finding_file_name(finding)), finding);
    g_ptr_array_remove(review->findings, finding);
    guint index = 0;
    EACH (Finding, later, review->findings)
        later->index = index++;
}

void follow_subjects(Review *review, const GPtrArray *subjects)
{
    g_autoptr(GHashTable) by_file = groups_new();
    g_autoptr(GPtrArray) anchored = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Subject, subject, subjects) {
        const Anchor *anchor = subject_anchor(subject);
        Finding *of_run = g_hash_table_lookup(review->by_key, subject->id);
        if (is_bound(review, subject)) {
            drop_undone(review, subject);
        } else if (of_run) {
            follow_bind(review, of_run, subject);
        } else if (anchor && str_is(subject_value(subject, SET_ADDED), review->scope.hex)) {
            add_persons(review, subject, anchor);
        } else if (anchor && *anchor->family && g_hash_table_add(seen, subject)) {
            g_ptr_array_add(groups_get(by_file, anchor->path), subject);
            g_ptr_array_add(anchored, subject);
        }
    }
    match_files(review, by_file);
    match_renamed(review, anchored);
    add_gone(review, subjects);
}
