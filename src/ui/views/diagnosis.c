/* Why the selected run stopped, whose turn it is, and what to do. */
#include "core/ledger/advice.h"
#include "core/ledger/phrases.h"
#include "ui/marks.h"
#include "ui/views/ledger.h"

enum { TOLERATED_CHALLENGE_FAILURES = 2 };

static void G_GNUC_PRINTF(4, 5) add_fact(Page *page, const char *label, Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    page_field(page, label, role, text);
}

static void add_steps(Page *page, const Advice *advice)
{
    guint number = 0;
    EACH (const Step, step, advice->steps) {
        page_start(page, 3);
        page_printf(page, ROLE_KEY, "%u. ", ++number);
        page_put(page, ROLE_TEXT, step->text);
        if (step->call) {
            page_start(page, 3);
            page_printf(page, ROLE_ACCENT, "   %s", step->call);
        }
    }
}

static void add_stages(Page *page, const Run *run, const Diagnosis *diagnosis)
{
    static const struct {
        const char *before, *after;
        Role role;
    } looks[] = {[STAGE_PENDING] = {"○ ", "", ROLE_MUTED}, [STAGE_CURRENT] = {"[▶ ", "]", ROLE_KEY},
                 [STAGE_DONE] = {"● ", "", ROLE_GOOD},     [STAGE_FAILED] = {"× ", "", ROLE_BAD},
                 [STAGE_STUCK] = {"[× ", "]", ROLE_P0},    [STAGE_SKIPPED] = {"- ", "", ROLE_MUTED}};
    g_autoptr(GArray) stages = run_stages(run, diagnosis);
    page_start(page, 0);
    for (guint i = 0; i < stages->len; i++) {
        const Stage *stage = &g_array_index(stages, Stage, i);
        page_put(page, ROLE_BORDER, i ? " ─ " : "");
        page_printf(page, looks[stage->state].role, "%s%s%s", looks[stage->state].before, stage->name,
                    looks[stage->state].after);
    }
}

static void add_budgets(Page *page, const Run *run)
{
    int repairs = STR_IN(json_string(run->cycle, "repair.status"), "running", "completed", "exhausted");
    const cJSON *budgets = json_at(run->cycle, "repair.budget_used");
    g_autoptr(GString) used = g_string_new(NULL);
    for (const cJSON *budget = json_first_member(budgets); budget; budget = budget->next)
        g_string_append_printf(used, "%s%s %d of 1", used->len ? ", " : "", budget->string, budget->valueint);
    if (!used->len)
        g_string_printf(used, "%d of 1", repairs);
    add_fact(page, "Used", ROLE_TEXT,
             "validators %d of %d; repairs %s; challenge failures %d (%d are tolerated)",
             json_count(run->cycle, "attempts_used", 0), json_count(run->cycle, "max_attempts", 2), used->str,
             run_challenge_failures(run), TOLERATED_CHALLENGE_FAILURES);
}

static void add_clocks(App *app, Page *page, const Run *run, const Diagnosis *diagnosis, Instant now)
{
    if (diagnosis->deadline)
        add_fact(page, "Deadline", diagnosis->overdue ? ROLE_BAD : ROLE_TEXT,
                 diagnosis->overdue ? "missed %s ago, at %s; the pipeline has not noticed" : "in %s, at %s",
                 clock_span(ABS(now - diagnosis->deadline)).text, clock_local(diagnosis->deadline, now).text);
    const Dirt *latest = NULL;
    EACH (const Dirt, dirt, app->workspace->sources.status ? app->workspace->sources.status->entries : NULL)
        latest = dirt->stamp.modified > (latest ? latest->stamp.modified : 0) ? dirt : latest;
    if (run_is_active(run) && latest)
        add_fact(page, "Worktree", ROLE_TEXT, "last changed %s ago (%s)",
                 clock_span(now - latest->stamp.modified).text, latest->path);
    else if (run_is_active(run) && app->workspace->sources.status)
        page_field(page, "Worktree", ROLE_TEXT, "no file has uncommitted changes");
}

static void add_lock(App *app, Page *page, const Run *run, Instant now)
{
    const Run *holder = run_lock_holder(app->workspace->inputs.runs, run);
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    EACH (const Run, other, holder ? app->workspace->inputs.runs : NULL) {
        g_autofree char *refuser = run_refused_by(other);
        if (str_is(refuser, holder->id))
            g_ptr_array_add(refused, (char *)other->id);
    }
    g_autofree char *names = strings_list(refused, 8);
    if (holder)
        add_fact(page, "Lock", ROLE_TEXT, "held by %s since %s%s%s", holder == run ? "this run" : holder->id,
                 clock_local(clock_parse(json_string(holder->active, "started_at")), now).text,
                 refused->len ? "; it has refused " : "", names);
    else
        page_field(page, "Lock", ROLE_TEXT, "free");
}

static void add_translation(Page *page, const char *label, const char *english, const char *original)
{
    if (!original)
        return;
    page_field(page, label, ROLE_TEXT, str_or(english, original));
    if (english)
        page_printf(page, ROLE_MUTED, " (%s)", original);
}

static void add_own_words(Page *page, const Run *run, const Diagnosis *diagnosis)
{
    const cJSON *event = diagnosis->event ? diagnosis->event : run_latest_gate(run);
    const char *next = str_or(json_string(event, "next_action"), json_string(run->dispatch, "next_action"));
    g_autofree char *english = phrase_for_message(json_string(event, "error"));
    add_translation(page, "It says", english, json_string(event, "error"));
    add_translation(page, "It asks", phrase_for_slug(next), next);
}

void diagnosis_describe(App *app, Page *page)
{
    const Run *run = ledger_run(app);
    if (!run)
        return;
    Instant now = g_get_real_time();
    Diagnosis diagnosis = run_diagnose(run, now);
    g_autoptr(Advice) advice = advice_for(run, app->workspace->inputs.runs, now);
    page_line(page, ROLE_STRONG, advice->sentence);
    bool untimed = diagnosis.state == RUN_VALIDATING || diagnosis.state == RUN_REPAIRING;
    if (untimed && run->updated && now - run->updated >= app->config.quiet_minutes * G_TIME_SPAN_MINUTE) {
        g_autofree char *warning =
            g_strdup_printf("It has been quiet for %s, and the pipeline never times a %s. It may be gone.",
                            clock_span(now - run->updated).text, advice->turn);
        page_bullet(page, ROLE_WARN, "!", warning);
    }
    EACH (const char, contradiction, app->ledger->contradictions)
        page_bullet(page, ROLE_BAD, "!", contradiction);
    page_gap(page);
    add_steps(page, advice);
    if (run->fault)
        return;
    page_gap(page);
    add_stages(page, run, &diagnosis);
    page_gap(page);
    add_clocks(app, page, run, &diagnosis, now);
    add_lock(app, page, run, now);
    add_budgets(page, run);
    add_own_words(page, run, &diagnosis);
    add_fact(page, "Mode", ROLE_MUTED, "%s, version %s%s", str_or(run->mode, "none yet"),
             str_or(run->version, "unknown"),
             cJSON_IsTrue(json_at(run->data, "options.loop")) ? "; a loop run over several sprints" : "");
}

void diagnosis_draw_title(App *app, Pen *pen)
{
    const Run *run = ledger_run(app);
    pen_printf(pen, ROLE_STRONG, " %s ", run ? run->id : "Diagnosis");
    if (!run)
        return;
    Diagnosis diagnosis = run_diagnose(run, g_get_real_time());
    pen_printf(pen, mark_run_role(&diagnosis), diagnosis.cause ? "· %s · %s " : "· %s ",
               run_state_label(run, &diagnosis), diagnosis.cause);
}

/* Each press gives the next of the remedy's calls. */
char *diagnosis_copy_call(App *app)
{
    const Run *run = ledger_run(app);
    g_autoptr(Advice) advice = run ? advice_for(run, app->workspace->inputs.runs, g_get_real_time()) : NULL;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    EACH (const Step, step, advice ? advice->steps : NULL)
        if (step->call)
            g_ptr_array_add(calls, step->call);
    return calls->len ? g_strdup(calls->pdata[app->ledger->next_call++ % calls->len])
           : advice   ? g_strdup(advice->sentence)
                      : NULL;
}
