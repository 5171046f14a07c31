#include "ui/marks.h"

Role mark_status_role(Status status)
{
    return (const Role[]){ROLE_MUTED, ROLE_GOOD, ROLE_BAD, ROLE_WARN}[status];
}

static void mark_verdict(Pen *pen, Status status, bool by_person, bool stale)
{
    static const char *const symbols[STATUS_COUNT] = {"·", "✓", "✗", "?"};
    bool claimed = status && !by_person;
    Role role = claimed ? ROLE_CLAIM : stale ? ROLE_WARN : mark_status_role(status);
    pen_put(pen, role, stale ? "~" : claimed ? "(" : " ");
    pen_put(pen, role, symbols[status]);
    pen_put(pen, role, claimed ? ")" : " ");
}

void mark_status(Pen *pen, const Finding *finding)
{
    if (finding_needs_triage(finding) || finding->origin->kind == ORIGIN_GONE)
        mark_verdict(pen, finding_status(finding), finding_is_by_person(finding), finding_is_stale(finding));
    else
        pen_put(pen, ROLE_MUTED, finding->is_informative ? " - " : " ≡ ");
}

void mark_word(Pen *pen, Word word)
{
    mark_verdict(pen, word.status, true, word.stale);
}

static void mark_severity(Pen *pen, Finding *finding)
{
    int severity = finding_severity(finding);
    pen_put(pen, (Role)(ROLE_P0 + MIN(severity, 3)), severity_name(severity));
    pen_put(pen, ROLE_TEXT, " ");
}

void mark_finding(Pen *pen, Finding *finding, Role headline)
{
    mark_severity(pen, finding);
    if (finding->origin->kind == ORIGIN_REVIEW || finding->origin->kind == ORIGIN_GONE)
        pen_put(pen, ROLE_MUTED, finding->origin->kind == ORIGIN_GONE ? "gone: " : "review ");
    if (finding->id) {
        pen_put(pen, ROLE_MUTED, finding->id);
        pen_put(pen, ROLE_TEXT, " ");
    }
    pen_flow(pen, headline, finding_headline(finding));
}

char *mark_status_text(const Finding *finding)
{
    Status status = finding_status(finding);
    if (!finding_needs_triage(finding) && finding->origin->kind != ORIGIN_GONE)
        return g_strdup(finding->is_informative ? "needs no triage" : "merged");
    return g_strconcat(STATUS_NAMES[status], finding_is_stale(finding) ? ", stale" : "",
                       status && !finding_is_by_person(finding) ? ", says its source" : "", NULL);
}

const char *mark_link_symbol(LinkState state)
{
    return (const char *const[]){[LINK_UNKNOWN] = "○", [LINK_HOLDS] = "●", [LINK_BROKEN] = "×"}[state];
}

Role mark_link_role(LinkState state)
{
    return (const Role[]){
        [LINK_UNKNOWN] = ROLE_MUTED, [LINK_HOLDS] = ROLE_ACCENT, [LINK_BROKEN] = ROLE_BAD}[state];
}

Role mark_run_role(const Diagnosis *diagnosis)
{
    if (run_state_needs_attention(diagnosis->state))
        return ROLE_BAD;
    return diagnosis->state == RUN_PASSED || diagnosis->state == RUN_COMPLETE ? ROLE_GOOD
           : diagnosis->state == RUN_IDLE                                     ? ROLE_MUTED
                                                                              : ROLE_ACCENT;
}
