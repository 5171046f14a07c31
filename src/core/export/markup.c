#include "core/export/markup.h"

#include "core/base/strings.h"

const ReportLabel REPORT_LABELS[] = {
    {"Slice/Task", FIELD_TASK},
    {"Por que importa", FIELD_SUMMARY},
    {"Arquivo", FIELD_FILE},
    {"Modo de falha", FIELD_FAILURE},
    {"Evidência", FIELD_EVIDENCE},
    {"Correção recomendada", FIELD_RECOMMENDATION},
    {"Validação da correção", FIELD_VALIDATION},
    {0},
};

/* GitHub links addresses and mentions after it has undone escapes, so only an invisible character stops it.
 */
static const char WORD_JOINER[] = "\xE2\x81\xA0";

static char *as_line(const char *text)
{
    g_autofree char *line = str_one_line(text, G_MAXSIZE);
    return str_printable(line);
}

/* The length of the code span at `text`, or zero. */
static gsize span_length(const char *text)
{
    gsize inner = *text == '`' ? strcspn(text + 1, "`") : 0;
    return inner && text[inner + 1] == '`' && text[inner + 2] != '`' ? inner + 2 : 0;
}

/* Not every renderer keeps HTML and links in a code span inert. */
static bool is_inert(const char *span, gsize length)
{
    return !memchr(span, '<', length) && !g_strstr_len(span, (gssize)length, "](") &&
           !g_strstr_len(span, (gssize)length, "![");
}

/* Only punctuation means anything to Markdown. */
static gsize plain_length(const char *text)
{
    gsize length = 0;
    while (text[length] && !g_ascii_ispunct(text[length]))
        length++;
    return length;
}

static bool needs_escape(const char *line, const char *at)
{
    if (*at == '_')
        return at == line || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    bool starts_list = at == line ? strchr("-+=", *at) != NULL
                                  : strchr(".)", *at) && strspn(line, "0123456789") == (gsize)(at - line);
    bool starts_link = g_str_has_prefix(at, "://") ||
                       (*at == '.' && at - line >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0);
    bool looks_like_id =
        *at == '-' && at == line + 1 && g_ascii_toupper(*line) == 'F' &&
        g_str_has_prefix(at + 1 + strspn(at + 1, "0123456789"), " -"); /* to the report's reader */
    return strchr("\\`*[]#|~$", *at) || looks_like_id || starts_list || starts_link;
}

void markup_text(GString *out, const char *text)
{
    g_autofree char *line = as_line(text);
    for (const char *at = line, *escaped_until = line; *at;) {
        gsize span = at < escaped_until || (at > line && at[-1] == '`') ? 0 : span_length(at);
        if (span && !is_inert(at, span)) {
            escaped_until = at + span;
            span = 0;
        }
        span = span ? span : plain_length(at);
        const char *entity = *at == '<'                                   ? "&lt;"
                             : *at == '>'                                 ? "&gt;"
                             : *at == '&' && at[1] != ' ' && at[1] != '&' ? "&amp;"
                                                                          : NULL;
        if (!span && !entity && needs_escape(line, at))
            g_string_append_c(out, '\\');
        g_string_append_len(out, entity ? entity : at, entity ? -1 : (gssize)MAX(span, 1));
        if (*at == '@')
            g_string_append(out, WORD_JOINER);
        at += MAX(span, 1);
    }
}

static char *fence_for(const char *text, gsize least)
{
    for (const char *run = strchr(text, '`'); run; run = strchr(run + strspn(run, "`"), '`'))
        least = MAX(least, strspn(run, "`") + 1);
    return g_strnfill(least, '`');
}

void markup_code(GString *out, const char *text)
{
    g_autofree char *line = str_printable(text);
    g_autofree char *fence = fence_for(line, 1);
    const char *padding = fence[1] || !*line ? " " : "";
    g_string_append_printf(out, "%s%s%s%s%s", fence, padding, line, padding, fence);
}

void markup_block(GString *out, const char *lines)
{
    g_autofree char *fence = fence_for(lines, 3);
    g_string_append_printf(out, "%s\n%s%s\n", fence, lines, fence);
}

char *markup_to_text(const char *markup)
{
    static const char *const spellings[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {WORD_JOINER, ""}};
    GString *text = g_string_new(NULL);
    while (*markup) {
        const char *close = *markup == '`' ? strchr(markup + 1, '`') : NULL;
        gsize spelled = 0;
        while (spelled < G_N_ELEMENTS(spellings) && !g_str_has_prefix(markup, spellings[spelled][0]))
            spelled++;
        if (spelled < G_N_ELEMENTS(spellings)) {
            g_string_append(text, spellings[spelled][1]);
            markup += strlen(spellings[spelled][0]);
            continue;
        }
        markup += *markup == '\\' && g_ascii_ispunct(markup[1]);
        gssize length = close ? close + 1 - markup : 1;
        g_string_append_len(text, markup, length);
        markup += length;
    }
    return g_string_free(text, false);
}
