#include "core/export/export.h"
#include "cli/cli.h"
#include "core/base/strings.h"

enum { MOST_NAMED = 100 };

static int name_blockers(const Export *export, const char *format)
{
    static const char *const remedies[] = {[DECISION_NONE] = "",
                                           [DECISION_PASS] = ": give --verdict pass, or --verdict fail",
                                           [DECISION_FAIL] = "; --verdict fail reports this to the pipeline"};
    const GPtrArray *blockers = export->blockers;
    cli_complain(ERROR_REFUSED, "cannot export %s:", format);
    for (guint i = 0; i < MIN(blockers->len, MOST_NAMED); i++) {
        const Blocker *blocker = blockers->pdata[i];
        g_autofree char *name = blocker_name(blocker);
        const char *key = blocker->finding ? review_key(export->workspace->review, blocker->finding) : NULL;
        cli_complain(ERROR_REFUSED, "  %s%s%s%s%s", str_or(key, ""), key ? " " : "", name, blocker->reason,
                     remedies[blocker->lifted_by]);
    }
    if (blockers->len > MOST_NAMED)
        cli_complain(ERROR_REFUSED, "  and %u more", blockers->len - MOST_NAMED);
    return ERROR_REFUSED;
}

int command_export(Invocation *invocation)
{
    g_autofree char *format = NULL;
    g_autofree char *verdict = NULL;
    g_autofree char *output = NULL;
    const GOptionEntry options[] = {
        OPTION_TEXT("format", 0, &format, "FORMAT", "gate, report, packet, call, sarif or markdown"),
        OPTION_TEXT("verdict", 0, &verdict, "pass|fail", "Your word on the slice; nothing passes without it"),
        OPTION_TEXT("output", 'o', &output, "FILE", "Replace FILE instead of printing"),
        {0}};
    if (!cli_parse(invocation, options, 0, ANY_NUMBER))
        return ERROR_CANNOT_RUN;
    const Exporter *exporter = exporter_named(str_or(format, ""));
    if (!exporter)
        return cli_complain(ERROR_CANNOT_RUN, "--format takes %s, not \"%s\"", options[0].description,
                            str_or(format, ""));
    if (verdict && !STR_IN(verdict, "pass", "fail"))
        return cli_complain(ERROR_CANNOT_RUN, "--verdict takes pass or fail, not \"%s\"", verdict);
    int status = 0;
    g_autoptr(Workspace) workspace =
        cli_load(&status, invocation, 0, NEED_REVIEW | NEED_GIT | NEED_CHECKS | NEED_RUNS);
    if (!workspace)
        return status;

    g_autoptr(Export) export = export_make(workspace, exporter,
                                           !verdict                  ? DECISION_NONE
                                           : str_is(verdict, "pass") ? DECISION_PASS
                                                                     : DECISION_FAIL);
    g_autoptr(GError) error = NULL;
    if (export->blockers->len)
        return name_blockers(export, exporter->name);
    if (!output || g_str_equal(output, "-"))
        cli_write(export->text);
    else if (!export_save(export, output, &error))
        return cli_fail(error);
    return 0;
}
