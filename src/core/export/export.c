/* The table of exporters, and what several of them need. */
#include "core/export/export.h"

#include "core/base/strings.h"

enum { LAST_ID = 999 };

const Exporter EXPORTERS[] = {
    {"gate", "findings.json", "the confirmed findings, as the pipeline's gate takes them", export_gate},
    {"report", "review.md", "the pipeline's review report", export_report},
    {"packet", "packet.json", "a validator's packet, with you standing in", export_packet},
    {"call", "call.json", "that packet as the arguments of the validator tool call", export_call},
    {"sarif", "review.sarif", "every finding with its verdict, for another clone", export_sarif},
    {"markdown", "summary.md", "an English summary for a pull request", export_markdown},
    {0},
};

const Exporter *exporter_named(const char *name)
{
    const Exporter *exporter = EXPORTERS;
    while (exporter->name && g_ascii_strcasecmp(exporter->name, name) != 0)
        exporter++;
    return exporter->name ? exporter : NULL;
}

static void free_blocker(gpointer blocker)
{
    g_free(((Blocker *)blocker)->reason);
    g_free(blocker);
}

Export *export_make(Workspace *workspace, const Exporter *exporter, Decision decision)
{
    Export *export = g_new(Export, 1);
    *export = (Export){.workspace = workspace_ref(workspace),
                       .decision = decision,
                       .text = g_string_new(NULL),
                       .blockers = g_ptr_array_new_with_free_func(free_blocker),
                       .strings = g_string_chunk_new(4096)};
    if (workspace->store->unreadable)
        export_block(export, NULL, NULL, "the verdicts cannot be read: %s",
                     workspace->store->read_only->message);
    else
        exporter->write(export);
    if (export->blockers->len)
        g_string_truncate(export->text, 0);

    return export;
}

void export_free(Export *export)
{
    g_string_free(export->text, true);
    g_ptr_array_unref(export->blockers);
    g_string_chunk_free(export->strings);
    workspace_unref(export->workspace);
    g_free(export);
}

Blocker *export_block(Export *export, Finding *finding, Chain *chain, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Blocker blocker = {.finding = finding, .chain = chain, .reason = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_ptr_array_add(export->blockers, g_memdup2(&blocker, sizeof blocker));
    return export->blockers->pdata[export->blockers->len - 1];
}

char *blocker_name(const Blocker *blocker)
{
    if (!blocker->finding)
        return blocker->chain ? g_strconcat(blocker->chain->id, " ", NULL) : g_strdup("");
    const char *id = blocker->finding->id;
    g_autofree char *title = finding_title(blocker->finding);
    return g_strdup_printf("%s%s\"%s\" ", str_or(id, ""), id ? " " : "", title);
}

bool export_require_verdict(Export *export, Finding *finding)
{
    if (finding_is_open(finding))
        export_block(export, finding, NULL, "%s",
                     finding_is_stale(finding) ? "is stale: its code has changed since the verdict"
                     : finding->said_status    ? "has only its source's word, not a person's verdict"
                                               : "has no verdict");
    return !finding_is_open(finding);
}

static void require_fields(Export *export, Finding *finding, const GateFinding *fields, FieldDemand demand)
{
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    for (Field field = 0; field < FIELD_COUNT; field++) {
        bool lacks = field == FIELD_SEVERITY ? finding_severity(finding) == SEVERITY_UNKNOWN
                     : field == FIELD_FILE   ? str_blank(fields->file)
                     : field == FIELD_TASK
                         ? demand == FIELDS_FOR_GATE && str_blank(fields->task_id)
                         : FIELDS[field].required && str_blank(finding_text(finding, field));
        if (lacks)
            g_ptr_array_add(lacking, (char *)FIELDS[field].key);
    }
    g_autofree char *listed = lacking->len ? strings_list(lacking, FIELD_COUNT) : NULL;
    if (listed)
        export_block(export, finding, NULL, "lacks %s%s", listed,
                     finding->origin->is_cut ? " (the ledger cut it)" : "");
}

GateFinding export_fields(Export *export, Finding *finding, FieldDemand demand)
{
    Review *review = export->workspace->review;
    const char *path = finding_path(finding), *title = finding_text(finding, FIELD_TITLE);
    g_autofree char *derived = str_blank(title) ? finding_title(finding) : NULL;
    guint line = review_current_line(review, finding);
    GateFinding fields = {
        .id = finding->id,
        .severity = severity_name(finding_severity(finding)),
        .task_id = review_task(review, finding),
        .title = derived ? g_string_chunk_insert(export->strings, derived) : title,
        .file = path ? places_in_project(&review->places, path) : str_or(finding->said[FIELD_FILE], ""),
        .line = MAX(line, 1),
        .summary = str_or(finding_text(finding, FIELD_SUMMARY), ""),
        .failure_mode = finding_text(finding, FIELD_FAILURE),
        .evidence = finding_text(finding, FIELD_EVIDENCE),
        .recommendation = finding_text(finding, FIELD_RECOMMENDATION),
        .fix_validation = finding_text(finding, FIELD_VALIDATION),
        .diff_attributed = finding_is_attributed(finding),
    };
    if (demand != FIELDS_AS_THEY_ARE)
        require_fields(export, finding, &fields, demand);
    return fields;
}

static guint id_number(const char *id)
{
    return id && finding_id_is_valid(id) ? (guint)g_ascii_strtoull(id + 2, NULL, 10) + 1 : 0;
}

void export_assign_ids(Export *export, GArray *findings)
{
    /* Indexed by id_number(). An id that any loaded finding or repair has is never given to another. */
    bool known[LAST_ID + 2] = {[1] = true}, used[LAST_ID + 2] = {0};
    EACH (const Finding, finding, export->workspace->review->findings)
        known[id_number(finding->id)] = true;
    EACH (const Chain, chain, export->workspace->walk->chains)
        known[id_number(chain->id)] = true;
    guint next = LAST_ID + 1;
    while (!known[next])
        next--;
    for (guint i = 0; i < findings->len; i++) {
        GateFinding *finding = &g_array_index(findings, GateFinding, i);
        guint number = id_number(finding->id);
        for (guint tries = 0; (!number || used[number]) && tries <= LAST_ID; tries++) {
            next = next % (LAST_ID + 1) + 1;
            number = known[next] ? 0 : next;
        }
        if (!number || used[number]) {
            export_block(export, NULL, NULL, "ids end at F-999, which is too few for %u findings",
                         findings->len);
            return;
        }
        char id[16];
        g_snprintf(id, sizeof id, "F-%03u", number - 1);
        finding->id = g_string_chunk_insert(export->strings, id);
        used[number] = true;
    }
}

const char *export_verdict(Export *export, const GArray *findings)
{
    bool has_blocker = false, has_p2 = false;
    for (guint i = 0; i < findings->len; i++) {
        has_blocker |= STR_IN(g_array_index(findings, GateFinding, i).severity, "P0", "P1");
        has_p2 |= str_is(g_array_index(findings, GateFinding, i).severity, "P2");
    }
    if (has_blocker && export->decision == DECISION_PASS && !export->blockers->len) {
        export_block(export, NULL, NULL, "a confirmed P0 or P1 makes the verdict fail");
    } else if (!has_blocker && !export->decision && !export->blockers->len) {
        export_block(export, NULL, NULL, "no confirmed P0 or P1 is left, and only you can pass the slice")
            ->lifted_by = DECISION_PASS;
    }
    return export->blockers->len ? NULL
                                 : verdict_for(has_blocker || export->decision == DECISION_FAIL, has_p2);
}
