/* The tree of changed files, with their line counts, findings and read marks. */
#include "core/review/triage.h"
#include "ui/views/findings.h"

typedef struct {
    const Change *change; /* a folder's row has its first file's */
    guint start, end;     /* its name within the path */
    guint depth;
    char letter; /* zero until the row is first drawn */
    guint added, removed;
} Node;

typedef struct Tree {
    GArray *nodes;
    guint read;         /* how many files are marked so */
    gint64 counted_at;  /* the journal's offset then, or -1 */
    GHashTable *folded; /* folders */
    GHashTable *only;   /* paths, or NULL for all */
    char *followed;     /* the reader's file when the cursor last went with it */
} Tree;

static GHashTable *owning_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

Tree *tree_new(void)
{
    return g_memdup2(&(Tree){.nodes = g_array_new(false, false, sizeof(Node)), .folded = owning_set()},
                     sizeof(Tree));
}

void tree_free(Tree *tree)
{
    g_array_unref(tree->nodes);
    g_hash_table_unref(tree->folded);
    g_clear_pointer(&tree->only, g_hash_table_unref);
    g_free(tree->followed);
    g_free(tree);
}

static Pane *tree_pane(App *app)
{
    return app_pane(app, VIEW_FINDINGS, FINDINGS_FILES);
}

static bool is_folder(const Node *node)
{
    return node->change->path[node->end] != '\0';
}

static bool is_folded(const Tree *tree, const Node *node)
{
    g_autofree char *folder =
        g_hash_table_size(tree->folded) ? g_strndup(node->change->path, node->end) : NULL;
    return folder && g_hash_table_contains(tree->folded, folder);
}

static void add_nodes(Tree *tree, const Change *change, const char *previous)
{
    for (Node node = {.change = change}; change->path[node.start]; node.start = node.end, node.depth++) {
        node.end = node.start + (guint)strcspn(change->path + node.start, "/");
        node.end += change->path[node.end] == '/';
        if (!is_folder(&node) || strncmp(change->path, previous, node.end) != 0)
            g_array_append_val(tree->nodes, node);
        if (is_folder(&node) && is_folded(tree, &node))
            return;
    }
}

static const Node *current_node(App *app)
{
    const GArray *nodes = app->findings->tree->nodes;
    return tree_pane(app)->list.cursor < nodes->len ? &g_array_index(nodes, Node, tree_pane(app)->list.cursor)
                                                    : NULL;
}

static void select_node(App *app, G_GNUC_UNUSED int direction)
{
    const Node *node = current_node(app);
    Tree *tree = app->findings->tree;
    if (!node)
        return;
    reader_open(findings_reader(app), app->workspace->diff, node->change->path, SIDE_NEW, 0, NULL);
    g_free(tree->followed);
    tree->followed = g_strdup(node->change->path);
}

/* The diff can move to another file by itself; then the tree's cursor goes along. */
static void follow_reader(App *app)
{
    Tree *tree = app->findings->tree;
    const FileDiff *file = findings_reader(app)->file;
    if (!file || str_is(file->path, tree->followed))
        return;
    g_free(tree->followed);
    tree->followed = g_strdup(file->path);
    for (guint i = 0; i < tree->nodes->len; i++)
        if (!is_folder(&g_array_index(tree->nodes, Node, i)) &&
            g_str_equal(g_array_index(tree->nodes, Node, i).change->path, file->path))
            tree_pane(app)->list.cursor = i;
}

static void build(App *app)
{
    Tree *tree = app->findings->tree;
    const char *previous = "";
    tree->counted_at = -1;
    g_array_set_size(tree->nodes, 0);
    EACH (const Change, change, app->workspace->diff ? app->workspace->diff->changes : NULL) {
        if (tree->only && !g_hash_table_contains(tree->only, change->path))
            continue;
        add_nodes(tree, change, previous);
        previous = change->path;
    }
    list_move(&tree_pane(app)->list, tree->nodes->len, 0);
}

void tree_refresh(App *app)
{
    Tree *tree = app->findings->tree;
    Reader *reader = findings_reader(app);
    build(app);
    bool lost = reader->file && str_is(reader->file->path, tree->followed) && reader->diff &&
                !diff_change(reader->diff, reader->file->path) && current_node(app);
    if (!reader->file || lost || (tree->only && !g_hash_table_contains(tree->only, reader->file->path)))
        select_node(app, 1);
    else if (reader->diff != app->workspace->diff)
        reader_refresh(reader, app->workspace->diff);
    g_clear_pointer(&tree->followed, g_free);
    follow_reader(app);
}

void tree_restrict(App *app, const GPtrArray *paths)
{
    Tree *tree = app->findings->tree;
    bool was_restricted = tree->only != NULL;
    g_clear_pointer(&tree->only, g_hash_table_unref);
    tree->only = paths ? owning_set() : NULL;
    EACH (const char, path, paths)
        g_hash_table_add(tree->only, g_strdup(path));
    if (was_restricted && !tree_pane(app)->hidden)
        tree_refresh(app);
}

static guint count_nodes(App *app)
{
    follow_reader(app);
    return app->findings->tree->nodes->len;
}

static void draw_counts(App *app, Pen *pen, Node *node)
{
    const Workspace *workspace = app->workspace;
    /* The first frame waits for one file's hunks, not for a screenful. */
    if (!node->letter && workspace->needs & NEED_GIT && app_has_slack(app)) {
        g_autoptr(FileDiff) file = diff_file(workspace->diff, node->change->path, false);
        node->letter = file_diff_letter(file);
        node->added = file->added;
        node->removed = file->removed;
    }
    const GPtrArray *findings = review_in_file(workspace->review, node->change->path);
    g_autofree char *removed = g_strdup_printf(" −%u ", node->removed);
    g_autofree char *added = g_strdup_printf(" +%u", node->added);
    g_autofree char *flagged = findings && findings->len
                                   ? g_strdup_printf(" %u finding%s", findings->len, plural(findings->len))
                                   : NULL;
    pen_put_right(pen, ROLE_BAD, node->letter ? removed : "", 12);
    pen_put_right(pen, ROLE_GOOD, node->letter ? added : "", 12);
    pen_put_right(pen, ROLE_WARN, str_or(flagged, ""), 16);
}

static void draw_node(App *app, Pen *pen, guint index)
{
    Node *node = &g_array_index(app->findings->tree->nodes, Node, index);
    const char *path = node->change->path;
    bool read = !is_folder(node) && !pen->capture &&
                triage_is_ticked(app->workspace->review, app->workspace->diff, path, NULL);
    pen_put(pen, ROLE_GOOD, read ? "✓" : " ");
    pen_repeat(pen, ROLE_TEXT, " ", 1 + 2 * (int)node->depth);
    if (!is_folder(node) && !pen->capture)
        draw_counts(app, pen, node);
    if (is_folder(node))
        pen_put(pen, ROLE_MUTED, is_folded(app->findings->tree, node) ? "▸ " : "▾ ");
    else
        pen_printf(pen,
                   node->letter == 'A'   ? ROLE_GOOD
                   : node->letter == 'D' ? ROLE_BAD
                                         : ROLE_WARN,
                   "%c ", node->letter ? node->letter : ' ');
    pen_span(pen,
             style_over(pen->base, is_folder(node) ? ROLE_ACCENT
                                   : read          ? ROLE_MUTED
                                                   : ROLE_TEXT),
             path + node->start, path + node->end);
    if (!is_folder(node) && node->change->old_path)
        pen_printf(pen, ROLE_MUTED, " ← %s", node->change->old_path);
}

static void open_node(App *app)
{
    const Node *node = current_node(app);
    GHashTable *folded = app->findings->tree->folded;
    if (!node || !is_folder(node)) {
        app->views[VIEW_FINDINGS].focus = FINDINGS_DIFF;
        return;
    }
    g_autofree char *folder = g_strndup(node->change->path, node->end);
    if (!g_hash_table_remove(folded, folder))
        g_hash_table_add(folded, g_steal_pointer(&folder));
    build(app);
}

static bool node_matches(App *app, guint index, const Needle *needle)
{
    const Node *node = &g_array_index(app->findings->tree->nodes, Node, index);
    return !is_folder(node) && needle_in(needle, node->change->path);
}

static char *copy_path(App *app)
{
    const Node *node = current_node(app);
    return node ? g_strndup(node->change->path, node->end) : NULL;
}

static guint count_read(App *app)
{
    Tree *tree = app->findings->tree;
    const Workspace *workspace = app->workspace;
    if (tree->counted_at != workspace->store->journal.offset) {
        g_autoptr(GPtrArray) unread =
            workspace->store->subjects->len ? triage_unread(workspace->review) : NULL;
        tree->read = unread && workspace->diff ? workspace->diff->changes->len - unread->len : 0;
        tree->counted_at = workspace->store->journal.offset;
    }
    return tree->read;
}

static void draw_title(App *app, Pen *pen)
{
    const Diff *diff = app->workspace->diff;
    pen_put(pen, ROLE_STRONG, " Files ");
    pen_printf(pen, ROLE_MUTED, "%u of %u read%s ", count_read(app), diff ? diff->changes->len : 0,
               app->workspace->review->findings->len ? "" : ", no findings");
    pen_put(pen, ROLE_WARN, app->findings->tree->only ? "only one task's " : "");
}

static void describe_empty(App *app, Page *page)
{
    page_line(page, ROLE_MUTED,
              !app->workspace->diff              ? "There is no repository."
              : app->workspace->needs & NEED_GIT ? "No file has changed."
                                                 : "checking…");
}

static const Hint HINTS[] = {{"next-hunk", "hunk"},
                             {"mark-read", "mark read"},
                             {"add", "add finding"},
                             {"files", "findings"},
                             {"side-by-side", "side by side"},
                             {"search", "search"},
                             {"export", "export"},
                             {"lenses", "lenses"},
                             {"editor", "$EDITOR"},
                             {0}};

const PaneType FILES_PANE = {.title = draw_title,
                             .hints = HINTS,
                             .weight = 14,
                             .stacked_weight = 8,
                             .count = count_nodes,
                             .row = draw_node,
                             .select = select_node,
                             .matches = node_matches,
                             .shrinks = true,
                             .page = describe_empty,
                             .open = open_node,
                             .copy = copy_path};

void files_toggle(App *app, G_GNUC_UNUSED int unused)
{
    findings_show_files(app, tree_pane(app)->hidden);
}

void files_mark_read(App *app, G_GNUC_UNUSED int unused)
{
    Reader *reader = app_await_git(app) ? app_reader(app) : NULL;
    if (!reader)
        return;
    Workspace *workspace = app->workspace;
    g_autofree char *path = g_strdup(reader->file->path);
    if (reader->diff != workspace->diff) {
        app_flash(app, ROLE_WARN,
                  "This is the file before its repair. Mark it in the file tree, which shows it as it is.");
        return;
    }
    bool read = !triage_is_ticked(workspace->review, workspace->diff, path, NULL);
    g_autoptr(GError) error = NULL;
    Key step = {0};
    triage_tick(&step, workspace->review, workspace->diff, path, NULL, read, &error);
    if (!app_saved(app, workspace, step, error))
        return;
    app_flash(app, ROLE_MUTED, "%s is marked as %s.", path, read ? "read, until it changes" : "unread");
    if (read && !tree_pane(app)->hidden)
        reader_step_file(reader, 1);
}
