/* The symbols for verdicts and states. Each has a shape of its own, so that nothing rests on colour, and a
 * person's word never looks like a source's or an agent's. */
#pragma once

#include "core/repair/walk.h"
#include "ui/term/canvas.h"

Role mark_status_role(Status status);

/* Three cells: ` ✓ ` from a person, `~✓ ` when that is stale, `(✓)` from the source. */
void mark_status(Pen *pen, const Finding *finding);
void mark_word(Pen *pen, Word word);

/* Severity, id and headline. */
void mark_finding(Pen *pen, Finding *finding, Role headline);

/* "CONFIRMED", "REFUTED, says its source", "CONFIRMED, stale" and so on. */
char *mark_status_text(const Finding *finding);

const char *mark_link_symbol(LinkState state);
Role mark_link_role(LinkState state);

Role mark_run_role(const Diagnosis *diagnosis);
