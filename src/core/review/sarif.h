/* Reading one run of a SARIF 2.1.0 log, where almost anything may be an index into something else. */
#pragma once

#include "core/json/json.h"

typedef struct SarifRun SarifRun;

SarifRun *sarif_run_new(const cJSON *node);
void sarif_run_free(SarifRun *run);

/* Owns its strings. */
typedef struct {
    char *uri;     /* decoded, with no base applied; NULL when there is none */
    char *path;    /* with its bases applied, and no scheme */
    char *message; /* of a step */
    const cJSON *region;
    guint line;
} SarifPlace;

typedef struct {
    const char *rule_id, *level, *kind;
    const cJSON *rule;
    char *message;
    SarifPlace place;
    bool suppressed;
} SarifResult;

SarifResult sarif_result(const SarifRun *run, const cJSON *result);
void sarif_result_clear(SarifResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SarifResult, sarif_result_clear)

/* An array of SarifPlace: the result's code flows, further locations and related locations. */
GArray *sarif_steps(const SarifRun *run, const cJSON *result);

/* The result's suggested fixes as text, or NULL. */
char *sarif_fixes(const cJSON *result);

/* Why the run cannot be taken as complete, or NULL. */
char *sarif_run_failure(const cJSON *run);
