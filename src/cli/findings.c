#include "cli/cli.h"
#include "core/base/strings.h"
#include "core/review/sarif.h"

static const char *author(const Finding *finding)
{
    return finding_is_by_person(finding) ? "person" : finding->said_status ? "source" : NULL;
}

static void write_sarif(JsonWriter *writer, const Finding *finding)
{
    g_auto(SarifResult) result = sarif_result(finding->origin->sarif, finding->node);
    json_open(writer, "sarif", '{');
    json_put_string(writer, "rule", result.rule_id);
    json_put_string(writer, "level", result.level);
    json_put_string(writer, "kind", result.kind);
    json_put_string(writer, "uri", result.place.uri);
    json_put_ordinal(writer, "line", result.place.line);
    json_put_string(writer, "message", result.message);
    json_put_bool(writer, "suppressed", result.suppressed);
    json_close(writer, '}');
}

static void write_finding(JsonWriter *writer, Review *review, Finding *finding)
{
    const Origin *origin = finding->origin;
    const Finding *merged = review_merged_into(review, finding);
    g_autofree char *title = finding_title(finding);
    bool gone = origin->kind == ORIGIN_GONE;
    json_open(writer, NULL, '{');
    json_put_string(writer, "key", review_key(review, finding));
    json_put_string(writer, "id", finding->id);
    json_put_string(writer, "status", STATUS_NAMES[finding_status(finding)]);
    json_put_string(writer, "by", author(finding));
    json_put_bool(writer, "stale", finding_is_stale(finding));
    json_put_string(writer, "note", finding_note(finding));
    json_put_string(writer, "severity",
                    finding_severity(finding) == SEVERITY_UNKNOWN ? NULL
                                                                  : severity_name(finding_severity(finding)));
    json_put_string(writer, "title",
                    str_blank(finding_text(finding, FIELD_TITLE)) ? title
                                                                  : finding_text(finding, FIELD_TITLE));
    json_put_string(writer, "file",
                    finding_path(finding) || gone || origin->sarif ? finding_path(finding)
                                                                   : finding->said[FIELD_FILE]);
    json_put_ordinal(writer, "line", gone ? 0 : review_current_line(review, finding));
    json_put_string(writer, "task_id", review_task(review, finding));
    for (Field field = FIELD_SUMMARY; field <= FIELD_VALIDATION; field++)
        json_put_string(writer, FIELDS[field].key, finding_text(finding, field));
    json_put_bool(writer, "diff_attributed", finding_is_attributed(finding));
    json_put_bool(writer, "needs_triage", finding_needs_triage(finding));
    json_put_bool(writer, "gone", gone);
    json_put_bool(writer, "cut", origin->is_cut);
    json_put_string(writer, "merged_into", merged ? review_key(review, (Finding *)merged) : NULL);
    json_put_string(writer, "tool", origin->tool);
    json_put_ordinal(writer, "attempt", (guint)origin->attempt);
    if (origin->sarif)
        write_sarif(writer, finding);
    json_close(writer, '}');
    cli_json_drain(writer);
}

static void print_finding(Review *review, Finding *finding)
{
    g_autofree char *title = finding_title(finding);
    guint line = review_current_line(review, finding);
    g_autofree char *place =
        line ? g_strdup_printf("%s:%u", finding_file_name(finding), line) : finding_place(finding);
    const char *remark = finding->origin->kind == ORIGIN_GONE ? " (gone)"
                         : finding_is_stale(finding)          ? " (stale)"
                         : str_is(author(finding), "source")  ? " (says its source)"
                                                              : "";
    cli_print("%s  %-14s  %s  %s%s%s  %s%s", review_key(review, finding),
              STATUS_NAMES[finding_status(finding)], severity_name(finding_severity(finding)),
              str_or(finding->id, ""), finding->id ? "  " : "", place, title, remark);
}

int command_findings(Invocation *invocation)
{
    gboolean json = false;
    int status = ERROR_CANNOT_RUN;
    bool parsed = cli_parse(
        invocation, (GOptionEntry[]){OPTION_FLAG("json", &json, "Print a JSON array"), {0}}, 0, ANY_NUMBER);
    g_autoptr(Workspace) workspace = parsed ? cli_load(&status, invocation, 0, NEED_REVIEW | NEED_GIT) : NULL;
    if (!workspace)
        return status;
    review_find_keys(workspace->review);
    JsonWriter writer = json ? cli_json_start('[') : (JsonWriter){0};
    EACH (Finding, finding, workspace->review->findings) {
        if (json)
            write_finding(&writer, workspace->review, finding);
        else
            print_finding(workspace->review, finding);
    }
    if (json)
        cli_json_finish(&writer, ']');
    else if (!workspace->review->findings->len)
        cli_complain(0, "no findings are loaded");
    return 0;
}
