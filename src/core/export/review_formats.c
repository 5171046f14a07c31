/* The slice review's two outputs: the gate file and the report. */
#include "core/base/strings.h"
#include "core/export/export.h"
#include "core/export/markup.h"

static GArray *confirmed_findings(Export *export)
{
    GArray *confirmed = g_array_new(false, false, sizeof(GateFinding));
    EACH (Finding, finding, export->workspace->review->findings) {
        if (!finding_needs_triage(finding) || !export_require_verdict(export, finding) ||
            finding_status(finding) != STATUS_CONFIRMED)
            continue;
        GateFinding fields = export_fields(export, finding, FIELDS_FOR_GATE);
        g_array_append_val(confirmed, fields);
    }
    return confirmed;
}

static void append_piece(const GString *piece, gpointer text)
{
    g_string_append_len(text, piece->str, (gssize)piece->len);
}

void export_gate(Export *export)
{
    g_autoptr(GArray) confirmed = confirmed_findings(export);
    if (!export->blockers->len)
        gate_write(confirmed, append_piece, export->text);
}

static void write_place(GString *out, const GateFinding *finding)
{
    g_autofree char *place = g_strdup_printf("%s:%.0f", finding->file, finding->line);
    markup_code(out, place);
}

static void write_finding(GString *out, const GateFinding *finding, bool with_id)
{
    const char *values[FIELD_COUNT] = {[FIELD_TASK] = finding->task_id,
                                       [FIELD_SUMMARY] = finding->summary,
                                       [FIELD_FAILURE] = finding->failure_mode,
                                       [FIELD_EVIDENCE] = finding->evidence,
                                       [FIELD_RECOMMENDATION] = finding->recommendation,
                                       [FIELD_VALIDATION] = finding->fix_validation};
    g_string_append_printf(out, with_id ? "### %s - %s - " : "### %s - ", finding->severity, finding->id);
    markup_text(out, finding->title);
    for (const ReportLabel *label = REPORT_LABELS; label->text; label++) {
        g_string_append_printf(out, "\n- **%s:** ", label->text);
        if (label->field == FIELD_FILE)
            write_place(out, finding);
        markup_text(out, values[label->field]);
    }
    g_string_append(out, "\n\n");
}

static void write_question(Export *export, Finding *finding)
{
    GString *out = export->text;
    GateFinding fields = export_fields(export, finding, FIELDS_AS_THEY_ARE);
    g_string_append_printf(out, finding_severity(finding) == SEVERITY_UNKNOWN ? "- " : "- %s - ",
                           fields.severity);
    if (*fields.file && finding_line(finding)) {
        write_place(out, &fields);
        g_string_append_c(out, ' ');
    }
    const char *parts[] = {finding_text(finding, FIELD_TITLE), fields.failure_mode, finding_note(finding)};
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (!str_blank(parts[i]))
            g_string_append_printf(text, "%s%s", text->len ? " — " : "", parts[i]);
    markup_text(out, text->len ? text->str : fields.title);
    g_string_append_c(out, '\n');
}

void export_report(Export *export)
{
    const Slice *slice = export->workspace->slice;
    bool closed = slice && slice_has_passed(slice),
         newer_form = slice && slice->state->dialect->has_review_cycle;
    g_autoptr(GArray) confirmed = confirmed_findings(export);
    if (newer_form)
        export_assign_ids(export, confirmed);
    const char *verdict = newer_form ? export_verdict(export, confirmed) : NULL;
    if (export->blockers->len)
        return;

    GString *out = export->text;
    if (!closed)
        g_string_append(out, "guarantee_level: reduced_standalone\nvalidator_status: not_run (sem "
                             "validator-closed)\nscope: standalone\n\n");
    g_string_append(out, "## Findings\n\n");
    g_autoptr(GPtrArray) sorted = gate_sort(confirmed);
    EACH (const GateFinding, finding, sorted)
        write_finding(out, finding, newer_form);
    g_string_append_printf(out, "%s---\n\n## Perguntas Abertas ou Suposições\n",
                           sorted->len ? "" : "Nenhum finding confirmado.\n\n");
    guint counts[STATUS_COUNT] = {0};
    EACH (Finding, finding, export->workspace->review->findings) {
        counts[finding_status(finding)] += finding_needs_triage(finding);
        if (finding_needs_triage(finding) && finding_status(finding) == STATUS_NEEDS_EVIDENCE)
            write_question(export, finding);
    }
    g_string_append_printf(out,
                           "%s\n---\n\n## Resumo da Slice\nTriagem feita por uma pessoa. Confirmados: %u. "
                           "Refutados e descartados: %u. Em aberto: %u.\n",
                           counts[STATUS_NEEDS_EVIDENCE] ? "" : "Nenhuma.\n", counts[STATUS_CONFIRMED],
                           counts[STATUS_REFUTED], counts[STATUS_NEEDS_EVIDENCE]);
    /* A review with a reduced guarantee never claims a pass. */
    if (verdict && (closed || g_str_equal(verdict, "fail")))
        g_string_append_printf(out, "\n**Veredito:** %s\n", verdict);
}
