#include "support/screen.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const gint64 PATIENCE = 30 * G_TIME_SPAN_SECOND;

Screen *screen;

static void close_screen(Screen *closed)
{
    if (closed->pid) {
        kill(closed->pid, SIGKILL);
        waitpid(closed->pid, NULL, 0);
    }
    close(closed->terminal);
    vterm_free(closed->emulator);
    g_string_free(closed->sent, true);
    g_free(closed);
}

static void take_terminal(gpointer name)
{
    setsid();
    int side = open(name, O_RDWR);
    ioctl(side, TIOCSCTTY, 0);
    for (int descriptor = 0; descriptor < 3; descriptor++)
        dup2(side, descriptor);
}

static bool has_spoken(G_GNUC_UNUSED const char *unused)
{
    return was_sent("\033[?2004h") || was_sent("\n") || has_ended(NULL);
}

Screen *screen_open(int columns, int rows, const char *const *argv)
{
    screen = DEFER(g_new0(Screen, 1), close_screen);
    *screen = (Screen){.terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC),
                       .emulator = vterm_new(rows, columns),
                       .sent = g_string_new(NULL)};
    assert_true(grantpt(screen->terminal) == 0 && unlockpt(screen->terminal) == 0);
    vterm_set_utf8(screen->emulator, true);
    vterm_screen_reset(vterm_obtain_screen(screen->emulator), true);
    ioctl(screen->terminal, TIOCSWINSZ,
          &(struct winsize){.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns});
    assert_true(g_spawn_async(NULL, (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH,
                              take_terminal, ptsname(screen->terminal), &screen->pid, NULL));
    /* Keys that came before the console took the terminal would be echoed and edited by the kernel. */
    await_that(has_spoken, "its first bytes");
    return screen;
}

void drain(int milliseconds)
{
    char bytes[1 << 14];
    struct pollfd waiting = {.fd = screen->terminal, .events = POLLIN};
    for (ssize_t count;
         poll(&waiting, 1, milliseconds) > 0 && (count = read(screen->terminal, bytes, sizeof bytes)) > 0;
         milliseconds = 3)
        g_string_append_len(screen->sent, bytes, count);
}

bool pump(int milliseconds)
{
    gsize before = screen->sent->len;
    drain(milliseconds);
    vterm_input_write(screen->emulator, screen->sent->str + before, screen->sent->len - before);
    return screen->sent->len > before;
}

void press(const char *keys)
{
    assert_int_equal(write(screen->terminal, keys, strlen(keys)), strlen(keys));
}

void escape(const char *gone)
{
    see(gone);
    press("\033");
    unsee(gone);
}

void resize(int columns, int rows)
{
    /* A new emulator: libvterm 0.1 aborts when one shrinks in the middle of a frame. The console repaints. */
    drain(0);
    vterm_free(screen->emulator);
    screen->emulator = vterm_new(MAX(rows, 50), MAX(columns, 200));
    vterm_set_utf8(screen->emulator, true);
    vterm_screen_reset(vterm_obtain_screen(screen->emulator), true);
    ioctl(screen->terminal, TIOCSWINSZ,
          &(struct winsize){.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns});
}

void click(int row, int column)
{
    press(text("\033[<0;%d;%dM\033[<0;%d;%dm", column + 1, row + 1, column + 1, row + 1));
}

VTermScreenCell screen_cell(VTermPos position)
{
    VTermScreenCell cell = {0};
    vterm_screen_get_cell(vterm_obtain_screen(screen->emulator), position, &cell);
    return cell;
}

bool same_colour(VTermColor a, VTermColor b)
{
    return vterm_color_is_equal(&a, &b);
}

static void append_row(GString *out, int row, int from)
{
    int rows, columns;
    vterm_get_size(screen->emulator, &rows, &columns);
    for (int column = from; column < columns; column++) {
        VTermScreenCell cell = screen_cell((VTermPos){.row = row, .col = column});
        if (cell.chars[0] != (uint32_t)-1)
            g_string_append_unichar(out, cell.chars[0] ? cell.chars[0] : ' ');
    }
}

const char *screen_text(void)
{
    int rows, columns;
    vterm_get_size(screen->emulator, &rows, &columns);
    GString *all = g_string_new(NULL);
    for (int row = 0; row < rows; row++) {
        append_row(all, row, 0);
        g_string_append_c(all, '\n');
    }
    return defer(g_string_free(all, false), g_free);
}

static int row_of(const char *needle)
{
    see(needle);
    const char *all = screen_text();
    int row = 0;
    for (const char *at = strstr(all, needle); at > all; at--)
        row += at[-1] == '\n';
    return row;
}

const char *screen_row(const char *needle)
{
    GString *row = g_string_new(NULL);
    append_row(row, row_of(needle), 0);
    return defer(g_string_free(row, false), g_free);
}

VTermPos screen_find(const char *needle)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    for (VTermPos position = {.row = row_of(needle)};; position.col++) {
        append_row(g_string_truncate(rest, 0), position.row, position.col);
        if (g_str_has_prefix(rest->str, needle) && screen_cell(position).chars[0] != (uint32_t)-1)
            return position;
    }
}

void screen_await_that(bool (*holds)(const char *), const char *subject, const char *file, int line)
{
    gint64 deadline = g_get_monotonic_time() + PATIENCE;
    for (pump(0); !holds(subject); pump(20)) {
        if (g_get_monotonic_time() > deadline) {
            g_printerr("Waited in vain about \"%s\". The screen:\n%s\n", subject, screen_text());
            _fail(file, line);
        }
        g_usleep(2000);
    }
}

static bool is_shown(const char *needle)
{
    return strstr(screen_text(), needle) != NULL;
}

static bool is_not_shown(const char *needle)
{
    return !is_shown(needle);
}

void screen_await(const char *needle, bool wanted, const char *file, int line)
{
    screen_await_that(wanted ? is_shown : is_not_shown, needle, file, line);
}

bool was_sent(const char *bytes)
{
    return memmem(screen->sent->str, screen->sent->len, bytes, strlen(bytes)) != NULL;
}

bool has_ended(G_GNUC_UNUSED const char *unused)
{
    if (screen->pid && waitpid(screen->pid, &screen->wait_status, WNOHANG) == screen->pid)
        screen->pid = 0;
    return !screen->pid;
}

int screen_end(void)
{
    await_that(has_ended, "its end");
    pump(0);
    int status = screen->wait_status;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

void quit(void)
{
    press("q");
    int status = screen_end();
    const char *farewell = g_strrstr(screen->sent->str, "\033[?1049l");
    last = (Result){
        .out = "",
        .err = str_or(farewell, screen->sent->str + screen->sent->len - MIN(screen->sent->len, 4000))};
    assert_status(status, 0);
}
