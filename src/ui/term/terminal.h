/* The terminal: taking it over, reading it, and giving it back however the program ends. */
#pragma once

#include "ui/term/keys.h"
#include "ui/term/theme.h"

/* Finds the terminal and chooses its description. It sets a variable, so call it before any thread starts. */
bool terminal_prepare(GError **error);

bool terminal_start(bool mouse, GError **error);
void terminal_stop(void);

Depth terminal_depth(void);
int terminal_descriptor(void);

/* False when nothing is waiting. */
bool terminal_read(Input *input);

void terminal_resize(void);

/* Makes the next frame repaint every cell. */
void terminal_forget_screen(void);

/* For another program's turn at the terminal. */
void terminal_leave(void);
void terminal_return(void);

void terminal_suspend(void);

/* The environment as the user had it. */
char **terminal_child_environment(void);

/* Through the terminal itself, so that it works over SSH. */
void terminal_copy(const char *text);
