/* What a check found: violations, warnings, and rules that it could not or does not check. */
#pragma once

#include "core/pipeline/document.h"
#include "core/pipeline/rules.h"

typedef struct {
    RuleId rule;
    Level level;
    char *message;
    const char *hint;
    Document *document; /* borrowed */
    const cJSON *node;  /* the faulty value, or the object that lacks `key`; NULL for the file as a whole */
    const char *key;
    gsize offset;
} Item;

typedef struct {
    GPtrArray *items[LEVEL_COUNT];
    GHashTable *by_node;
    Item unlisted;   /* stands for each item past the limit */
    bool incomplete; /* a rule that applies could not be checked */
    bool pending;    /* git has yet to answer */
} Report;

Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Where an item points. With `key`, at that member of `node`, or at `node` if it is absent. */
typedef struct {
    Document *document;
    const cJSON *node;
    const char *key;
} Place;

/* The result is for giving the item a more particular hint. */
Item *report_add(Report *report, RuleId rule, Place place, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* "<what> must be <wanted>, but it is <the value>", with a hint if the key or the value is only misspelt. */
Item *report_value(Report *report, RuleId rule, Place place, const char *what, const char *wanted);

typedef enum { SKIP_NEVER_APPLIES, SKIP_COULD_NOT } SkipReason;

void report_skip(Report *report, RuleId rule, Document *document, SkipReason reason, const char *why);

/* Reports a file that cannot be read or parsed. True if its tree is whole and current, and so worth checking.
 */
bool report_syntax(Report *report, Document *document);

bool report_ok(const Report *report);

/* 0, 1 or 2, as `coldread check` exits. */
int report_status(const Report *report);

/* The items that point at `node` or at one of its members, or NULL. */
const GPtrArray *report_about(const Report *report, const cJSON *node);

char *item_pointer(const Item *item);
JsonPosition item_position(const Item *item);
