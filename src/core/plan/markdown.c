#include "core/plan/markdown.h"

#include "core/base/file.h"
#include "core/base/strings.h"

/* Valid UTF-8, with line feeds for carriage returns, and spaces for no-break spaces and NULs. */
static char *plain_text(GBytes *bytes)
{
    gsize size;
    const char *text = g_bytes_get_data(bytes, &size), *end = text + size;
    g_autoptr(GString) plain = g_string_sized_new(size);
    for (const char *at = str_skip_bom(text); at < end; at++) {
        bool no_break = at[0] == '\xC2' && at[1] == '\xA0';
        at += no_break || (at[0] == '\r' && at[1] == '\n');
        g_string_append_c(plain, (char)(no_break || !*at ? ' ' : *at == '\r' ? '\n' : *at));
    }
    return g_utf8_make_valid(plain->str, -1);
}

Markdown *markdown_parse(const char *path, GBytes *bytes)
{
    g_autofree char *valid = plain_text(bytes);
    Markdown *markdown = g_new(Markdown, 1);
    *markdown = (Markdown){.path = g_strdup(path), .lines = g_strsplit_set(valid, "\n", -1)};
    markdown->count = g_strv_length(markdown->lines);
    markdown->levels = g_new0(guint8, markdown->count + 1);
    bool fenced = false;
    for (guint i = 0; i < markdown->count; i++) {
        const char *line = g_strchomp(markdown->lines[i]), *start = str_skip_space(line);
        gsize hashes = strspn(line, "#");
        fenced ^= g_str_has_prefix(start, "```") && !strchr(start + strspn(start, "`"), '`');
        if (!fenced && hashes <= 6 && line[hashes] == ' ')
            markdown->levels[i] = (guint8)hashes;
    }
    return markdown;
}

Markdown *markdown_read(const char *root, const char *path, GError **error)
{
    /* Plans are often ignored by git, so the name is all that tells one from a file of secrets. */
    g_autofree char *real = file_resolve_inside(root, path, error);
    bool is_markdown =
        real && (g_regex_match_simple("\\.(md|markdown)$", real, G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
                 fail(error, ERROR_CANNOT_RUN, "cannot read %s: it is not a Markdown file", path));
    g_autoptr(GBytes) bytes = is_markdown ? file_read(real, LIMIT_DOCUMENT_BYTES, error) : NULL;
    g_autofree char *normal = path_normalize(str_or(path_below(root, path), path));
    return bytes ? markdown_parse(normal, bytes) : NULL;
}

void markdown_free(Markdown *markdown)
{
    g_strfreev(markdown->lines);
    g_free(markdown->levels);
    g_free(markdown->path);
    g_free(markdown);
}

const char *markdown_heading(const Markdown *markdown, guint line)
{
    return str_skip_space(markdown->lines[line] + markdown->levels[line]);
}

Passage markdown_under(const Markdown *markdown, guint line)
{
    Passage passage = {.first = line, .end = line + 1};
    while (passage.end < markdown->count &&
           (!markdown->levels[passage.end] || markdown->levels[passage.end] > markdown->levels[line]))
        passage.end++;
    return passage;
}

/* "6.1" starts "6.1 Cart" and "6.1. Cart", but not "6.10" or "6.1.2". */
static bool starts_with_label(const char *text, const char *label)
{
    text += strspn(text, " \t-*|`_[]");
    if (!*label || g_ascii_strncasecmp(text, label, strlen(label)) != 0)
        return false;
    const char *after = text + strlen(label);
    return !g_ascii_isalnum(*after) && !(*after == '.' && g_ascii_isdigit(after[1]));
}

Passage markdown_section(const Markdown *markdown, const char *label)
{
    for (guint i = 0; i < markdown->count; i++)
        if (markdown->levels[i] && starts_with_label(markdown_heading(markdown, i), label))
            return markdown_under(markdown, i);
    return (Passage){0};
}

Passage markdown_item(const Markdown *markdown, Passage within, const char *id)
{
    for (guint i = within.first; i < within.end; i++) {
        if (!starts_with_label(markdown_heading(markdown, i), id))
            continue;
        if (markdown->levels[i])
            return markdown_under(markdown, i);
        Passage passage = {.first = i, .end = i + 1};
        while (passage.end < within.end && g_ascii_isspace(*markdown->lines[passage.end]))
            passage.end++;
        return passage;
    }
    return (Passage){0};
}

char *markdown_text(const Markdown *markdown, Passage passage)
{
    GString *text = g_string_new(NULL);
    for (guint i = passage.first; i < passage.end; i++)
        g_string_append_c(g_string_append(text, markdown->lines[i]), '\n');
    return g_strstrip(g_string_free(text, false));
}

static void add_reference(GPtrArray *paths, const char *directory, const char *target)
{
    /* People write links relative to the document, and bare paths relative to the project. */
    g_autofree char *decoded = g_uri_unescape_string(target, NULL);
    g_autofree char *beside = g_build_filename(directory, str_or(decoded, target), NULL);
    g_ptr_array_add(paths, path_normalize(beside));
    g_ptr_array_add(paths, path_normalize(str_or(decoded, target)));
}

GPtrArray *markdown_references(const Markdown *markdown, const char *label_pattern)
{
    g_autofree char *pattern = g_strdup_printf("^[\\s|*#_-]*(\\d+\\.\\s*)?(%s)", label_pattern);
    g_autoptr(GRegex) label = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) file =
        g_regex_new("(?<=^|[\\s`(\\[<|])[^\\s`()\\[\\]<>|]+?\\.md\\b", G_REGEX_CASELESS, 0, NULL);
    g_autofree char *directory = g_path_get_dirname(markdown->path);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0, end = 0; i < markdown->count; i++) {
        if (i >= end && g_regex_match(label, markdown->lines[i], 0, NULL))
            end = markdown->levels[i] ? markdown_under(markdown, i).end : i + 1;
        g_autoptr(GMatchInfo) match = NULL;
        for (bool found = i < end && g_regex_match(file, markdown->lines[i], 0, &match); found;
             found = g_match_info_next(match, NULL)) {
            g_autofree char *target = g_match_info_fetch(match, 0);
            add_reference(paths, directory, target);
        }
    }
    return paths;
}
