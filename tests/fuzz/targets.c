#include "fuzz/targets.h"

#include "core/export/markup.h"
#include "core/ledger/advice.h"
#include "core/ledger/timeline.h"
#include "core/pipeline/check.h"
#include "core/pipeline/gate.h"
#include "core/plan/markdown.h"
#include "core/plan/plan.h"
#include "core/review/anchor.h"
#include "core/review/import.h"
#include "core/review/query.h"
#include "core/review/sarif.h"
#include "core/review/triage.h"
#include "ui/diff/rows.h"
#include "ui/diff/words.h"
#include "ui/widgets/page.h"
#include <stdio.h>

static void locate_all(JsonDoc *doc, const cJSON *node)
{
    for (; node; node = node->next) {
        g_assert(json_position(doc, json_start(node)).line >= 1);
        g_assert(json_end(doc, node) <= g_bytes_get_size(json_source(doc)));
        locate_all(doc, node->child);
    }
}

static void discard(G_GNUC_UNUSED const GString *piece, G_GNUC_UNUSED gpointer data)
{
}

static void feed_json(GBytes *input, G_GNUC_UNUSED const char *scratch)
{
    g_autoptr(JsonDoc) doc = json_read(input);
    locate_all(doc, json_root(doc));
    g_autofree char *once = json_format(json_root(doc), JSON_INDENTED);
    g_autoptr(JsonDoc) again = json_read_text(once, strlen(once));
    g_autofree char *twice = json_format(json_root(again), JSON_INDENTED);
    g_assert(!json_fault(again) && g_str_equal(once, twice));
    gate_classify(input, discard, NULL);
}

static Document *document_in(const char *scratch, const char *relative, GBytes *input)
{
    g_autofree char *path = g_build_filename(scratch, relative, NULL);
    return document_from_bytes(path, relative, input);
}

static void describe_items(const Report *report)
{
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        EACH (const Item, item, report->items[level]) {
            g_free(item_pointer(item));
            g_assert(item_position(item).column >= 1);
        }
    }
}

/* The input is the state, and its own ledger too, so that the rules that need both are reached. */
static void feed_state(GBytes *input, const char *scratch)
{
    g_autoptr(Document) document = document_in(scratch, ".talos/state/r/A.json", input);
    g_autoptr(Run) run = run_read(document, scratch);
    g_autoptr(Slice) slice = slice_new(document, run, scratch);
    g_autoptr(Report) report = report_new();
    g_autoptr(Snapshot) status = snapshot_new();
    slice->committed = g_ptr_array_new();
    GPtrArray *boundary = check_slice(
        report, slice, &(GitFacts){.repo = &(Repo){.top = slice->root}, .status = status}, document);
    g_clear_pointer(&boundary, g_ptr_array_unref);
    check_packet(report, document, slice);
    describe_items(report);
    plan_free(plan_read(slice, NULL, ""));
}

static void feed_ledger(GBytes *input, const char *scratch)
{
    g_autoptr(Document) document = document_in(scratch, ".atlas/state/r/run.json", input);
    g_autoptr(Run) run = run_read(document, scratch);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_add(runs, run);
    Instant now = clock_parse("2026-06-22T12:03:00Z");
    Diagnosis diagnosis = run_diagnose(run, now);
    g_autoptr(Advice) advice = advice_for(run, runs, now);
    g_assert(advice->sentence && advice->steps->len);
    g_array_unref(run_stages(run, &diagnosis));
    g_ptr_array_unref(run_contradictions(run, NULL));
    timeline_free(timeline_read(run));
    g_assert(run_challenge_failures(run) >= 0);
}

static void feed_importers(GBytes *input, const char *scratch)
{
    g_autoptr(Document) document = document_in(scratch, "findings", input);
    g_autoptr(Store) store = store_open(NULL, NULL, &(GError){.message = "there is none"});
    Review *review = review_new(store, NULL, NULL, "");
    import_document(review, document);
    review_settle(review, false, NULL);
    g_autoptr(Filter) filter = filter_parse("-zzz", NULL);
    g_autoptr(GPtrArray) findings = query_findings(review, filter, ORDER_FILE);
    g_autoptr(GString) markup = g_string_new(NULL);
    EACH (Finding, finding, findings) {
        g_assert(*review_key(review, finding));
        g_free(finding_title(finding));
        markup_text(markup, finding_headline(finding));
        g_ptr_array_unref(triage_duplicates(review, finding));
        if (finding->origin->sarif) {
            g_array_unref(sarif_steps(finding->origin->sarif, finding->node));
            g_free(sarif_fixes(finding->node));
        }
    }
    g_assert(!strpbrk(markup->str, "<\n\033"));
    review_free(review);
}

static void feed_plan(GBytes *input, G_GNUC_UNUSED const char *scratch)
{
    g_autoptr(Markdown) markdown = markdown_parse("docs/plan.md", input);
    g_free(markdown_text(markdown, markdown_item(markdown, markdown_section(markdown, "2"), "I1")));
    g_free(markdown_text(markdown, markdown_item(markdown, (Passage){.end = markdown->count}, "T01")));
    g_ptr_array_unref(markdown_references(markdown, "PRD|Relacionado"));
}

/* Each line goes in twice: as it is, and with the sum that gets it past the check. */
static void feed_journal(GBytes *input, const char *scratch)
{
    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(input, NULL), (gssize)g_bytes_get_size(input));
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *body = str_or(strstr(*line, "\"id\""), *line);
        g_string_append_printf(text, "\n{\"sum\":\"%s\",%s",
                               key_from_number(digest_number(body, strlen(body))).hex, body);
    }
    g_autofree char *path = g_build_filename(scratch, "journal.jsonl", NULL);
    (void)remove(path);
    g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    g_autoptr(Store) store = store_open(scratch, "fuzz", NULL);
    g_autoptr(Content) content = content_new(g_bytes_ref(input), MODE_FILE, NULL);
    g_autoptr(LineIndex) index = line_index_new(content);
    EACH (const Subject, subject, store->subjects)
        if (subject_anchor(subject))
            anchor_resembles(subject_anchor(subject), index);
}

static Content *half(GBytes *input, int which)
{
    gsize size = g_bytes_get_size(input) / 2;
    return content_new(g_string_free_to_bytes(g_string_new_len(
                           (const char *)g_bytes_get_data(input, NULL) + which * size, (gssize)size)),
                       MODE_FILE, NULL);
}

static void feed_text(GBytes *input, G_GNUC_UNUSED const char *scratch)
{
    const char *text = g_bytes_get_data(input, NULL), *end = text + g_bytes_get_size(input);
    int width = 1 + (guchar)*text % 40;
    for (const char *at = text; at < end;) {
        Glyph glyph = glyph_at(at, end, (int)(at - text));
        g_assert(glyph.next > at && g_utf8_validate(glyph.shown, -1, NULL) &&
                 (!*glyph.shown || !char_is_control(g_utf8_get_char(glyph.shown))));
        at = glyph.next;
    }
    g_autoptr(Page) page = page_new();
    page_field(page, "Label", ROLE_TEXT, text);
    g_assert(page_height(page, width) >= 0);

    g_autoptr(Content) old = half(input, 0);
    g_autoptr(Content) new = half(input, 1);
    g_autoptr(GArray) edits = edits_between(old, new, width % 2);
    g_autoptr(GArray) none = g_array_new(false, false, sizeof(Stretch));
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    g_ptr_array_add(notes, (char *)text);
    Layout layout = {0};
    layout_build(&layout, &(Shape){.file = &(FileDiff){.old = old, .new = new, .edits = edits},
                                   .notes = notes,
                                   .opened = none,
                                   .pins = none,
                                   .context = 3,
                                   .split = width % 3 == 0,
                                   .wrap = true,
                                   .width = 20 + width});
    layout_clear(&layout);
    Line a = content_line(old, 1), b = content_line(new, 1);
    bool changed[LONGEST_COMPARED_LINE] = {0};
    if (MAX(a.end - a.text, b.end - b.text) <= LONGEST_COMPARED_LINE)
        words_mark_changes(changed, a, b);
    content_function_end(new, content_function_start(new, new->lines));
}

const FuzzTarget FUZZ_TARGETS[] = {
    {"json", feed_json}, {"state", feed_state},     {"ledger", feed_ledger}, {"importers", feed_importers},
    {"plan", feed_plan}, {"journal", feed_journal}, {"text", feed_text},     {0},
};
