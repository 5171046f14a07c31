/* Handing a review back: to the pipeline, to another clone, or to people. */
#pragma once

#include "core/pipeline/gate.h"
#include "core/workspace/workspace.h"

/* What the person says of the slice as a whole. Only they can pass it. */
typedef enum { DECISION_NONE, DECISION_PASS, DECISION_FAIL } Decision;

typedef struct {
    Finding *finding; /* what to go to; both may be NULL */
    Chain *chain;
    char *reason;
    Decision lifted_by; /* what the person could say to lift it */
} Blocker;

typedef struct {
    Workspace *workspace;
    Decision decision;
    GString *text; /* empty when there are blockers */
    GPtrArray *blockers;

    GStringChunk *strings;
} Export;

typedef struct {
    const char *name;
    const char *file_name; /* a suggestion */
    const char *purpose;
    void (*write)(Export *export);
} Exporter;

/* Ends with one that has no name. */
extern const Exporter EXPORTERS[];

const Exporter *exporter_named(const char *name);

/* The workspace needs its review, git's listings, its checks and its runs. */
Export *export_make(Workspace *workspace, const Exporter *exporter, Decision decision);
void export_free(Export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_free)

/* Replaces the file atomically, unless it is an input or the pipeline's, or would stall a run. */
bool export_save(const Export *export, const char *path, GError **error);

/* What the blocker is about, with a space after it so that its reason can follow; or "". */
char *blocker_name(const Blocker *blocker);

/* For exporters. */
void export_gate(Export *export);
void export_report(Export *export);
void export_packet(Export *export);
void export_call(Export *export);
void export_sarif(Export *export);
void export_markdown(Export *export);

Blocker *export_block(Export *export, Finding *finding, Chain *chain, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Blocks unless a person's verdict stands on it. Returns whether one does. */
bool export_require_verdict(Export *export, Finding *finding);

/* The finding in the gate's terms. It blocks on whatever `demand` asks for and the finding lacks. */
typedef enum { FIELDS_AS_THEY_ARE, FIELDS_FOR_PACKET, FIELDS_FOR_GATE } FieldDemand;
GateFinding export_fields(Export *export, Finding *finding, FieldDemand demand);

/* Gives each of an array of GateFinding a valid id of its own, keeping those that it can. */
void export_assign_ids(Export *export, GArray *findings);

/* The verdict for these findings, or NULL after blocking because nobody has said "pass", or cannot. */
const char *export_verdict(Export *export, const GArray *findings);
