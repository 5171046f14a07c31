#include "cli/cli.h"
int command_console(Invocation *i)
{
    (void)i;
    return 2;
}
int command_demo(Invocation *i)
{
    (void)i;
    return 2;
}
