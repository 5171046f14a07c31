/* A finding: what its source said, and over that whatever a person has said since. */
#pragma once

#include "core/git/diff.h"
#include "core/pipeline/document.h"
#include "core/store/store.h"

typedef enum {
    STATUS_UNTRIAGED,
    STATUS_CONFIRMED,
    STATUS_REFUTED,
    STATUS_NEEDS_EVIDENCE,
    STATUS_COUNT
} Status;

extern const char *const STATUS_NAMES[STATUS_COUNT];

/* The index in `names` of `text`, in any letter case and with - or a space for _. Else -1. */
int status_parse(const char *text, const char *const names[STATUS_COUNT]);

typedef enum {
    FIELD_SEVERITY,
    FIELD_TITLE,
    FIELD_FILE,
    FIELD_LINE,
    FIELD_TASK,
    FIELD_SUMMARY,
    FIELD_FAILURE,
    FIELD_EVIDENCE,
    FIELD_RECOMMENDATION,
    FIELD_VALIDATION,
    FIELD_ATTRIBUTED,
    FIELD_COUNT,
} Field;

typedef struct {
    const char *key; /* in the pipeline's files, and in the store */
    const char *label;
    bool required; /* by the gate, unless it can be derived */
} FieldInfo;

extern const FieldInfo FIELDS[FIELD_COUNT];

/* Why `text` cannot be that field's value, or NULL. */
const char *field_complaint(Field field, const char *text);

/* The names under which the store holds a person's word, beside the fields' keys. */
#define SET_STATUS "status"
#define SET_NOTE "note"
#define SET_ADDED "added"
#define SET_MERGED "merged_into"

typedef enum {
    ORIGIN_VALIDATOR, /* a packet of the slice's run */
    ORIGIN_REVIEW,    /* the run's review cycle */
    ORIGIN_FILE,      /* a gate file, a report, or a packet with no slice */
    ORIGIN_SARIF,
    ORIGIN_PERSON,
    ORIGIN_GONE, /* judged once, and no longer reported */
} OriginKind;

typedef struct {
    OriginKind kind;
    const char *tool;
    const char *scope;  /* verdicts of this scope that match no finding are listed as gone */
    Document *document; /* NULL for a person's findings and gone ones */
    const cJSON *root;  /* the packet, or the SARIF run */
    int attempt;        /* of the validator */
    bool is_cut;        /* the ledger shortened its text */
    Diff *diff;         /* the change that its findings are about; NULL with no repository */
    bool predates_diff; /* a repair has since changed the files, and their earlier content is unknown */
    struct SarifRun *sarif;
} Origin;

typedef enum { REACH_UNMEASURED, REACH_OUTSIDE, REACH_NEAR_CHANGE, REACH_ON_CHANGE } Reach;

typedef struct Finding {
    const Origin *origin;
    const cJSON *node; /* NULL unless it came from JSON */
    const char *id, *rule, *said_note;
    const char *said[FIELD_COUNT];
    struct Finding *earlier; /* as the first validator worded it, when the second repeats it */
    guint index, said_line, extra_lines, column;
    Status said_status;
    bool said_stale;     /* the source's verdict was about other code */
    bool is_informative; /* it needs no triage */
    bool is_recorded;    /* it is in the first packet that the ledger had */

    const char *path; /* in the repository; NULL when it cannot be placed */
    guint line;
    bool is_deleted; /* since the scan; `line` is then the nearest that is left */
    Reach reach;

    Key key, family; /* empty until review_key() is first asked */
    guint twins, rank, ranks;
    Subject *subject;
    guint64 flagged;       /* digest of the flagged lines as they are now, once it has a subject */
    const Anchor *doubted; /* an anchor that only half fits */
    char line_text[12];
} Finding;

/* Whether its key rests on a run, and not on the code. */
static inline bool finding_is_of_run(const Finding *finding)
{
    return finding->origin->kind <= ORIGIN_REVIEW;
}

static inline bool finding_rests_on_code(const Finding *finding)
{
    return finding->origin->kind == ORIGIN_FILE || finding->origin->kind == ORIGIN_SARIF;
}

/* The source's own value, or NULL. */
const char *finding_said(Finding *finding, Field field);

/* A person's edit, else the source's value, else NULL. */
const char *finding_text(Finding *finding, Field field);

/* Never NULL: the title, or whatever text can stand for one. */
const char *finding_headline(Finding *finding);

/* The headline as one short line. */
char *finding_title(Finding *finding);

/* 0 to 3, or SEVERITY_UNKNOWN. */
enum { SEVERITY_UNKNOWN = 4 };
int finding_severity(Finding *finding);
const char *severity_name(int severity);

const char *finding_path(const Finding *finding);
guint finding_line(const Finding *finding);

/* "path:line", with the path as written if it cannot be placed. */
char *finding_place(Finding *finding);

Status finding_status(const Finding *finding);
bool finding_is_by_person(const Finding *finding);
bool finding_is_stale(const Finding *finding);
const char *finding_note(const Finding *finding);
bool finding_is_attributed(Finding *finding);

/* Whether it counts at all: it is not gone, merged or merely informative. */
bool finding_needs_triage(const Finding *finding);

/* Whether it counts, and has no person's verdict that still stands. */
bool finding_is_open(const Finding *finding);
