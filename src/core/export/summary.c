/* An English summary of the review, for a pull request. */
#include "core/base/strings.h"
#include "core/export/export.h"
#include "core/export/markup.h"
#include "core/review/query.h"

enum { EXCERPT_MARGIN = 2, EXCERPT_LINE_BYTES = 200 };

/* Only a person's verdict that still stands takes a finding out of "not triaged". */
static Status standing_status(const Finding *finding)
{
    return finding_is_open(finding) ? STATUS_UNTRIAGED : finding_status(finding);
}

static void write_bullet(GString *out, const char *label, const char *text)
{
    if (str_blank(text))
        return;
    g_string_append_printf(out, "- **%s:** ", label);
    markup_text(out, text);
    g_string_append_c(out, '\n');
}

static char *excerpt_of(Review *review, const Finding *finding)
{
    const char *path = finding_path(finding);
    Diff *diff = finding->origin->diff;
    guint flagged = finding_line(finding);
    g_autoptr(Content) content = path && diff ? review_content_in(review, diff, path) : NULL;
    if (!content || !flagged || flagged > content->lines || finding->origin->predates_diff)
        return NULL;
    GString *lines = g_string_new(NULL);
    for (guint number = MAX(flagged, EXCERPT_MARGIN + 1) - EXCERPT_MARGIN;
         number <= MIN(flagged + EXCERPT_MARGIN, content->lines); number++) {
        Line line = content_line(content, number);
        g_autoptr(GString) code = g_string_new_len(line.text, MIN(line.end - line.text, EXCERPT_LINE_BYTES));
        g_string_replace(code, "\t", "    ", 0);
        g_autofree char *printable = str_printable(g_strchomp(code->str));
        g_string_append_printf(lines, "%c %4u  %s\n", number == flagged ? '>' : ' ', number, printable);
    }
    return g_string_free(lines, false);
}

static GHashTable *read_excerpts(Review *review)
{
    GHashTable *excerpts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) names = review_reading_order(review, review->by_file);
    EACH (const char, name, names)
        EACH (Finding, finding, review_in_file(review, name))
            if (standing_status(finding) == STATUS_CONFIRMED ||
                standing_status(finding) == STATUS_NEEDS_EVIDENCE)
                g_hash_table_insert(excerpts, finding, excerpt_of(review, finding));
    return excerpts;
}

static void write_heading(GString *out, const char *start, Finding *finding)
{
    g_autofree char *title = finding_title(finding);
    g_autofree char *named = g_strjoin(" ", severity_name(finding_severity(finding)),
                                       str_or(finding->id, str_or(finding->rule, "")), title, NULL);
    markup_text(g_string_append(out, start), named);
}

static void write_in_full(GString *out, Finding *finding)
{
    g_autofree char *place = finding_place(finding);
    write_heading(out, "\n#### ", finding);
    markup_code(g_string_append(out, "\n\n- **Where:** "), place);
    g_string_append(out, finding_is_attributed(finding) ? "\n" : " (older than this change)\n");
    for (Field field = FIELD_SUMMARY; field <= FIELD_VALIDATION; field++)
        write_bullet(out, FIELDS[field].label, finding_text(finding, field));
    write_bullet(out, "Note", finding_note(finding));
}

static void write_in_brief(GString *out, Finding *finding)
{
    g_autofree char *place = finding_place(finding);
    write_heading(out, "- ", finding);
    markup_code(g_string_append(out, ", at "), place);
    if (finding_is_open(finding) && finding_status(finding))
        g_string_append_printf(out, " (%s %s)", finding_is_stale(finding) ? "stale: was" : "its source says",
                               STATUS_NAMES[finding_status(finding)]);
    markup_text(g_string_append(out, finding_note(finding) ? ": " : ""), finding_note(finding));
    g_string_append_c(out, '\n');
}

static void write_repairs(GString *out, Walk *walk)
{
    if (walk->chains->len || walk->unclaimed->len)
        g_string_append(out, "\n### Repairs\n");
    EACH (Chain, chain, walk->chains) {
        Word word = walk_word(walk, chain);
        if (!chain->entry && !chain_is_blocker(chain) && !word.status)
            continue;
        walk_weigh(walk, chain);
        markup_text(g_string_append(out, "\n#### Repair of "), chain->id);
        g_string_append_printf(out, "\n\n- **A person says:** %s%s\n",
                               word.status ? REPAIR_STATUS_NAMES[word.status] : "nothing yet",
                               word.stale ? " (stale: the files have changed since)" : "");
        write_bullet(out, "Note", word.note);
        for (LinkKind kind = 0; kind < LINK_COUNT; kind++) {
            g_autofree char *label =
                g_strdup_printf("%s (%s)", LINK_NAMES[kind], LINK_STATE_NAMES[chain->links[kind].state]);
            write_bullet(out, label, chain->links[kind].text);
        }
    }
    for (guint i = 0; i < walk->unclaimed->len; i++) {
        markup_code(g_string_append(out, i ? ", " : "\n**Changed, but claimed by no repair:** "),
                    g_array_index(walk->unclaimed, Unclaimed, i).change->path);
        g_string_append(out, i + 1 == walk->unclaimed->len ? "\n" : "");
    }
    write_bullet(g_string_append(out, walk->residual_risk ? "\n" : ""), "Residual risk, says the agent",
                 walk->residual_risk);
}

void export_markdown(Export *export)
{
    static const struct {
        Status status;
        const char *heading;
        void (*write)(GString *, Finding *);
    } sections[] = {{STATUS_CONFIRMED, "Confirmed", write_in_full},
                    {STATUS_NEEDS_EVIDENCE, "Needs evidence", write_in_full},
                    {STATUS_REFUTED, "Refuted", write_in_brief},
                    {STATUS_UNTRIAGED, "Not triaged", write_in_brief}};
    const Workspace *workspace = export->workspace;
    GString *out = export->text;
    g_autoptr(GPtrArray) findings = query_findings(workspace->review, NULL, ORDER_SEVERITY);
    g_autoptr(GHashTable) excerpts = read_excerpts(workspace->review);
    guint counts[STATUS_COUNT] = {0};
    EACH (const Finding, finding, findings)
        counts[standing_status(finding)] += finding_needs_triage(finding);
    g_autofree char *subject =
        workspace->slice ? g_strdup_printf("%s / %s", workspace->slice->run_id, workspace->slice->name)
                         : g_strdup(str_or(workspace->range, "findings"));
    markup_text(g_string_append(out, "## Review of "), subject);
    g_string_append_printf(out, "\n\n%u confirmed, %u refuted, %u needing evidence, %u not triaged.\n",
                           counts[STATUS_CONFIRMED], counts[STATUS_REFUTED], counts[STATUS_NEEDS_EVIDENCE],
                           counts[STATUS_UNTRIAGED]);
    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (counts[sections[i].status])
            g_string_append_printf(out, "\n### %s\n%s", sections[i].heading,
                                   sections[i].write == write_in_brief ? "\n" : "");
        EACH (Finding, finding, findings) {
            if (!finding_needs_triage(finding) || standing_status(finding) != sections[i].status)
                continue;
            sections[i].write(out, finding);
            if (g_hash_table_lookup(excerpts, finding))
                markup_block(g_string_append_c(out, '\n'), g_hash_table_lookup(excerpts, finding));
        }
    }
    write_repairs(out, workspace->walk);
}
