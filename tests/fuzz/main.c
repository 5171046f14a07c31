/* libFuzzer's entry. FUZZ_TARGET names the parser, and FUZZ_SCRATCH a directory; `./dev fuzz` sets both. */
#include "core/base/strings.h"
#include "fuzz/targets.h"

#include <locale.h>

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    static const FuzzTarget *target;
    if (!target) {
        (void)setlocale(LC_CTYPE, "C.UTF-8");
        g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
        for (target = FUZZ_TARGETS; !str_is(target->name, g_getenv("FUZZ_TARGET")); target++)
            g_assert(target->name);
    }
    /* Exactly one byte more, so that ASan sees any read past the NUL. */
    char *copy = g_malloc0(size + 1);
    g_autoptr(GBytes) input = g_bytes_new_take(memcpy(copy, data, size), size);
    target->feed(input, g_getenv("FUZZ_SCRATCH"));
    return 0;
}
