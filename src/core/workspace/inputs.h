/* Which files a request means: those that it names, and the pipeline's own that go with them. */
#pragma once

#include "core/pipeline/run.h"

#define VALIDATOR_OUTPUT "validator-output.json"

/* What the user asked for. Immutable once it is in use, and shared between threads. */
typedef struct {
    char *directory; /* a real path; relative paths start here */
    GPtrArray *paths;
    char *base, *head; /* may be NULL */
} Request;

Request *request_new(const char *directory);
Request *request_ref(Request *request);
void request_unref(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_unref)

typedef struct Inputs {
    Request *request;
    char *root;            /* of the project */
    GHashTable *documents; /* path -> Document, for each file that was read */
    GHashTable *listed;    /* directory -> its FileStamp when it was listed */
    GPtrArray *named;      /* the Documents that the request names */
    GPtrArray *states;     /* the slice's state first; others only if they were named */
    Document *repairs;     /* a repairer's output, or NULL */
    Document *newer_state; /* a slice that has appeared since this one was opened, or NULL */
    GPtrArray *runs;       /* those read so far; all of them, by id, after inputs_read_runs() */
    GHashTable *by_directory;
    const Run *named_run;         /* the first that the request names, or NULL */
    const struct Inputs *earlier; /* only while loading */
} Inputs;

/* `earlier` may be NULL. Files that have not changed since are not read again, and its slice stays open. */
void inputs_read(Inputs *inputs, Request *request, const Inputs *earlier);
void inputs_clear(Inputs *inputs);

void inputs_read_runs(Inputs *inputs);

/* The run whose ledger lies beside a state file, or NULL. */
const Run *inputs_run_of(Inputs *inputs, const Document *state);

/* The state files in a run's directory, in byte order. */
GPtrArray *inputs_states_in(Inputs *inputs, const char *directory);

/* The same, read afresh, for when loading is over. The result owns them. */
GPtrArray *states_in(const char *directory);
