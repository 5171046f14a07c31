#include "cli/cli.h"

#include "core/base/strings.h"

#include <stdio.h>

enum { DRAIN_BYTES = 1 << 16 };

static void print_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
    G_GNUC_PRINTF(3, 0);

static void print_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    g_autofree char *printable = str_printable(line);
    (void)fprintf(stream, "%s%s\n", prefix, printable);
}

int cli_complain(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, "coldread: ", format, arguments);
    va_end(arguments);
    return status;
}

int cli_fail(const GError *error)
{
    return cli_complain(error->domain == COLDREAD_ERROR ? error->code : ERROR_CANNOT_RUN, "%s",
                        error->message);
}

void cli_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stdout, "", format, arguments);
    va_end(arguments);
}

void cli_write(const GString *text)
{
    (void)fwrite(text->str, 1, text->len, stdout); /* main() looks for errors at the end */
}

JsonWriter cli_json_start(char bracket)
{
    JsonWriter writer = {.out = g_string_new(NULL), .style = JSON_INDENTED};
    json_open(&writer, NULL, bracket);
    return writer;
}

void cli_json_drain(JsonWriter *writer)
{
    if (writer->out->len >= DRAIN_BYTES) {
        cli_write(writer->out);
        g_string_truncate(writer->out, 0);
    }
}

void cli_json_finish(JsonWriter *writer, char bracket)
{
    json_close(writer, bracket);
    cli_write(g_string_append_c(writer->out, '\n'));
    g_string_free(g_steal_pointer(&writer->out), true);
}

char *cli_format_item(const Item *item)
{
    static const char *const levels[LEVEL_COUNT] = {"error", "warning", "note"};
    JsonPosition at = item_position(item);
    return g_strdup_printf("%s:%u:%u: %s: %s [%s]", item->document->name, at.line, at.column,
                           levels[item->level], item->message, RULES[item->rule].code);
}

static char *describe(const Command *command)
{
    GString *text = g_string_new(NULL);
    for (const Command *other = COMMANDS + 1; command == COMMANDS && other->name; other++)
        g_string_append_printf(text, "%s  %-9s %s\n%s",
                               other == COMMANDS + 1 ? "Commands (each has its own --help):\n" : "",
                               other->name, other->summary, other[1].name ? "" : "\n");
    if (strstr(command->usage, "PATH"))
        g_string_append(
            text,
            "PATH is a state file, a run directory, a run.json or a findings file (a packet, a gate\nfile, a "
            "report or SARIF); - is standard input. With no state, the newest slice is used.\n\n");
    g_string_append_printf(
        text,
        "Examples:\n%s\nExit status: 0 fine, 1 the input is faulty or the answer is no, 2 could not run.",
        command->examples);
    return g_string_free(text, false);
}

bool cli_parse(Invocation *invocation, const GOptionEntry *options, guint fewest_operands,
               guint most_operands)
{
    const Command *command = invocation->command;
    g_autofree char *directory = NULL;
    g_autofree char *base = NULL;
    g_autofree char *head = NULL;
    const GOptionEntry common[] = {
        OPTION_TEXT("directory", 'C', &directory, "DIR", "Run as if started in DIR"), {0}};
    const GOptionEntry revisions[] = {
        OPTION_TEXT("base", 0, &base, "REV", "Show what changed since REV, instead of a slice's diff"),
        OPTION_TEXT("head", 0, &head, "REV", "End that diff at REV, instead of at the worktree"),
        {0}};
    g_autofree char *description = describe(command);
    g_autoptr(GOptionContext) context = g_option_context_new(command->usage);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, description);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    if (command->loads_findings)
        g_option_context_add_main_entries(context, revisions, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &invocation->arguments, &error))
        return cli_complain(false, "%s; see `%s --help`", error->message, g_get_prgname());
    /* Drop the program's name, and the -- that GLib leaves before an operand that starts with a dash. */
    char **kept = invocation->arguments;
    bool past_separator = false;
    for (char **argument = invocation->arguments; *argument; argument++) {
        bool separator = !past_separator && g_str_equal(*argument, "--");
        past_separator |= separator;
        if (argument == invocation->arguments || separator)
            g_free(*argument);
        else
            *kept++ = *argument;
    }
    *kept = NULL;

    guint count = g_strv_length(invocation->arguments);
    if (count < fewest_operands || count > most_operands)
        return cli_complain(false, "usage: %s %s", g_get_prgname(), command->usage);
    if (head && !base)
        return cli_complain(false, "--head needs --base");
    if (directory && !g_file_test(directory, G_FILE_TEST_IS_DIR))
        return cli_complain(false, "cannot work in %s: there is no such directory", directory);
    invocation->request = request_new(str_or(directory, "."));
    invocation->request->base = g_steal_pointer(&base);
    invocation->request->head = g_steal_pointer(&head);
    return true;
}

void cli_take_paths(Invocation *invocation, guint first)
{
    for (char **path = invocation->arguments + first; *path; path++)
        g_ptr_array_add(invocation->request->paths, g_strdup(*path));
}

Workspace *cli_load(int *status, Invocation *invocation, guint first_path, unsigned needs)
{
    repo_warm_up();
    cli_take_paths(invocation, first_path);
    g_autoptr(Workspace) workspace = workspace_load(invocation->request, needs, NULL);
    const GError *refusal = workspace->refusal;
    if (!refusal && !workspace->sources.repo &&
        (invocation->request->base || (!workspace->slice && !workspace->inputs.named->len)))
        refusal = workspace->git_error;
    if (!refusal && workspace->store->unreadable)
        refusal = workspace->store->read_only;
    if (refusal) {
        *status = cli_fail(refusal);
        return NULL;
    }
    EACH (const char, problem, workspace->problems)
        cli_complain(0, "warning: %s", problem);
    /* A file too broken to give any finding must not pass for a clean one. */
    EACH (const Document, document, workspace->inputs.named) {
        if (document->kind == DOCUMENT_UNKNOWN ||
            (!json_is_whole(document->json) && document->kind != DOCUMENT_REPORT &&
             !workspace->review->findings->len)) {
            *status = cli_complain(ERROR_REFUSED, "no finding could be read from %s", document->name);
            return NULL;
        }
    }
    return g_steal_pointer(&workspace);
}
