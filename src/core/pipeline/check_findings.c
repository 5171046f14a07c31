/* The rules for a validator's packet and for a gate file. */
#include "core/base/strings.h"
#include "core/pipeline/check.h"

#include <unistd.h>

static const char *const PACKET_TEXTS[] = {"file",           "failure_mode",   "evidence",
                                           "recommendation", "fix_validation", NULL};
static const char *const GATE_TEXTS[] = {"task_id",  "title",          "file",           "failure_mode",
                                         "evidence", "recommendation", "fix_validation", NULL};

static bool is_severity(const char *text)
{
    return text && text[0] == 'P' && text[1] >= '0' && text[1] <= '3' && !text[2];
}

bool finding_is_blocker(const cJSON *finding)
{
    return STR_IN(json_string(finding, "severity"), "P0", "P1");
}

bool finding_id_is_valid(const char *trimmed)
{
    return g_str_has_prefix(trimmed, "F-") && strspn(trimmed + 2, "0123456789") == 3 && !trimmed[5];
}

const char *verdict_for(bool has_blocker, bool has_p2)
{
    return has_blocker ? "fail" : has_p2 ? "pass_with_observations" : "pass";
}

static Item *report_field(Report *report, RuleId rule, Place place, guint index, const char *wanted)
{
    g_autofree char *what = g_strdup_printf("finding %u: %s", index, place.key);
    return report_value(report, rule, place, what, wanted);
}

static void check_fields(Report *report, Document *document, const cJSON *finding, guint index,
                         const char *const *texts)
{
    const char *severity = cJSON_GetStringValue(json_get(finding, "severity"));
    if (!is_severity(severity)) {
        Item *item = report_field(report, RULE_FINDING_SEVERITY, (Place){document, finding, "severity"},
                                  index, "P0, P1, P2 or P3");
        if (severity && *severity == 'p' && g_ascii_isdigit(severity[1]))
            item->hint = "The pipeline is case-sensitive: write the P in upper case.";
    }
    const cJSON *line = json_get(finding, "line");
    if (!json_is_integer(line) || line->valuedouble < 1) {
        Item *item = report_field(report, RULE_FINDING_LINE, (Place){document, finding, "line"}, index,
                                  "a whole number from 1 up");
        if (cJSON_IsString(line))
            item->hint = "Write the line as a number, without quotes.";
    }
    for (; *texts; texts++)
        if (!json_is_text(json_get(finding, *texts)))
            report_field(report, RULE_FINDING_FIELD_MISSING, (Place){document, finding, *texts}, index,
                         "a non-blank string");
}

static bool check_is_object(Report *report, Document *document, const cJSON *finding, guint index,
                            bool array_passes)
{
    if (cJSON_IsObject(finding) || (array_passes && cJSON_IsArray(finding)))
        return true;
    g_autofree char *what = g_strdup_printf("finding %u", index);
    report_value(report, RULE_FINDING_NOT_OBJECT, (Place){document, finding, NULL}, what, "an object");
    return false;
}

void check_gate_finding(Report *report, Document *gate, const cJSON *finding, guint index)
{
    if (check_is_object(report, gate, finding, index, false))
        check_fields(report, gate, finding, index, GATE_TEXTS);
}

static bool is_within_limit(Report *report, Document *document, const cJSON *findings)
{
    bool within = cJSON_GetArraySize(findings) <= LIMIT_FINDINGS;
    g_autofree char *why = g_strdup_printf("there are more findings than the limit of %d", LIMIT_FINDINGS);
    if (!within)
        report_skip(report, RULE_FILE_LIMIT, document, SKIP_COULD_NOT, why);
    return within;
}

void check_gate(Report *report, Document *gate)
{
    const cJSON *root = document_root(gate);
    if (!report_syntax(report, gate) || !is_within_limit(report, gate, root))
        return;
    if (!cJSON_IsArray(root))
        report_value(report, RULE_PACKET_SHAPE, (Place){gate, root, NULL}, "the input",
                     "an array of findings")
            ->hint = "Give the findings as one JSON array.";
    guint index = 0;
    JSON_EACH (finding, root)
        check_gate_finding(report, gate, finding, index++);
}

static void check_packet_findings(Report *report, Document *packet, const cJSON *findings)
{
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint index = 0;
    for (const cJSON *finding = json_first(findings); finding; finding = finding->next, index++) {
        /* To JavaScript an array is an object, which then lacks every field. */
        if (!check_is_object(report, packet, finding, index, true))
            continue;
        g_autofree char *id = str_trim(str_or(json_string(finding, "id"), ""));
        if (!finding_id_is_valid(id))
            report_field(report, RULE_FINDING_ID, (Place){packet, finding, "id"}, index,
                         "F- and three digits");
        else if (!g_hash_table_add(ids, g_strdup(id)))
            report_add(report, RULE_FINDING_DUPLICATE_ID, (Place){packet, finding, "id"},
                       "finding %u: the id %s is used twice", index, id);
        check_fields(report, packet, finding, index, PACKET_TEXTS);
    }
}

/* Returns whether the verdict is a pass. */
static bool check_verdict(Report *report, Document *packet)
{
    Place place = {packet, document_packet(packet), "verdict"};
    const char *verdict = json_string(place.node, "verdict");
    verdict = str_is(verdict, "passed")                     ? "pass"
              : str_is(verdict, "passed_with_observations") ? "pass_with_observations"
                                                            : verdict;
    bool passes = STR_IN(verdict, "pass", "pass_with_observations"), has_blocker = false, has_p2 = false;
    JSON_EACH (finding, json_get(place.node, "findings")) {
        has_blocker |= finding_is_blocker(finding);
        has_p2 |= str_is(json_string(finding, "severity"), "P2");
    }
    if (!passes && !str_is(verdict, "fail"))
        report_value(report, RULE_PACKET_VERDICT, place, "verdict", "pass, pass_with_observations or fail");
    else if (passes && has_blocker)
        report_add(report, RULE_PACKET_VERDICT_SEVERITY, place, "the verdict is %s, but there is a P0 or P1",
                   verdict);
    else if (!str_is(verdict, verdict_for(has_blocker, has_p2)))
        report_add(report, RULE_PACKET_VERDICT_UNUSUAL, place,
                   "the verdict is %s, but the severities give %s", verdict,
                   verdict_for(has_blocker, has_p2));
    return passes;
}

bool challenge_answer(Sha256 *out, const Slice *slice, const char *file, GError **error)
{
    g_autofree char *path = file_resolve_inside(slice->root, file, error);
    int descriptor = path ? file_open(path, error) : -1;
    if (descriptor < 0)
        return false;
    bool read = digest_descriptor(out, descriptor);
    close(descriptor);
    return read || fail(error, ERROR_CANNOT_RUN, "cannot read %s", file);
}

static void check_challenge(Report *report, Document *packet, const Slice *slice, const char *file)
{
    Place place = {packet, document_packet(packet), "challenge_response"};
    g_autoptr(GError) error = NULL;
    Sha256 answer;
    if (!challenge_answer(&answer, slice, file, &error)) {
        report_add(report, RULE_PACKET_CHALLENGE, place, "the challenge cannot be answered: %s",
                   error->message);
        return;
    }
    const char *word = str_skip_space(str_or(json_string(place.node, place.key), ""));
    gsize length = strlen(answer.hex);
    if (g_ascii_strncasecmp(word, answer.hex, length) != 0 ||
        (word[length] && str_skip_space(word + length) == word + length)) {
        g_autofree char *wanted = g_strdup_printf("the SHA-256 of %s", file);
        report_value(report, RULE_PACKET_CHALLENGE, place, place.key, wanted);
    }
}

static void check_correlation(Report *report, Document *packet, const Run *run)
{
    g_autoptr(GHashTable) blockers = set_new();
    g_autoptr(GHashTable) repaired = set_new();
    JSON_EACH (finding, json_at(run->cycle, "findings_packet.findings"))
        if (finding_is_blocker(finding) && json_is_text(json_get(finding, "id")))
            g_hash_table_add(blockers, (char *)json_string(finding, "id"));
    Place place = {packet, document_packet(packet), "repaired_finding_ids"};
    JSON_EACH (id, json_get(place.node, place.key))
        g_hash_table_add(repaired, (char *)str_or(id->valuestring, ""));
    g_autoptr(GString) message = g_string_new(NULL);
    if (describe_difference(message, "attempt 2 passes, but repaired_finding_ids lacks", blockers, repaired))
        report_add(report, RULE_PACKET_UNCORRELATED, place, "%s", message->str);
}

void check_packet(Report *report, Document *packet, const Slice *slice)
{
    if (!report_syntax(report, packet))
        return;
    const cJSON *root = document_packet(packet), *findings = json_get(root, "findings");
    if (!is_within_limit(report, packet, findings))
        return;
    if (!cJSON_IsArray(findings))
        report_value(report, RULE_PACKET_SHAPE, (Place){packet, root, "findings"}, "findings", "an array");
    check_packet_findings(report, packet, findings);
    bool passes = check_verdict(report, packet);

    const Run *run = slice ? slice->run : NULL;
    if (!run || !run->slot) {
        report_skip(report, RULE_PACKET_TOKEN, packet, SKIP_NEVER_APPLIES,
                    "no validator slot is open, so there is no token or challenge");
        return;
    }
    const cJSON *token = json_get(run->slot, "dispatch_token");
    if (!cJSON_Compare(token, json_get(root, "dispatch_token"), true)) {
        g_autofree char *wanted = json_describe(token);
        report_value(report, RULE_PACKET_TOKEN, (Place){packet, root, "dispatch_token"}, "dispatch_token",
                     wanted);
    }
    if (json_string(run->slot, "challenge.file"))
        check_challenge(report, packet, slice, json_string(run->slot, "challenge.file"));
    if (passes && json_count(run->slot, "attempt", 1) == 2 &&
        str_is(json_string(run->cycle, "repair.status"), "completed"))
        check_correlation(report, packet, run);
    if (slice->state->dialect->has_acceptance &&
        json_is_text(json_get(slice->state->root, "sprint_file_path")))
        report_skip(report, RULE_PACKET_ACCEPTANCE, packet, SKIP_NEVER_APPLIES,
                    "only the Talos server can work out the acceptance results");
}
