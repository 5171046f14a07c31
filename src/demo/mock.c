#include "demo/mock.h"

#include "core/base/collate.h"
#include "core/base/strings.h"
#include "core/git/listing.h"
#include "core/json/write.h"
#include "core/pipeline/dialect.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

static const gint64 BOOTSTRAP_TIMEOUT = 120 * G_TIME_SPAN_SECOND, PROGRESS_TIMEOUT = 300 * G_TIME_SPAN_SECOND;

static const char GIT_SETTINGS[] =
    "[core]\nrepositoryformatversion = 0\nautocrlf = false\nexcludesFile = /dev/null\nhooksPath = /dev/null\n"
    "[user]\nname = demo\nemail = demo@example.invalid\n[commit]\ngpgSign = false\n";

static TimeText stamp(const MockProject *project, gint64 later)
{
    return clock_iso((project->now ? project->now : g_get_real_time()) + later);
}

void mock_write(MockProject *project, const char *path, GBytes *bytes)
{
    g_autofree char *full = g_build_filename(project->root, path, NULL);
    g_autofree char *directory = g_path_get_dirname(full);
    if (!project->error && g_mkdir_with_parents(directory, 0755) != 0)
        fail(&project->error, ERROR_CANNOT_RUN, "cannot create %s: %s", directory, g_strerror(errno));
    g_unlink(full); /* GLib 2.74 does not truncate a file that it writes in place */
    if (!project->error)
        g_file_set_contents_full(full, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                                 G_FILE_SET_CONTENTS_NONE, 0644, &project->error);
}

static void write_text(MockProject *project, const char *path, const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    mock_write(project, path, bytes);
}

/* By rename, so that a console that is watching never sees half of it. */
static void write_json(MockProject *project, const char *path, const cJSON *tree)
{
    g_autofree char *text = json_format(tree, JSON_INDENTED);
    g_autofree char *temporary = g_strconcat(path, ".tmp", NULL);
    g_autofree char *from = g_build_filename(project->root, temporary, NULL);
    g_autofree char *to = g_build_filename(project->root, path, NULL);
    write_text(project, temporary, text);
    if (!project->error && rename(from, to) != 0)
        fail(&project->error, ERROR_CANNOT_RUN, "cannot write %s: %s", to, g_strerror(errno));
}

void mock_git(MockProject *project, const char *const *arguments)
{
    if (!project->error)
        g_bytes_unref(git_job_finish(git_job_start(project->root, arguments), &project->error));
}

void mock_commit(MockProject *project, const char *message)
{
    MOCK_GIT(project, "add", "--all", "--", ".", ":!.atlas/state", ":!.talos/state");
    MOCK_GIT(project, "commit", "--quiet", "--allow-empty", "--message", message);
}

MockProject *mock_project_new(const char *root)
{
    MockProject *project = g_new0(MockProject, 1);
    project->root = file_real_path(root);
    /* Written by hand, since `git init` would take the user's templates and default formats. */
    write_text(project, ".git/config", GIT_SETTINGS);
    write_text(project, ".git/HEAD", "ref: refs/heads/main\n");
    write_text(project, ".git/objects/info/packs", "");
    write_text(project, ".git/refs/.keep", "");
    return project;
}

void mock_project_free(MockProject *project)
{
    g_clear_error(&project->error);
    g_free(project->root);
    g_free(project);
}

/* Objects are merged, a key that ends in + appends to its array, and all else is replaced. */
static void merge(cJSON *target, const cJSON *patch)
{
    for (const cJSON *member = json_first_member(patch); member; member = member->next) {
        g_autofree char *key = g_strndup(member->string, strcspn(member->string, "+"));
        cJSON *present = (cJSON *)json_get(target, key);
        if (cJSON_IsObject(member) && !g_str_has_suffix(member->string, "+")) {
            if (!cJSON_IsObject(present)) {
                cJSON_DeleteItemFromObjectCaseSensitive(target, key);
                present = cJSON_AddObjectToObject(target, key);
            }
            merge(present, member);
        } else if (g_str_has_suffix(member->string, "+")) {
            cJSON_AddItemToArray(present ? present : cJSON_AddArrayToObject(target, key),
                                 cJSON_Duplicate(member, true));
        } else {
            cJSON_DeleteItemFromObjectCaseSensitive(target, key);
            cJSON_AddItemToObject(target, key, cJSON_Duplicate(member, true));
        }
    }
}

static void merge_text(cJSON *target, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);

static void merge_text(cJSON *target, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdelimit(g_strdup_vprintf(format, arguments), "'", '"');
    g_autoptr(JsonDoc) patch = json_read_text(text, strlen(text));
    g_assert(!json_fault(patch));
    merge(target, json_root(patch));
}

static void G_GNUC_PRINTF(2, 3) set(cJSON *target, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    merge_text(target, format, arguments);
    va_end(arguments);
}

static void save(MockRun *run)
{
    g_autofree char *path = g_strdup_printf(".%s/state/%s/run.json", run->prefix, run->id);
    set(run->ledger, "{'updated_at': '%s'}", stamp(run->project, 0).text);
    write_json(run->project, path, run->ledger);
}

void mock_patch(MockRun *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    merge_text(run->ledger, format, arguments);
    va_end(arguments);
    save(run);
}

static cJSON *part(const MockRun *run, const char *keys)
{
    return (cJSON *)json_at(run->ledger, keys);
}

/* Records an event as a gate's result and in a history, and saves. `members` is JSON without its braces. */
static void record(MockRun *run, const char *history, const char *gate, const char *action,
                   const char *members)
{
    g_autofree char *event = g_strdup_printf("{'timestamp': '%s', 'action': '%s', 'status': 'passed', %s}",
                                             stamp(run->project, 0).text, action, members);
    cJSON_DeleteItemFromObjectCaseSensitive(part(run, "data.gates"), gate);
    mock_patch(run, "{'data': {'gates': {'%s': %s}, '%s': {'history+': %s}}}", gate, event, history, event);
}

static ObjectId head_of(MockProject *project)
{
    g_autoptr(Repo) repo = project->error ? NULL : repo_open(project->root, &project->error);
    return repo ? repo->head : (ObjectId){0};
}

MockRun *mock_preflight(MockProject *project, const char *id, const char *version, const MockRun *holder)
{
    MockRun *run = g_new(MockRun, 1);
    *run = (MockRun){.project = project,
                     .id = g_strdup(id),
                     .prefix = dialect_choose("", version, NULL).dialect->prefix,
                     .base = head_of(project),
                     .ledger = cJSON_CreateObject(),
                     .state = cJSON_CreateObject()};
    run->state_path = g_strdup_printf(".%s/state/%s/A.json", run->prefix, id);
    TimeText now = stamp(project, 0);
    set(run->ledger, "{'run_id': '%s', 'phase': 'preflight', 'status': 'preflight_%s', 'created_at': '%s'}",
        id, holder ? "blocked" : "passed", now.text);
    if (holder)
        mock_patch(run,
                   "{'data': {'gates': {'LOCK_CONFLICT': {'status': 'blocked', 'timestamp': '%s', 'mode': "
                   "'execute', 'conflicting_run_id': '%s',"
                   "'error': 'Lock conflict: run ativa %s na fase plan_execute', 'next_action': "
                   "'aguardar_ou_liberar_lock_com_decisao_explicita'}}}}",
                   now.text, holder->id, holder->id);
    else
        mock_patch(run,
                   "{'data': {'routing': {'mode': 'execute', 'version': '%s'}, 'gates': {'G10': {'status': "
                   "'passed', 'timestamp': '%s', 'next_action': 'avançar'}}}}",
                   version, now.text);
    return run;
}

void mock_run_free(MockRun *run)
{
    cJSON_Delete(run->ledger);
    cJSON_Delete(run->state);
    g_free(run->state_path);
    g_free(run->id);
    g_free(run);
}

void mock_start(MockRun *run)
{
    set(run->ledger,
        "{'data': {'dispatch': {'active': {'phase': 'plan_execute', 'started_at': '%s', 'liveness': "
        "{'status': 'spawned', 'bootstrap_deadline_at': '%s', 'checkpoints': []}}}}}",
        stamp(run->project, 0).text, stamp(run->project, BOOTSTRAP_TIMEOUT).text);
    record(run, "dispatch", "G7", "start", "'phase': 'plan_execute', 'next_action': 'complete_plan_execute'");
}

void mock_checkpoint(MockRun *run, const char *event)
{
    bool hands_off = g_str_equal(event, "state_path_created");
    TimeText now = stamp(run->project, 0);
    cJSON *liveness = part(run, "data.dispatch.active.liveness");
    set(liveness,
        "{'status': '%s', 'last_checkpoint': '%s', 'last_progress_at': '%s', 'next_progress_deadline_at': "
        "'%s', 'checkpoints+': {'event': '%s', 'timestamp': '%s'}}",
        hands_off ? "handoff_ready" : "executing", event, now.text,
        stamp(run->project, PROGRESS_TIMEOUT).text, event, now.text);
    if (hands_off)
        set((cJSON *)json_last(json_get(liveness, "checkpoints")), "{'state_path': '%s'}", run->state_path);
    g_autofree char *members = g_strdup_printf(
        "'phase': 'plan_execute', 'event': '%s', 'next_action': 'continue_plan_execute'", event);
    record(run, "dispatch", "G12", "checkpoint", members);
}

void mock_end(MockRun *run, const char *action)
{
    bool completes = g_str_equal(action, "complete");
    set(run->ledger, "{'data': {'dispatch': {'active': null, 'execution_completed': %s}}}",
        completes ? "true" : "false");
    record(run, "dispatch", "G8", action,
           completes ? "'phase': 'plan_execute', 'next_action': 'review_optional_or_complete'"
                     : "'phase': 'plan_execute', 'next_action': 'retry_plan_execute'");
}

static int collate_dirt(gconstpointer a, gconstpointer b)
{
    return collate((*(const Dirt *const *)a)->path, (*(const Dirt *const *)b)->path);
}

/* Evidence keeps only files of the boundary, and the first task takes those that no other cites. */
static void fit_evidence(cJSON *state, GHashTable *boundary)
{
    g_autoptr(GHashTable) cited = set_new();
    JSON_EACH (task, json_get(state, "task_evidence")) {
        cJSON *files = (cJSON *)json_get(task, "files");
        for (cJSON *next, *file = (cJSON *)json_first(files); file; file = next) {
            next = file->next;
            if (g_hash_table_contains(boundary, file->valuestring))
                g_hash_table_add(cited, file->valuestring);
            else
                cJSON_Delete(cJSON_DetachItemViaPointer(files, file));
        }
    }
    g_autoptr(GPtrArray) uncited = set_difference(boundary, cited);
    EACH (const char, path, uncited)
        cJSON_AddItemToArray((cJSON *)json_get(json_first(json_get(state, "task_evidence")), "files"),
                             cJSON_CreateString(path));
}

static void describe_repository(MockRun *run, const ObjectId *head, Snapshot *status,
                                const GPtrArray *committed)
{
    g_autoptr(GHashTable) boundary = set_new();
    snapshot_delta(boundary, NULL, status);
    EACH (const Committed, change, committed)
        g_hash_table_add(boundary, change->path);
    g_autoptr(GPtrArray) paths = set_difference(boundary, NULL);
    set(run->state,
        "{'base_sha': '%s', 'head_sha': '%s', 'executed_at': '%s', 'diff_stat': '%u files', 'files_changed': "
        "[], 'worktree_final': []}",
        run->base.hex, head->hex, stamp(run->project, 0).text, paths->len);
    EACH (const char, path, paths)
        cJSON_AddItemToArray((cJSON *)json_get(run->state, "files_changed"), cJSON_CreateString(path));
    g_ptr_array_sort(status->entries, collate_dirt);
    EACH (const Dirt, dirt, status->entries) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "path", dirt->path);
        set(entry, dirt->sha256 ? "{'status': '%c', 'sha256': '%s'}" : "{'status': '%c', 'sha256': null}",
            dirt->status, dirt->sha256);
        cJSON_AddItemToArray((cJSON *)json_get(run->state, "worktree_final"), entry);
    }
    fit_evidence(run->state, boundary);
}

void mock_write_state(MockRun *run, const cJSON *members)
{
    MockProject *project = run->project;
    ObjectId head = head_of(project);
    g_autoptr(Snapshot) status = project->error ? NULL
                                                : status_finish(status_start(project->root), project->root,
                                                                STATE_DIRECTORIES, NULL, &project->error);
    g_autoptr(GPtrArray) committed =
        status ? committed_finish(committed_start(project->root, &run->base, &head), &project->error) : NULL;
    if (!committed)
        return;
    if (!run->state->child)
        set(run->state,
            "{'run_id': '%s', 'slice': 'A', 'executor_skill': '%s-plan-execute', 'contract_kind': 'plan', "
            "'plan_path': 'plan.md', 'tasks': ['T01'], 'boundary_refs': [],"
            "'obligations': [], 'invariants': [], 'scenario_probes': [], 'risk_probes': [], "
            "'validation_map': [], 'repair_evidence': [], 'worktree_baseline': [],"
            "'task_evidence': [{'task': 'T01', 'files': [], 'checks': ['npm test'], 'result': 'passed'}]}",
            run->id, run->prefix);
    merge(run->state, members);
    describe_repository(run, &head, status, committed);
    write_json(project, run->state_path, run->state);
}

static void record_validator(MockRun *run, const char *action, const char *status, const char *next_action)
{
    g_autofree char *members =
        g_strdup_printf("'validator_status': '%s', 'state_path': '%s', 'next_action': '%s'", status,
                        run->state_path, next_action);
    record(run, "validator_cycle", "G4", action, members);
}

void mock_validator_start(MockRun *run)
{
    int attempt = json_count(run->ledger, "data.validator_cycle.attempts_used", 0) + 1;
    TimeText now = stamp(run->project, 0);
    set(run->ledger,
        "{'data': {'validator_cycle': {'status': 'running', 'dispatch_token': %d, 'max_attempts': 2, "
        "'attempts_used': %d, 'last_state_path': '%s',"
        "'active': {'attempt': %d, 'run_id': '%s:validator:%d:%s', 'state_path': '%s', 'dispatch_token': %d, "
        "'started_at': '%s', 'challenge': {'algo': 'sha256'}}}}}",
        attempt, attempt, run->state_path, attempt, run->id, attempt, now.text, run->state_path, attempt,
        now.text);
    cJSON_AddStringToObject(
        part(run, "data.validator_cycle.active.challenge"), "file",
        str_or(cJSON_GetStringValue(json_last(json_get(run->state, "files_changed"))), "none"));
    record_validator(run, "start", "running", "await_validator_verdict");
}

void mock_validator_complete(MockRun *run, const cJSON *packet)
{
    cJSON *cycle = part(run, "data.validator_cycle");
    bool fails = str_is(json_string(packet, "verdict"), "fail"),
         is_last = json_count(cycle, "attempts_used", 1) == 2;
    const char *status = !fails ? "passed" : is_last ? "blocked" : "repair_required";
    set(cycle, "{'status': '%s', 'active': null, 'findings_packet': null}", status);
    set(cycle, "{'findings_packet': {'dispatch_token': %d}}", json_count(cycle, "dispatch_token", 1));
    merge((cJSON *)json_get(cycle, "findings_packet"), packet);
    if (fails && !is_last)
        set(cycle, "{'repair': {'status': 'required', 'requested_at': '%s'}}", stamp(run->project, 0).text);
    record_validator(run, "complete", fails && is_last ? "blocked_final_validator_failed" : status,
                     !fails    ? "complete_plan_execute"
                     : is_last ? "encerrar_com_blocked_final_validator_failed"
                               : "start_findings_repair_lock");
}

void mock_repair_start(MockRun *run)
{
    TimeText now = stamp(run->project, 0);
    set(part(run, "data.validator_cycle"),
        "{'status': 'repair_running', 'repair': {'status': 'running', 'active': {'run_id': '%s:repair:1:%s', "
        "'state_path': '%s', 'started_at': '%s',"
        "'boundary_before': {'head_sha': '%s'}}}}",
        run->id, now.text, run->state_path, now.text, str_or(json_string(run->state, "head_sha"), ""));
    cJSON_AddItemToObject(part(run, "data.validator_cycle.repair.active.boundary_before"), "worktree_final",
                          cJSON_Duplicate(json_get(run->state, "worktree_final"), true));
    record_validator(run, "repair_start", "repair_running", "dispatch_atlas-findings-repair");
}

void mock_repair_complete(MockRun *run)
{
    set(part(run, "data.validator_cycle"),
        "{'status': 'ready_for_retry', 'repair': {'status': 'completed', 'completed_at': '%s', 'active': "
        "null}}",
        stamp(run->project, 0).text);
    record_validator(run, "repair_complete", "ready_for_retry", "dispatch_task_validator_retry");
}
