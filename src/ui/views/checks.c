/* The Checks view: each fault beside its place in the file, and the boundary. */
#include "ui/views/views.h"

enum { CHECKS_LIST, CHECKS_DETAIL, CHECKS_SOURCE, CHECKS_BOUNDARY };
enum { LONGEST_UNBROKEN_LINE = 400, PIECE_BYTES = 64, TABLE_COLUMNS = 4 };

typedef struct ChecksView {
    GPtrArray *items;
    JsonDoc *source; /* that `rows` is of */
    GArray *rows;    /* the offset where each starts, and the end */
    const char *name;
    gsize start, end; /* of the faulty value */
    bool placed;      /* the source shows the selected item */
} ChecksView;

static Pane *pane_of(App *app, guint index)
{
    return app_pane(app, VIEW_CHECKS, index);
}

static const Item *current_item(App *app)
{
    guint cursor = pane_of(app, CHECKS_LIST)->list.cursor;
    return cursor < app->checks->items->len ? app->checks->items->pdata[cursor] : NULL;
}

static guint count_items(App *app)
{
    return app->checks->items->len;
}

static Role level_role(Level level)
{
    return (const Role[]){ROLE_BAD, ROLE_WARN, ROLE_MUTED}[level];
}

static void draw_item(App *app, Pen *pen, guint index)
{
    const Item *item = app->checks->items->pdata[index];
    pen_put(pen, level_role(item->level), (const char *const[]){" ✗ ", " ! ", " ○ "}[item->level]);
    pen_printf(pen, level_role(item->level), "%s ", RULES[item->rule].code);
    pen_flow(pen, ROLE_TEXT, item->message);
}

static bool item_matches(App *app, guint index, const Needle *needle)
{
    const Item *item = app->checks->items->pdata[index];
    return needle_in(needle, item->message) || needle_in(needle, RULES[item->rule].code);
}

static void select_item(App *app, G_GNUC_UNUSED int direction)
{
    app->checks->placed = false;
    pane_of(app, CHECKS_DETAIL)->scroll = 0;
}

static void draw_list_title(App *app, Pen *pen)
{
    const Report *report = app->workspace->report;
    pen_put(pen, ROLE_STRONG, " Checks ");
    if (report)
        pen_printf(pen, ROLE_MUTED, "%u violation%s, %u warning%s, %u unchecked ",
                   report->items[LEVEL_VIOLATION]->len, plural(report->items[LEVEL_VIOLATION]->len),
                   report->items[LEVEL_WARNING]->len, plural(report->items[LEVEL_WARNING]->len),
                   report->items[LEVEL_UNCHECKED]->len);
}

static void describe_empty(App *app, Page *page)
{
    Standing standing = workspace_standing(app->workspace);
    page_line(page, standing == STANDING_VALID ? ROLE_GOOD : ROLE_MUTED,
              standing == STANDING_VALID ? "✓ Every rule passes: the pipeline's gate would accept this."
              : standing == STANDING_NOTHING
                  ? "No state or findings file is loaded, so there is nothing to check."
                  : "checking…");
}

static void describe_item(App *app, Page *page)
{
    const Item *item = current_item(app);
    const Slice *slice = app->workspace->slice;
    Standing standing = workspace_standing(app->workspace);
    page->label_width = 7;
    if (item) {
        g_autofree char *pointer = item_pointer(item);
        JsonPosition at = item_position(item);
        g_autofree char *place =
            g_strdup_printf("%s:%u:%u  %s", item->document->name, at.line, at.column, pointer);
        page_line(page, level_role(item->level), item->message);
        page_field(page, "Hint", ROLE_STRONG, item->hint);
        page_field(page, "At", ROLE_TEXT, place);
        page_gap(page);
    }
    page_field(page, "Note", ROLE_ACCENT,
               standing == STANDING_MOVED_ON ? "The slice passed, and the repository has moved on since. The "
                                               "gate would refuse it now; that is no fault."
               : standing == STANDING_REPAIRING
                   ? "A repair is in progress. This is expected until the repairer rewrites the state file."
                   : NULL);
    g_autofree char *rules =
        slice ? g_strdup_printf("%s, because %s", slice->state->dialect->name, slice->state->rules.why)
              : NULL;
    page_field(page, "Rules", ROLE_MUTED, rules);
}

/* One row for each line. A file that is all one line is broken after its commas. */
static void split_source(ChecksView *view)
{
    gsize size;
    const char *text = g_bytes_get_data(json_source(view->source), &size);
    for (guint32 at = 0; at < size;) {
        const char *feed = memchr(text + at, '\n', size - at);
        guint32 end = feed ? (guint32)(feed - text) + 1 : (guint32)size;
        for (bool is_long = end - at > LONGEST_UNBROKEN_LINE; at < end;) {
            g_array_append_val(view->rows, at);
            guint32 stop = is_long ? MIN(at + PIECE_BYTES, end) : end, comma = stop;
            while (stop < end && comma > at + PIECE_BYTES / 2 && text[comma - 1] != ',')
                comma--;
            for (at = text[comma - 1] == ',' ? comma : stop; at < end && (text[at] & 0xC0) == 0x80;)
                at++;
        }
    }
    g_array_append_vals(view->rows, &(guint32){(guint32)size}, 1);
}

static void place_source(App *app)
{
    ChecksView *view = app->checks;
    const Workspace *workspace = app->workspace;
    const Item *item = current_item(app);
    const Document *document = item                           ? item->document
                               : workspace->slice             ? workspace->slice->state->document
                               : workspace->inputs.named->len ? workspace->inputs.named->pdata[0]
                                                              : NULL;
    JsonDoc *source = !document ? NULL : item && item->node ? document->shown : document->json;
    bool same_place = source == view->source && item && item->offset == view->start;
    if (source != view->source) {
        g_clear_pointer(&view->source, json_doc_unref);
        g_array_set_size(view->rows, 0);
        view->source = source ? json_doc_ref(source) : NULL;
        if (source)
            split_source(view);
    }
    view->placed = true;
    view->name = document ? document->name : "Source";
    view->start = view->end = item ? item->offset : 0;
    if (!item || !source || (!item->node && item->rule != RULE_JSON_SYNTAX))
        return;
    /* For a missing key, lighting up the whole object would say nothing. */
    view->end =
        item->node && !item->key && json_parent(item->node) ? json_end(source, item->node) : item->offset + 1;
    guint row = 0;
    while (row + 2 < view->rows->len && g_array_index(view->rows, guint32, row + 1) <= item->offset)
        row++;
    if (!same_place)
        list_reveal(&pane_of(app, CHECKS_SOURCE)->list, row, pane_of(app, CHECKS_SOURCE)->area.height);
}

static guint count_source_rows(App *app)
{
    if (!app->checks->placed)
        place_source(app);
    return MAX(app->checks->rows->len, 1) - 1;
}

static Line source_row(const ChecksView *view, guint index)
{
    const char *text = g_bytes_get_data(json_source(view->source), NULL);
    Line line = {text + g_array_index(view->rows, guint32, index),
                 text + g_array_index(view->rows, guint32, index + 1)};
    while (line.end > line.text && (line.end[-1] == '\n' || line.end[-1] == '\r'))
        line.end--;
    return line;
}

static void draw_source_row(App *app, Pen *pen, guint index)
{
    const ChecksView *view = app->checks;
    const char *text = g_bytes_get_data(json_source(view->source), NULL);
    Line line = source_row(view, index);
    if (!pen->capture)
        pen_printf(pen, ROLE_MUTED, line.text == text || line.text[-1] == '\n' ? "%4u  " : "   ↪  ",
                   json_position(view->source, (gsize)(line.text - text)).line);
    const char *start = CLAMP(text + view->start, line.text, line.end),
               *end = CLAMP(text + view->end, start, line.end);
    if (start < end && start == line.text)
        start += MIN(strspn(start, " "), (gsize)(end - start));
    while (end > start && end < line.end && (*end & 0xC0) == 0x80)
        end++;
    pen->column = 0;
    pen->skip = start < end ? MAX(text_width(line.text, start) - (pen->right - pen->x) * 2 / 3, 0) : 0;
    pen_span(pen, pen->base, line.text, start);
    pen_span(pen, style_over(style_of(ROLE_TEXT), ROLE_FAULT), start, end);
    pen_span(pen, pen->base, end, line.end);
    bool is_last = index + 2 == view->rows->len;
    if (view->end > view->start && text + view->start >= line.end &&
        (is_last || view->start < g_array_index(view->rows, guint32, index + 1)))
        pen_put(pen, ROLE_FAULT, " ");
}

static bool source_matches(App *app, guint index, const Needle *needle)
{
    Line line = source_row(app->checks, index);
    return needle_find(needle, line.text, line.end, NULL);
}

static void draw_source_title(App *app, Pen *pen)
{
    count_source_rows(app);
    pen_printf(pen, ROLE_STRONG, " %s ", app->checks->name);
}

static guint count_paths(App *app)
{
    return app->workspace->boundary ? app->workspace->boundary->len : 0;
}

static const char *const COLUMN_NAMES[TABLE_COLUMNS] = {" committed", " uncommitted", " declared",
                                                        " evidenced "};

static void draw_path(App *app, Pen *pen, guint index)
{
    const BoundaryRow *row = app->workspace->boundary->pdata[index];
    const bool cells[TABLE_COLUMNS] = {row->committed, row->uncommitted, row->declared, row->evidenced};
    for (int column = TABLE_COLUMNS - 1; column >= 0; column--) {
        bool wrong = column >= 2 && cells[column] != row->in_boundary;
        g_autofree char *cell =
            g_strdup_printf(" %-*s", (int)strlen(COLUMN_NAMES[column]) - 1 + (column == TABLE_COLUMNS - 1),
                            wrong           ? (cells[column] ? "extra" : "missing")
                            : cells[column] ? "yes"
                                            : "-");
        pen_put_right(pen, wrong ? ROLE_BAD : cells[column] ? ROLE_TEXT : ROLE_MUTED, cell, 8);
    }
    pen_printf(pen, row->in_boundary ? ROLE_TEXT : ROLE_MUTED, " %s", row->path);
    pen_put(pen, row->changed_after ? ROLE_BAD : ROLE_MUTED,
            row->changed_after  ? " changed after the handoff"
            : row->dirty_before ? " dirty before"
                                : "");
}

static void draw_boundary_title(G_GNUC_UNUSED App *app, Pen *pen)
{
    pen_put(pen, ROLE_STRONG, " Boundary ");
    for (int column = TABLE_COLUMNS - 1; column >= 0; column--)
        pen_put_right(pen, ROLE_MUTED, COLUMN_NAMES[column], 0);
}

static void describe_no_boundary(App *app, Page *page)
{
    page_line(page, ROLE_MUTED,
              !app->workspace->report    ? "checking…"
              : app->workspace->boundary ? "The slice changed nothing."
                                         : "The boundary is not known.");
}

static void start(App *app)
{
    app->checks = g_memdup2(
        &(ChecksView){.items = g_ptr_array_new(), .rows = g_array_new(false, false, sizeof(guint32))},
        sizeof(ChecksView));
}

static void refresh(App *app, const Workspace *earlier)
{
    ChecksView *view = app->checks;
    const Report *report = app->workspace->report;
    const Item *before = earlier ? current_item(app) : NULL;
    List *list = &pane_of(app, CHECKS_LIST)->list;
    g_ptr_array_set_size(view->items, 0);
    for (Level level = 0; report && level < LEVEL_COUNT; level++)
        g_ptr_array_extend(view->items, report->items[level], NULL, NULL);
    /* At the top, the cursor stays at the top, so that a new violation comes into view. */
    bool follows = before && list->cursor > 0;
    list->cursor = follows ? list->cursor : 0;
    for (guint i = 0; follows && i < view->items->len; i++)
        if (g_str_equal(((const Item *)view->items->pdata[i])->message, before->message))
            list->cursor = i;
    list_move(list, view->items->len, 0);
    view->placed = false;
}

static void stop(App *app)
{
    g_ptr_array_unref(app->checks->items);
    g_array_unref(app->checks->rows);
    g_clear_pointer(&app->checks->source, json_doc_unref);
    g_free(app->checks);
}

const ViewType CHECKS_VIEW = {
    .name = "Checks",
    .panes =
        {
            &(const PaneType){.title = draw_list_title,
                              .weight = 2,
                              .stacked_weight = 4,
                              .count = count_items,
                              .row = draw_item,
                              .select = select_item,
                              .matches = item_matches,
                              .shrinks = true,
                              .page = describe_empty},
            &(const PaneType){.name = "Why", .weight = 3, .stacked_weight = 6, .page = describe_item},
            &(const PaneType){.title = draw_source_title,
                              .on_right = true,
                              .weight = 2,
                              .stacked_weight = 7,
                              .count = count_source_rows,
                              .row = draw_source_row,
                              .matches = source_matches},
            &(const PaneType){.title = draw_boundary_title,
                              .on_right = true,
                              .weight = 1,
                              .stacked_weight = 4,
                              .count = count_paths,
                              .row = draw_path,
                              .shrinks = true,
                              .page = describe_no_boundary},
        },
    .left_percent = 42,
    .hints = (const Hint[]){{"down", "next"},
                            {"next-pane", "pane"},
                            {"zoom", "zoom"},
                            {"search", "search"},
                            {"copy", "copy"},
                            {0}},
    .start = start,
    .refresh = refresh,
    .stop = stop,
};
