#include "cli/cli.h"
#include "core/base/strings.h"
#include "core/ledger/advice.h"

static void write_run(JsonWriter *writer, const Run *run, const Diagnosis *diagnosis, const Advice *advice,
                      Instant now)
{
    g_autofree char *refuser = str_is(diagnosis->cause, "LOCK_CONFLICT") ? run_refused_by(run) : NULL;
    gint64 quiet = (now - run->updated) / G_USEC_PER_SEC;
    json_open(writer, NULL, '{');
    json_put_string(writer, "run_id", run->id);
    json_put_string(writer, "state", run_state_name(diagnosis->state));
    json_put_string(writer, "cause", diagnosis->cause);
    json_put_bool(writer, "holds_lock", diagnosis->holds_lock);
    if (run->updated && !run->fault)
        json_put_number(writer, "quiet_seconds", (double)quiet);
    else
        json_put_string(writer, "quiet_seconds", NULL);
    json_put_bool(writer, "needs_attention", run_state_needs_attention(diagnosis->state));
    json_put_bool(writer, "overdue", diagnosis->overdue);
    json_put_string(writer, "deadline", diagnosis->deadline ? clock_iso(diagnosis->deadline).text : NULL);
    json_put_string(writer, "refused_by", refuser);
    json_put_string(writer, "mode", run->mode);
    json_put_string(writer, "version", run->version);
    json_put_string(writer, "ledger", run->document->name);
    json_put_string(writer, "turn", advice->turn);
    json_put_string(writer, "summary", advice->sentence);
    json_open(writer, "remedy", '[');
    EACH (const Step, step, advice->steps) {
        json_open(writer, NULL, '{');
        json_put_string(writer, "text", step->text);
        json_put_string(writer, "call", step->call);
        json_close(writer, '}');
    }
    json_close(writer, ']');
    g_autofree char *state_file = run_state_file(run);
    g_autofree char *inside = state_file ? file_resolve_inside(run->root, state_file, NULL) : NULL;
    g_autoptr(Document) state = inside ? document_read(inside, inside, NULL) : NULL;
    g_autoptr(GPtrArray) contradictions = run_contradictions(run, state ? document_root(state) : NULL);
    json_put_strings(writer, "contradictions", contradictions);
    json_close(writer, '}');
    cli_json_drain(writer);
}

static void print_run(const Run *run, const Diagnosis *diagnosis, const Advice *advice)
{
    cli_print("%s: %s%s%s%s%s", run->id, run_state_label(run, diagnosis), diagnosis->cause ? " (" : "",
              str_or(diagnosis->cause, ""), diagnosis->cause ? ")" : "",
              diagnosis->holds_lock ? ", holds the lock" : "");
    cli_print("  %s", advice->sentence);
    EACH (const Step, step,
          advice->turn && (diagnosis->holds_lock || diagnosis->state != RUN_IDLE) ? advice->steps : NULL) {
        cli_print("  - %s", step->text);
        if (step->call)
            cli_print("      %s", step->call);
    }
}

int command_runs(Invocation *invocation)
{
    gboolean json = false, strict = false;
    g_autofree char *moment = NULL;
    const GOptionEntry options[] = {
        OPTION_FLAG("json", &json, "Print a JSON array"),
        OPTION_TEXT("now", 0, &moment, "ISO8601", "Diagnose as of this moment"),
        OPTION_FLAG("fail-on-attention", &strict, "Exit 1 if a run is corrupt, failed, stalled or blocked"),
        {0}};
    if (!cli_parse(invocation, options, 0, 0))
        return ERROR_CANNOT_RUN;
    Instant now = moment ? clock_parse(moment) : g_get_real_time();
    if (!now)
        return cli_complain(ERROR_CANNOT_RUN, "--now takes a time such as 2026-06-22T12:00:00Z, not \"%s\"",
                            moment);

    g_autoptr(Workspace) workspace = workspace_load(invocation->request, NEED_RUNS, NULL);
    const GPtrArray *runs = workspace->inputs.runs;
    JsonWriter writer = json ? cli_json_start('[') : (JsonWriter){0};
    bool attention = false;
    EACH (const Run, run, runs) {
        Diagnosis diagnosis = run_diagnose(run, now);
        g_autoptr(Advice) advice = advice_for(run, runs, now);
        attention |= run_state_needs_attention(diagnosis.state);
        if (json)
            write_run(&writer, run, &diagnosis, advice, now);
        else
            print_run(run, &diagnosis, advice);
    }
    if (json)
        cli_json_finish(&writer, ']');
    else if (!runs->len)
        cli_complain(0, "there are no runs under .atlas/state or .talos/state in %s", workspace->inputs.root);
    return strict && attention ? cli_complain(ERROR_REFUSED, "a run needs attention") : 0;
}
