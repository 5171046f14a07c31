#include "core/review/anchor.h"

enum { LANDMARKS = 3, CONTEXT_LINES = 3, CONTEXT_BYTES = 200, CONTEXT_REACH = 200, MOST_FLAGGED_LINES = 20 };

typedef enum { UP = -1, DOWN = 1 } Direction;

typedef struct {
    guint64 digest;
    guint line;
} Entry;

struct LineIndex {
    Content *content;
    GArray *entries; /* by digest, then line; made on first use */
    GArray *unique;  /* Entry of each non-blank line that occurs once, by line */
};

static Line trimmed_line(const Content *content, guint number)
{
    Line line = content_line(content, number);
    while (line.end > line.text && g_ascii_isspace(line.end[-1]))
        line.end--;
    if (number == 1 && line.end - line.text >= 3 && memcmp(line.text, "\xEF\xBB\xBF", 3) == 0)
        line.text += 3;
    return line;
}

guint64 lines_digest(const Content *content, guint first, guint count)
{
    guint64 chain[2] = {0};
    for (guint i = 0; first >= 1 && i < MIN(count, MOST_FLAGGED_LINES) && first + i <= content->lines; i++) {
        Line line = trimmed_line(content, first + i);
        chain[1] = GUINT64_TO_BE(digest_number(line.text, (gsize)(line.end - line.text)));
        chain[0] = i ? GUINT64_TO_BE(digest_number(chain, sizeof chain)) : chain[1];
    }
    return GUINT64_FROM_BE(chain[0]);
}

LineIndex *line_index_new(Content *content)
{
    LineIndex *index = g_new0(LineIndex, 1);
    index->content = content_ref(content);
    return index;
}

void line_index_free(LineIndex *index)
{
    content_unref(index->content);
    g_clear_pointer(&index->entries, g_array_unref);
    g_clear_pointer(&index->unique, g_array_unref);
    g_free(index);
}

static int by_line(gconstpointer a, gconstpointer b)
{
    guint first = ((const Entry *)a)->line, second = ((const Entry *)b)->line;
    return (first > second) - (first < second);
}

static int by_digest(gconstpointer a, gconstpointer b)
{
    guint64 first = ((const Entry *)a)->digest, second = ((const Entry *)b)->digest;
    return first != second ? (first > second) - (first < second) : by_line(a, b);
}

static const Entry *entry_at(const GArray *entries, gint64 position)
{
    return position >= 0 && position < entries->len ? &g_array_index(entries, Entry, position) : NULL;
}

static void build(LineIndex *index)
{
    if (index->entries)
        return;
    index->entries = g_array_sized_new(false, false, sizeof(Entry), index->content->lines);
    index->unique = g_array_new(false, false, sizeof(Entry));
    for (guint line = 1; line <= index->content->lines; line++)
        g_array_append_vals(index->entries,
                            &(Entry){.digest = lines_digest(index->content, line, 1), .line = line}, 1);
    g_array_sort(index->entries, by_digest);
    guint64 blank = digest_number("", 0);
    for (gint64 i = 0; i < index->entries->len; i++) {
        const Entry *entry = entry_at(index->entries, i), *before = entry_at(index->entries, i - 1),
                    *after = entry_at(index->entries, i + 1);
        if (entry->digest != blank && !(before && before->digest == entry->digest) &&
            !(after && after->digest == entry->digest))
            g_array_append_vals(index->unique, entry, 1);
    }
    g_array_sort(index->unique, by_line);
}

/* How many entries sort before `wanted`. */
static gint64 position_of(const GArray *entries, Entry wanted, GCompareFunc compare)
{
    guint low = 0, high = entries->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (compare(&g_array_index(entries, Entry, middle), &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gint64 copy_position(const LineIndex *index, guint64 digest, guint line)
{
    return position_of(index->entries, (Entry){.digest = digest, .line = line}, by_digest);
}

/* How many lines with this digest lie strictly between two lines. */
static guint copies_between(const LineIndex *index, guint64 digest, guint a, guint b)
{
    return (guint)(copy_position(index, digest, MAX(a, b)) - copy_position(index, digest, MIN(a, b) + 1));
}

static guint edge(const LineIndex *index, Direction direction)
{
    return direction == UP ? 0 : index->content->lines + 1;
}

/* The line with this digest that has `skipped` copies between it and `from`, or zero. */
static guint nth_copy(const LineIndex *index, guint64 digest, guint from, Direction direction, guint skipped)
{
    gint64 position = direction == DOWN ? copy_position(index, digest, from + 1) + skipped
                                        : copy_position(index, digest, from) - 1 - skipped;
    const Entry *entry = entry_at(index->entries, position);
    return entry && entry->digest == digest ? entry->line : 0;
}

static guint only_copy(const LineIndex *index, guint64 digest)
{
    return nth_copy(index, digest, 0, DOWN, 1) ? 0 : nth_copy(index, digest, 0, DOWN, 0);
}

/* "digest:copies " for each landmark, nearest first, and last ":copies" for the edge of the file. */
static char *describe_landmarks(const LineIndex *index, guint64 digest, guint line, Direction direction)
{
    GString *text = g_string_new(NULL);
    gint64 position =
        position_of(index->unique, (Entry){.line = line + (direction == DOWN)}, by_line) - (direction == UP);
    const Entry *landmark;
    for (int i = 0; i < LANDMARKS && (landmark = entry_at(index->unique, position));
         i++, position += direction)
        g_string_append_printf(text, "%s:%u ", key_from_number(landmark->digest).hex,
                               copies_between(index, digest, line, landmark->line));
    g_string_append_printf(text, ":%u", copies_between(index, digest, line, edge(index, direction)));
    return g_string_free(text, false);
}

static char *context_line(const Content *content, guint number)
{
    Line line = trimmed_line(content, number);
    return g_utf8_make_valid(line.text, MIN(line.end - line.text, CONTEXT_BYTES));
}

/* Each line ends in a line feed. */
static const char *describe_lines(const Content *content, gint64 first, gint64 last, GStringChunk *strings)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (gint64 number = MAX(first, 1); number <= MIN(last, content->lines); number++) {
        g_autofree char *line = context_line(content, (guint)number);
        g_string_append_c(g_string_append(text, line), '\n');
    }
    return g_string_chunk_insert(strings, text->str);
}

void anchor_describe(Anchor *anchor, LineIndex *index, guint extra_lines, GStringChunk *strings)
{
    Content *content = index->content;
    guint line = anchor->line;
    guint64 digest = lines_digest(content, line, 1);
    anchor->blob = g_string_chunk_insert(strings, content_id(content));
    anchor->flagged =
        g_string_chunk_insert(strings, key_from_number(lines_digest(content, line, extra_lines + 1)).hex);
    if (!digest)
        return;
    build(index);
    g_autofree char *above = describe_landmarks(index, digest, line, UP);
    g_autofree char *below = describe_landmarks(index, digest, line, DOWN);
    anchor->text = g_string_chunk_insert(strings, key_from_number(digest).hex);
    anchor->occurrences = copies_between(index, digest, edge(index, UP), edge(index, DOWN));
    anchor->above = g_string_chunk_insert(strings, above);
    anchor->below = g_string_chunk_insert(strings, below);
    anchor->before = describe_lines(content, (gint64)line - CONTEXT_LINES, (gint64)line - 1, strings);
    anchor->code = describe_lines(content, line, line, strings);
    anchor->after = describe_lines(content, (gint64)line + 1, (gint64)line + CONTEXT_LINES, strings);
}

typedef struct {
    guint line;   /* of the nearest landmark that is still there, else the file's edge */
    guint copies; /* that lay between it and the anchored line */
    guint recorded, surviving;
} Bearing;

static Bearing take_bearing(const LineIndex *index, const char *landmarks, Direction direction)
{
    Bearing bearing = {.line = edge(index, direction)};
    for (char *at = (char *)landmarks; *at;) {
        bool is_edge = *at == ':';
        guint64 digest = is_edge ? 0 : g_ascii_strtoull(at, &at, 16);
        if (*at != ':')
            break;
        guint copies = (guint)g_ascii_strtoull(at + 1, &at, 10),
              line = is_edge ? bearing.line : only_copy(index, digest);
        if ((line || is_edge) && !bearing.surviving) {
            bearing.line = line;
            bearing.copies = copies;
        }
        bearing.recorded += !is_edge;
        bearing.surviving += !is_edge && line;
        at += *at == ' ';
    }
    return bearing;
}

/* How many of the recorded context lines, from the nearest outward, still come in order within `reach`. */
static guint context_kept(guint *recorded, const LineIndex *index, const char *context, guint line,
                          Direction direction, guint reach)
{
    g_auto(GStrv) lines = g_strsplit(context, "\n", CONTEXT_LINES + 1);
    guint count = MAX(g_strv_length(lines), 1) - 1, kept = 0;
    for (guint at = line + direction; kept < count && reach-- && at != edge(index, direction);
         at += direction) {
        g_autofree char *text = context_line(index->content, at);
        kept += g_str_equal(text, lines[direction == DOWN ? kept : count - 1 - kept]);
    }
    *recorded += count;
    return kept;
}

/* The share of the context that is still around `line`, in percent. */
static guint context_share(const Anchor *anchor, const LineIndex *index, guint line, guint reach)
{
    guint recorded = 0, kept = context_kept(&recorded, index, anchor->before, line, UP, reach);
    kept += context_kept(&recorded, index, anchor->after, line, DOWN, reach);
    return recorded ? kept * 100 / recorded : 100;
}

Whereabouts anchor_locate(const Anchor *anchor, LineIndex *index)
{
    if (g_str_equal(anchor->blob, content_id(index->content)))
        return (Whereabouts){.line = anchor->line};
    build(index);
    guint64 digest = g_ascii_strtoull(anchor->text, NULL, 16);
    Bearing above = take_bearing(index, anchor->above, UP), below = take_bearing(index, anchor->below, DOWN);
    Whereabouts found = {.low = above.line, .high = below.line};
    guint only = anchor->occurrences == 1 ? only_copy(index, digest) : 0;
    if (only) {
        found.line = only;
        found.doubtful = (only < above.line || only > below.line) &&
                         context_share(anchor, index, only, CONTEXT_LINES) < 33;
        return found;
    }
    guint line = nth_copy(index, digest, above.line, DOWN, above.copies);
    if (!line || line != nth_copy(index, digest, below.line, UP, below.copies))
        return found;
    /* Among close twins, one may have gone and another come. Then their order with the lines around differs.
     */
    if (above.copies + below.copies == 0 || context_share(anchor, index, line, CONTEXT_REACH) == 100)
        found.line = line;
    return found;
}

bool anchor_resembles(const Anchor *anchor, LineIndex *index)
{
    Whereabouts found = anchor_locate(anchor, index);
    if (g_str_equal(anchor->blob, content_id(index->content)))
        return true;
    Bearing above = take_bearing(index, anchor->above, UP), below = take_bearing(index, anchor->below, DOWN);
    guint recorded = above.recorded + below.recorded;
    if (recorded)
        return (above.surviving + below.surviving) * 2 > recorded;
    return found.line && context_share(anchor, index, found.line, CONTEXT_REACH) == 100;
}
