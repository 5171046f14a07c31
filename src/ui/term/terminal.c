#include "ui/term/terminal.h"

#include "core/base/assets.h"
#include "core/base/strings.h"
#include "ui/term/text.h"

#include <curses.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { CURSES_PASTE_START = KEY_MAX + 1, CURSES_PASTE_END, ESCAPE_DELAY_MS = 25 };

#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGQUIT};

static struct {
    FILE *keyboard;
    SCREEN *screen;
    char **environment;
    const char *description; /* NULL for the one that TERM names */
    Depth depth;
    bool pasting;
    struct termios modes;
    struct sigaction earlier[G_N_ELEMENTS(FATAL_SIGNALS)];
} terminal;

static void emit(const char *sequence)
{
    (void)fputs(sequence, stdout);
    (void)fflush(stdout);
}

static bool wants_colour(void)
{
    return !*str_or(g_getenv("NO_COLOR"), "");
}

bool terminal_prepare(GError **error)
{
    /* Findings may come on standard input, and the keyboard must still work. */
    terminal.keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!terminal.keyboard || !isatty(STDOUT_FILENO))
        return fail(error, ERROR_CANNOT_RUN,
                    "the console needs a terminal; `coldread findings`, `check` and `runs` work without one");
    terminal.environment = g_get_environ();
    const char *name = str_or(g_getenv("TERM"), "");
    /* GNU screen passes COLORTERM on without understanding it. */
    bool direct = STR_IN(g_getenv("COLORTERM"), "truecolor", "24bit") && wants_colour() && !g_getenv("STY") &&
                  !STR_IN(name, "", "dumb", "linux");
    if (direct) {
        g_autoptr(GBytes) description = assets_read("terminfo/coldread-direct");
        g_autofree char *encoded = g_strstrip(g_strdup(g_bytes_get_data(description, NULL)));
        g_setenv("TERMINFO", encoded, true);
        terminal.description = "coldread-direct";
    }
    return true;
}

static void on_fatal_signal(int number)
{
    static const char reset[] = PASTE_OFF "\033[?1000;1006l\033[?1l\033>\033[m\033[?25h\033[?1049l";
    if (write(STDOUT_FILENO, reset, sizeof reset - 1) > 0)
        tcsetattr(STDOUT_FILENO, TCSANOW, &terminal.modes);
    for (gsize i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &terminal.earlier[i], NULL);
    (void)raise(number);
}

static void define_keys(void)
{
    static const struct {
        const char *sequence;
        int code;
    } keys[] = {{"\033[200~", CURSES_PASTE_START},
                {"\033[201~", CURSES_PASTE_END},
                {"\033[1~", KEY_HOME},
                {"\033[4~", KEY_END},
                {"\033[H", KEY_HOME},
                {"\033[F", KEY_END},
                {"\033[A", KEY_UP},
                {"\033[B", KEY_DOWN},
                {"\033[C", KEY_RIGHT},
                {"\033[D", KEY_LEFT}};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (!key_defined(keys[i].sequence))
            define_key(keys[i].sequence, keys[i].code);
}

/* Whenever curses takes the screen back, it sends this capability, which would wipe the user's own palette.
 */
static void spare_palette(void)
{
    char *reset = tigetstr("oc");
    if (reset)
        *reset = '\0';
}

bool terminal_start(bool mouse, GError **error)
{
    tcgetattr(STDOUT_FILENO, &terminal.modes);
    use_env(false);
    use_tioctl(true);
    terminal.screen = newterm(terminal.description, stdout, terminal.keyboard);
    if (!terminal.screen || !tigetstr("cup")) {
        if (terminal.screen)
            endwin();
        return fail(error, ERROR_CANNOT_RUN,
                    "cannot draw on a terminal of type \"%s\": set TERM, for example to xterm-256color",
                    str_or(g_getenv("TERM"), ""));
    }
    for (gsize i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &(struct sigaction){.sa_handler = on_fatal_signal}, &terminal.earlier[i]);
    spare_palette();
    if (wants_colour() && has_colors() && start_color() == OK && use_default_colors() == OK)
        terminal.depth = COLORS >= 1 << 24 ? DEPTH_DIRECT : COLORS >= 256 ? DEPTH_256 : DEPTH_BASIC;
    text_use_unicode(g_get_charset(NULL));
    raw();
    noecho();
    nonl();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    typeahead(-1);
    curs_set(0);
    if (!g_getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY_MS);
    mouseinterval(0);
    if (mouse)
        mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    define_keys();
    /* Until it has been left once, curses writes at every move of the cursor, and frames are slow and tear.
     */
    endwin();
    doupdate();
    emit(PASTE_ON);
    return true;
}

void terminal_stop(void)
{
    if (terminal.screen) {
        terminal_leave();
        delscreen(g_steal_pointer(&terminal.screen));
    }
    g_clear_pointer(&terminal.environment, g_strfreev);
}

Depth terminal_depth(void)
{
    return terminal.depth;
}

int terminal_descriptor(void)
{
    return fileno(terminal.keyboard);
}

static gunichar translate(wint_t code, Input *input)
{
    MEVENT mouse;
    switch (code) {
    case KEY_UP: return PRESS_UP;
    case KEY_DOWN: return PRESS_DOWN;
    case KEY_LEFT: return PRESS_LEFT;
    case KEY_RIGHT: return PRESS_RIGHT;
    case KEY_HOME: return PRESS_HOME;
    case KEY_END: return PRESS_END;
    case KEY_PPAGE: return PRESS_PAGE_UP;
    case KEY_NPAGE: return PRESS_PAGE_DOWN;
    case KEY_BTAB: return PRESS_BACK_TAB;
    case KEY_DC: return PRESS_DELETE;
    case KEY_BACKSPACE: return PRESS_BACKSPACE;
    case KEY_ENTER: return PRESS_ENTER;
    case CURSES_PASTE_START:
    case CURSES_PASTE_END: terminal.pasting = code == CURSES_PASTE_START; return PRESS_NONE;
    case KEY_MOUSE:
        if (getmouse(&mouse) != OK)
            return PRESS_NONE;
        input->y = mouse.y;
        input->x = mouse.x;
        return mouse.bstate & BUTTON1_PRESSED   ? PRESS_CLICK
               : mouse.bstate & BUTTON4_PRESSED ? PRESS_WHEEL_UP
               : mouse.bstate & BUTTON5_PRESSED ? PRESS_WHEEL_DOWN
                                                : PRESS_NONE;
    default: return PRESS_NONE;
    }
}

/* What comes at once after ESC is an Alt chord, or a sequence that curses does not know, such as ESC [ 1 ; 9
 * A, whose tail must not act as the key `1`. */
static wint_t read_escaped(Input *input)
{
    wint_t next;
    int kind = get_wch(&next);
    if (kind == OK && (next == '[' || next == 'O')) {
        while (get_wch(&next) == OK && next >= ' ' && next < '@') {
        }
        return PRESS_NONE;
    }
    input->alt = kind == OK && next >= ' ';
    if (kind == OK && !input->alt)
        unget_wch((wchar_t)next);
    else if (kind == KEY_CODE_YES)
        ungetch((int)next);
    return input->alt ? next : PRESS_ESCAPE;
}

/* In the C locale, curses would drop what is typed beyond ASCII. Terminals send that as UTF-8. */
static int read_key(wint_t *code)
{
    if (g_get_charset(NULL))
        return get_wch(code);
    int first = getch();
    *code = (wint_t)first;
    if (first < 0xC0 || first > 0xFF)
        return first == ERR ? ERR : first > 0xFF ? KEY_CODE_YES : OK;
    char bytes[5] = {(char)first};
    for (int i = 1, next; i < MIN(g_utf8_skip[first], 4) && (next = getch()) != ERR; i++) {
        if ((next & ~0x3F) != 0x80) {
            ungetch(next);
            break;
        }
        bytes[i] = (char)next;
    }
    *code = g_utf8_validate(bytes, -1, NULL) ? g_utf8_get_char(bytes) : (wint_t)first;
    return OK;
}

bool terminal_read(Input *input)
{
    wint_t code;
    /* Reading would send a half-made frame if the window counted as changed. */
    untouchwin(stdscr);
    int kind = read_key(&code);
    if (kind == ERR)
        return false;
    *input = (Input){.pasted = terminal.pasting};
    if (kind == KEY_CODE_YES)
        input->key = translate(code, input);
    else if (code == PRESS_ESCAPE)
        input->key = read_escaped(input);
    else
        input->key = code == '\n' ? PRESS_ENTER : code == '\b' ? PRESS_BACKSPACE : code;
    return true;
}

void terminal_resize(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    terminal_forget_screen();
}

void terminal_forget_screen(void)
{
    clearok(curscr, true);
}

void terminal_leave(void)
{
    emit(PASTE_OFF);
    endwin();
}

void terminal_return(void)
{
    doupdate();
    terminal_resize();
    emit(PASTE_ON);
}

void terminal_suspend(void)
{
    struct sigaction handler;
    terminal_leave();
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &handler);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &handler, NULL);
    terminal_return();
}

char **terminal_child_environment(void)
{
    return terminal.environment;
}

void terminal_copy(const char *text)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    g_autofree char *sequence = g_strconcat("\033]52;c;", encoded, "\a", NULL);
    emit(sequence);
    /* By default tmux ignores that sequence, but takes the same text as a command. */
    g_autoptr(GSubprocess) tmux =
        g_getenv("TMUX")
            ? g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE |
                                   G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                               NULL, "tmux", "load-buffer", "-w", "-", NULL)
            : NULL;
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    if (tmux)
        g_subprocess_communicate_async(tmux, bytes, NULL, NULL, NULL);
}
