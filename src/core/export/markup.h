/* Putting text from findings into Markdown so that it stays text, and taking it out again. */
#pragma once

#include "core/review/finding.h"

/* On one line, unable to start a heading, link, image, mention, table, fence or HTML. NULL adds nothing. */
void markup_text(GString *out, const char *text);

/* As a code span. */
void markup_code(GString *out, const char *text);

/* As a fenced block that nothing in `lines` can close. Each line ends in a line feed. */
void markup_block(GString *out, const char *lines);

/* Undoes markup_text(). */
char *markup_to_text(const char *markup);

typedef struct {
    const char *text;
    Field field;
} ReportLabel;

/* The bullets of a finding in the pipeline's report, in order, then one with no text. */
extern const ReportLabel REPORT_LABELS[];
