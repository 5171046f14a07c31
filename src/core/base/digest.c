#include "core/base/digest.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <unistd.h>

static Sha256 finish(struct sha256_ctx *context)
{
    guint8 raw[SHA256_DIGEST_SIZE];
    Sha256 digest = {0};
    sha256_digest(context, sizeof raw, raw);
    base16_encode_update(digest.hex, sizeof raw, raw);
    return digest;
}

static guint64 finish_number(struct sha256_ctx *context)
{
    guint64 number = 0;
    sha256_digest(context, sizeof number, (guint8 *)&number);
    return GUINT64_FROM_BE(number);
}

static struct sha256_ctx start(const void *data, gsize size)
{
    struct sha256_ctx context;
    sha256_init(&context);
    if (size)
        sha256_update(&context, size, data);
    return context;
}

Sha256 digest_bytes(GBytes *bytes)
{
    struct sha256_ctx context = start(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return finish(&context);
}

bool digest_descriptor(Sha256 *out, int descriptor)
{
    struct sha256_ctx context = start(NULL, 0);
    guint8 buffer[1 << 16];
    ssize_t count;
    while ((count = read(descriptor, buffer, sizeof buffer)) > 0)
        sha256_update(&context, (size_t)count, buffer);
    *out = finish(&context);
    return count == 0;
}

guint64 digest_number(const void *data, gsize size)
{
    struct sha256_ctx context = start(data, size);
    return finish_number(&context);
}

Key key_from_number(guint64 number)
{
    Key key = {0};
    number = GUINT64_TO_BE(number);
    base16_encode_update(key.hex, sizeof number, (const guint8 *)&number);
    return key;
}

Key key_of_parts(const char *const *parts, gsize count)
{
    struct sha256_ctx context = start(NULL, 0);
    for (gsize i = 0; i < count; i++) {
        const char *part = parts[i] ? parts[i] : "";
        sha256_update(&context, strlen(part) + 1, (const guint8 *)part);
    }
    return key_from_number(finish_number(&context));
}
