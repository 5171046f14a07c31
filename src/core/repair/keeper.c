#include "core/repair/keeper.h"

#include "core/base/strings.h"
#include "core/store/vault.h"

const char *const ROUND_NAMES[ROUND_COUNT] = {"validator", "review"};

const PacketSlot PACKET_SLOTS[PACKET_SLOT_COUNT] = {
    {.name = "packet.validator.1",
     .label = "the first validator's packet",
     .round = ROUND_VALIDATOR,
     .attempt = 1},
    {.name = "packet.validator.2",
     .label = "the second validator's packet",
     .round = ROUND_VALIDATOR,
     .attempt = 2},
    {.name = "packet.review", .label = "the review's packet", .round = ROUND_REVIEW, .attempt = 1},
};

const char *keeper_boundary_name(Round round)
{
    return round == ROUND_REVIEW ? "before.review" : "before.validator";
}

const cJSON *keeper_ledger_packet(const Run *run, const PacketSlot *slot)
{
    const cJSON *packet = slot->round == ROUND_REVIEW ? json_at(run->data, "review_cycle.findings_packet")
                          : slot->attempt == run_packet_attempt(run) ? json_get(run->cycle, "findings_packet")
                                                                     : NULL;
    return cJSON_IsObject(packet) ? packet : NULL;
}

bool keeper_packet_is_cut(const Run *run, const cJSON *packet)
{
    const cJSON *first = json_first(json_get(packet, "findings"));
    return run->dialect->compacts_ledger &&
           (first ? !json_get(first, "fix_validation") : !json_get(packet, "verdict"));
}

static Key subject_of(const Slice *slice)
{
    return KEY_OF(slice->identity.hex, "kept");
}

static const char *kept_text(const Store *store, const Slice *slice, const char *name)
{
    return subject_value(store_find(store, subject_of(slice).hex), name);
}

Document *keeper_recall(const Store *store, const Slice *slice, const char *name)
{
    const char *text = kept_text(store, slice, name);
    g_autoptr(GBytes) bytes = text ? g_bytes_new(text, strlen(text) + 1) : NULL;
    g_autoptr(GBytes) json = bytes ? g_bytes_new_from_bytes(bytes, 0, strlen(text)) : NULL;
    return json ? document_from_bytes(name, "the store", json) : NULL;
}

typedef struct {
    GPtrArray *news;
    Store *store;
    const Slice *slice;
    Draft draft;
} Keeping;

static void keep_value(Keeping *keeping, const char *name, const cJSON *value, const char *label)
{
    g_autofree char *text = json_format(value, JSON_COMPACT);
    if (str_is(text, kept_text(keeping->store, keeping->slice, name)))
        return;
    draft_set(&keeping->draft, subject_of(keeping->slice).hex, name, text, NULL);
    g_ptr_array_add(keeping->news, g_strdup_printf("%s: kept %s", keeping->slice->run_id, label));
}

static void keep_packets(Keeping *keeping, const Run *run)
{
    for (const PacketSlot *slot = PACKET_SLOTS; slot < PACKET_SLOTS + PACKET_SLOT_COUNT; slot++) {
        const cJSON *packet = keeper_ledger_packet(run, slot);
        if (packet &&
            !(keeper_packet_is_cut(run, packet) && kept_text(keeping->store, keeping->slice, slot->name)))
            keep_value(keeping, slot->name, packet, slot->label);
    }
}

static void keep_boundary(Keeping *keeping, const Run *run)
{
    const cJSON *before = json_get(run->repair_slot, "boundary_before");
    Round round = run_repairs_review(run) ? ROUND_REVIEW : ROUND_VALIDATOR;
    /* Until a repair opens, the state file itself is the boundary before it. */
    if (str_is(run->cycle_status, "repair_required") ||
        (run->slot && json_count(run->slot, "attempt", 1) == 1)) {
        before = keeping->slice->state->root;
    } else if (round == ROUND_VALIDATOR &&
               str_is(json_string(run->data, "review_cycle.status"), "repair_required")) {
        before = keeping->slice->state->root;
        round = ROUND_REVIEW;
    }
    bool follows_another = str_is(json_string(run->cycle, "repair.origin"), "escalation") &&
                           kept_text(keeping->store, keeping->slice, keeper_boundary_name(round));
    if (follows_another || !json_string(before, "head_sha") ||
        !cJSON_IsArray(json_get(before, "worktree_final")))
        return;
    g_autoptr(cJSON) boundary = cJSON_CreateObject();
    cJSON_AddStringToObject(boundary, "head_sha", json_string(before, "head_sha"));
    cJSON_AddItemToObject(boundary, "worktree_final",
                          cJSON_Duplicate(json_get(before, "worktree_final"), true));
    keep_value(keeping, keeper_boundary_name(round), boundary, "the boundary as it was before any repair");
}

static bool keep_contents(Keeping *keeping, Sources *sources, GError **error)
{
    const State *state = keeping->slice->state;
    g_autofree char *vault = vault_directory(keeping->store->journal.directory, keeping->slice->run_id);
    guint count = 0;
    EACH (const Dirt, dirt, state->final->entries) {
        const Dirt *listed = snapshot_find(sources->status, dirt->path);
        if (!listed || !dirt->sha256 || dirt_equal(dirt, snapshot_find(state->baseline, dirt->path)) ||
            vault_has(vault, dirt->sha256))
            continue;
        g_autoptr(Content) content = worktree_content(sources, dirt->path);
        if (!content_is_known(content) || content->kind == CONTENT_ABSENT ||
            !g_str_equal(digest_bytes(content->bytes).hex, dirt->sha256))
            continue;
        if (!vault_write(vault, dirt->sha256, content->bytes, error))
            return false;
        count++;
    }
    if (count) {
        vault_trim(keeping->store->journal.directory, VAULT_BYTES);
        g_ptr_array_add(keeping->news, g_strdup_printf("%s: kept %u uncommitted file%s",
                                                       keeping->slice->run_id, count, plural(count)));
    }
    return true;
}

bool keeper_keep(GPtrArray *news, Store *store, Sources *sources, const Slice *slice, GError **error)
{
    const Run *cycle = slice_cycle_run(slice);
    bool active = slice->run && run_is_active(slice->run);
    /* A run's last packet arrives as the run ends. */
    if (store->read_only || !slice->run || !(active || store_find(store, subject_of(slice).hex)))
        return true;
    Keeping keeping = {.news = news, .store = store, .slice = slice};
    if (cycle) {
        keep_packets(&keeping, cycle);
        keep_boundary(&keeping, cycle);
    }
    bool kept =
        store_save(store, &keeping.draft, error) && (!active || keep_contents(&keeping, sources, error));
    draft_clear(&keeping.draft);
    return kept;
}
