/* Builds the chains, and keeps a person's word on each. */
#include "core/repair/walk.h"

#include "core/base/strings.h"

#define SET_BASIS "basis"

const char *const REPAIR_STATUS_NAMES[STATUS_COUNT] = {"UNVERIFIED", "VERIFIED", "NOT_FIXED",
                                                       "NEEDS_EVIDENCE"};

static void free_chain(gpointer data)
{
    Chain *chain = data;
    for (int link = 0; link < LINK_COUNT; link++)
        g_free(chain->links[link].text);
    g_free(chain);
}

static Chain *add_chain(Walk *walk, GHashTable *by_id, Round round, const char *id)
{
    Chain *chain = g_new(Chain, 1);
    *chain = (Chain){.id = id,
                     .round = round,
                     .subject = KEY_OF(walk->review->scope.hex, "repair", ROUND_NAMES[round], id)};
    g_ptr_array_add(walk->chains, chain);
    g_hash_table_insert(by_id, (char *)id, chain);
    return chain;
}

static void add_findings(Walk *walk, GHashTable *by_id, Round round)
{
    OriginKind kind = round == ROUND_REVIEW ? ORIGIN_REVIEW : ORIGIN_VALIDATOR;
    EACH (const Origin, origin, walk->review->origins) {
        walk->has_packet[round] |= origin->kind == kind && origin->attempt == 1;
        if (origin->kind == ORIGIN_VALIDATOR && origin->attempt == 2 && !walk->second)
            walk->second = origin;
    }
    /* The repair answers the ledger's packet: no other file's finding may take one of its ids. */
    bool is_recorded = false;
    EACH (const Finding, finding, walk->review->findings)
        is_recorded |= finding->is_recorded && finding->origin->kind == kind;
    EACH (Finding, finding, walk->rounds->of[round].required ? walk->review->findings : NULL) {
        Finding *first = finding->earlier ? finding->earlier : finding;
        if (first->origin->kind != kind || first->origin->attempt != 1 || !first->id ||
            is_recorded != finding->is_recorded || g_hash_table_contains(by_id, first->id))
            continue;
        Chain *chain = add_chain(walk, by_id, round, first->id);
        chain->finding = finding;
        chain->first = first;
        chain->returned = finding->earlier ? finding : NULL;
        g_hash_table_insert(walk->by_finding, finding, chain);
    }
}

/* An id may be the validator's and the review's. Then its first entry is the validator's, if it repaired. */
static void add_entry(Walk *walk, GHashTable *const by_id[ROUND_COUNT], const Evidence *entry, bool is_last)
{
    const char *id = str_or(entry->id, "(no id)");
    const Chain *of_validator = g_hash_table_lookup(by_id[ROUND_VALIDATOR], id);
    bool of_review =
        walk->rounds->of[ROUND_REVIEW].began && (!walk->rounds->of[ROUND_VALIDATOR].began ||
                                                 (is_last && g_hash_table_contains(by_id[ROUND_REVIEW], id) &&
                                                  (!of_validator || of_validator->entry)));
    Round round = of_review ? ROUND_REVIEW : ROUND_VALIDATOR;
    Chain *chain = g_hash_table_lookup(by_id[round], id);
    chain = chain ? chain : add_chain(walk, by_id[round], round, id);
    if (chain->entries++ == 0)
        chain->entry = entry;
    g_ptr_array_add(walk->entries[round], (Evidence *)entry);
}

/* The second validator may reword a finding. It is the same one if the id and the file are. */
static void find_returns(Walk *walk, GHashTable *by_id)
{
    JSON_EACH (id, walk->second ? json_get(walk->second->root, "repaired_finding_ids") : NULL)
        g_hash_table_add(walk->confirmed_ids, (char *)str_or(id->valuestring, ""));
    EACH (Finding, finding, walk->review->findings) {
        bool is_second =
            finding->origin->kind == ORIGIN_VALIDATOR && finding->origin->attempt == 2 && finding->id;
        Chain *chain = is_second ? g_hash_table_lookup(by_id, finding->id) : NULL;
        if (!chain || chain->returned || g_hash_table_contains(walk->confirmed_ids, finding->id) ||
            (chain->first && g_strcmp0(chain->first->path, finding->path) != 0))
            continue;
        chain->returned = finding;
        chain->finding = chain->finding ? chain->finding : finding;
        g_hash_table_insert(walk->by_finding, finding, chain);
    }
}

static void find_unclaimed(Walk *walk, Round round)
{
    const Diff *repair = walk->rounds->of[round].repair;
    g_autoptr(GHashTable) claimed = set_new();
    EACH (const Evidence, entry, walk->entries[round])
        EACH (const char, file, entry->files)
            g_hash_table_add(claimed,
                             (char *)str_or(places_find(&walk->review->places, file, MATCH_WRITTEN), file));
    EACH (const Change, change, repair ? repair->changes : NULL)
        if (!g_hash_table_contains(claimed, change->path))
            g_array_append_vals(walk->unclaimed, &(Unclaimed){.change = change, .round = round}, 1);
}

static char *read_risk(const cJSON *risk)
{
    if (!cJSON_IsArray(risk))
        return !json_is_set(risk)     ? NULL
               : cJSON_IsString(risk) ? g_strdup(cJSON_GetStringValue(risk))
                                      : json_format(risk, JSON_COMPACT);
    GString *text = g_string_new(NULL);
    JSON_EACH (item, risk) {
        g_autofree char *line = read_risk(item);
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", str_or(line, ""));
    }
    return g_string_free(text, text->len == 0);
}

Walk *walk_new(Review *review, const Rounds *rounds, const Document *output)
{
    Walk *walk = g_new(Walk, 1);
    *walk = (Walk){.review = review,
                   .rounds = rounds,
                   .chains = g_ptr_array_new_with_free_func(free_chain),
                   .unclaimed = g_array_new(false, false, sizeof(Unclaimed)),
                   .by_finding = g_hash_table_new(NULL, NULL),
                   .confirmed_ids = set_new(),
                   .entries = {g_ptr_array_new(), g_ptr_array_new()},
                   .output = output ? repairs_read(document_root(output)) : NULL};
    const State *state = review->slice ? review->slice->state : NULL;
    const cJSON *risk = output ? json_get(document_root(output), "residual_risk") : NULL;
    walk->residual_risk = read_risk(risk || !state ? risk : json_get(state->root, "residual_risk"));

    g_autoptr(GHashTable) validator_ids = set_new();
    g_autoptr(GHashTable) review_ids = set_new();
    g_autoptr(GHashTable) last_entries = set_new();
    GHashTable *const by_id[ROUND_COUNT] = {validator_ids, review_ids};
    for (Round round = 0; round < ROUND_COUNT; round++)
        add_findings(walk, by_id[round], round);
    const GPtrArray *entries = state && state->repairs->len ? state->repairs : walk->output;
    EACH (Evidence, entry, entries)
        g_hash_table_insert(last_entries, (char *)str_or(entry->id, ""), entry);
    EACH (const Evidence, entry, entries)
        add_entry(walk, by_id, entry, g_hash_table_lookup(last_entries, str_or(entry->id, "")) == entry);
    find_returns(walk, validator_ids);
    for (Round round = 0; round < ROUND_COUNT; round++)
        find_unclaimed(walk, round);
    return walk;
}

void walk_free(Walk *walk)
{
    g_ptr_array_unref(walk->chains);
    g_array_unref(walk->unclaimed);
    g_hash_table_unref(walk->by_finding);
    g_hash_table_unref(walk->confirmed_ids);
    for (Round round = 0; round < ROUND_COUNT; round++)
        g_ptr_array_unref(walk->entries[round]);
    g_clear_pointer(&walk->output, g_ptr_array_unref);
    g_free(walk->residual_risk);
    g_free(walk);
}

Chain *walk_chain_of(const Walk *walk, const Finding *finding)
{
    return g_hash_table_lookup(walk->by_finding, finding);
}

const char *chain_key(const Chain *chain)
{
    return chain->finding ? chain->finding->key.hex : chain->subject.hex;
}

Chain *walk_find(Walk *walk, const char *name, GError **error)
{
    Chain *found = NULL;
    guint count = 0;
    EACH (Chain, chain, *name ? walk->chains : NULL) {
        if (g_ascii_strcasecmp(chain->id, name) == 0 || g_str_has_prefix(chain_key(chain), name) ||
            (chain->returned && g_str_has_prefix(chain->returned->key.hex, name))) {
            found = chain;
            count++;
        }
    }
    if (count != 1)
        fail(error, ERROR_REFUSED, "\"%s\" names %s; `coldread repairs` lists them with their keys", name,
             count ? "several repairs" : "no repair");
    return count == 1 ? found : NULL;
}

GPtrArray *chain_paths(const Walk *walk, const Chain *chain)
{
    GPtrArray *paths = g_ptr_array_new();
    if (chain->first && chain->first->path)
        g_ptr_array_add(paths, (char *)chain->first->path);
    EACH (const char, file, chain->entry ? chain->entry->files : NULL) {
        const char *path = places_find(&walk->review->places, file, MATCH_WRITTEN);
        if (path && !(chain->first && str_is(path, chain->first->path)))
            g_ptr_array_add(paths, (char *)path);
    }
    return paths;
}

GPtrArray *walk_explaining(const Walk *walk, const char *path)
{
    GPtrArray *chains = g_ptr_array_new();
    EACH (Chain, chain, walk->chains)
        EACH (const char, file, chain->entry ? chain->entry->files : NULL)
            if (str_is(places_find(&walk->review->places, file, MATCH_WRITTEN), path)) {
                g_ptr_array_add(chains, chain);
                break;
            }
    return chains;
}

bool chain_is_blocker(const Chain *chain)
{
    /* The gate goes by what the validator said, whatever a person has edited. */
    return chain->first && STR_IN(chain->first->said[FIELD_SEVERITY], "P0", "P1");
}

/* What a verification is about: the chain's files, as the slice has them and as they lie on disk. */
static const char *basis_of(Walk *walk, Chain *chain)
{
    Diff *diff = walk->review->places.diff;
    if (*chain->basis.hex || !diff)
        return chain->basis.hex;
    g_autoptr(GPtrArray) paths = chain_paths(walk, chain);
    g_autoptr(GHashTable) seen = set_new();
    g_autoptr(GString) ids = g_string_new(NULL);
    Version now = {.commit = diff->sources->repo->head, .dirt = diff->sources->status, .is_worktree = true};
    /* The finding's own file is left out unless claimed: the packet that names it may be lost later. */
    EACH (const char, file, chain->entry ? chain->entry->files : paths)
        g_hash_table_add(seen, (char *)str_or(places_find(&walk->review->places, file, MATCH_WRITTEN), ""));
    g_autoptr(GPtrArray) sorted = set_difference(seen, NULL);
    EACH (const char, path, sorted) {
        g_autoptr(Content) declared = diff_new_content(diff, path);
        g_autoptr(Content) actual = version_content(diff->sources, &now, path);
        g_string_append_printf(ids, "%s %s %s\n", path, content_id(declared), content_id(actual));
    }
    chain->basis = KEY_OF(ids->str);
    return chain->basis.hex;
}

Word walk_word(Walk *walk, Chain *chain)
{
    const Subject *subject = store_find(walk->review->store, chain->subject.hex);
    const char *note = subject_value(subject, SET_NOTE);
    Word word = {.status =
                     (Status)MAX(status_parse(subject_value(subject, SET_STATUS), REPAIR_STATUS_NAMES), 0),
                 .note = str_blank(note) ? NULL : note,
                 .subject = subject};
    word.stale = word.status && !str_is(subject_value(subject, SET_BASIS), basis_of(walk, chain));
    return word;
}

bool walk_mark(Key *step, Walk *walk, Chain *chain, int status, const char *note, GError **error)
{
    if (status > 0 && !walk->rounds->of[chain->round].began)
        return fail(error, ERROR_REFUSED, "the repair of %s has not started, so there is nothing to judge",
                    chain->id);
    g_auto(Draft) draft = {0};
    if (status >= 0) {
        draft_set(&draft, chain->subject.hex, SET_STATUS, status ? REPAIR_STATUS_NAMES[status] : NULL, NULL);
        draft_set(&draft, chain->subject.hex, SET_BASIS, basis_of(walk, chain), NULL);
    }
    if (note)
        draft_set(&draft, chain->subject.hex, SET_NOTE, note, NULL);
    bool saved = store_save(walk->review->store, &draft, error);
    *step = draft.id;
    return saved;
}
