#include "core/review/query.h"

typedef enum { ON_TEXT, ON_STATUS, ON_SEVERITY, ON_FILE, ON_TASK, ON_RULE, ON_TRAIT, ON_COUNT } Aspect;
typedef enum { IS_OPEN, IS_CHANGED, IS_STALE, IS_GONE, IS_NOTED, IS_OLDER } Trait;

static const struct {
    const char *prefix;
    const char *const *choices; /* NULL for free text */
} ASPECTS[ON_COUNT] = {
    [ON_TEXT] = {.prefix = "text:"},
    [ON_STATUS] = {.prefix = "status:",
                   .choices =
                       (const char *const[]){"untriaged", "confirmed", "refuted", "needs_evidence", NULL}},
    [ON_SEVERITY] = {.prefix = "severity:", .choices = (const char *const[]){"p0", "p1", "p2", "p3", NULL}},
    [ON_FILE] = {.prefix = "file:"},
    [ON_TASK] = {.prefix = "task:"},
    [ON_RULE] = {.prefix = "rule:"},
    [ON_TRAIT] = {.prefix = "is:",
                  .choices =
                      (const char *const[]){"open", "changed", "stale", "gone", "noted", "older", NULL}},
};

typedef struct {
    Aspect aspect;
    bool negated;
    unsigned chosen; /* a bit for each choice */
    GPtrArray *needles;
} Term;

struct Filter {
    GPtrArray *terms;
};

static void free_term(gpointer term)
{
    g_ptr_array_unref(((Term *)term)->needles);
    g_free(term);
}

static bool add_value(Term *term, const char *value, GError **error)
{
    const char *const *choices = ASPECTS[term->aspect].choices;
    if (!choices) {
        g_ptr_array_add(term->needles, needle_new(value));
        return true;
    }
    unsigned matching = 0;
    for (unsigned i = 0; choices[i]; i++)
        matching |= (unsigned)(g_ascii_strncasecmp(choices[i], value, strlen(value)) == 0) << i;
    term->chosen |= matching;
    g_autofree char *listed = g_strjoinv(", ", (char **)choices);
    return matching || fail(error, ERROR_REFUSED, "%s takes %s", ASPECTS[term->aspect].prefix, listed);
}

static bool add_term(Filter *filter, const char *word, GError **error)
{
    Term term = {.negated = word[0] == '-' && word[1],
                 .needles = g_ptr_array_new_with_free_func((GDestroyNotify)needle_free)};
    word += term.negated;
    Aspect aspect = 0;
    while (aspect < ON_COUNT && !g_str_has_prefix(word, ASPECTS[aspect].prefix))
        aspect++;
    bool bare_severity = g_regex_match_simple("^p[0-3](,p[0-3])*$", word, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    term.aspect = aspect < ON_COUNT ? aspect : bare_severity ? ON_SEVERITY : ON_TEXT;
    g_auto(GStrv) values = g_strsplit(word + (aspect < ON_COUNT ? strlen(ASPECTS[aspect].prefix) : 0), ",",
                                      term.aspect == ON_TEXT ? 1 : -1);
    bool valid = true;
    for (char **value = values; valid && *value; value++)
        valid = !**value || add_value(&term, *value, error);
    if (term.chosen || term.needles->len)
        g_ptr_array_add(filter->terms, g_memdup2(&term, sizeof term));
    else
        g_ptr_array_unref(term.needles);
    return valid;
}

Filter *filter_parse(const char *query, GError **error)
{
    g_autoptr(Filter) filter = g_new(Filter, 1);
    filter->terms = g_ptr_array_new_with_free_func(free_term);
    g_auto(GStrv) words = g_strsplit(query, " ", -1);
    for (char **word = words; *word; word++)
        if (!add_term(filter, *word, error))
            return NULL;
    return g_steal_pointer(&filter);
}

void filter_free(Filter *filter)
{
    g_ptr_array_unref(filter->terms);
    g_free(filter);
}

bool finding_mentions(Finding *finding, const Needle *needle)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (field != FIELD_LINE && field != FIELD_ATTRIBUTED &&
            needle_in(needle, finding_text(finding, field)))
            return true;
    return needle_in(needle, finding->id) || needle_in(needle, finding->rule) ||
           needle_in(needle, finding_note(finding));
}

static bool has_trait(Finding *finding, Trait trait)
{
    switch (trait) {
    case IS_OPEN: return finding_is_open(finding);
    case IS_CHANGED: return finding_reach(finding) == REACH_ON_CHANGE;
    case IS_STALE: return finding_is_stale(finding);
    case IS_GONE: return finding->origin->kind == ORIGIN_GONE;
    case IS_NOTED: return finding_note(finding) != NULL;
    default: return !finding_is_attributed(finding);
    }
}

static bool term_holds(const Term *term, Review *review, Finding *finding)
{
    if (term->aspect == ON_STATUS || term->aspect == ON_SEVERITY)
        return term->chosen &
               1U << (term->aspect == ON_STATUS ? (int)finding_status(finding) : finding_severity(finding));
    for (Trait trait = 0; term->chosen >> trait; trait++)
        if (term->chosen & 1U << trait && has_trait(finding, trait))
            return true;
    Order order = term->aspect == ON_FILE ? ORDER_FILE : term->aspect == ON_TASK ? ORDER_TASK : ORDER_RULE;
    EACH (const Needle, needle, term->needles)
        if (term->aspect == ON_TEXT ? finding_mentions(finding, needle)
                                    : needle_in(needle, order_group(order, review, finding)))
            return true;
    return false;
}

static bool filter_matches(const Filter *filter, Review *review, Finding *finding)
{
    EACH (const Term, term, filter->terms)
        if (term_holds(term, review, finding) == term->negated)
            return false;
    return true;
}

bool filter_needs_reach(const Filter *filter)
{
    EACH (const Term, term, filter->terms)
        if (term->aspect == ON_TRAIT && term->chosen & 1U << IS_CHANGED)
            return true;
    return false;
}

const char *const ORDER_NAMES[ORDER_COUNT] = {"severity", "file", "status", "task", "rule", "input"};

const char *order_group(Order order, Review *review, Finding *finding)
{
    switch (order) {
    case ORDER_SEVERITY: return severity_name(finding_severity(finding));
    case ORDER_FILE: return str_or(finding_path(finding), str_or(finding->said[FIELD_FILE], "(no file)"));
    case ORDER_STATUS: return STATUS_NAMES[finding_status(finding)];
    case ORDER_TASK: return str_or(review_task(review, finding), "(no task)");
    case ORDER_RULE: return str_or(finding->rule, "(no rule)");
    default: return finding->origin->document ? finding->origin->document->name : finding->origin->tool;
    }
}

static int by_line(gconstpointer a, gconstpointer b)
{
    guint first = finding_line(*(const Finding *const *)a), second = finding_line(*(const Finding *const *)b);
    return (first > second) - (first < second);
}

static int by_status_name(gconstpointer a, gconstpointer b)
{
    return status_parse(*(const char *const *)a, STATUS_NAMES) -
           status_parse(*(const char *const *)b, STATUS_NAMES);
}

GPtrArray *query_findings(Review *review, const Filter *filter, Order order)
{
    g_autoptr(GHashTable) groups = groups_new();
    GPtrArray *gone = g_ptr_array_new(), *chosen = g_ptr_array_new();
    EACH (Finding, finding, review->findings)
        if (!filter || filter_matches(filter, review, finding))
            g_ptr_array_add(finding->origin->kind == ORIGIN_GONE ? gone
                            : order == ORDER_INPUT               ? chosen
                                                   : groups_get(groups, order_group(order, review, finding)),
                            finding);
    g_autoptr(GPtrArray) names = set_difference(groups, NULL);
    if (order == ORDER_STATUS)
        g_ptr_array_sort(names, by_status_name);
    EACH (const char, name, names) {
        GPtrArray *group = g_hash_table_lookup(groups, name);
        if (order == ORDER_FILE)
            g_ptr_array_sort(group, by_line);
        g_ptr_array_extend(chosen, group, NULL, NULL);
    }
    g_ptr_array_extend_and_steal(chosen, gone);
    return chosen;
}
