/* From each kind of findings file into the review. */
#pragma once

#include "core/review/review.h"

/* Does nothing for a document that holds no findings. */
void import_document(Review *review, Document *document);

/* The packets that the slice's ledger holds, and those that the store kept after it forgot them. */
void import_run(Review *review);

/* The importers. */
void import_gate(Review *review, Document *document);
void import_packet(Review *review, Document *document);
void import_report(Review *review, Document *document);
void import_sarif(Review *review, Document *document);

/* An origin for findings that belong to no run. */
Origin *import_file_origin(Review *review, Document *document);

/* Reads the pipeline's fields from `object`, forgiving another letter case and a quoted line. */
void import_fields(Review *review, Finding *finding, const cJSON *object);
