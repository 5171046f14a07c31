/* Applies each file's rules, and sums up where the slice stands. */
#include "core/base/strings.h"
#include "core/review/sarif.h"
#include "core/workspace/workspace.h"

enum { MOST_FILES_READ = 300 };

static void check_ledger(Report *report, const Run *run, bool named)
{
    if (run->fault && !named)
        report_add(report, RULE_LEDGER_UNUSABLE, (Place){.document = run->document}, "%s", run->fault);
    else if (named && report_syntax(report, run->document) && run->fault && !document_fault(run->document))
        report_add(report, RULE_LEDGER_CORRUPT, (Place){.document = run->document}, "%s",
                   strstr(run->fault, "the ledger"));
}

static void check_foreign(Report *report, Document *document)
{
    if (document->kind == DOCUMENT_SARIF && !report_syntax(report, document))
        return;
    JSON_EACH (run, document->kind == DOCUMENT_SARIF ? json_get(document_root(document), "runs") : NULL) {
        g_autofree char *failure = sarif_run_failure(run);
        if (failure)
            report_add(report, RULE_SARIF_RUN_FAILED, (Place){.document = document, .node = run}, "%s",
                       failure);
    }
    report_skip(report, RULE_FILE_FORMAT, document, SKIP_NEVER_APPLIES,
                document->kind == DOCUMENT_SARIF ? "the pipeline does not read SARIF"
                                                 : "the pipeline has no gate for its report");
}

static void check_named(Workspace *workspace, Document *document)
{
    Report *report = workspace->report;
    if (!document->shown) {
        report_syntax(report, document);
        return;
    }
    switch (document->kind) {
    case DOCUMENT_PACKET: check_packet(report, document, workspace->slice); break;
    case DOCUMENT_GATE: check_gate(report, document); break;
    case DOCUMENT_SARIF:
    case DOCUMENT_REPORT: check_foreign(report, document); break;
    case DOCUMENT_REPAIRS:
        if (report_syntax(report, document) && !workspace->slice)
            report_skip(report, RULE_FILE_FORMAT, document, SKIP_COULD_NOT,
                        "there is no state file to compare it with");
        break;
    case DOCUMENT_UNKNOWN: report_syntax(report, document); break;
    default: break; /* states and ledgers are checked whether or not they were named */
    }
}

static void check_placement(Workspace *workspace)
{
    Review *review = workspace->review;
    bool reads =
        workspace->needs & NEED_EVERY_WARNING || g_hash_table_size(review->by_file) <= MOST_FILES_READ;
    g_autoptr(GPtrArray) files =
        reads ? review_reading_order(review, review->by_file) : set_difference(review->by_file, NULL);
    if (!reads)
        report_skip(workspace->report, RULE_FINDING_PAST_END, workspace->slice->state->document,
                    SKIP_NEVER_APPLIES,
                    "the findings are in too many files to read at each reload; `coldread check` reads them");
    EACH (const char, file, files) {
        g_autoptr(Content) content = NULL;
        const Diff *read_from = NULL;
        EACH (Finding, finding, review_in_file(review, file)) {
            const Origin *origin = finding->origin;
            if (origin->kind > ORIGIN_FILE || !finding->node || !*file ||
                !g_hash_table_contains(workspace->inputs.documents, origin->document->path))
                continue;
            if (!finding->path || !diff_change(origin->diff, finding->path))
                report_add(workspace->report, RULE_FINDING_OUTSIDE_BOUNDARY,
                           (Place){origin->document, finding->node, "file"},
                           "%s is not among the files that the slice changed", file);
            if (!reads || !finding->path || origin->predates_diff)
                continue;
            if (read_from != origin->diff) {
                g_clear_pointer(&content, content_unref);
                content = diff_new_content(origin->diff, finding->path);
                read_from = origin->diff;
            }
            if (content && content->kind == CONTENT_TEXT && finding->line > content->lines)
                report_add(workspace->report, RULE_FINDING_PAST_END,
                           (Place){origin->document, finding->node, "line"},
                           "line %u is past the end of %s, which has %u", finding->line, file,
                           content->lines);
        }
    }
}

static void check_other_state(Workspace *workspace, Document *state, const GitFacts *git)
{
    g_autoptr(Slice) slice =
        slice_new(state, inputs_run_of(&workspace->inputs, state), workspace->inputs.root);
    if (git->repo) {
        slice_resolve(slice, git->repo);
        slice_finish_listing(slice, NULL);
    }
    GPtrArray *boundary = check_slice(workspace->report, slice, git, NULL);
    g_clear_pointer(&boundary, g_ptr_array_unref);
}

void workspace_check(Workspace *workspace)
{
    const Inputs *inputs = &workspace->inputs;
    Report *report = workspace->report = report_new();
    GitFacts git = {.repo = workspace->sources.repo,
                    .status = workspace->needs & NEED_HASTE ? NULL : workspace->sources.status,
                    .error = workspace->git_error};
    if (workspace->slice)
        workspace->boundary = check_slice(report, workspace->slice, &git, inputs->repairs);
    for (guint i = 1; i < inputs->states->len; i++)
        check_other_state(workspace, inputs->states->pdata[i], &git);
    EACH (const Run, run, inputs->runs) {
        bool named = g_ptr_array_find(inputs->named, run->document, NULL);
        if (named || run == workspace_run(workspace))
            check_ledger(report, run, named);
    }
    EACH (Document, document, inputs->named)
        check_named(workspace, document);
    if (workspace->review && workspace->slice && workspace->diff && !report->pending &&
        state_is_whole(workspace->slice->state))
        check_placement(workspace);
}

Standing workspace_standing(const Workspace *workspace)
{
    const Report *report = workspace->report;
    const Slice *slice = workspace->slice;
    if (!slice && !workspace->inputs.named->len)
        return STANDING_NOTHING;
    if (!report)
        return STANDING_CHECKING;
    bool has_gate = slice != NULL;
    EACH (const Document, document, workspace->inputs.named)
        has_gate |= document->kind != DOCUMENT_SARIF && document->kind != DOCUMENT_REPORT;
    if (!report->items[LEVEL_VIOLATION]->len)
        return report->pending      ? STANDING_CHECKING
               : report->incomplete ? STANDING_UNCHECKED
               : has_gate           ? STANDING_VALID
                                    : STANDING_NO_GATE;

    guint stale = 0, unfinished = 0, count = report->items[LEVEL_VIOLATION]->len;
    EACH (const Item, item, report->items[LEVEL_VIOLATION]) {
        stale += item->rule == RULE_GIT_HEAD_STALE || item->rule == RULE_GIT_HEAD_OVERLAPS ||
                 item->rule == RULE_GIT_WORKTREE_STALE;
        unfinished += item->rule == RULE_REPAIR_UNRESOLVED && slice && !slice->state->repairs->len;
    }
    const Run *run = slice_cycle_run(slice);
    if (run && str_is(run->cycle_status, "repair_running") && stale + unfinished == count)
        return STANDING_REPAIRING;
    return slice && slice_has_passed(slice) && stale == count ? STANDING_MOVED_ON : STANDING_VIOLATED;
}
