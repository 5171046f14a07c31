#include "ui/term/keys.h"

static const struct {
    gunichar key;
    const char *name;
} NAMES[] = {
    {' ', "space"},
    {PRESS_TAB, "tab"},
    {PRESS_ENTER, "enter"},
    {PRESS_ESCAPE, "esc"},
    {PRESS_BACKSPACE, "backspace"},
    {PRESS_UP, "up"},
    {PRESS_DOWN, "down"},
    {PRESS_LEFT, "left"},
    {PRESS_RIGHT, "right"},
    {PRESS_HOME, "home"},
    {PRESS_END, "end"},
    {PRESS_PAGE_UP, "pgup"},
    {PRESS_PAGE_DOWN, "pgdn"},
    {PRESS_BACK_TAB, "shift-tab"},
    {PRESS_DELETE, "delete"},
};

gunichar key_parse(const char *name)
{
    if (*name && !*g_utf8_next_char(name))
        return g_utf8_get_char(name);
    for (gsize i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (g_ascii_strcasecmp(name, NAMES[i].name) == 0)
            return NAMES[i].key;
    return g_ascii_strncasecmp(name, "ctrl-", 5) == 0 && g_ascii_isalpha(name[5]) && !name[6]
               ? (gunichar)CONTROL(name[5])
               : PRESS_NONE;
}

KeyName key_label(gunichar key)
{
    KeyName name = {0};
    gsize i = 0;
    while (i < G_N_ELEMENTS(NAMES) && NAMES[i].key != key)
        i++;
    if (i < G_N_ELEMENTS(NAMES))
        g_strlcpy(name.text, NAMES[i].name, sizeof name.text);
    else if (key && key < ' ')
        g_snprintf(name.text, sizeof name.text, "ctrl-%c", (char)(key | 0x60));
    else if (key)
        g_unichar_to_utf8(key, name.text);
    return name;
}
