/* SHA-256, whole for comparing with the pipeline's hashes and shortened for coldread's own keys. */
#pragma once

#include "core/base/base.h"

typedef struct {
    char hex[65];
} Sha256;

typedef struct {
    char hex[17];
} Key;

Sha256 digest_bytes(GBytes *bytes);

/* Streams the open file to its end. */
bool digest_descriptor(Sha256 *out, int descriptor);

/* The first 64 bits. */
guint64 digest_number(const void *data, gsize size);

Key key_from_number(guint64 number);

/* The key of a list of strings. NULL counts as empty, and no two lists run together. */
Key key_of_parts(const char *const *parts, gsize count);
#define KEY_OF(...)                                                                                          \
    key_of_parts((const char *const[]){__VA_ARGS__}, G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))
