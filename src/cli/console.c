#include "ui/console.h"
#include "cli/cli.h"

int command_console(Invocation *invocation)
{
    gboolean version = false;
    if (!cli_parse(invocation, (GOptionEntry[]){OPTION_FLAG("version", &version, "Print the version"), {0}},
                   0, ANY_NUMBER))
        return ERROR_CANNOT_RUN;
    if (version) {
        cli_print("coldread %s", COLDREAD_VERSION);
        return 0;
    }
    cli_take_paths(invocation, 0);
    g_autoptr(GError) error = NULL;
    return console_prepare(&error) && console_run(invocation->request, NULL, &error) ? 0 : cli_fail(error);
}
