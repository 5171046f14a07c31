#include "core/git/content.h"

#include "core/base/strings.h"

#include <git2.h>

enum { BINARY_PROBE_BYTES = 8000 /* as in git */, FUNCTION_REACH = 3000 };

static void split_lines(Content *content, const char *text, gsize size)
{
    GArray *starts = g_array_sized_new(false, false, sizeof(guint32), (guint)(size / 32 + 2));
    for (guint32 at = 0;;) {
        g_array_append_val(starts, at);
        if (at == size)
            break;
        const char *feed = memchr(text + at, '\n', size - at);
        content->all_crlf &= !feed || (feed > text && feed[-1] == '\r');
        at = (guint32)(feed ? (gsize)(feed - text) + 1 : size);
    }
    content->lines = starts->len - 1;
    content->starts = (guint32 *)g_array_free(starts, false);
}

Content *content_new(GBytes *bytes, FileMode mode, const ObjectId *blob)
{
    gsize size;
    const char *text = g_bytes_get_data(bytes, &size);
    Content *content = g_atomic_rc_box_new(Content);
    bool binary = size && memchr(text, '\0', MIN(size, BINARY_PROBE_BYTES));
    *content = (Content){
        .kind = binary ? CONTENT_BINARY : CONTENT_TEXT, .mode = mode, .bytes = bytes, .all_crlf = true};
    if (blob)
        content->blob = *blob;
    split_lines(content, text, binary ? 0 : size);
    return content;
}

Content *content_without_bytes(ContentKind kind, const char *why)
{
    Content *content = content_new(g_bytes_new_static("", 0), MODE_UNKNOWN, NULL);
    content->kind = kind;
    content->why = g_strdup(why);
    return content;
}

Content *content_ref(Content *content)
{
    return g_atomic_rc_box_acquire(content);
}

static void clear_content(gpointer data)
{
    Content *content = data;
    g_bytes_unref(content->bytes);
    g_free(content->starts);
    g_free(content->why);
}

void content_unref(Content *content)
{
    g_atomic_rc_box_release_full(content, clear_content);
}

bool content_is_known(const Content *content)
{
    return content->kind != CONTENT_UNAVAILABLE && content->kind != CONTENT_PENDING;
}

const char *content_id(Content *content)
{
    if (!*content->blob.hex && (content->kind == CONTENT_TEXT || content->kind == CONTENT_BINARY))
        content->blob = object_id_of_blob(content->bytes);
    return content->blob.hex;
}

Line content_line(const Content *content, guint number)
{
    static const char nothing[] = "";
    if (number < 1 || number > content->lines)
        return (Line){nothing, nothing};
    const char *text = g_bytes_get_data(content->bytes, NULL), *end = text + content->starts[number];
    return (Line){text + content->starts[number - 1], end - (end[-1] == '\n')};
}

guint content_line_at(const Content *content, gsize offset)
{
    guint low = 1, high = content->lines;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (content->starts[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return MIN(low, content->lines);
}

/* The line less its indentation, whose width goes to `depth`. */
static Line unindent(const Content *content, guint number, guint *depth)
{
    Line line = content_line(content, number);
    for (*depth = 0; line.text < line.end && g_ascii_isspace(*line.text); line.text++)
        *depth += *line.text == '\t' ? 8 : 1;
    return line;
}

static bool opens_function(Line line, guint depth)
{
    if (!g_ascii_isalpha(*line.text) && *line.text != '_' && *line.text != '$')
        return false;
    g_autofree char *head = g_strndup(line.text, MIN((gsize)(line.end - line.text), 200));
    bool has_parameters = strchr(head, '(') != NULL;
    head[strcspn(head, " (:{")] = '\0';
    if (STR_IN(head, "if", "else", "elif", "for", "foreach", "while", "do", "switch", "case", "match", "try",
               "catch", "except", "finally", "with", "return"))
        return false;
    return depth == 0 || has_parameters;
}

guint content_function_start(const Content *content, guint number)
{
    guint inner = G_MAXUINT, depth;
    for (guint at = MIN(number, content->lines); at >= 1 && number - at < FUNCTION_REACH; at--) {
        Line line = unindent(content, at, &depth);
        if (line.text == line.end || depth >= inner)
            continue;
        if ((at < number || depth == 0) && opens_function(line, depth))
            return at;
        if (depth == 0 && at < number && *line.text == '}')
            return 0;
        /* A brace on a line of its own, or a comment, stands level with the heading above it. */
        inner = depth + (strchr("{})/*#", *line.text) != NULL);
    }
    return 0;
}

guint content_function_end(const Content *content, guint start)
{
    guint outer, depth, last = start;
    unindent(content, start, &outer);
    for (guint at = start + 1; at <= content->lines; at++) {
        Line line = unindent(content, at, &depth);
        if (line.text == line.end)
            continue;
        if (depth <= outer && !strchr("{)#", *line.text))
            return *line.text == '}' || g_str_has_prefix(line.text, "end") ? at : last;
        last = at;
    }
    return last;
}

static int collect_edit(G_GNUC_UNUSED const git_diff_delta *delta, const git_diff_hunk *hunk, void *edits)
{
    Edit edit = {
        .old_start = (guint)(hunk->old_start - (hunk->old_lines > 0)),
        .old_count = (guint)hunk->old_lines,
        .new_start = (guint)(hunk->new_start - (hunk->new_lines > 0)),
        .new_count = (guint)hunk->new_lines,
    };
    g_array_append_val((GArray *)edits, edit);
    return 0;
}

GArray *edits_between(const Content *old, const Content *new, bool ignore_space)
{
    GArray *edits = g_array_new(false, false, sizeof(Edit));
    if (old->kind > CONTENT_TEXT || new->kind > CONTENT_TEXT || g_bytes_equal(old->bytes, new->bytes))
        return edits;
    repo_await_library();
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags =
        GIT_DIFF_INDENT_HEURISTIC | GIT_DIFF_FORCE_TEXT | (ignore_space ? GIT_DIFF_IGNORE_WHITESPACE : 0);
    options.context_lines = 0;
    git_diff_buffers(g_bytes_get_data(old->bytes, NULL), g_bytes_get_size(old->bytes), NULL,
                     g_bytes_get_data(new->bytes, NULL), g_bytes_get_size(new->bytes), NULL, &options, NULL,
                     NULL, collect_edit, NULL, edits);
    return edits;
}

guint edits_carry(const GArray *edits, guint number, bool *touched)
{
    guint carried = number;
    bool near = false;
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = &g_array_index(edits, Edit, i);
        if (edit->old_start > number)
            break;
        guint old_end = edit->old_start + edit->old_count;
        near |= edit->old_count ? number > edit->old_start && number <= old_end : number <= old_end + 1;
        if (number > old_end)
            carried = number - old_end + edit->new_start + edit->new_count;
        else if (number > edit->old_start)
            carried = edit->new_start + MIN(number - edit->old_start, MAX(edit->new_count, 1));
    }
    if (touched)
        *touched = near;
    return carried;
}

bool edits_delete(const GArray *edits, guint number)
{
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = &g_array_index(edits, Edit, i);
        if (number > edit->old_start + edit->new_count && number <= edit->old_start + edit->old_count)
            return true;
    }
    return false;
}

bool edits_cover(const GArray *edits, guint number, guint margin)
{
    guint low = 0, high = edits->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        const Edit *edit = &g_array_index(edits, Edit, middle);
        guint slack = MAX(margin, edit->new_count == 0);
        if (number + slack <= edit->new_start)
            high = middle;
        else if (number > edit->new_start + edit->new_count + slack)
            low = middle + 1;
        else
            return true;
    }
    return false;
}
