#include "cli/cli.h"
#include "core/review/triage.h"

static bool mark_finding(Review *review, const char *name, Status status, const char *note, GError **error)
{
    Finding *finding = review_find(review, name, error);
    if (!finding)
        return false;
    g_autoptr(GArray) remarks = remarks_new();
    remarks_add(remarks, finding, SET_STATUS, status ? STATUS_NAMES[status] : NULL);
    if (note)
        remarks_add(remarks, finding, SET_NOTE, note);
    Key step;
    if (!triage_save(&step, review, remarks, error))
        return false;
    g_autofree char *title = finding_title(finding);
    cli_print("%s  %s  %s", review_key(review, finding), STATUS_NAMES[status], title);
    return true;
}

static bool mark_repair(Walk *walk, const char *name, Status status, const char *note, GError **error)
{
    Chain *chain = walk_find(walk, name, error);
    Key step;
    if (!chain || !walk_mark(&step, walk, chain, (int)status, note, error))
        return false;
    cli_print("%s  %s  repair of %s", chain_key(chain), REPAIR_STATUS_NAMES[status], chain->id);
    return true;
}

int command_mark(Invocation *invocation)
{
    gboolean repair = false;
    g_autofree char *note = NULL;
    const GOptionEntry options[] = {
        OPTION_FLAG("repair", &repair,
                    "Judge the finding's repair: VERIFIED, NOT_FIXED, NEEDS_EVIDENCE or UNVERIFIED"),
        OPTION_TEXT("note", 0, &note, "TEXT", "Record this note too"),
        {0}};
    if (!cli_parse(invocation, options, 2, ANY_NUMBER))
        return ERROR_CANNOT_RUN;
    const char *const *names = repair ? REPAIR_STATUS_NAMES : STATUS_NAMES;
    const char *name = invocation->arguments[0];
    int verdict = status_parse(invocation->arguments[1], names), status = 0;
    if (verdict < 0)
        return cli_complain(ERROR_CANNOT_RUN, "\"%s\" is not a status: use %s, %s, %s or %s",
                            invocation->arguments[1], names[1], names[2], names[3], names[0]);
    /* It keeps the packet too, or the verdict could outlive the text that it is about. */
    g_autoptr(Workspace) workspace = cli_load(&status, invocation, 2, NEED_REVIEW | NEED_GIT | NEED_KEEPING);
    if (!workspace)
        return status;
    g_autoptr(GError) error = NULL;
    bool saved = repair ? mark_repair(workspace->walk, name, (Status)verdict, note, &error)
                        : mark_finding(workspace->review, name, (Status)verdict, note, &error);
    return saved ? 0 : cli_fail(error);
}
