/* Keeps what the pipeline forgets: each packet, the boundary before a repair, and uncommitted contents. */
#pragma once

#include "core/git/version.h"
#include "core/pipeline/slice.h"
#include "core/store/store.h"

/* A slice can be repaired twice: after its validator, and after its review. */
typedef enum { ROUND_VALIDATOR, ROUND_REVIEW, ROUND_COUNT } Round;

extern const char *const ROUND_NAMES[ROUND_COUNT];

typedef struct {
    const char *name; /* in the store */
    const char *label;
    Round round;
    int attempt;
} PacketSlot;

enum { PACKET_SLOT_COUNT = 3 };
extern const PacketSlot PACKET_SLOTS[PACKET_SLOT_COUNT];

/* The packet of that slot, if the ledger holds it now. */
const cJSON *keeper_ledger_packet(const Run *run, const PacketSlot *slot);

/* Whether the ledger's compaction has shortened it. */
bool keeper_packet_is_cut(const Run *run, const cJSON *packet);

/* What was kept under `name`, or NULL. */
Document *keeper_recall(const Store *store, const Slice *slice, const char *name);

/* The name under which {head_sha, worktree_final} from before a round's repair is kept. */
const char *keeper_boundary_name(Round round);

/* Keeps whatever is new about a slice, and adds a sentence for each thing to `news`. */
bool keeper_keep(GPtrArray *news, Store *store, Sources *sources, const Slice *slice, GError **error);
