/* The table of importers, and those for the pipeline's JSON files. */
#include "core/review/import.h"

#include "core/base/strings.h"
#include "core/repair/keeper.h"

enum { KEYED_CHARACTERS = 100 };

static void (*const IMPORTERS[])(Review *, Document *) = {
    [DOCUMENT_PACKET] = import_packet,
    [DOCUMENT_GATE] = import_gate,
    [DOCUMENT_SARIF] = import_sarif,
    [DOCUMENT_REPORT] = import_report,
};

void import_document(Review *review, Document *document)
{
    if (document->kind < G_N_ELEMENTS(IMPORTERS) && IMPORTERS[document->kind])
        IMPORTERS[document->kind](review, document);
}

static guint read_line(const cJSON *node)
{
    double line = cJSON_IsString(node) ? g_ascii_strtod(node->valuestring, NULL) : cJSON_GetNumberValue(node);
    return line >= 1 && line <= G_MAXINT ? (guint)line : 0;
}

static const char *read_text(Review *review, const cJSON *node)
{
    if (cJSON_IsString(node))
        return node->valuestring;
    return json_is_set(node) ? review_keep(review, json_format(node, JSON_COMPACT)) : NULL;
}

void import_fields(Review *review, Finding *finding, const cJSON *object)
{
    const cJSON *values[FIELD_COUNT] = {0};
    for (const cJSON *member = json_first_member(object); member; member = member->next) {
        const char *key = member->string;
        char initial = (char)(*key | 0x20);
        Field field = 0;
        while (field < FIELD_COUNT &&
               (*FIELDS[field].key != initial ||
                (strcmp(key, FIELDS[field].key) != 0 && g_ascii_strcasecmp(key, FIELDS[field].key) != 0)))
            field++;
        if (field < FIELD_COUNT)
            values[field] = !values[field] || g_str_equal(key, FIELDS[field].key) ? member : values[field];
        else if (g_ascii_strcasecmp(key, "id") == 0 && json_is_text(member))
            finding->id = review_keep(review, str_trim(member->valuestring));
        else if (g_ascii_strcasecmp(key, "classification") == 0)
            finding->said_status = (Status)MAX(status_parse(member->valuestring, STATUS_NAMES), 0);
    }
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (values[field] && field != FIELD_LINE)
            finding->said[field] = read_text(review, values[field]);
    if (values[FIELD_LINE])
        finding->line = finding->said_line = read_line(values[FIELD_LINE]);
}

static Finding *read_finding(Review *review, const Origin *origin, const cJSON *node)
{
    Finding *finding = review_add(review, origin, node);
    if (!finding)
        return NULL;
    import_fields(review, finding, node);
    if (!cJSON_IsObject(node))
        finding->said[FIELD_FAILURE] = read_text(review, node);
    finding->path = places_find(&review->places, finding->said[FIELD_FILE], MATCH_WRITTEN);
    return finding;
}

Origin *import_file_origin(Review *review, Document *document)
{
    const char *scope =
        review_keep(review, g_strdup(KEY_OF(document->path, review->slice ? review->scope.hex : NULL).hex));
    return review_add_origin(review, (Origin){.kind = ORIGIN_FILE,
                                              .tool = "review",
                                              .scope = scope,
                                              .document = document,
                                              .root = document_root(document),
                                              .diff = review->places.diff});
}

void import_gate(Review *review, Document *document)
{
    const Origin *origin = import_file_origin(review, document);
    JSON_EACH (node, document_root(document))
        read_finding(review, origin, node);
}

/* The first characters as JavaScript counts them, since that is how a ledger cuts text. */
static char *keyed_text(const char *text)
{
    const char *end = text = str_or(text, "");
    for (int units = 0; *end && units < KEYED_CHARACTERS; units++) {
        units += (guchar)*end >= 0xF0;
        while ((*++end & 0xC0) == 0x80) {
        }
    }
    return g_strndup(text, (gsize)(end - text));
}

/* A finding that several packets have is one finding, with the newest and fullest text. */
static void merge_repeat(Review *review, Finding *known, Finding *repeat)
{
    g_ptr_array_set_size(review->findings, (int)repeat->index);
    const Origin *old = known->origin, *new = repeat->origin;
    if (new->attempt < old->attempt) {
        known->earlier = known->earlier && !known->earlier->origin->is_cut ? known->earlier : repeat;
    } else if (new->attempt > old->attempt || (old->is_cut && !new->is_cut)) {
        Finding replaced = *known;
        *known = *repeat;
        *repeat = replaced;
        known->index = replaced.index;
        known->earlier = new->attempt > old->attempt ? repeat : replaced.earlier;
    }
}

/* A model that misreads the format may key its findings by id. */
static const cJSON *first_finding(const cJSON *packet)
{
    const cJSON *findings = json_get_any_case(packet, "findings");
    return findings ? findings->child : NULL;
}

static void read_packet(Review *review, Origin description, bool is_recorded)
{
    const Origin *origin = review_add_origin(review, description);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const cJSON *node = first_finding(origin->root); node; node = node->next) {
        Finding *finding = read_finding(review, origin, node);
        if (!finding)
            return;
        g_autofree char *text = keyed_text(finding->said[FIELD_FAILURE]);
        Key first = KEY_OF(review->slice->identity.hex, origin->tool, finding->id, text);
        /* A faulty packet may say the same thing twice. */
        guint repeats = GPOINTER_TO_UINT(g_hash_table_lookup(seen, first.hex));
        g_hash_table_insert(seen, g_strdup(first.hex), GUINT_TO_POINTER(repeats + 1));
        finding->key = repeats ? KEY_OF(first.hex, key_from_number(repeats).hex) : first;
        Finding *known = g_hash_table_lookup(review->by_key, finding->key.hex);
        bool was_recorded = known && known->is_recorded;
        if (known)
            merge_repeat(review, known, finding);
        else
            g_hash_table_insert(review->by_key, finding->key.hex, finding);
        (known ? known : finding)->is_recorded = was_recorded || (is_recorded && origin->attempt == 1);
    }
}

static Origin packet_origin(const Review *review, Document *document, const cJSON *root, Round round,
                            int attempt)
{
    return (Origin){.kind = round == ROUND_REVIEW ? ORIGIN_REVIEW : ORIGIN_VALIDATOR,
                    .tool = ROUND_NAMES[round],
                    .document = document,
                    .root = root,
                    .attempt = attempt,
                    .diff = review->places.diff};
}

/* Whether the first validator's packet is known, and says something else. */
static bool differs_from_first(const Review *review, const cJSON *packet)
{
    const cJSON *held = keeper_ledger_packet(review->slice->run, &PACKET_SLOTS[0]);
    g_autoptr(Document) kept =
        held ? NULL : keeper_recall(review->store, review->slice, PACKET_SLOTS[0].name);
    if (!held && !kept)
        return false;
    const cJSON *first = first_finding(held ? held : document_root(kept)), *other = first_finding(packet);
    for (; first && other; first = first->next, other = other->next) {
        g_autofree char *text = keyed_text(json_string(first, "failure_mode"));
        if (!g_str_has_prefix(str_or(json_string(other, "failure_mode"), ""), text))
            return true;
    }
    return first || other;
}

static int attempt_of_file(const Review *review, const cJSON *packet)
{
    const Run *run = review->slice->run;
    const cJSON *token = json_get(packet, "dispatch_token");
    if (run && run->slot && cJSON_Compare(token, json_get(run->slot, "dispatch_token"), true))
        return CLAMP(json_count(run->slot, "attempt", 1), 1, 2);
    if (json_first(json_get(packet, "repaired_finding_ids")))
        return 2;
    bool had_two = run && json_count(run->cycle, "attempts_used", 1) >= 2;
    return had_two && (cJSON_Compare(token, json_get(run->cycle, "dispatch_token"), true) ||
                       differs_from_first(review, packet))
               ? 2
               : 1;
}

void import_packet(Review *review, Document *document)
{
    const cJSON *root = document_packet(document);
    const cJSON *findings = json_get_any_case(root, "findings");
    if (!cJSON_IsArray(findings)) {
        g_autofree char *found = json_describe(findings);
        g_ptr_array_add(review->problems, g_strdup_printf("%s: \"findings\" must be an array, but it is %s",
                                                          document->name, found));
    }
    if (review->slice) {
        read_packet(review,
                    packet_origin(review, document, root, ROUND_VALIDATOR, attempt_of_file(review, root)),
                    false);
        return;
    }
    const Origin *origin = import_file_origin(review, document);
    for (const cJSON *node = first_finding(root); node; node = node->next)
        read_finding(review, origin, node);
}

void import_run(Review *review)
{
    const Run *run = slice_cycle_run(review->slice);
    for (gsize i = 0; review->slice && i < PACKET_SLOT_COUNT; i++) {
        const PacketSlot *slot = &PACKET_SLOTS[i];
        const cJSON *held = run ? keeper_ledger_packet(run, slot) : NULL;
        bool cut = held && keeper_packet_is_cut(run, held);
        g_autoptr(Document) kept =
            !held || cut ? keeper_recall(review->store, review->slice, slot->name) : NULL;
        if (!kept && !held)
            continue;
        Origin origin = packet_origin(review, kept ? kept : run->document, kept ? document_root(kept) : held,
                                      slot->round, slot->attempt);
        origin.is_cut =
            kept ? review->slice->run && keeper_packet_is_cut(review->slice->run, origin.root) : cut;
        read_packet(review, origin, true);
    }
}
