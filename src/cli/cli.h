/* What the subcommands share. Each is a row of the table in main.c, and returns its exit status. */
#pragma once

#include "core/json/write.h"
#include "core/workspace/workspace.h"

typedef struct Command Command;

/* A command line, less the command's own name. */
typedef struct {
    const Command *command;
    char **arguments; /* after cli_parse(), only the operands */
    Request *request; /* made by cli_parse(), with no paths yet */
} Invocation;

struct Command {
    const char *name;
    const char *usage;
    const char *summary;
    const char *examples;
    bool loads_findings; /* and so takes --base and --head */
    int (*run)(Invocation *invocation);
};

extern const Command COMMANDS[];

int command_console(Invocation *invocation);
int command_demo(Invocation *invocation);
int command_check(Invocation *invocation);
int command_classify(Invocation *invocation);
int command_runs(Invocation *invocation);
int command_repairs(Invocation *invocation);
int command_findings(Invocation *invocation);
int command_mark(Invocation *invocation);
int command_export(Invocation *invocation);
int command_watch(Invocation *invocation);
int command_forget(Invocation *invocation);

enum { ANY_NUMBER = G_MAXINT };

#define OPTION_FLAG(name, target, help)                                                                      \
    {                                                                                                        \
        .long_name = (name), .arg = G_OPTION_ARG_NONE, .arg_data = (target), .description = (help)           \
    }
#define OPTION_TEXT(name, letter, target, value, help)                                                       \
    {                                                                                                        \
        .long_name = (name), .short_name = (letter), .arg = G_OPTION_ARG_FILENAME, .arg_data = (target),     \
        .description = (help), .arg_description = (value)                                                    \
    }

/* `options` may be NULL. False after printing why; --help exits. */
bool cli_parse(Invocation *invocation, const GOptionEntry *options, guint fewest_operands,
               guint most_operands);

/* Adds the operands from `first` on to the request, as paths. */
void cli_take_paths(Invocation *invocation, guint first);

/* Loads them and prints what is wrong with them. NULL, with `status` set, if there is nothing to go on with.
 */
Workspace *cli_load(int *status, Invocation *invocation, guint first_path, unsigned needs);

/* One line on standard error, made printable. Returns `status`. */
int cli_complain(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);
int cli_fail(const GError *error);

/* One line on standard output, made printable. */
void cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

void cli_write(const GString *text);

/* A writer for standard output. Call cli_json_drain() now and then in a long list. */
JsonWriter cli_json_start(char bracket);
void cli_json_drain(JsonWriter *writer);
void cli_json_finish(JsonWriter *writer, char bracket);

/* An item of a check, as an editor's error list wants it. */
char *cli_format_item(const Item *item);
