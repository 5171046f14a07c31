/* A stand-in for the pipeline, which writes ledgers and state files as it does. The demo and the tests drive
 * it. After the first failure every call does nothing, and `error` says why. */
#pragma once

#include "core/git/repo.h"
#include "core/json/json.h"

typedef struct {
    char *root;
    Instant now; /* the time that it writes down; zero for the real one */
    GError *error;
} MockProject;

typedef struct {
    MockProject *project;
    char *id;
    char *state_path;
    const char *prefix;
    ObjectId base;
    cJSON *ledger, *state;
} MockRun;

/* Makes an empty repository that no setting of the user's affects. */
MockProject *mock_project_new(const char *root);
void mock_project_free(MockProject *project);

void mock_write(MockProject *project, const char *path, GBytes *bytes);
void mock_git(MockProject *project, const char *const *arguments);
#define MOCK_GIT(project, ...) mock_git(project, (const char *const[]){__VA_ARGS__, NULL})
void mock_commit(MockProject *project, const char *message);

/* `version` decides between atlas-workflow and Talos. With `holder`, the run is refused for its lock. */
MockRun *mock_preflight(MockProject *project, const char *id, const char *version, const MockRun *holder);
void mock_run_free(MockRun *run);

void mock_start(MockRun *run);
void mock_checkpoint(MockRun *run, const char *event);

/* Ends the execution phase, with "complete" or "abort". */
void mock_end(MockRun *run, const char *action);

/* Writes a valid v1 state for the repository as it is. `members` (may be NULL) go over the earlier ones. */
void mock_write_state(MockRun *run, const cJSON *members);

void mock_validator_start(MockRun *run);
void mock_validator_complete(MockRun *run, const cJSON *packet);
void mock_repair_start(MockRun *run);
void mock_repair_complete(MockRun *run);

/* Merges JSON, written with ' for ", into the ledger and saves it. */
void mock_patch(MockRun *run, const char *format, ...) G_GNUC_PRINTF(2, 3);
