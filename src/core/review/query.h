/* Choosing and ordering findings for a list. */
#pragma once

#include "core/base/strings.h"
#include "core/review/review.h"

/* Words that must all hold: text, or status:, severity:, file:, task:, rule: or is: with values between
 * commas. A leading - negates one. */
typedef struct Filter Filter;

Filter *filter_parse(const char *query, GError **error);
void filter_free(Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)

/* Whether it asks which findings are on changed lines, for which review_measure() should finish first. */
bool filter_needs_reach(const Filter *filter);

/* Whether any of the finding's text has the needle. */
bool finding_mentions(Finding *finding, const Needle *needle);

typedef enum {
    ORDER_SEVERITY,
    ORDER_FILE,
    ORDER_STATUS,
    ORDER_TASK,
    ORDER_RULE,
    ORDER_INPUT,
    ORDER_COUNT
} Order;

extern const char *const ORDER_NAMES[ORDER_COUNT];

/* The name of the finding's group under that order. */
const char *order_group(Order order, Review *review, Finding *finding);

/* The findings that match `filter` (which may be NULL), by group and then input order; by line within a file.
 * Gone ones come last. */
GPtrArray *query_findings(Review *review, const Filter *filter, Order order);
