#include "core/review/review.h"

#include "core/base/strings.h"
#include "core/review/drift.h"
#include "core/review/follow.h"
#include "core/review/sarif.h"

enum { HUNK_CONTEXT = 3, FILES_THAT_FIT_GITS_CACHE = 2500 };

static void free_origin(gpointer data)
{
    Origin *origin = data;
    g_clear_pointer(&origin->document, document_unref);
    g_clear_pointer(&origin->sarif, sarif_run_free);
    g_free(origin);
}

Review *review_new(Store *store, Diff *diff, const Slice *slice, const char *scope)
{
    const char *inside = diff && slice ? path_below(diff->sources->repo->top, slice->root) : NULL;
    Review *review = g_new(Review, 1);
    *review = (Review){
        .findings = g_ptr_array_new(),
        .origins = g_ptr_array_new_with_free_func(free_origin),
        .problems = g_ptr_array_new_with_free_func(g_free),
        .store = store,
        .slice = slice,
        .places = {.diff = diff,
                   .store = store,
                   .prefix = inside && *inside ? g_strconcat(inside, "/", NULL) : g_strdup("")},
        .scope = slice ? slice->identity : KEY_OF(scope),
        .unloaded = g_ptr_array_new(),
        .by_file = groups_new(),
        .by_key = set_new(),
        .by_subject = g_hash_table_new(NULL, NULL),
        .scanned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)content_unref),
        .version = slice ? KEY_OF(slice->identity.hex, document_digest(slice->state->document)) : (Key){""},
        .strings = g_string_chunk_new(1 << 16),
    };
    review->person =
        review_add_origin(review, (Origin){.kind = ORIGIN_PERSON, .tool = "a person", .diff = diff});
    review->gone = review_add_origin(review, (Origin){.kind = ORIGIN_GONE, .tool = "an earlier scan"});

    return review;
}

void review_free(Review *review)
{
    g_ptr_array_unref(review->findings);
    g_ptr_array_unref(review->origins);
    g_ptr_array_unref(review->unloaded);
    g_ptr_array_unref(review->problems);
    places_clear(&review->places);
    g_hash_table_unref(review->by_file);
    g_hash_table_unref(review->by_key);
    g_hash_table_unref(review->by_subject);
    g_hash_table_unref(review->scanned);
    g_clear_pointer(&review->unmeasured, g_ptr_array_unref);
    g_free(review->last_path);
    g_clear_pointer(&review->last_content, content_unref);
    g_clear_pointer(&review->tasks, g_hash_table_unref);
    g_string_chunk_free(review->strings);
    arena_clear(&review->arena);
    g_free(review);
}

Origin *review_add_origin(Review *review, Origin origin)
{
    if (origin.document)
        document_ref(origin.document);
    Origin *kept = g_memdup2(&origin, sizeof origin);
    g_ptr_array_add(review->origins, kept);
    return kept;
}

Finding *review_add(Review *review, const Origin *origin, const cJSON *node)
{
    if (review->findings->len >= LIMIT_FINDINGS && origin->document) {
        review->over_limit = true;
        return NULL;
    }
    Finding *finding = arena_alloc(&review->arena, sizeof *finding);
    *finding = (Finding){.origin = origin, .node = node, .index = review->findings->len};
    g_ptr_array_add(review->findings, finding);
    return finding;
}

const char *review_keep(Review *review, char *text)
{
    g_autofree char *taken = text;
    return taken ? g_string_chunk_insert(review->strings, taken) : NULL;
}

const char *finding_file_name(const Finding *finding)
{
    return str_or(finding->path, str_or(finding->said[FIELD_FILE], ""));
}

GPtrArray *review_reading_order(const Review *review, GHashTable *by_file)
{
    GPtrArray *names = set_difference(by_file, NULL);
    const Diff *diff = review->places.diff;
    if (diff && names->len > FILES_THAT_FIT_GITS_CACHE)
        repo_sort_as_stored(diff->sources->repo, &diff->new.commit, names);
    return names;
}

GHashTable *review_settle(Review *review, bool watches, GHashTable *baselines)
{
    EACH (Finding, finding, review->findings)
        g_ptr_array_add(groups_get(review->by_file, finding_file_name(finding)), finding);
    g_ptr_array_set_size(review->store->touched, 0);
    GHashTable *kept = watches ? drift_watch(review, baselines) : NULL;
    follow_subjects(review, review->store->subjects);
    return kept;
}

static bool changes_only_words(const Subject *subject)
{
    for (const Event *event = subject->latest; event; event = event->earlier)
        if (STR_IN(event->name, SET_ADDED, SET_MERGED, FIELDS[FIELD_SEVERITY].key, FIELDS[FIELD_FILE].key,
                   FIELDS[FIELD_LINE].key, FIELDS[FIELD_TASK].key))
            return false;
    return true;
}

bool review_sync(Review *review)
{
    store_refresh(review->store);
    g_autoptr(GPtrArray) touched = g_steal_pointer(&review->store->touched);
    review->store->touched = g_ptr_array_new();
    guint count = review->findings->len;
    bool reshaped = false;
    EACH (const Subject, subject, touched)
        reshaped |= !changes_only_words(subject);
    follow_subjects(review, touched);
    return reshaped || count != review->findings->len;
}

const char *review_key(Review *review, Finding *finding)
{
    if (!*finding->key.hex)
        follow_assign_keys(review, finding_file_name(finding));
    return finding->key.hex;
}

void review_find_keys(Review *review)
{
    g_autoptr(GPtrArray) names = review_reading_order(review, review->by_file);
    EACH (const char, name, names)
        EACH (Finding, finding, review_in_file(review, name))
            review_key(review, finding);
}

Finding *review_find(Review *review, const char *name, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    EACH (Finding, finding, review->findings)
        if (finding->id && g_ascii_strcasecmp(finding->id, name) == 0)
            g_ptr_array_add(found, finding);
    if (!found->len)
        review_find_keys(review);
    EACH (Finding, finding, found->len || !*name ? NULL : review->findings)
        if (g_ascii_strncasecmp(review_key(review, finding), name, strlen(name)) == 0)
            g_ptr_array_add(found, finding);
    EACH (Finding, finding, review->unloaded)
        if (!found->len && g_str_equal(finding->key.hex, name))
            g_ptr_array_add(found, finding);
    if (found->len == 1)
        return found->pdata[0];
    EACH (Finding, finding, found)
        g_ptr_array_add(keys, (char *)review_key(review, finding));
    g_autofree char *listed = strings_list(keys, 5);
    if (found->len)
        fail(error, ERROR_REFUSED, "\"%s\" is ambiguous: it names %u findings, with the keys %s", name,
             found->len, listed);
    else
        fail(error, ERROR_REFUSED,
             "no loaded finding has the key or id \"%s\"; `coldread findings` lists them", name);
    return NULL;
}

Finding *review_counterpart(Review *review, Review *earlier, Finding *finding)
{
    Finding *same_place =
        finding->index < review->findings->len ? review->findings->pdata[finding->index] : NULL;
    if (same_place && finding->node && same_place->node == finding->node)
        return same_place;
    const char *key = review_key(earlier, finding);
    Finding *likeliest = NULL;
    EACH (Finding, other, review_in_file(review, finding_file_name(finding))) {
        if (g_str_equal(review_key(review, other), key))
            return other;
        if (!likeliest && other->origin->kind == finding->origin->kind &&
            (str_is(other->id, finding->id) ||
             g_str_equal(finding_headline(other), finding_headline(finding))))
            likeliest = other;
    }
    return likeliest;
}

const GPtrArray *review_in_file(const Review *review, const char *path)
{
    return g_hash_table_lookup(review->by_file, path);
}

Content *review_content(Review *review, const char *path)
{
    if (!str_is(path, review->last_path)) {
        g_clear_pointer(&review->last_content, content_unref);
        g_free(review->last_path);
        review->last_content = diff_new_content(review->places.diff, path);
        review->last_path = g_strdup(path);
    }
    return review->last_content;
}

Content *review_content_in(Review *review, Diff *diff, const char *path)
{
    return diff == review->places.diff ? content_ref(review_content(review, path))
                                       : diff_new_content(diff, path);
}

Finding *review_merged_into(const Review *review, const Finding *finding)
{
    const char *id = subject_value(finding->subject, SET_MERGED);
    return id ? g_hash_table_lookup(review->by_subject, store_find(review->store, id)) : NULL;
}

const char *review_task(Review *review, Finding *finding)
{
    const char *task = finding_text(finding, FIELD_TASK), *path = finding_path(finding);
    if (!str_blank(task) || !review->slice)
        return str_blank(task) ? NULL : task;
    if (!review->tasks) {
        review->tasks = set_new();
        EACH (const Evidence, evidence, review->slice->state->tasks)
            EACH (char, file, str_blank(evidence->id) ? NULL : evidence->cited)
                if (!g_hash_table_contains(review->tasks, file))
                    g_hash_table_insert(review->tasks, file, (char *)evidence->id);
    }
    task = str_or(path ? g_hash_table_lookup(review->tasks, path) : NULL, review->slice->name);
    return str_blank(task) ? NULL : task;
}

guint review_current_line(Review *review, const Finding *finding)
{
    const char *path = finding_path(finding);
    Diff *seen = finding->origin->diff, *now = review->places.diff;
    if (!path || !seen || seen == now || !finding_line(finding))
        return finding_line(finding);
    g_autoptr(Content) before = diff_new_content(seen, path);
    g_autoptr(Content) after = diff_new_content(now, path);
    g_autoptr(GArray) edits = edits_between(before, after, false);
    return edits_carry(edits, finding_line(finding), NULL);
}

char *review_why_unplaced(Finding *finding)
{
    const char *path = finding_path(finding), *written = finding->said[FIELD_FILE];

    if (finding->origin->kind == ORIGIN_GONE)
        return g_strdup("No loaded report has it: it was fixed, its file was not scanned, or it cannot be "
                        "told from a twin.");
    if (!finding->origin->diff)
        return g_strdup("There is no repository to show it in.");
    if (!path && str_blank(written))
        return g_strdup("It names no file.");
    if (!path)
        return g_strdup_printf(finding->origin->sarif
                                   ? "%s does not name exactly one file of this repository."
                                   : "%s is outside the repository, or inside .git.",
                               written);
    g_autoptr(FileDiff) file = diff_file(finding->origin->diff, path, false);
    if (file->new->kind != CONTENT_TEXT)
        return NULL; /* the file's own notes say why */
    if (finding_line(finding) > file->new->lines)
        return g_strdup_printf("Line %u is past the end of %s, which has %u line%s.", finding_line(finding),
                               path, file->new->lines, plural(file->new->lines));
    if (finding->is_deleted)
        return g_strdup_printf("Its line, %u, has been deleted since the report.", finding->said_line);
    return finding_line(finding) ? NULL : g_strdup("It names no line.");
}

Reach finding_reach(Finding *finding)
{
    const char *path = finding_path(finding);
    Diff *diff = finding->origin->diff;
    bool edited = path != finding->path || finding_line(finding) != finding->line;
    if (finding->reach && !edited)
        return finding->reach;
    Reach reach = REACH_OUTSIDE;
    if (path && diff && diff_change(diff, path)) {
        g_autoptr(FileDiff) file = diff_file(diff, path, false);
        guint line = finding_line(finding);
        reach = edits_cover(file->edits, line, HUNK_CONTEXT) ? REACH_NEAR_CHANGE : reach;
        for (guint i = 0; line && i <= MIN(finding->extra_lines, 200); i++)
            reach = edits_cover(file->edits, line + i, 0) ? REACH_ON_CHANGE : reach;
    }
    finding->reach = edited ? finding->reach : reach;
    return reach;
}

bool review_measure(Review *review, gint64 deadline)
{
    if (!review->unmeasured)
        review->unmeasured = review_reading_order(review, review->by_file);
    for (; review->measured < review->unmeasured->len; review->measured++) {
        if (g_get_monotonic_time() > deadline)
            return false;
        EACH (Finding, finding, review_in_file(review, review->unmeasured->pdata[review->measured]))
            finding_reach(finding);
    }
    return true;
}

Progress review_progress(const Review *review)
{
    Progress progress = {0};
    EACH (const Finding, finding, review->findings) {
        progress.total += finding_needs_triage(finding);
        progress.triaged += finding->subject && finding_needs_triage(finding) && !finding_is_open(finding);
    }
    return progress;
}
