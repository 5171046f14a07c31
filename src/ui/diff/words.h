/* The words of a line of code: which of them changed, and which one the cursor is on. */
#pragma once

#include "core/git/content.h"

enum { LONGEST_COMPARED_LINE = 2000 };

/* Sets `changed[i]` for each byte of `line` in a word that `other` lacks. Marks nothing when the two have too
 * little in common for that to help. Both must be within LONGEST_COMPARED_LINE. */
void words_mark_changes(bool *changed, Line line, Line other);

/* The identifier at or after `offset`, or with a negative `direction` the one before it. Empty if none. */
Line word_near(Line line, gsize offset, int direction);

/* The one that a reader most likely means: the first that is called, else the longest. */
Line word_of_interest(Line line);

bool is_word_byte(char byte);
