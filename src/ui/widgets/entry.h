/* One line of text being typed, with the usual editing keys. */
#pragma once

#include "ui/term/canvas.h"
#include "ui/term/keys.h"

typedef struct {
    GString *text;
    gsize cursor;
} Entry;

/* `text` may be NULL. Use it on a zeroed Entry, or again to replace the text. */
void entry_set(Entry *entry, const char *text);
void entry_clear(Entry *entry);

/* Returns whether the input was an editing key or text. */
bool entry_handle(Entry *entry, const Input *input);

/* Fills the rest of the pen's row, scrolled to the cursor, and puts the terminal's cursor there. */
void entry_draw(const Entry *entry, Pen *pen);
