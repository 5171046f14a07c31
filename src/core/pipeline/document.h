/* One input file as it was read, and what kind of file its content makes it. Immutable and shared. */
#pragma once

#include "core/base/digest.h"
#include "core/base/file.h"
#include "core/json/json.h"

typedef enum {
    DOCUMENT_UNKNOWN, /* too broken to tell */
    DOCUMENT_STATE,
    DOCUMENT_LEDGER,
    DOCUMENT_PACKET,
    DOCUMENT_GATE,
    DOCUMENT_REPAIRS,
    DOCUMENT_SARIF,
    DOCUMENT_REPORT, /* the Markdown review report */
} DocumentKind;

typedef struct {
    char *path; /* absolute; "-" for standard input */
    char *name; /* for messages */
    FileStamp stamp;
    DocumentKind kind;
    GError *error;   /* it could not be read at all */
    JsonDoc *json;   /* the file as it is; NULL with `error` */
    JsonDoc *shown;  /* the same, or the last whole version of a file that has since broken */
    gpointer digest; /* read through document_digest() */
} Document;

/* Standard input and the shell's <(command) are pipes that the user chose. Any other pipe is refused. */
bool document_is_stream(const char *path);

GBytes *document_read_bytes(const char *path, const char *name, GError **error);

/* Never fails. `earlier` is the same file as last read, or NULL; it is reused if the file has not changed. */
Document *document_read(const char *path, const char *name, Document *earlier);
Document *document_from_bytes(const char *path, const char *name, GBytes *bytes);
Document *document_ref(Document *document);
void document_unref(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_unref)

/* The tree to show. NULL when nothing was readable. */
const cJSON *document_root(const Document *document);

/* The same, or in the arguments of a tool call, the packet that they hold. */
const cJSON *document_packet(const Document *document);
/* Whether `shown` is an older version than the file. */
bool document_is_held(const Document *document);

/* The syntax fault, unless files of this kind may have it (a report is not JSON; SARIF may have a BOM). */
const JsonFault *document_fault(const Document *document);

/* "name:line:column: what is wrong", or NULL when nothing is. */
char *document_complaint(const Document *document);

const char *document_digest(Document *document);

/* The directory that holds .atlas/state or .talos/state above `path`, or NULL. */
char *project_root_of(const char *path);
