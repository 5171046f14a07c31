#include "cli/cli.h"
#include "core/pipeline/gate.h"

enum { MOST_COMPLAINTS = 50 };

static void print_piece(const GString *piece, G_GNUC_UNUSED gpointer unused)
{
    cli_write(piece);
}

/* Like the gate that it replaces, it exits 1 on every fault, even one that other commands exit 2 on. */
int command_classify(Invocation *invocation)
{
    if (!cli_parse(invocation, NULL, 1, 1))
        return ERROR_REFUSED;
    const char *name = invocation->arguments[0];
    g_autofree char *path = g_str_equal(name, "-")
                                ? g_strdup(name)
                                : g_canonicalize_filename(name, invocation->request->directory);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = document_read_bytes(path, name, &error);
    if (!bytes)
        return cli_complain(ERROR_REFUSED, "%s", error->message);
    if (gate_classify(bytes, print_piece, NULL))
        return 0;

    g_autoptr(Document) gate = document_from_bytes(path, name, bytes);
    g_autoptr(Report) report = report_new();
    gate->kind = DOCUMENT_GATE;
    check_gate(report, gate);
    const GPtrArray *faults = report->items[report->incomplete ? LEVEL_UNCHECKED : LEVEL_VIOLATION];
    for (guint i = 0; i < MIN(faults->len, MOST_COMPLAINTS); i++) {
        g_autofree char *line = cli_format_item(faults->pdata[i]);
        cli_complain(ERROR_REFUSED, "%s %s", line, ((const Item *)faults->pdata[i])->hint);
    }
    if (faults->len > MOST_COMPLAINTS)
        cli_complain(ERROR_REFUSED, "and more, which `coldread check` lists");
    return ERROR_REFUSED;
}
