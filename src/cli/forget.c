#include "cli/cli.h"
#include "core/base/strings.h"
#include "core/store/vault.h"

int command_forget(Invocation *invocation)
{
    if (!cli_parse(invocation, NULL, 0, 1))
        return ERROR_CANNOT_RUN;
    g_autoptr(GError) error = NULL;
    g_autoptr(Repo) repo = repo_open(invocation->request->directory, &error);
    g_autofree char *directory = repo ? store_directory(repo->common_directory) : NULL;
    g_autoptr(Store) store = repo ? store_open(directory, NULL, NULL) : NULL;
    guint files = 0;
    guint64 bytes = 0;
    if (store && store->unreadable)
        return cli_fail(store->read_only);
    if (!repo || !vault_forget(&files, &bytes, directory, invocation->arguments[0], &error))
        return cli_fail(error);
    if (!files && invocation->arguments[0])
        cli_complain(0, "nothing is kept for a run called \"%s\"; `coldread runs` lists them",
                     invocation->arguments[0]);
    g_autofree char *size = g_format_size(bytes);
    cli_print("Forgot %u kept file%s (%s). Verdicts and packets stay.", files, plural(files), size);
    return 0;
}
