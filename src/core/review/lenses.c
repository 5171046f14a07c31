#include "core/review/lenses.h"

#include "core/base/assets.h"
#include "core/base/strings.h"

enum { MATCHED_BYTES = 1 << 15 };

static void free_lens(gpointer data)
{
    Lens *lens = data;
    g_free(lens->name);
    g_free(lens->stack);
    g_clear_pointer(&lens->paths, g_regex_unref);
    g_clear_pointer(&lens->lines, g_regex_unref);
    g_clear_pointer(&lens->removed, g_regex_unref);
    g_ptr_array_unref(lens->questions);
    g_free(lens);
}

static bool read_setting(Lens *lens, const Ini *ini, const char *key, GError **error)
{
    g_autofree char *value = ini_get(ini, lens->name, key);
    GRegex **pattern = str_is(key, "paths")     ? &lens->paths
                       : str_is(key, "lines")   ? &lens->lines
                       : str_is(key, "removed") ? &lens->removed
                                                : NULL;
    g_autoptr(GError) fault = NULL;
    if (pattern && !*pattern)
        *pattern = g_regex_new(value, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE, 0, &fault);
    else if (str_is(key, "stack") && !lens->stack)
        lens->stack = g_steal_pointer(&value);
    else if (g_str_has_prefix(key, "ask"))
        g_ptr_array_add(lens->questions, g_steal_pointer(&value));
    else
        return ini_fail(error, ini, lens->name, key,
                        "\"%s\" is repeated, or is not paths, lines, removed, stack or ask.NAME", key);
    return !fault || ini_fail(error, ini, lens->name, key, "%s", fault->message);
}

GPtrArray *lenses_load(GError **error)
{
    g_autoptr(GPtrArray) lenses = g_ptr_array_new_with_free_func(free_lens);
    g_autoptr(GPtrArray) names = ini_names("lenses", ".ini");
    EACH (const char, name, names) {
        g_autofree char *path = g_strdup_printf("lenses/%s.ini", name);
        g_autoptr(Ini) ini = ini_load(path, error);
        if (!ini)
            return NULL;
        g_auto(GStrv) groups = g_key_file_get_groups(ini->keys, NULL);
        for (char **group = groups; *group; group++) {
            Lens *lens = g_new(Lens, 1);
            *lens = (Lens){.name = g_strdup(*group), .questions = g_ptr_array_new_with_free_func(g_free)};
            g_ptr_array_add(lenses, lens);
            g_auto(GStrv) keys = g_key_file_get_keys(ini->keys, *group, NULL, NULL);
            for (char **key = keys; *key; key++)
                if (!read_setting(lens, ini, *key, error))
                    return NULL;
        }
    }
    return g_steal_pointer(&lenses);
}

static void append_lines(GString *text, const Content *content, guint start, guint count)
{
    for (guint number = start + 1; number <= start + count && text->len < MATCHED_BYTES; number++) {
        Line line = content_line(content, number);
        g_string_append_c(g_string_append_len(text, line.text, MIN(line.end - line.text, 1000)), '\n');
    }
}

static bool fits(const GRegex *pattern, const char *text)
{
    return !pattern || g_regex_match(pattern, text, 0, NULL);
}

GPtrArray *lenses_for(const GPtrArray *lenses, const FileDiff *file, const Edit *edits, guint count,
                      const GPtrArray *stacks)
{
    g_autoptr(GString) removed = g_string_new(NULL);
    g_autoptr(GString) changed = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        append_lines(removed, file->old, edits[i].old_start, edits[i].old_count);
        append_lines(changed, file->new, edits[i].new_start, edits[i].new_count);
    }
    g_string_append(changed, removed->str);
    GPtrArray *fitting = g_ptr_array_new();
    EACH (Lens, lens, lenses)
        if ((!lens->stack ||
             g_ptr_array_find_with_equal_func((GPtrArray *)stacks, lens->stack, g_str_equal, NULL)) &&
            fits(lens->paths, file->path) && fits(lens->lines, changed->str) &&
            fits(lens->removed, removed->str))
            g_ptr_array_add(fitting, lens);
    return fitting;
}

static const struct {
    const char *name;
    const char *manifests[4];
    const char *extensions; /* of its source files */
    const char *commands;
} STACKS[] = {
    {"flutter", {"pubspec.yaml"}, "\\.dart$", "\\b(flutter|dart)\\b"},
    {"node",
     {"package.json", "tsconfig.json"},
     "\\.([cm]?[jt]sx?|vue|svelte)$",
     "\\b(npm|npx|pnpm|yarn|node|tsc)\\b"},
    {"python",
     {"pyproject.toml", "requirements.txt", "setup.py"},
     "\\.pyi?$",
     "\\b(python3?|pytest|ruff|mypy)\\b"},
};

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* Each folder above `path`, nearest first, as "a/b/", "a/" and "". */
static GPtrArray *folders_above(const char *path)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    for (const char *end = path + strlen(path); end >= path; end--) {
        if (end == path || end[-1] == '/')
            g_ptr_array_add(folders, g_strndup(path, (gsize)(end - path)));
        if (end == path)
            break;
    }
    return folders;
}

static char *existing(Diff *diff, const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(folder, name, NULL);
    return version_has(diff->sources, &diff->new, path) ? g_steal_pointer(&path) : NULL;
}

static bool has_manifest(Diff *diff, const char *folder, gsize stack)
{
    bool found = false;
    for (const char *const *name = STACKS[stack].manifests; *name && !found; name++) {
        g_autofree char *path = existing(diff, folder, *name);
        found = path != NULL;
    }
    return found;
}

static bool is_declared(const State *state, gsize stack)
{
    const GPtrArray *lists[] = {state ? state->tasks : NULL, state ? state->validations : NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (const Evidence, evidence, lists[i])
            EACH (const char, check, evidence->checks)
                if (matches(STACKS[stack].commands, check))
                    return true;
    return false;
}

static bool depends_on_getx(Diff *diff, const char *folder)
{
    g_autofree char *path = g_strconcat(folder, "pubspec.yaml", NULL);
    g_autoptr(Content) manifest = diff_new_content(diff, path);
    return matches("^dependencies:.*\\n(?:(?:[ \\t#].*|\\r?)\\n)*?[ \\t]+get[ \\t]*:",
                   g_bytes_get_data(manifest->bytes, NULL));
}

GPtrArray *stacks_of(Diff *diff, const char *path, const State *state)
{
    GPtrArray *stacks = g_ptr_array_new();
    gsize language = 0;
    while (language < G_N_ELEMENTS(STACKS) && !matches(STACKS[language].extensions, path))
        language++;
    bool has_language = language < G_N_ELEMENTS(STACKS), found = false;
    g_autoptr(GPtrArray) folders = folders_above(path);
    EACH (const char, folder, folders) {
        for (gsize stack = 0; stack < G_N_ELEMENTS(STACKS); stack++) {
            if (!has_manifest(diff, folder, stack))
                continue;
            found = true;
            /* A Python script inside a Node package gets no Node questions. */
            if (has_language && stack != language)
                continue;
            g_ptr_array_add(stacks, (char *)STACKS[stack].name);
            if (g_str_equal(STACKS[stack].name, "flutter") && depends_on_getx(diff, folder))
                g_ptr_array_add(stacks, "getx");
        }
        if (found)
            break;
    }
    if (!stacks->len && has_language && is_declared(state, language))
        g_ptr_array_add(stacks, (char *)STACKS[language].name);
    return stacks;
}

GPtrArray *instruction_files(Diff *diff, const char *path)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = folders_above(path);
    EACH (const char, folder, folders) {
        char *found[] = {existing(diff, folder, "AGENTS.md"), existing(diff, folder, "CLAUDE.md")};
        for (gsize i = 0; i < G_N_ELEMENTS(found); i++)
            if (found[i])
                g_ptr_array_add(files, found[i]);
    }
    return files;
}

const char *removed_safeguard(Line line)
{
    static const char *const kinds[] = {"test", "clean-up", "check", "guard"};
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(
            &pattern,
            g_regex_new("(\\b(?:test|it|describe|expect|testWidgets)\\s*\\(|\\b(?:def|fn|func|void)\\s+[Tt]"
                        "est|@Test\\b)"
                        "|(\\b(?:finally|defer)\\b|(?:\\b|_)(?:free|close|dispose|cancel|release|unlock|"
                        "unref|unsubscribe|clear\\w*|remove\\w*Listener|rollback|cleanup|destroy)\\s*\\()"
                        "|(\\b(?:assert|validate|verify|check|ensure|require[A-Z_]|sanitize|authori[sz]e)\\w*"
                        "|\\b(?:throw|raise|catch|except)\\b)"
                        "|(\\b(?:if|unless|guard)\\b)",
                        G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(pattern, line.text, MIN(line.end - line.text, 1000), 0, 0, &match, NULL))
        return NULL;
    return kinds[g_match_info_get_match_count(match) - 2];
}
