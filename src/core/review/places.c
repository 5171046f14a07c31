#include "core/review/places.h"

#include "core/base/strings.h"

enum { MOST_EARLIER_COMMITS = 4 };

static char ambiguous[] = "";

void places_clear(Places *places)
{
    GHashTable *tables[] = {places->exact, places->suffixes, places->renamed, places->answers[0],
                            places->answers[1]};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        g_clear_pointer(&tables[i], g_hash_table_unref);
    g_clear_pointer(&places->paths, g_ptr_array_unref);
    g_clear_pointer(&places->listings, g_ptr_array_unref);
    g_clear_pointer(&places->tracked, g_ptr_array_unref);
    g_free(places->prefix);
}

const GPtrArray *places_all(Places *places)
{
    if (places->diff && !places->tracked)
        places->tracked = repo_paths(places->diff->sources->repo, &places->diff->new.commit);
    if (!places->paths)
        places->paths = places->diff ? version_paths(&places->diff->new, places->tracked) : g_ptr_array_new();
    return places->paths;
}

static void index_suffixes(Places *places)
{
    places->exact = set_new();
    places->suffixes = set_new();
    EACH (char, path, places_all(places)) {
        g_hash_table_add(places->exact, path);
        for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
            g_hash_table_insert(places->suffixes, slash + 1,
                                g_hash_table_contains(places->suffixes, slash + 1) ? ambiguous : path);
    }
}

static const char *renamed_to(Places *places, const char *path)
{
    if (!places->renamed) {
        places->renamed = set_new();
        EACH (const Change, change, places->diff->changes)
            if (change->old_path && !version_has(places->diff->sources, &places->diff->new, change->old_path))
                g_hash_table_insert(places->renamed, (char *)change->old_path, (char *)change->path);
    }
    return g_hash_table_lookup(places->renamed, path);
}

/* An old report names a file as it was called at a commit where somebody judged it. */
static void learn_committed_renames(Places *places)
{
    const Diff *diff = places->diff;
    const GPtrArray *subjects = places->store->subjects;
    g_autoptr(GHashTable) asked = set_new();
    places->listings = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = subjects->len; i-- > 0 && g_hash_table_size(asked) < MOST_EARLIER_COMMITS;) {
        const Anchor *anchor = subject_anchor(subjects->pdata[i]);
        ObjectId then;
        if (!anchor || !*anchor->family || g_str_equal(anchor->head, diff->new.commit.hex) ||
            !object_id_parse(&then, anchor->head) || !g_hash_table_add(asked, (char *)anchor->head))
            continue;
        GPtrArray *listing =
            committed_finish(committed_start(diff->sources->repo->top, &then, &diff->new.commit), NULL);
        EACH (const Committed, change, listing)
            if (change->status == 'R' && !version_has(diff->sources, &diff->new, change->old_path))
                g_hash_table_insert(places->renamed, change->old_path, change->path);
        if (listing)
            g_ptr_array_add(places->listings, listing);
    }
}

static char *by_suffix(Places *places, const char *path)
{
    if (!places->suffixes)
        index_suffixes(places);
    for (const char *suffix = path; suffix; suffix = strchr(suffix, '/')) {
        suffix += *suffix == '/';
        const char *found = str_or(g_hash_table_lookup(places->exact, suffix), renamed_to(places, suffix));
        found = str_or(found, g_hash_table_lookup(places->suffixes, suffix));
        if (found)
            return found == ambiguous ? NULL : g_strdup(found);
    }
    if (places->listings)
        return NULL;
    learn_committed_renames(places);
    return by_suffix(places, path);
}

static char *resolve(Places *places, const char *written, PathMatch match)
{
    Diff *diff = places->diff;
    g_autofree char *trimmed = str_trim(written);
    g_autofree char *normal = path_normalize(trimmed);
    const char *inside = diff ? path_below(diff->sources->repo->top, normal) : NULL;
    const char *path = str_or(inside, normal);
    if (!*trimmed || !*path || path_enters_git(path))
        return NULL;
    if (!diff)
        return match == MATCH_WRITTEN && !path_leaves_root(path) ? g_strdup(path) : NULL;
    if (match == MATCH_SUFFIX && (!inside || !version_has(diff->sources, &diff->new, path)))
        return by_suffix(places, path);
    if (path_leaves_root(path))
        return NULL;
    g_autofree char *in_project = g_strconcat(places->prefix, path, NULL);
    if (!inside && *places->prefix && version_has(diff->sources, &diff->new, in_project))
        path = in_project;
    if (!renamed_to(places, path) && !places->listings && places->store->subjects->len &&
        !diff_change(diff, path) && !version_has(diff->sources, &diff->new, path))
        learn_committed_renames(places);
    return g_strdup(str_or(renamed_to(places, path), path));
}

const char *places_find(Places *places, const char *written, PathMatch match)
{
    GHashTable **answers = &places->answers[match];
    if (!*answers)
        *answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    gpointer answer = NULL;
    if (written && !g_hash_table_lookup_extended(*answers, written, NULL, &answer)) {
        answer = resolve(places, written, match);
        g_hash_table_insert(*answers, g_strdup(written), answer);
    }
    return answer;
}

bool places_is_renamed(const Places *places, const char *written, const char *path)
{
    g_autofree char *normal =
        places->renamed && g_hash_table_size(places->renamed) ? path_normalize(written) : NULL;
    for (const char *suffix = normal; suffix; suffix = strchr(suffix, '/')) {
        suffix += *suffix == '/';
        if (str_is(g_hash_table_lookup(places->renamed, suffix), path))
            return true;
    }
    return normal && !g_str_equal(path_name(normal), path_name(path));
}

const char *places_in_project(const Places *places, const char *path)
{
    return g_str_has_prefix(path, places->prefix) ? path + strlen(places->prefix) : path;
}
