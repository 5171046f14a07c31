/* The slice review's gate: the normal form and order of confirmed findings. */
#pragma once

#include "core/json/write.h"

typedef struct {
    const char *id; /* only the report has a use for it */
    const char *severity, *task_id, *title, *file;
    double line;
    const char *summary, *failure_mode, *evidence, *recommendation, *fix_validation;
    bool diff_attributed;
} GateFinding;

/* Pointers into `findings`, stably sorted by severity, task, file and line. */
GPtrArray *gate_sort(const GArray *findings);

/* Receives the output in pieces, so that all of it need never be in memory. */
typedef void GateSink(const GString *piece, gpointer data);

/* Writes the bytes that the pipeline's gate prints. */
void gate_write(const GArray *findings, GateSink *sink, gpointer data);

/* The same, from a gate file. False, with nothing written, if it has a fault: check_gate() then says which.
 */
bool gate_classify(GBytes *file, GateSink *sink, gpointer data);

/* The members that a packet's finding has too. */
void gate_write_place(JsonWriter *writer, const GateFinding *finding);
void gate_write_texts(JsonWriter *writer, const GateFinding *finding);
