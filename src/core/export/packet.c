/* A person's verdicts as a validator's packet. An accepted packet cannot be taken back, so doubt blocks it.
 */
#include "core/base/strings.h"
#include "core/export/export.h"

typedef struct {
    const char *file;
    guint line;
    const char *text;
} Remark;

typedef struct {
    Export *export;
    Walk *walk;
    const Run *slot_run; /* if a validator slot is open for this slice */
    int attempt;
    GArray *findings;                  /* GateFinding */
    GArray *observations, *violations; /* Remark */
    GPtrArray *repaired;               /* ids */
    GPtrArray *doubted;                /* P0s and P1s that are neither refuted nor verified */
} Packet;

static void packet_clear(Packet *packet)
{
    g_array_unref(packet->findings);
    g_array_unref(packet->observations);
    g_array_unref(packet->violations);
    g_ptr_array_unref(packet->repaired);
    g_ptr_array_unref(packet->doubted);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packet, packet_clear)

static void observe(Packet *packet, Finding *finding, const char *what, const char *note)
{
    GateFinding fields = export_fields(packet->export, finding, FIELDS_AS_THEY_ARE);
    g_autofree char *text =
        g_strdup_printf("%s%s%s: %s%s%s", str_or(finding->id, ""), finding->id ? " " : "", what,
                        str_or(fields.failure_mode, fields.title), note ? " Note: " : "", str_or(note, ""));
    g_array_append_vals(packet->observations,
                        &(Remark){.file = fields.file,
                                  .line = (guint)fields.line,
                                  .text = g_string_chunk_insert(packet->export->strings, text)},
                        1);
}

static void add_finding(Packet *packet, Finding *finding, bool keeps_id)
{
    GateFinding fields = export_fields(packet->export, finding, FIELDS_FOR_PACKET);
    fields.id = keeps_id ? fields.id : NULL;
    g_array_append_val(packet->findings, fields);
}

static void take_verdict(Packet *packet, Finding *finding, bool keeps_id)
{
    if (!finding_needs_triage(finding) || !export_require_verdict(packet->export, finding))
        return;
    if (finding_status(finding) == STATUS_CONFIRMED)
        add_finding(packet, finding, keeps_id);
    if (finding_status(finding) == STATUS_NEEDS_EVIDENCE)
        observe(packet, finding, "needs evidence", finding_note(finding));
    if (finding_status(finding) != STATUS_REFUTED && finding_severity(finding) <= 1)
        g_ptr_array_add(packet->doubted, finding);
}

static bool is_refuted(const Finding *finding)
{
    return finding_is_by_person(finding) && finding_status(finding) == STATUS_REFUTED;
}

static bool is_verified(const Packet *packet, Chain *chain)
{
    Word word = chain ? walk_word(packet->walk, chain) : (Word){0};
    return word.status == REPAIR_VERIFIED && !word.stale;
}

/* The gate compares ids as the first packet spelled them. */
static void list_as_repaired(Packet *packet, const Chain *chain)
{
    g_ptr_array_add(packet->repaired,
                    (char *)str_or(chain->first ? json_string(chain->first->node, "id") : NULL, chain->id));
}

static void take_unfixed(Packet *packet, Chain *chain)
{
    Finding *newest = chain->returned ? chain->returned : chain->finding;
    if (!newest) {
        export_block(packet->export, NULL, chain,
                     "is not fixed, but its text is lost: give the first packet as a PATH");
        return;
    }
    add_finding(packet, newest, true);
    if (chain_is_blocker(chain))
        g_ptr_array_add(packet->doubted, chain->finding);
}

/* The finding that it was merged into speaks for it, and fails the packet if need be. */
static void take_merged(Packet *packet, Chain *chain, const Finding *merged)
{
    Chain *other = walk_chain_of(packet->walk, merged);
    if (is_refuted(merged) || is_verified(packet, other))
        list_as_repaired(packet, chain);
    else if (chain_is_blocker(chain) && !other)
        g_ptr_array_add(packet->doubted, chain->finding);
}

/* On attempt 2, the word on a repair outranks the verdict on its finding. */
static void take_chain(Packet *packet, Chain *chain)
{
    Word word = walk_word(packet->walk, chain);
    if (word.status == REPAIR_NOT_FIXED && !word.stale) {
        take_unfixed(packet, chain);
        return;
    }
    Finding *finding = chain->first ? chain->finding : NULL;
    /* Other words under the same id may be another defect, which no word on the repair is about. */
    Finding *reworded = chain->returned != finding ? chain->returned : NULL;
    Finding *merged = finding && !word.status ? review_merged_into(packet->walk->review, finding) : NULL;
    bool may_block = finding ? chain_is_blocker(chain) : !packet->walk->has_packet[ROUND_VALIDATOR];
    if (reworded)
        take_verdict(packet, reworded, false);
    if (is_verified(packet, chain)) {
        list_as_repaired(packet, chain);
    } else if (merged) {
        take_merged(packet, chain, merged);
    } else if (may_block && !word.status && finding && is_refuted(finding)) {
        list_as_repaired(packet, chain);
        observe(packet, finding,
                "was refuted by a person, and is listed as repaired only because the gate demands it",
                finding_note(finding));
    } else if (may_block) {
        export_block(packet->export, finding, chain,
                     "has a repair that %s, and a second fail ends the run for good",
                     word.stale    ? "changed after it was marked"
                     : word.status ? "needs evidence"
                                   : "nobody has marked");
    } else if (finding && word.status == STATUS_NEEDS_EVIDENCE && finding_severity(finding) > 1) {
        observe(packet, finding, "has a repair that needs evidence", word.note);
    } else if (finding) {
        take_verdict(packet, finding, true);
    }
}

/* For a finding that is no part of this packet: whether a person has said that it stands against the slice.
 */
static bool stands_against(Packet *packet, Finding *finding)
{
    Status status = finding_is_by_person(finding) ? finding_status(finding) : STATUS_UNTRIAGED;
    return finding_severity(finding) <= 1 &&
           (status == STATUS_CONFIRMED || status == STATUS_NEEDS_EVIDENCE) &&
           !is_verified(packet, walk_chain_of(packet->walk, finding));
}

static void take_findings(Packet *packet)
{
    g_autoptr(GHashTable) first_ids = set_new();
    EACH (Chain, chain, packet->attempt == 2 ? packet->walk->chains : NULL)
        if (chain->round == ROUND_VALIDATOR && g_hash_table_add(first_ids, (char *)chain->id))
            take_chain(packet, chain);
    EACH (Finding, finding, packet->walk->review->findings)
        if (finding->origin->kind == ORIGIN_REVIEW && finding_needs_triage(finding) &&
            stands_against(packet, finding))
            g_ptr_array_add(packet->doubted, finding);
        else if (finding->origin->kind != ORIGIN_REVIEW &&
                 !(packet->attempt == 2 && walk_chain_of(packet->walk, finding)))
            take_verdict(packet, finding, finding->id && !g_hash_table_contains(first_ids, finding->id));
}

static bool is_about_boundary(const Item *item)
{
    return g_str_has_prefix(RULES[item->rule].code, "git.") ||
           g_str_has_prefix(RULES[item->rule].code, "boundary.");
}

static void take_boundary(Packet *packet)
{
    Export *export = packet->export;
    const Workspace *workspace = export->workspace;
    g_autoptr(GString) faults = g_string_new(NULL);
    const char *hint = NULL;
    EACH (const Item, item, workspace->report->items[LEVEL_VIOLATION]) {
        if (is_about_boundary(item))
            g_string_append_printf(faults, "%s%s [%s]", faults->len ? "; " : "", item->message,
                                   RULES[item->rule].code);
        hint = !hint && is_about_boundary(item) ? item->hint : hint;
    }
    if (!faults->len)
        return;
    if (export->decision != DECISION_FAIL) {
        export_block(export, NULL, NULL, "the boundary is broken: %s. If a stray file is yours, remove it",
                     faults->str)
            ->lifted_by = DECISION_FAIL;
        return;
    }
    EACH (const BoundaryRow, row, workspace->boundary) {
        const char *reason = row->changed_after                    ? "changed after the handoff"
                             : row->in_boundary && !row->declared  ? "changed but not declared"
                             : row->in_boundary && !row->evidenced ? "changed but not cited as evidence"
                             : !row->in_boundary && (row->declared || row->evidenced)
                                 ? "claimed but not changed"
                                 : NULL;
        if (reason)
            g_array_append_vals(packet->violations, &(Remark){.file = row->path, .text = reason}, 1);
    }
    const char *evidence = g_string_chunk_insert(export->strings, faults->str);
    if (!packet->violations->len)
        g_array_append_vals(packet->violations, &(Remark){.file = workspace->slice->path, .text = evidence},
                            1);
    GateFinding finding = {.severity = "P1",
                           .file = g_array_index(packet->violations, Remark, 0).file,
                           .line = 1,
                           .evidence = evidence,
                           .recommendation = hint,
                           .failure_mode = "The state file does not describe the slice's real boundary",
                           .fix_validation = "coldread check"};
    g_array_append_val(packet->findings, finding);
}

static void require_passable(Packet *packet)
{
    const Workspace *workspace = packet->export->workspace;
    EACH (Finding, finding, packet->doubted) {
        Chain *chain = walk_chain_of(packet->walk, finding);
        bool unfixed = chain && walk_word(packet->walk, chain).status == REPAIR_NOT_FIXED;
        export_block(packet->export, finding, unfixed ? chain : NULL,
                     "is a P0 or P1 %s, so the slice cannot pass",
                     unfixed ? "whose repair is marked NOT_FIXED" : "that is neither refuted nor verified");
    }
    EACH (Finding, finding, workspace->review->unloaded)
        if (stands_against(packet, finding))
            export_block(packet->export, finding, NULL,
                         "is a P0 or P1 that a person holds against this slice, in a file that is not "
                         "loaded: give that as a PATH");
    if (workspace->unread_output)
        export_block(packet->export, NULL, NULL,
                     "the validator left %s, which is not loaded: give it as a PATH",
                     workspace->unread_output);
    if (!workspace->slice) {
        export_block(packet->export, NULL, NULL, "only a slice can pass, and no state file is loaded");
        return;
    }
    const Document *state = workspace->slice->state->document;
    EACH (const Item, item, workspace->report->items[LEVEL_VIOLATION])
        if (item->document == state && !is_about_boundary(item))
            export_block(packet->export, NULL, NULL, "the state does not pass check: %s [%s]", item->message,
                         RULES[item->rule].code);
    if (workspace->report->pending ||
        (workspace->slice->state->extended && (!workspace->boundary || workspace->git_error)))
        export_block(packet->export, NULL, NULL,
                     "the state could not be checked against git, so the slice cannot pass");
}

/* The verdict, or NULL if something blocks the packet. */
static const char *gather(Packet *packet, Export *export)
{
    Workspace *workspace = export->workspace;
    const Slice *slice = workspace->slice;
    *packet = (Packet){.export = export,
                       .walk = workspace->walk,
                       .slot_run = slice && slice_is_named_by(slice, "active.state_path") ? slice->run : NULL,
                       .findings = g_array_new(false, false, sizeof(GateFinding)),
                       .observations = g_array_new(false, false, sizeof(Remark)),
                       .violations = g_array_new(false, false, sizeof(Remark)),
                       .repaired = g_ptr_array_new(),
                       .doubted = g_ptr_array_new()};
    packet->attempt = packet->slot_run ? json_count(packet->slot_run->slot, "attempt", 1)
                                       : 1 + workspace->rounds.of[ROUND_VALIDATOR].began;
    if (slice && slice->run && slice->run->fault) {
        export_block(export, NULL, NULL,
                     "the ledger is corrupt, so the attempt and its token are not known: %s",
                     slice->run->fault);
        return NULL;
    }
    if (slice && slice->state->dialect->has_acceptance &&
        json_is_text(json_get(slice->state->root, "sprint_file_path"))) {
        export_block(export, NULL, NULL,
                     "%s wants acceptance_results in a sprint's packet, equal to the server's own, and "
                     "coldread cannot supply them",
                     slice->state->dialect->name);
        return NULL;
    }
    take_findings(packet);
    take_boundary(packet);
    export_assign_ids(export, packet->findings);
    bool fails = export->decision == DECISION_FAIL;
    for (guint i = 0; i < packet->findings->len; i++)
        fails |= STR_IN(g_array_index(packet->findings, GateFinding, i).severity, "P0", "P1");
    if ((!fails || export->decision == DECISION_PASS) && !export->blockers->len)
        require_passable(packet);
    return export_verdict(export, packet->findings);
}

static void write_slot(JsonWriter *writer, const Packet *packet)
{
    const cJSON *slot = packet->slot_run ? packet->slot_run->slot : NULL;
    const char *challenge = json_string(slot, "challenge.file");
    g_autoptr(GError) error = NULL;
    Sha256 answer;
    if (slot)
        json_put_tree(writer, "dispatch_token", json_get(slot, "dispatch_token"));
    if (challenge && challenge_answer(&answer, packet->export->workspace->slice, challenge, &error))
        json_put_string(writer, "challenge_response", answer.hex);
    else if (challenge && !packet->export->blockers->len)
        export_block(packet->export, NULL, NULL, "the slot's challenge cannot be answered: %s",
                     error->message);
}

static void write_remarks(JsonWriter *writer, const char *key, const GArray *remarks, const char *text_key)
{
    json_open(writer, key, '[');
    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = &g_array_index(remarks, Remark, i);
        json_open(writer, NULL, '{');
        json_put_string(writer, "file", remark->file);
        if (remark->line)
            json_put_number(writer, "line", remark->line);
        json_put_string(writer, text_key, remark->text);
        json_close(writer, '}');
    }
    json_close(writer, ']');
}

static void write_packet(JsonWriter *writer, const char *key, const Packet *packet, const char *verdict)
{
    json_open(writer, key, '{');
    write_slot(writer, packet);
    json_put_string(writer, "verdict", verdict);
    json_open(writer, "findings", '[');
    for (guint i = 0; i < packet->findings->len; i++) {
        const GateFinding *finding = &g_array_index(packet->findings, GateFinding, i);
        json_open(writer, NULL, '{');
        json_put_string(writer, "id", finding->id);
        json_put_string(writer, "severity", finding->severity);
        gate_write_place(writer, finding);
        gate_write_texts(writer, finding);
        json_close(writer, '}');
    }
    json_close(writer, ']');
    write_remarks(writer, "observations", packet->observations, "msg");
    write_remarks(writer, "boundary_violations", packet->violations, "reason");
    json_put_strings(writer, "repaired_finding_ids", packet->repaired);
    json_close(writer, '}');
}

void export_packet(Export *export)
{
    g_auto(Packet) packet;
    const char *verdict = gather(&packet, export);
    if (verdict)
        write_packet(&(JsonWriter){.out = export->text, .style = JSON_INDENTED}, NULL, &packet, verdict);
    g_string_append_c(export->text, '\n');
}

void export_call(Export *export)
{
    const Slice *slice = export->workspace->slice;
    if (!slice || !slice_is_named_by(slice, "active.state_path")) {
        export_block(export, NULL, NULL,
                     "no validator slot is open for this slice, so there is no call to make; the packet "
                     "format needs none");
        return;
    }
    g_auto(Packet) packet;
    const char *verdict = gather(&packet, export);
    if (!verdict)
        return;
    JsonWriter writer = {.out = export->text, .style = JSON_INDENTED};
    json_open(&writer, NULL, '{');
    json_put_string(&writer, "action", "complete");
    json_put_string(&writer, "run_id", slice->run->id);
    json_put_string(&writer, "state_path", json_string(slice->run->slot, "state_path"));
    json_put_string(&writer, "validator_run_id", json_string(slice->run->slot, "run_id"));
    write_slot(&writer, &packet);
    json_put_string(&writer, "verdict", verdict);
    write_packet(&writer, "data", &packet, verdict);
    json_close(&writer, '}');
    g_string_append_c(export->text, '\n');
}
