/* The real binary on a pseudo-terminal, read through libvterm. A test waits for what it expects, and never
 * for a length of time. */
#pragma once

#include "support/project.h"

#include <vterm.h>

typedef struct {
    GPid pid; /* zero once it has ended */
    int terminal, wait_status;
    VTerm *emulator;
    GString *sent; /* every byte that it wrote */
} Screen;

/* The console that the calls below are about: the last one opened, unless a test sets it. */
extern Screen *screen;

Screen *screen_open(int columns, int rows, const char *const *argv);
#define OPEN_SIZED(columns, rows, ...)                                                                       \
    screen_open(columns, rows, (const char *const[]){COLDREAD_BINARY, "-C", ".", __VA_ARGS__, NULL})
#define OPEN(...) OPEN_SIZED(160, 48, __VA_ARGS__)

void press(const char *keys);

/* Escape needs a pause after it, which this gets by waiting until `gone` has left the screen. */
void escape(const char *gone);

void resize(int columns, int rows);
void click(int row, int column);

/* Takes in what has been written so far, waiting at most this long for the first of it. */
bool pump(int milliseconds);

/* The same, but throws it away. Follow it with resize(), for a clean screen. */
void drain(int milliseconds);
const char *screen_text(void);

/* The row that holds `needle`, and the cell where it starts. */
const char *screen_row(const char *needle);
VTermPos screen_find(const char *needle);
VTermScreenCell screen_cell(VTermPos position);
bool same_colour(VTermColor a, VTermColor b);

void screen_await(const char *needle, bool wanted, const char *file, int line);
#define see(needle) screen_await(needle, true, __FILE__, __LINE__)
#define unsee(needle) screen_await(needle, false, __FILE__, __LINE__)

/* Waits until `holds` does, reading the screen meanwhile. */
void screen_await_that(bool (*holds)(const char *), const char *subject, const char *file, int line);
bool was_sent(const char *bytes);

#define await_that(holds, subject) screen_await_that(holds, subject, __FILE__, __LINE__)

/* Whether it has ended; if so, screen_end() returns at once. */
bool has_ended(const char *unused);
/* Waits for it to end, and returns its exit status, or minus the signal. */
int screen_end(void);

/* Presses q, and checks that it ends cleanly, which under the sanitizers means without a report. */
void quit(void);
