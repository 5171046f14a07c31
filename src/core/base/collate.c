#include "core/base/collate.h"

#include "core/base/strings.h"

#include <gmodule.h>
#include <unicode/ucol.h>

/* ICU and the C++ runtime under it are loaded on first use: linked, they would delay every first frame. */
static struct {
    UCollator *root;
    __typeof__(ucol_open) *open;
    __typeof__(ucol_setAttribute) *set_attribute;
    __typeof__(ucol_strcoll) *compare;
    __typeof__(ucol_getSortKey) *sort_key;
} icu;

#define BIND(module, function, member) g_module_symbol(module, G_STRINGIFY(function), (gpointer *)&icu.member)

void collate_prepare(void)
{
    static gsize loaded;
    if (!g_once_init_enter(&loaded))
        return;
    UErrorCode status = U_ZERO_ERROR;
    GModule *module = g_module_open(COLDREAD_ICU_LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    if (!module || !BIND(module, ucol_open, open) || !BIND(module, ucol_setAttribute, set_attribute) ||
        !BIND(module, ucol_strcoll, compare) || !BIND(module, ucol_getSortKey, sort_key))
        g_error("coldread needs ICU: %s", g_module_error());
    icu.root = icu.open("", &status);
    icu.set_attribute(icu.root, UCOL_NORMALIZATION_MODE, UCOL_ON, &status);
    if (U_FAILURE(status))
        g_error("ICU has no root collation (status %d)", status);
    g_once_init_leave(&loaded, 1);
}

/* Not g_utf8_to_utf16(), which refuses the NULs and lone surrogates that a JSON string can hold. */
static UChar *to_utf16(const char *text, int32_t *length)
{
    const char *end = text + strlen(text);
    UChar *units = g_new(UChar, (gsize)(end - text) + 1);
    *length = 0;
    while (text < end) {
        const char *next = g_utf8_next_char(text);
        gunichar c = next <= end ? g_utf8_get_char(text) : (gunichar)-1;
        text = c > 0x10FFFF ? text + 1 : next;
        U16_APPEND_UNSAFE(units, *length, c > 0x10FFFF ? 0xFFFD : c);
    }
    return units;
}

int collate(const char *a, const char *b)
{
    collate_prepare();
    int32_t a_length, b_length;
    g_autofree UChar *a_units = to_utf16(a, &a_length);
    g_autofree UChar *b_units = to_utf16(b, &b_length);
    return icu.compare(icu.root, a_units, a_length, b_units, b_length);
}

static char *sort_key(const char *text)
{
    int32_t length;
    g_autofree UChar *units = to_utf16(text, &length);
    int32_t room = length * 4 + 16;
    guint8 *key = g_malloc((gsize)room);
    int32_t needed = icu.sort_key(icu.root, units, length, key, room);
    if (needed > room) {
        key = g_realloc(key, (gsize)needed);
        icu.sort_key(icu.root, units, length, key, needed);
    }
    return (char *)key;
}

typedef struct {
    char *key;
    char *text;
} Keyed;

static int compare_keys(gconstpointer a, gconstpointer b)
{
    return strcmp(((const Keyed *)a)->key, ((const Keyed *)b)->key);
}

void collate_rank(GHashTable *strings)
{
    collate_prepare();
    guint count;
    g_autofree char **texts = (char **)g_hash_table_get_keys_as_array(strings, &count);
    g_autoptr(GArray) order = g_array_sized_new(false, false, sizeof(Keyed), count);
    for (guint i = 0; i < count; i++)
        g_array_append_vals(order, &(Keyed){.key = sort_key(texts[i]), .text = texts[i]}, 1);
    g_array_sort(order, compare_keys);
    Keyed *sorted = (Keyed *)order->data;
    for (guint i = 0, rank = 0; i < count; i++) {
        g_hash_table_insert(strings, sorted[i].text, GUINT_TO_POINTER(rank));
        rank += i + 1 < count && compare_keys(&sorted[i], &sorted[i + 1]) != 0;
        g_free(sorted[i].key);
    }
}
