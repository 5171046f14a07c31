#include "ui/diff/words.h"

#include "core/base/strings.h"

enum { MOST_TOKENS = 160, LEAST_SHARED_PERCENT = 40 };

bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || byte & 0x80;
}

typedef struct {
    Line tokens[MOST_TOKENS];
    int count;
} Tokens;

/* Words, runs of spaces and single marks. The last token takes whatever is left. */
static void split(Tokens *out, Line line)
{
    for (out->count = 0; line.text < line.end; line.text = out->tokens[out->count++].end) {
        const char *end = out->count == MOST_TOKENS - 1 ? line.end : line.text + 1;
        while (end < line.end &&
               (is_word_byte(*line.text) ? is_word_byte(*end) : *line.text == ' ' && *end == ' '))
            end++;
        out->tokens[out->count] = (Line){line.text, end};
    }
}

static bool same(Line a, Line b)
{
    return *a.text == *b.text && a.end - a.text == b.end - b.text &&
           memcmp(a.text, b.text, (gsize)(a.end - a.text)) == 0;
}

void words_mark_changes(bool *changed, Line line, Line other)
{
    Tokens mine, theirs;
    split(&mine, line);
    split(&theirs, other);
    if (mine.count <= 0 || theirs.count <= 0)
        return;
    /* How many bytes of text the two can share from these tokens on. */
    guint16 shared[MOST_TOKENS + 1][MOST_TOKENS + 1];

    for (int i = mine.count; i >= 0; i--)
        for (int j = theirs.count; j >= 0; j--)
            shared[i][j] =
                i == mine.count || j == theirs.count ? 0
                : same(mine.tokens[i], theirs.tokens[j])
                    ? (guint16)(shared[i + 1][j + 1] +
                                (*mine.tokens[i].text == ' ' ? 1 : mine.tokens[i].end - mine.tokens[i].text))
                    : MAX(shared[i + 1][j], shared[i][j + 1]);
    gssize indent = (gssize)strspn(line.text, " "), other_indent = (gssize)strspn(other.text, " ");
    if ((gssize)shared[0][0] * 200 <
        (line.end - line.text - indent + other.end - other.text - other_indent) * LEAST_SHARED_PERCENT)
        return;
    for (int i = 0, j = 0; i < mine.count;) {
        Line token = mine.tokens[i];
        bool kept = j < theirs.count && same(token, theirs.tokens[j]);
        bool dropped = !kept && (j == theirs.count || shared[i + 1][j] >= shared[i][j + 1]);
        if (dropped)
            memset(changed + (token.text - line.text), true, (gsize)(token.end - token.text));
        i += kept || dropped;
        j += !dropped;
    }
    /* A lone space between two changed words reads better as part of the change. */
    for (gssize i = 1; i + 1 < line.end - line.text; i++)
        changed[i] |= line.text[i] == ' ' && changed[i - 1] && changed[i + 1];
}

Line word_near(Line line, gsize offset, int direction)
{
    const char *at = line.text + MIN(offset, (gsize)(line.end - line.text));
    if (direction < 0) {
        while (at > line.text && !is_word_byte(at[-1]))
            at--;
        if (at == line.text)
            return (Line){at, at};
        at--;
    }
    while (at < line.end && !is_word_byte(*at))
        at++;
    Line word = {at, at};
    while (word.end < line.end && is_word_byte(*word.end))
        word.end++;
    while (word.end > at && word.text > line.text && is_word_byte(word.text[-1]))
        word.text--;
    return word;
}

Line word_of_interest(Line line)
{
    Line longest = {line.text, line.text};
    line.end = line.text + MIN(line.end - line.text, LONGEST_COMPARED_LINE);
    for (Line word = word_near(line, 0, 1); word.text < word.end;
         word = word_near(line, (gsize)(word.end - line.text), 1)) {
        if (word.end < line.end && *word.end == '(')
            return word;
        longest = word.end - word.text > longest.end - longest.text ? word : longest;
    }
    return longest;
}
