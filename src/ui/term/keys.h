/* What the keyboard and the mouse send, and the names that keys go by in help and in the config file. */
#pragma once

#include "core/base/base.h"

/* A key is a character, or one of these. */
typedef enum {
    PRESS_NONE = 0,
    PRESS_TAB = '\t',
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 0x1B,
    PRESS_BACKSPACE = 0x7F,
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_HOME,
    PRESS_END,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_BACK_TAB,
    PRESS_DELETE,
    PRESS_CLICK,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
} Press;

#define CONTROL(letter) ((letter)&0x1F)

typedef struct {
    gunichar key;
    bool pasted; /* it is text, and must never act as a command */
    bool alt;
    int y, x; /* of the mouse */
} Input;

/* "j", "ctrl-d", "enter"; PRESS_NONE for anything else. */
gunichar key_parse(const char *name);

typedef struct {
    char text[16];
} KeyName;

KeyName key_label(gunichar key);
