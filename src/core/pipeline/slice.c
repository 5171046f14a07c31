#include "core/pipeline/slice.h"

#include "core/base/strings.h"

Slice *slice_new(Document *state, const Run *run, const char *root)
{
    Slice *slice = g_new(Slice, 1);
    *slice = (Slice){.state = state_read(state, run ? run->version : NULL),
                     .run = run,
                     .root = project_root_of(state->path)};
    slice->root = slice->root ? slice->root : g_strdup(root);
    slice->path = g_strdup(str_or(path_below(slice->root, state->path), state->path));
    slice->run_id = run ? run->id : str_or(json_string(slice->state->root, "run_id"), "");
    slice->name = str_or(json_string(slice->state->root, "slice"), path_name(slice->path));
    slice->identity = KEY_OF(
        slice->run_id, run ? json_string(document_root(run->document), "created_at") : NULL, slice->path);
    return slice;
}

void slice_free(Slice *slice)
{
    state_free(slice->state);
    g_clear_pointer(&slice->listing, git_job_abandon);
    g_clear_pointer(&slice->committed, g_ptr_array_unref);
    g_clear_error(&slice->listing_error);
    g_free(slice->root);
    g_free(slice->path);
    g_free(slice);
}

void slice_start_listing(Slice *slice)
{
    ObjectId base, head;
    if (slice->state->extended && object_id_parse(&base, json_string(slice->state->root, "base_sha")) &&
        object_id_parse(&head, json_string(slice->state->root, "head_sha")))
        slice->listing = committed_start(slice->root, &base, &head);
}

void slice_resolve(Slice *slice, Repo *repo)
{
    const char *base = json_string(slice->state->root, "base_sha"),
               *head = json_string(slice->state->root, "head_sha");
    if (!slice->state->extended)
        return;
    if (!str_blank(base))
        repo_resolve(&slice->base, repo, base, NULL);
    if (!str_blank(head))
        repo_resolve(&slice->head, repo, head, NULL);
    if (*slice->base.hex && *slice->head.hex)
        repo_merge_base(&slice->fork, repo, &slice->base, &slice->head);
}

void slice_finish_listing(Slice *slice, const Slice *earlier)
{
    g_autoptr(GitJob) job = g_steal_pointer(&slice->listing);
    if (!*slice->fork.hex)
        return;
    if (earlier && earlier->committed && g_str_equal(earlier->base.hex, slice->base.hex) &&
        g_str_equal(earlier->head.hex, slice->head.hex))
        slice->committed = g_ptr_array_ref(earlier->committed);
    else
        slice->committed = committed_finish(job ? g_steal_pointer(&job)
                                                : committed_start(slice->root, &slice->base, &slice->head),
                                            &slice->listing_error);
}

bool slice_is_named_by(const Slice *slice, const char *keys)
{
    return slice->run && run_names_file(json_string(slice->run->cycle, keys), slice->state->document->path);
}

const Run *slice_cycle_run(const Slice *slice)
{
    return slice && slice_is_named_by(slice, "last_state_path") ? slice->run : NULL;
}

bool slice_has_passed(const Slice *slice)
{
    const Run *run = slice_cycle_run(slice);
    if (run)
        return run_cycle_passed(run) || run_repairs_review(run);
    /* The cycle has gone on to another slice, and only its history remembers this one. */
    bool passed = false;
    JSON_EACH (event, slice->run ? json_get(slice->run->cycle, "history") : NULL)
        passed |= STR_IN(json_string(event, "validator_status"), "passed", "passed_with_observations") &&
                  run_names_file(json_string(event, "state_path"), slice->state->document->path);
    return passed;
}
