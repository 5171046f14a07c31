#include "core/plan/backlog.h"

#include "core/base/strings.h"

static bool is_backlog(const char *path)
{
    return g_str_has_prefix(path_name(path), "BACKLOG_MESTRE") && g_str_has_suffix(path, ".md");
}

static char *find_sprint(const Slice *slice, const Markdown *plan, const Markdown *prd)
{
    const char *texts[] = {json_string(slice->state->root, "sprint_id"), prd ? path_name(prd->path) : NULL,
                           plan ? path_name(plan->path) : NULL, prd ? prd->lines[0] : NULL,
                           plan ? plan->lines[0] : NULL};
    g_autoptr(GRegex) sprint =
        g_regex_new("(?<![A-Za-z0-9])S\\d\\d([a-z]|\\.\\d+)?(?![A-Za-z0-9])", G_REGEX_RAW, 0, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (texts[i] && g_regex_match(sprint, texts[i], 0, &match))
            return g_match_info_fetch(match, 0);
    }
    return NULL;
}

typedef struct {
    const char *root, *sprint;
    GHashTable *found; /* backlogs that exist, to whether they have the sprint */
} Search;

static void consider(const Search *search, const char *path, bool must_have_sprint)
{
    g_autoptr(Markdown) backlog = path ? markdown_read(search->root, path, NULL) : NULL;
    if (!backlog)
        return;
    Passage row = markdown_item(backlog, markdown_section(backlog, "7"), search->sprint);
    if (row.end || !must_have_sprint)
        g_hash_table_insert(search->found, g_strdup(backlog->path), GINT_TO_POINTER(row.end > 0));
}

static void consider_all(const Search *search, const GPtrArray *paths, const char *prefix)
{
    EACH (const char, path, paths)
        if (is_backlog(path) && g_str_has_prefix(path, prefix))
            consider(search, path + strlen(prefix), true);
    /* The pipeline's own directory is often ignored by git. */
    static const char *const folders[] = {".atlas/backlog", ".talos/backlog"};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = g_build_filename(search->root, folders[i], NULL);
        g_autoptr(GPtrArray) files = file_list(folder);
        EACH (const char, file, files)
            if (is_backlog(file))
                consider(search, file, true);
    }
}

char *backlog_explain(bool *blocks, const Slice *slice, const Markdown *plan, const Markdown *prd,
                      const GPtrArray *paths, const char *prefix)
{
    g_autofree char *sprint = find_sprint(slice, plan, prd);
    if (!sprint)
        return NULL;
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = {.root = slice->root, .sprint = sprint, .found = found};
    const char *how = "given explicitly";
    consider(&search, json_string(slice->state->root, "backlog_path"), false);
    if (!g_hash_table_size(found) && prd) {
        how = "that the PRD references";
        g_autoptr(GPtrArray) references = markdown_references(prd, "Relacionado|Refer.ncias");
        EACH (const char, path, references)
            if (is_backlog(path))
                consider(&search, path, false);
    }
    if (!g_hash_table_size(found)) {
        how = "that alone has this sprint";
        consider_all(&search, paths, prefix);
    }
    g_autoptr(GPtrArray) backlogs = set_difference(found, NULL);
    g_autofree char *names = strings_list(backlogs, 6);
    *blocks = backlogs->len != 1 || !g_hash_table_lookup(found, backlogs->pdata[0]);
    if (backlogs->len == 1)
        return g_strdup_printf("Sprint %s: the authoritative backlog is %s, the one %s%s.", sprint, names,
                               how, *blocks ? ", but it has no row for the sprint" : "");
    return backlogs->len
               ? g_strdup_printf("Sprint %s: conflict between the backlogs %s, which blocks the run.", sprint,
                                 names)
               : g_strdup_printf("Sprint %s: no backlog has it, which blocks the run.", sprint);
}
