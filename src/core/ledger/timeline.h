/* All that happened in a run, from its ledger and from mcp.log, in order. */
#pragma once

#include "core/pipeline/run.h"

typedef struct {
    Instant at;
    const char *source; /* dispatch, checkpoint, validator, gate or log */
    char *summary;
    bool refused;
    const cJSON *node;
} Moment;

typedef struct {
    GPtrArray *moments;
    GPtrArray *documents; /* what their nodes belong to */
    gint64 longest_gap;
    bool ledger_is_cut; /* the ledger keeps only its last events */
    bool log_is_cut;    /* only part of the log was read */
} Timeline;

Timeline *timeline_read(const Run *run);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)
