#include "cli/cli.h"
#include "core/base/strings.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

/* The first is the one that runs when none is named. */
const Command COMMANDS[] = {
    {.name = "",
     .usage = "[PATH...]",
     .summary =
         "A terminal console for reviewing an AI pipeline's findings, or any analyzer's, beside their hunks.",
     .examples = "  coldread                                   the newest slice\n"
                 "  coldread .atlas/state/run-1/A.json         a given one\n"
                 "  coldread --base main scan.sarif            an analyzer's findings on this branch\n",
     .loads_findings = true,
     .run = command_console},
    {.name = "demo",
     .usage = "",
     .summary = "Open a sample project in a temporary directory.",
     .examples = "  coldread demo\n  coldread demo --live\n",
     .run = command_demo},
    {.name = "check",
     .usage = "[PATH...]",
     .summary = "Validate as the pipeline's gate would, and say where and why.",
     .examples = "  coldread check\n  coldread check --json .atlas/state/run-1/A.json packet.json\n",
     .loads_findings = true,
     .run = command_check},
    {.name = "classify",
     .usage = "FILE",
     .summary = "Check and sort a gate file, as classify_findings.mjs does.",
     .examples = "  coldread classify findings.json\n",
     .run = command_classify},
    {.name = "runs",
     .usage = "",
     .summary = "Diagnose every run.",
     .examples = "  coldread runs\n  coldread runs --json --fail-on-attention\n",
     .run = command_runs},
    {.name = "repairs",
     .usage = "[PATH...]",
     .summary = "List each finding's repair chain, and the changes that no repair claims.",
     .examples = "  coldread repairs\n  coldread repairs --json saved-packet.json\n",
     .loads_findings = true,
     .run = command_repairs},
    {.name = "findings",
     .usage = "[PATH...]",
     .summary = "List findings with their keys and verdicts.",
     .examples = "  coldread findings\n  coldread findings --json scan.sarif\n",
     .loads_findings = true,
     .run = command_findings},
    {.name = "mark",
     .usage = "KEY STATUS [PATH...]",
     .summary = "Record a verdict: CONFIRMED, REFUTED, NEEDS_EVIDENCE or UNTRIAGED.",
     .examples = "  coldread mark F-002 REFUTED --note 'the caller checks this'\n  coldread mark --repair "
                 "F-001 VERIFIED\n",
     .loads_findings = true,
     .run = command_mark},
    {.name = "export",
     .usage = "--format FORMAT [PATH...]",
     .summary = "Hand the review back: gate, report, packet, call, sarif or markdown.",
     .examples = "  coldread export --format markdown\n  coldread export --format call --verdict pass -o "
                 "/tmp/call.json\n",
     .loads_findings = true,
     .run = command_export},
    {.name = "watch",
     .usage = "",
     .summary = "Keep what the pipeline forgets, and print what happens.",
     .examples = "  coldread watch\n",
     .run = command_watch},
    {.name = "forget",
     .usage = "[RUN_ID]",
     .summary = "Delete the file contents that were kept. Verdicts and packets stay.",
     .examples = "  coldread forget\n  coldread forget run-1\n",
     .run = command_forget},
    {0},
};

/* The command's name is the first argument, not counting -C and its value. */
static const Command *take_command(char **arguments)
{
    char **name = arguments + 1;
    while (*name &&
           (g_str_has_prefix(*name, "--directory=") || (STR_IN(*name, "-C", "--directory") && name[1])))
        name += strchr(*name, '=') ? 1 : 2;
    for (const Command *command = COMMANDS + 1; *name && command->name; command++) {
        if (g_str_equal(command->name, *name)) {
            g_free(*name);
            memmove(name, name + 1, (g_strv_length(name + 1) + 1) * sizeof *name);
            return command;
        }
    }
    return COMMANDS;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    (void)setlocale(LC_CTYPE, "");
    /* coldread reads only local files: this keeps GIO from loading modules that talk to a session bus. */
    g_setenv("GIO_USE_VFS", "local", true);
    Invocation invocation = {.arguments = g_strdupv(argv)};
    invocation.command = take_command(invocation.arguments);
    g_autofree char *name = g_strchomp(g_strconcat("coldread ", invocation.command->name, NULL));
    g_set_prgname(name);

    int status = invocation.command->run(&invocation);
    if (fflush(stdout) != 0 || ferror(stdout))
        status = cli_complain(ERROR_CANNOT_RUN, "cannot write to standard output: %s", g_strerror(errno));
    g_strfreev(invocation.arguments);
    g_clear_pointer(&invocation.request, request_unref);
    return status;
}
