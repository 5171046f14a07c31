/* What every module shares: GLib, the error convention and the stated limits. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* A function that can fail takes a GError last and returns false or NULL. Its message is ready to show. */
#define COLDREAD_ERROR g_quark_from_static_string("coldread-error")

/* The values are the exit statuses. */
typedef enum {
    ERROR_REFUSED = 1,    /* the input is faulty, or the answer is no */
    ERROR_CANNOT_RUN = 2, /* something that the job needs is missing */
} ErrorCode;

/* Sets `error` and returns false, so that a failure is one statement. */
bool fail(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

enum {
    MEBIBYTE = 1 << 20,
    LIMIT_INPUT_BYTES = 256 * MEBIBYTE,  /* one state, ledger or findings file */
    LIMIT_SOURCE_BYTES = 64 * MEBIBYTE,  /* one file of the repository */
    LIMIT_DOCUMENT_BYTES = 4 * MEBIBYTE, /* a plan, PRD, backlog or sprint file */
    LIMIT_JSON_DEPTH = 512,
    LIMIT_JSON_VALUES = 12 * 1000 * 1000,
    LIMIT_FINDINGS = 500 * 1000,
    LIMIT_FAULTS = 100 * 1000,       /* that one check lists */
    LIMIT_LINE_BYTES = 2 * MEBIBYTE, /* of one line on screen */
};

/* Loops over a GPtrArray, which may be NULL: EACH (Finding, finding, findings) { ... } */
/* NOLINTBEGIN(bugprone-macro-parentheses): `Type` and `item` form a declaration. */
#define EACH(Type, item, array)                                                                              \
    for (Type **item##_at = (Type **)each_array(array), **item##_end = (Type **)each_end(item##_at),         \
              *item = (item##_at = (Type **)each_begin(item##_at), NULL);                                    \
         item##_at != item##_end && (item = *item##_at, true); item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* EACH evaluates its array once, and holds it in the cursor until that is set. */
static inline const void *each_array(const GPtrArray *array)
{
    return array && array->len ? array : NULL;
}

static inline gpointer *each_begin(const void *array)
{
    return array ? ((const GPtrArray *)array)->pdata : NULL;
}

static inline gpointer *each_end(const void *array)
{
    return array ? each_begin(array) + ((const GPtrArray *)array)->len : NULL;
}
