#include "core/store/store.h"

#include "core/base/arena.h"
#include "core/base/strings.h"

#include <stddef.h>

struct StoreMemory {
    Arena arena;
    GStringChunk *strings;
};

/* clang-format off */
#define TEXT(member) {#member, offsetof(Anchor, member), true}
#define NUMBER(member) {#member, offsetof(Anchor, member), false}
static const struct {
    const char *name;
    gsize offset;
    bool is_text;
} anchor_members[] = {
    TEXT(scope), TEXT(slice), TEXT(family), TEXT(report), TEXT(path), TEXT(head), TEXT(blob), TEXT(text),
    TEXT(flagged), TEXT(above), TEXT(below), TEXT(before), TEXT(code), TEXT(after), TEXT(title), TEXT(severity),
    NUMBER(line), NUMBER(reported_line), NUMBER(column), NUMBER(occurrences), NUMBER(twins), NUMBER(rank),
    NUMBER(ranks),
};
/* clang-format on */

static void *keep(Store *store, const void *value, gsize size)
{
    return memcpy(arena_alloc(&store->memory->arena, size), value, size);
}

static const char *keep_text(Store *store, const char *text)
{
    return text ? g_string_chunk_insert(store->memory->strings, text) : NULL;
}

static const Anchor *read_anchor(Store *store, const cJSON *object)
{
    Anchor anchor;
    const cJSON *next = json_first_member(object);
    for (gsize i = 0; i < G_N_ELEMENTS(anchor_members); i++) {
        /* They are written in this order, which saves a search for each. */
        const cJSON *value = next && g_str_equal(next->string, anchor_members[i].name)
                                 ? next
                                 : json_get(object, anchor_members[i].name);
        next = value ? value->next : next;
        void *member = (char *)&anchor + anchor_members[i].offset;
        if (anchor_members[i].is_text)
            *(const char **)member = keep_text(store, str_or(cJSON_GetStringValue(value), ""));
        else
            *(guint *)member = value ? (guint)MAX(value->valueint, 0) : 0;
    }
    return keep(store, &anchor, sizeof anchor);
}

static void write_anchor(JsonWriter *writer, const Anchor *anchor)
{
    json_open(writer, "anchor", '{');
    for (gsize i = 0; i < G_N_ELEMENTS(anchor_members); i++) {
        const void *member = (const char *)anchor + anchor_members[i].offset;
        if (anchor_members[i].is_text)
            json_put_string(writer, anchor_members[i].name, str_or(*(const char *const *)member, ""));
        else
            json_put_number(writer, anchor_members[i].name, *(const guint *)member);
    }
    json_close(writer, '}');
}

static void apply_change(Store *store, Batch *batch, const cJSON *change)
{
    const char *id = json_string(change, "subject"), *name = json_string(change, "set");
    if (!id || !name)
        return;
    Subject *subject = store_find(store, id);
    if (!subject) {
        subject = keep(store, &(Subject){.id = keep_text(store, id)}, sizeof *subject);
        g_ptr_array_add(store->subjects, subject);
        g_hash_table_insert(store->by_id, (char *)subject->id, subject);
    }
    const cJSON *anchor = json_get(change, "anchor");
    Event event = {.earlier = subject->latest,
                   .batch = batch,
                   .name = keep_text(store, name),
                   .value = keep_text(store, json_string(change, "to")),
                   .anchor = anchor ? read_anchor(store, anchor) : NULL};
    subject->latest = keep(store, &event, sizeof event);
    g_ptr_array_add(batch->subjects, subject);
}

static void apply_record(const cJSON *record, gpointer data)
{
    Store *store = data;
    const char *id = json_string(record, "id"), *undone = json_string(record, "undo");
    Batch *batch = g_hash_table_lookup(store->batches, str_or(undone, str_or(id, "")));
    if (undone && batch) {
        batch->undone = true;
    } else if (id && !undone && !batch) {
        Batch read = {.id = keep_text(store, id),
                      .by = keep_text(store, str_or(json_string(record, "by"), "")),
                      .at = clock_parse(json_string(record, "at")),
                      .subjects = g_ptr_array_sized_new(1)};
        batch = keep(store, &read, sizeof read);
        g_hash_table_insert(store->batches, (char *)batch->id, batch);
        JSON_EACH (change, json_get(record, "changes"))
            apply_change(store, batch, change);
    }
    if (batch)
        g_ptr_array_extend(store->touched, batch->subjects, NULL, NULL);
}

static void clear_batch(gpointer batch)
{
    g_ptr_array_unref(((Batch *)batch)->subjects);
}

char *store_directory(const char *git_common_directory)
{
    return g_build_filename(git_common_directory, "coldread", NULL);
}

Store *store_open(const char *directory, const char *user, const GError *why_none)
{
    Store *store = g_new(Store, 1);
    *store = (Store){
        .user = g_strdup(user),
        .subjects = g_ptr_array_new(),
        .touched = g_ptr_array_new(),
        .by_id = set_new(),
        .batches = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, clear_batch),
        .memory = g_new0(struct StoreMemory, 1),
    };
    store->memory->strings = g_string_chunk_new(1 << 16);
    if (!directory) {
        fail(&store->read_only, ERROR_CANNOT_RUN, "verdicts are kept inside the repository, and %s",
             why_none->message);
        return store;
    }
    journal_init(&store->journal, directory);
    store_refresh(store);
    if (!store->read_only)
        journal_is_writable(&store->journal, &store->read_only);
    return store;
}

void store_free(Store *store)
{
    journal_clear(&store->journal);
    g_clear_error(&store->read_only);
    g_free(store->user);
    g_ptr_array_unref(store->subjects);
    g_ptr_array_unref(store->touched);
    g_hash_table_unref(store->by_id);
    g_hash_table_unref(store->batches);
    arena_clear(&store->memory->arena);
    g_string_chunk_free(store->memory->strings);
    g_free(store->memory);
    g_free(store);
}

void store_refresh(Store *store)
{
    g_autoptr(GError) error = NULL;
    if (!store->journal.path || store->unreadable ||
        journal_read(&store->journal, apply_record, store, &error))
        return;
    store->unreadable = true;
    g_clear_error(&store->read_only);
    store->read_only = g_steal_pointer(&error);
}

char *store_damage(const Store *store)
{
    const Journal *journal = &store->journal;
    if (!journal->damaged)
        return NULL;
    return g_strdup_printf("%s: skipped %u damaged record%s, the first at byte %" G_GINT64_FORMAT
                           "; every whole record was read",
                           journal->path, journal->damaged, plural(journal->damaged), journal->first_damage);
}

Subject *store_find(const Store *store, const char *id)
{
    return g_hash_table_lookup(store->by_id, id);
}

/* The first event from `event` back that still counts. */
static const Event *standing(const Event *event)
{
    while (event && event->batch->undone)
        event = event->earlier;
    return event;
}

const Event *subject_event(const Subject *subject, const char *name)
{
    const Event *event = standing(subject ? subject->latest : NULL);
    while (event && strcmp(event->name, name) != 0)
        event = standing(event->earlier);
    return event;
}

const char *subject_value(const Subject *subject, const char *name)
{
    const Event *event = subject_event(subject, name);
    return event ? event->value : NULL;
}

const Anchor *subject_anchor(const Subject *subject)
{
    const Event *event = standing(subject ? subject->latest : NULL);
    while (event && !event->anchor)
        event = standing(event->earlier);
    return event ? event->anchor : NULL;
}

bool subject_is_empty(const Subject *subject)
{
    return !subject || !standing(subject->latest);
}

void draft_clear(Draft *draft)
{
    if (draft->writer.out)
        g_string_free(draft->writer.out, true);
    *draft = (Draft){0};
}

static void begin_record(Draft *draft)
{
    g_autofree char *unique = g_uuid_string_random();
    draft->id = KEY_OF(unique);
    draft->writer.out = g_string_new(NULL);
    json_open(&draft->writer, NULL, '{');
    json_put_string(&draft->writer, "id", draft->id.hex);
}

void draft_set(Draft *draft, const char *subject, const char *name, const char *value, const Anchor *anchor)
{
    JsonWriter *writer = &draft->writer;
    if (draft->count++ == 0) {
        begin_record(draft);
        json_open(writer, "changes", '[');
    }
    json_open(writer, NULL, '{');
    json_put_string(writer, "subject", subject);
    json_put_string(writer, "set", name);
    json_put_string(writer, "to", value);
    if (anchor)
        write_anchor(writer, anchor);
    json_close(writer, '}');
}

static bool end_record(Store *store, Draft *draft, GError **error)
{
    if (store->read_only)
        return fail(error, ERROR_CANNOT_RUN, "%s", store->read_only->message);
    json_put_string(&draft->writer, "by", store->user);
    json_put_string(&draft->writer, "at", clock_iso(g_get_real_time()).text);
    json_close(&draft->writer, '}');
    if (!journal_append(&store->journal, draft->writer.out, error))
        return false;
    store_refresh(store);
    return true;
}

bool store_save(Store *store, Draft *draft, GError **error)
{
    /* A change is fewer than 30 JSON values, and a record must stay readable. */
    if (draft->count > LIMIT_JSON_VALUES / 30)
        return fail(error, ERROR_REFUSED, "one step can change at most %d findings", LIMIT_JSON_VALUES / 30);
    if (!draft->count)
        return true;
    json_close(&draft->writer, ']');
    return end_record(store, draft, error);
}

bool store_undo(Store *store, const char *batch, GError **error)
{
    g_auto(Draft) draft = {0};
    begin_record(&draft);
    json_put_string(&draft.writer, "undo", batch);
    return end_record(store, &draft, error);
}
