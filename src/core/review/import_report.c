/* The pipeline's Markdown review report, in both its forms. */
#include "core/base/strings.h"
#include "core/export/markup.h"
#include "core/plan/markdown.h"
#include "core/review/import.h"

typedef struct {
    Review *review;
    const Origin *origin;
    const Markdown *report;
    GRegex *heading, *bullet, *place;
} Reading;

static const char *keep_plain(const Reading *reading, const char *markup)
{
    return review_keep(reading->review, g_strstrip(markup_to_text(markup)));
}

/* "P1 - F-001 - title", where the severity and the id may be absent. Returns the rest. */
static char *read_heading(const Reading *reading, Finding *finding, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(reading->heading, text, 0, &match);
    g_autofree char *severity = g_match_info_fetch(match, 1);
    g_autofree char *id = g_match_info_fetch(match, 2);
    finding->said[FIELD_SEVERITY] = str_blank(severity) ? NULL : keep_plain(reading, severity);
    finding->id = str_blank(id) ? NULL : keep_plain(reading, id);
    return g_match_info_fetch(match, 3);
}

static void set_place(const Reading *reading, Finding *finding, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    bool has_line = g_regex_match(reading->place, text, 0, &match);
    g_autofree char *file = has_line ? g_match_info_fetch(match, 1) : g_strdelimit(g_strdup(text), "`", ' ');
    g_autofree char *line = has_line ? g_match_info_fetch(match, 2) : g_strdup("0");
    finding->said[FIELD_FILE] = review_keep(reading->review, str_trim(file));
    finding->line = finding->said_line = (guint)MIN(g_ascii_strtoull(line, NULL, 10), G_MAXINT);
    finding->path = places_find(&reading->review->places, finding->said[FIELD_FILE], MATCH_WRITTEN);
}

static const ReportLabel *label_of(const Reading *reading, const char *line, char **value)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(reading->bullet, line, 0, &match))
        return NULL;
    g_autofree char *written = g_match_info_fetch(match, 1);
    g_autofree char *folded = g_utf8_casefold(written, -1);
    g_autofree char *normal = g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
    for (const ReportLabel *label = REPORT_LABELS; label->text; label++) {
        g_autofree char *wanted = g_utf8_casefold(label->text, -1);
        if (g_str_equal(normal, wanted)) {
            *value = g_match_info_fetch(match, 2);
            return label;
        }
    }
    return NULL;
}

static void read_entry(const Reading *reading, Passage passage)
{
    Finding *finding = review_add(reading->review, reading->origin, NULL);
    if (!finding)
        return;
    g_autofree char *title = read_heading(reading, finding, markdown_heading(reading->report, passage.first));
    finding->said[FIELD_TITLE] = keep_plain(reading, title);
    for (guint i = passage.first + 1; i < passage.end;) {
        g_autofree char *value = NULL;
        const ReportLabel *label = label_of(reading, reading->report->lines[i++], &value);
        if (!label)
            continue;
        g_autoptr(GString) text = g_string_new(value);
        for (; i < passage.end && !g_regex_match(reading->bullet, reading->report->lines[i], 0, NULL) &&
               !g_str_equal(reading->report->lines[i], "---");
             i++)
            g_string_append_printf(text, "\n%s", str_skip_space(reading->report->lines[i]));
        if (label->field == FIELD_FILE)
            set_place(reading, finding, text->str);
        else
            finding->said[label->field] = keep_plain(reading, text->str);
    }
}

static void read_question(const Reading *reading, const char *text)
{
    bool says_none = g_regex_match_simple(
        "^[_*(]*(none|n/a|nenhuma?|(nenhuma|sem|no) (open )?(pergunta|suposi|question)[^?,;`]{0,40})[.)_*]*$",
        text, G_REGEX_CASELESS, 0);
    Finding *finding = says_none || !*text ? NULL : review_add(reading->review, reading->origin, NULL);
    if (!finding)
        return;
    g_autofree char *rest = read_heading(reading, finding, text);
    g_autoptr(GMatchInfo) place = NULL;
    int start = -1, end = 0;
    if (g_regex_match(reading->place, rest, 0, &place) && g_match_info_fetch_pos(place, 0, &start, &end))
        set_place(reading, finding, rest);
    /* A place that only heads the question is no part of its text. */
    finding->said[FIELD_FAILURE] =
        keep_plain(reading, start == 0 && *rest == '`' && rest[end] == ' ' ? rest + end : rest);
    finding->said_status = STATUS_NEEDS_EVIDENCE;
}

/* Each list item or paragraph is one question. */
static void read_questions(const Reading *reading, Passage passage)
{
    g_autoptr(GRegex) marker = g_regex_new("^([-*+]|\\d+[.)]) +", 0, 0, NULL);
    g_autoptr(GString) question = g_string_new(NULL);
    for (guint i = passage.first + 1; i <= passage.end; i++) {
        const char *line = i < passage.end && !g_str_equal(reading->report->lines[i], "---")
                               ? markdown_heading(reading->report, i)
                               : "";
        g_autofree char *bare = g_regex_replace_literal(marker, line, -1, 0, "", 0, NULL);
        bool starts_item = strlen(bare) != strlen(line) && !g_ascii_isspace(*reading->report->lines[i]);
        if (!*line || starts_item) {
            read_question(reading, question->str);
            g_string_truncate(question, 0);
        }
        g_string_append_printf(question, "%s%s", question->len ? "\n" : "", bare);
    }
}

void import_report(Review *review, Document *document)
{
    g_autoptr(Markdown) report = markdown_parse(document->name, json_source(document->shown));
    g_autoptr(GRegex) heading = g_regex_new("^(?:(P\\d)\\s+[-–—]\\s+)?(?:(F-\\d+)\\s+[-–—]\\s+)?(.*)",
                                            G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GRegex) bullet = g_regex_new("^[-*] +\\*\\*([^*:]+):?\\*\\*:? *(.*)", 0, 0, NULL);
    g_autoptr(GRegex) place = g_regex_new(
        "(?|``+ (.+?):(\\d+) ``+|`+ ?([^`\\n]+?):(\\d+)[-–,\\d]* ?`|(?:^|[\\s(])([^\\s`():]+\\.\\w+):(\\d+))",
        0, 0, NULL);
    Origin *origin = import_file_origin(review, document);
    origin->root = NULL;
    Reading reading = {.review = review,
                       .origin = origin,
                       .report = report,
                       .heading = heading,
                       .bullet = bullet,
                       .place = place};
    Passage findings = markdown_section(report, "Findings"),
            questions = markdown_section(report, "Perguntas Abertas");
    for (guint i = findings.first + 1; i < findings.end;
         i = report->levels[i] ? markdown_under(report, i).end : i + 1)
        if (report->levels[i])
            read_entry(&reading, markdown_under(report, i));
    Passage summary = markdown_section(report, "Resumo");
    for (guint i = findings.end; i < report->count; i++)
        if (report->levels[i] == 2 && i != questions.first && i != summary.first)
            g_ptr_array_add(
                review->problems,
                g_strdup_printf(
                    "%s:%u: the section \"%.60s\" is not part of the pipeline's report, and was not read",
                    document->name, i + 1, markdown_heading(report, i)));
    if (questions.end)
        read_questions(&reading, questions);
}
