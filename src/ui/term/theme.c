#include "ui/term/theme.h"

#include "core/base/assets.h"
#include "core/base/strings.h"

#include <curses.h>

/* How each role looks with a theme's palette, with the terminal's eight colours, and with none. */
static const struct {
    const char *name, *full, *basic, *plain;
} ROLES[ROLE_COUNT] = {
    [ROLE_TEXT] = {"text", "foreground on background", "", ""},
    [ROLE_STRONG] = {"strong", "bold", "bold", "bold"},
    [ROLE_MUTED] = {"muted", "muted", "", ""},
    [ROLE_ACCENT] = {"accent", "accent", "cyan", ""},
    [ROLE_BORDER] = {"border", "border", "", "dim"},
    [ROLE_BORDER_FOCUS] = {"border-focus", "accent", "cyan bold", "bold"},
    [ROLE_BAR] = {"bar", "on panel", "", ""},
    [ROLE_BRAND] = {"brand", "background on accent bold", "reverse bold", "reverse bold"},
    [ROLE_TAB] = {"tab", "accent on selection bold", "reverse bold", "reverse bold"},
    [ROLE_KEY] = {"key", "accent bold", "bold", "bold"},
    [ROLE_SELECTION] = {"selection", "on selection", "reverse", "reverse"},
    [ROLE_SELECTION_IDLE] = {"selection-idle", "on panel", "bold", "bold"},
    [ROLE_GOOD] = {"good", "green", "green", ""},
    [ROLE_BAD] = {"bad", "red", "red", "bold"},
    [ROLE_WARN] = {"warn", "yellow", "magenta", ""},
    [ROLE_CLAIM] = {"claim", "purple italic", "magenta", "italic"},
    [ROLE_P0] = {"p0", "red bold", "red bold", "bold"},
    [ROLE_P1] = {"p1", "orange bold", "red", "bold"},
    [ROLE_P2] = {"p2", "yellow", "magenta", ""},
    [ROLE_P3] = {"p3", "muted", "", ""},
    [ROLE_ADDED] = {"added", "on added", "green", "bold"},
    [ROLE_REMOVED] = {"removed", "on removed", "red", ""},
    [ROLE_ADDED_WORD] = {"added-word", "on added-word", "reverse", "underline"},
    [ROLE_REMOVED_WORD] = {"removed-word", "on removed-word", "reverse", "underline"},
    [ROLE_HUNK] = {"hunk", "muted on panel", "cyan", "dim"},
    [ROLE_MATCH] = {"match", "background on yellow", "reverse underline", "reverse underline"},
    [ROLE_FAULT] = {"fault", "red on removed bold", "red reverse", "reverse"},
    [ROLE_ESCAPE] = {"escape", "orange reverse", "reverse", "reverse"},
    [ROLE_WORD] = {"word", "underline", "underline", "underline"},
    [ROLE_COMMENT] = {"comment", "muted italic", "", ""},
    [ROLE_STRING] = {"string", "green", "", ""},
    [ROLE_KEYWORD] = {"keyword", "purple", "", ""},
    [ROLE_CONSTANT] = {"constant", "orange", "", ""},
    [ROLE_FUNCTION] = {"function", "accent", "", ""},
    [ROLE_TYPE] = {"type", "yellow", "", ""},
};

static Style styles[ROLE_COUNT];

const char *role_name(Role role)
{
    return ROLES[role].name;
}

GPtrArray *theme_names(void)
{
    return ini_names("themes", ".ini");
}

static int palette_rgb(int index)
{
    static const int levels[] = {0, 95, 135, 175, 215, 255};
    if (index >= 232)
        return (8 + (index - 232) * 10) * 0x010101;
    index -= 16;
    return levels[index / 36] << 16 | levels[index / 6 % 6] << 8 | levels[index % 6];
}

/* Colours below 16 are the user's to redefine, so they are never chosen. */
static int nearest_indexed(int rgb)
{
    int best = 16, least = G_MAXINT;
    for (int index = 16; index < 256; index++) {
        int candidate = palette_rgb(index), distance = 0;
        for (int shift = 0; shift <= 16; shift += 8) {
            int difference = (rgb >> shift & 0xFF) - (candidate >> shift & 0xFF);
            distance += difference * difference;
        }
        best = distance < least ? index : best;
        least = MIN(least, distance);
    }
    return best;
}

/* "#rrggbb", perhaps followed by the colour to use out of 256. */
static bool parse_colour(int *colour, const char *text, Depth depth)
{
    if (g_str_equal(text, "default")) {
        *colour = COLOUR_DEFAULT;
        return true;
    }
    guint64 index = 0;
    if (*text != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 ||
        (text[7] && !g_ascii_string_to_unsigned(str_skip_space(text + 7), 10, 16, 255, &index, NULL)))
        return false;
    int rgb = (int)g_ascii_strtoll(text + 1, NULL, 16);
    *colour = depth == DEPTH_DIRECT ? MAX(rgb, 8) : index ? (int)index : nearest_indexed(rgb);
    return true;
}

static unsigned attribute_named(const char *word)
{
    static const struct {
        const char *name;
        unsigned bits;
    } attributes[] = {{"bold", A_BOLD},
                      {"dim", A_DIM},
                      {"italic", A_ITALIC},
                      {"underline", A_UNDERLINE},
                      {"reverse", A_REVERSE}};
    for (gsize i = 0; i < G_N_ELEMENTS(attributes); i++)
        if (g_str_equal(word, attributes[i].name))
            return attributes[i].bits;
    return 0;
}

/* `palette` is NULL where only the terminal's eight colours may be named. */
static bool find_colour(int *colour, const char *word, GHashTable *palette, Depth depth)
{
    static const char *const basic[] = {"black", "red",     "green", "yellow",
                                        "blue",  "magenta", "cyan",  "white"};
    gpointer defined;
    if (palette && g_hash_table_lookup_extended(palette, word, NULL, &defined)) {
        *colour = GPOINTER_TO_INT(defined);
        return true;
    }
    for (*colour = 0; !palette && *colour < (int)G_N_ELEMENTS(basic); ++*colour)
        if (g_str_equal(word, basic[*colour]))
            return true;
    return parse_colour(colour, word, depth);
}

static bool parse_style(Style *style, const char *text, GHashTable *palette, Depth depth)
{
    *style = (Style){.foreground = COLOUR_INHERITED, .background = COLOUR_INHERITED};
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int *target = &style->foreground;
    for (char **word = words; *word; word++) {
        style->attributes |= attribute_named(*word);
        if (g_str_equal(*word, "on"))
            target = &style->background;
        else if (**word && !attribute_named(*word) && !find_colour(target, *word, palette, depth))
            return false;
    }
    return true;
}

static bool read_palette(GHashTable *palette, const Ini *ini, Depth depth, GError **error)
{
    g_auto(GStrv) names = g_key_file_get_keys(ini->keys, "palette", NULL, NULL);
    for (char **name = names; name && *name; name++) {
        g_autofree char *text = ini_get(ini, "palette", *name);
        int colour;
        if (!parse_colour(&colour, text, depth))
            return ini_fail(error, ini, "palette", *name,
                            "\"%s\" is not a colour such as #1e90ff, \"#1e90ff 33\" or default", text);
        g_hash_table_insert(palette, g_strdup(*name), GINT_TO_POINTER(colour));
    }
    return true;
}

static bool read_overrides(Style *read, const Ini *ini, GHashTable *palette, Depth depth, GError **error)
{
    g_auto(GStrv) names = g_key_file_get_keys(ini->keys, "roles", NULL, NULL);
    for (char **name = names; name && *name; name++) {
        g_autofree char *text = ini_get(ini, "roles", *name);
        Role role = 0;
        while (role < ROLE_COUNT && !g_str_equal(*name, ROLES[role].name))
            role++;
        Style style;
        if (role == ROLE_COUNT || !parse_style(&style, text, palette, depth))
            return ini_fail(error, ini, "roles", *name,
                            role == ROLE_COUNT ? "there is no role \"%s\""
                                               : "the style of \"%s\" names an unknown colour or attribute",
                            *name);
        if (depth >= DEPTH_256)
            read[role] = style;
    }
    return true;
}

bool theme_use(const char *name, Depth depth, GError **error)
{
    g_autofree char *path = g_strdup_printf("themes/%s.ini", name);
    g_autoptr(Ini) ini = ini_load(path, error);
    if (!ini)
        return false;
    if (!ini->lines[0])
        return fail(error, ERROR_CANNOT_RUN, "there is no theme \"%s\"", name);
    g_autofree char *colours = ini_get(ini, "theme", "colours");
    if (colours && !STR_IN(colours, "none", "terminal", "palette"))
        return ini_fail(error, ini, "theme", "colours", "colours is palette, terminal or none");
    depth = MIN(depth, str_is(colours, "none")       ? DEPTH_NONE
                       : str_is(colours, "terminal") ? DEPTH_BASIC
                                                     : DEPTH_DIRECT);

    /* A palette that leaves a colour out gets the dark theme's. */
    g_autoptr(GHashTable) palette = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Ini) defaults = g_str_equal(name, "dark") ? NULL : ini_load("themes/dark.ini", NULL);
    if ((defaults && !read_palette(palette, defaults, depth, error)) ||
        !read_palette(palette, ini, depth, error))
        return false;
    Style read[ROLE_COUNT];
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (!parse_style(&read[role],
                         depth >= DEPTH_256 ? ROLES[role].full
                         : depth            ? ROLES[role].basic
                                            : ROLES[role].plain,
                         depth >= DEPTH_256 ? palette : NULL, depth))
            return ini_fail(error, ini, "palette", NULL, "the palette lacks a colour of \"%s\"",
                            ROLES[role].full);
    if (!read_overrides(read, ini, palette, depth, error))
        return false;
    memcpy(styles, read, sizeof styles);
    return true;
}

Style style_over(Style under, Role role)
{
    const Style *top = &styles[role];
    if (role == ROLE_TEXT)
        return under;
    /* Reversed, a hue would become a block of background in the middle of a selected row. */
    bool keeps_colour = top->foreground == COLOUR_INHERITED || under.attributes & A_REVERSE;
    return (Style){
        .foreground = keeps_colour ? under.foreground : top->foreground,
        .background = top->background == COLOUR_INHERITED ? under.background : top->background,
        .attributes = (under.attributes | top->attributes) ^ (under.attributes & top->attributes & A_REVERSE),
    };
}

Style style_of(Role role)
{
    Style text = styles[ROLE_TEXT];
    text.foreground = MAX(text.foreground, COLOUR_DEFAULT);
    text.background = MAX(text.background, COLOUR_DEFAULT);
    return style_over(text, role);
}
