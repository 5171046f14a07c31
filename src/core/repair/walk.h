/* The repair walk: for each finding, a chain from it to the lines that claim to fix it. */
#pragma once

#include "core/repair/rounds.h"
#include "core/review/review.h"

typedef enum {
    LINK_FINDING,
    LINK_ENTRY,
    LINK_FILES,
    LINK_HUNKS,
    LINK_CHECKS,
    LINK_CLAIM,
    LINK_VALIDATOR,
    LINK_COUNT
} LinkKind;
typedef enum { LINK_UNKNOWN, LINK_HOLDS, LINK_BROKEN } LinkState;
typedef enum { TOUCH_UNKNOWN, TOUCH_LINES, TOUCH_FILE, TOUCH_NEITHER } Touch;

extern const char *const LINK_NAMES[LINK_COUNT];
extern const char *const LINK_STATE_NAMES[];
extern const char *const TOUCH_NAMES[];

/* A person's word on a repair uses Status: confirmed is VERIFIED, and refuted is NOT_FIXED. */
extern const char *const REPAIR_STATUS_NAMES[STATUS_COUNT];
#define REPAIR_VERIFIED STATUS_CONFIRMED
#define REPAIR_NOT_FIXED STATUS_REFUTED

typedef struct {
    LinkState state;
    char *text;
} Link;

typedef struct {
    const char *id;
    Round round;
    Finding *finding;      /* as the review lists it; NULL when the id is unknown or the packet lost */
    Finding *first;        /* as it was worded before the repair */
    Finding *returned;     /* the second validator's repeat of it, or NULL */
    const Evidence *entry; /* NULL when no repair names it */
    guint entries;
    Key subject;

    bool weighed; /* the rest is filled in by walk_weigh() */
    Link links[LINK_COUNT];
    Touch touch;
    guint line_after; /* the flagged line, carried through the repair */
    Key basis;        /* see walk_word() */
} Chain;

typedef struct {
    const Change *change;
    Round round;
} Unclaimed;

typedef struct {
    Review *review;
    const Rounds *rounds;
    GPtrArray *chains;
    GArray *unclaimed; /* changes of a repair that no entry claims */
    GHashTable *by_finding;
    GPtrArray *entries[ROUND_COUNT];
    GPtrArray *output; /* the entries of the repairer's own output, or NULL */
    char *residual_risk;
    bool has_packet[ROUND_COUNT];
    const Origin *second;      /* the second validator's packet, or NULL */
    GHashTable *confirmed_ids; /* that it lists as repaired */
} Walk;

/* `output` is the repairer's output, or NULL. */
Walk *walk_new(Review *review, const Rounds *rounds, const Document *output);
void walk_free(Walk *walk);

/* Works out the chain's links, which needs its hunks. */
void walk_weigh(Walk *walk, Chain *chain);

Chain *walk_chain_of(const Walk *walk, const Finding *finding);

/* The chain that a finding's key, a chain's own key or an id names. */
Chain *walk_find(Walk *walk, const char *name, GError **error);

/* The chains that claim a file. */
GPtrArray *walk_explaining(const Walk *walk, const char *path);

/* Its finding's key, or with no finding its own. */
const char *chain_key(const Chain *chain);

/* The flagged file, then those that its entry claims. */
GPtrArray *chain_paths(const Walk *walk, const Chain *chain);

bool chain_is_blocker(const Chain *chain);

typedef struct {
    Status status;
    bool stale; /* the files have changed since it was given */
    const char *note;
    const Subject *subject;
} Word;

Word walk_word(Walk *walk, Chain *chain);

/* `status` is -1 to leave it as it is, and `note` NULL likewise. */
bool walk_mark(Key *step, Walk *walk, Chain *chain, int status, const char *note, GError **error);
