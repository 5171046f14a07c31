#include "core/review/finding.h"

#include "core/base/strings.h"

const char *const STATUS_NAMES[STATUS_COUNT] = {"UNTRIAGED", "CONFIRMED", "REFUTED", "NEEDS_EVIDENCE"};

const FieldInfo FIELDS[FIELD_COUNT] = {
    [FIELD_SEVERITY] = {.key = "severity", .label = "Severity", .required = true},
    [FIELD_TITLE] = {.key = "title", .label = "Title"},
    [FIELD_FILE] = {.key = "file", .label = "File", .required = true},
    [FIELD_LINE] = {.key = "line", .label = "Line", .required = true},
    [FIELD_TASK] = {.key = "task_id", .label = "Task"},
    [FIELD_SUMMARY] = {.key = "summary", .label = "Summary"},
    [FIELD_FAILURE] = {.key = "failure_mode", .label = "Failure", .required = true},
    [FIELD_EVIDENCE] = {.key = "evidence", .label = "Evidence", .required = true},
    [FIELD_RECOMMENDATION] = {.key = "recommendation", .label = "Fix", .required = true},
    [FIELD_VALIDATION] = {.key = "fix_validation", .label = "Check", .required = true},
    [FIELD_ATTRIBUTED] = {.key = "diff_attributed", .label = "From diff"},
};

int status_parse(const char *text, const char *const names[STATUS_COUNT])
{
    if (!text)
        return -1;
    char spelled[20];
    g_strlcpy(spelled, text, sizeof spelled);
    g_strdelimit(g_strstrip(spelled), "- ", '_');
    for (int status = 0; status < STATUS_COUNT; status++)
        if (g_ascii_strcasecmp(spelled, names[status]) == 0)
            return status;
    return -1;
}

static guint parse_line(const char *text)
{
    guint64 line = 0;
    return text && g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &line, NULL) ? (guint)line : 0;
}

static int parse_severity(const char *text)
{
    text = text ? str_skip_space(text) : "";
    return g_ascii_toupper(text[0]) == 'P' && text[1] >= '0' && text[1] <= '3' && str_blank(text + 2)
               ? text[1] - '0'
               : SEVERITY_UNKNOWN;
}

const char *field_complaint(Field field, const char *text)
{
    if (str_blank(text))
        return FIELDS[field].required ? "the gate requires this" : NULL;
    g_autofree char *path = field == FIELD_FILE ? path_normalize(text) : NULL;
    if (path && (path_leaves_root(path) || path_enters_git(path) || !g_str_equal(path, text)))
        return "must be a plain path inside the repository";
    if (field == FIELD_SEVERITY && parse_severity(text) == SEVERITY_UNKNOWN)
        return "must be P0, P1, P2 or P3";
    if (field == FIELD_LINE && !parse_line(text))
        return "must be a whole number from 1 up";
    return field == FIELD_ATTRIBUTED && !STR_IN(text, "true", "false") ? "must be true or false" : NULL;
}

const char *finding_said(Finding *finding, Field field)
{
    if (field != FIELD_LINE || !finding->line)
        return finding->said[field];
    g_snprintf(finding->line_text, sizeof finding->line_text, "%u", finding->line);
    return finding->line_text;
}

static const char *edit_of(const Finding *finding, Field field)
{
    return finding->subject ? subject_value(finding->subject, FIELDS[field].key) : NULL;
}

const char *finding_text(Finding *finding, Field field)
{
    const char *edit = edit_of(finding, field);
    return edit ? edit : finding_said(finding, field);
}

const char *finding_headline(Finding *finding)
{
    static const Field candidates[] = {FIELD_TITLE, FIELD_FAILURE, FIELD_SUMMARY, FIELD_EVIDENCE};
    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (!str_blank(finding_text(finding, candidates[i])))
            return finding_text(finding, candidates[i]);
    return str_or(json_string(finding->node, "msg"), str_or(finding->rule, "(no text)"));
}

char *finding_title(Finding *finding)
{
    const char *headline = finding_headline(finding);
    bool derived = headline != finding_text(finding, FIELD_TITLE);
    char *title = str_one_line(headline, derived ? 100 : 400);
    char *stop = derived && strlen(title) > 20 ? strstr(title + 20, ". ") : NULL;
    if (stop)
        *stop = '\0';
    return title;
}

int finding_severity(Finding *finding)
{
    return parse_severity(finding_text(finding, FIELD_SEVERITY));
}

const char *severity_name(int severity)
{
    return (const char *const[]){"P0", "P1", "P2", "P3", "P?"}[severity];
}

const char *finding_path(const Finding *finding)
{
    const char *edit = edit_of(finding, FIELD_FILE);
    return edit && finding->origin->kind != ORIGIN_GONE && !field_complaint(FIELD_FILE, edit) ? edit
                                                                                              : finding->path;
}

guint finding_line(const Finding *finding)
{
    guint edit = parse_line(edit_of(finding, FIELD_LINE));
    return edit ? edit : finding->line;
}

char *finding_place(Finding *finding)
{
    const char *path = str_or(finding_path(finding), str_or(finding->said[FIELD_FILE], "no location"));
    return finding_line(finding) ? g_strdup_printf("%s:%u", path, finding_line(finding)) : g_strdup(path);
}

static Status persons_status(const Finding *finding)
{
    const char *name = finding->subject ? subject_value(finding->subject, SET_STATUS) : NULL;
    for (Status status = STATUS_CONFIRMED; name && status < STATUS_COUNT; status++)
        if (g_str_equal(name, STATUS_NAMES[status]))
            return status;
    return STATUS_UNTRIAGED;
}

Status finding_status(const Finding *finding)
{
    Status status = persons_status(finding);
    return status ? status : finding->said_status;
}

bool finding_is_by_person(const Finding *finding)
{
    return persons_status(finding) != STATUS_UNTRIAGED;
}

bool finding_is_stale(const Finding *finding)
{
    if (!finding->subject || !finding_is_by_person(finding))
        return finding->said_stale;
    if (finding_is_of_run(finding) || finding->origin->kind == ORIGIN_GONE)
        return false;
    const Anchor *anchor = subject_anchor(finding->subject);
    return anchor && (anchor == finding->doubted ||
                      !g_str_equal(anchor->flagged, key_from_number(finding->flagged).hex));
}

const char *finding_note(const Finding *finding)
{
    const char *note = str_or(subject_value(finding->subject, SET_NOTE), finding->said_note);
    return str_blank(note) ? NULL : note;
}

bool finding_is_attributed(Finding *finding)
{
    return !str_is(finding_text(finding, FIELD_ATTRIBUTED), "false");
}

bool finding_needs_triage(const Finding *finding)
{
    if (finding->origin->kind == ORIGIN_GONE ||
        (finding->subject && subject_value(finding->subject, SET_MERGED)))
        return false;
    return !finding->is_informative || finding_is_by_person(finding);
}

bool finding_is_open(const Finding *finding)
{
    return finding_needs_triage(finding) && (!finding_is_by_person(finding) || finding_is_stale(finding));
}
