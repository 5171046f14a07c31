#include "core/store/journal.h"

#include "core/base/digest.h"
#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A record is OPENING, its sum, `",` and the rest of the object. Quotes inside strings are escaped, so
 * OPENING marks the next record even where damage took a line break. */
static const char OPENING[] = "{\"sum\":\"";
enum {
    OPENING_LENGTH = sizeof OPENING - 1,
    BODY_START = OPENING_LENGTH + sizeof(Key) - 1 + 2,
    HEADER_ROOM = 256
};

void journal_init(Journal *journal, const char *directory)
{
    *journal = (Journal){.directory = g_strdup(directory),
                         .path = g_build_filename(directory, "journal.jsonl", NULL)};
}

void journal_clear(Journal *journal)
{
    g_clear_pointer(&journal->directory, g_free);
    g_clear_pointer(&journal->path, g_free);
}

/* `length` becomes that of the first line if it is a header. A damaged header is left to count as damage. */
static bool read_header(gsize *length, const Journal *journal, int descriptor, GError **error)
{
    char start[HEADER_ROOM];
    ssize_t count = pread(descriptor, start, sizeof start, 0);
    const char *feed = count > 0 ? memchr(start, '\n', (gsize)count) : NULL;
    g_autoptr(JsonDoc) header = json_read_text(start, feed ? (gsize)(feed - start) : (gsize)MAX(count, 0));
    int format = json_count(json_root(header), "format", 0);
    *length = feed && format && !json_fault(header) ? (gsize)(feed - start) + 1 : 0;
    return format <= JOURNAL_FORMAT ||
           fail(error, ERROR_CANNOT_RUN,
                "%s has store format %d, and this coldread reads up to %d: upgrade coldread", journal->path,
                format, JOURNAL_FORMAT);
}

static bool read_record(const char *text, const char *end, JournalReader *reader, gpointer data)
{
    while (end > text && end[-1] != '}')
        end--;
    if (end - text <= BODY_START || memcmp(text, OPENING, OPENING_LENGTH) != 0)
        return false;
    Key sum = key_from_number(digest_number(text + BODY_START, (gsize)(end - text - BODY_START)));
    if (memcmp(text + OPENING_LENGTH, sum.hex, sizeof sum.hex - 1) != 0)
        return false;
    g_autoptr(JsonDoc) record = json_read_text(text, (gsize)(end - text));
    if (!json_fault(record))
        reader(json_root(record), data);
    return !json_fault(record);
}

/* Returns how many bytes of the line are dealt with. An unfinished last line may yet be completed. */
static gsize read_line(Journal *journal, const char *line, gsize length, JournalReader *reader, gpointer data)
{
    const char *end = line + length;
    bool finished = end[-1] == '\n';
    for (const char *text = line, *next; text < end; text = next) {
        next = memmem(text + 1, (gsize)(end - text - 1), OPENING, OPENING_LENGTH);
        next = next ? next : end;
        if (*text == '\n' || read_record(text, next, reader, data))
            continue;
        if (next == end && !finished)
            return (gsize)(text - line);
        if (journal->damaged++ == 0)
            journal->first_damage = journal->offset + (text - line);
    }
    return length;
}

bool journal_read(Journal *journal, JournalReader *reader, gpointer data, GError **error)
{
    FileStamp stamp = file_stamp(journal->path);
    if (stamp.size == journal->size && journal->size == journal->offset)
        return true;
    int descriptor = file_open(journal->path, error);
    if (descriptor < 0)
        return false;
    FILE *stream = fdopen(descriptor, "r");
    gsize header;
    bool readable = read_header(&header, journal, descriptor, error);
    /* A journal that shrank was replaced by hand: what it holds now is read from the start. */
    journal->offset = MAX(stamp.size < journal->offset ? 0 : journal->offset, (gint64)header);
    journal->size = stamp.size;
    char *line = NULL;
    size_t room = 0;
    readable = readable && fseeko(stream, journal->offset, SEEK_SET) == 0;
    for (ssize_t length; readable && (length = getline(&line, &room, stream)) > 0;) {
        gsize used = read_line(journal, line, (gsize)length, reader, data);
        journal->offset += (gint64)used;
        if (used < (gsize)length)
            break;
    }
    journal->size = MAX(journal->size, journal->offset);
    g_free(line);
    (void)fclose(stream);
    return readable;
}

static bool cannot_write(GError **error, const char *path)
{
    return fail(error, ERROR_CANNOT_RUN, "cannot write %s: %s", path, g_strerror(errno));
}

bool journal_is_writable(const Journal *journal, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(journal->directory);
    const char *path = g_file_test(journal->path, G_FILE_TEST_EXISTS)        ? journal->path
                       : g_file_test(journal->directory, G_FILE_TEST_EXISTS) ? journal->directory
                                                                             : parent;
    return access(path, W_OK) == 0 || cannot_write(error, path);
}

static bool write_all(int descriptor, const char *text, gsize length)
{
    for (ssize_t count; length; text += count, length -= (gsize)count)
        if ((count = write(descriptor, text, length)) < 0)
            return false;
    return true;
}

static void sync_directory(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

static bool append_locked(const Journal *journal, int descriptor, const GString *object, GError **error)
{
    struct stat status;
    gsize header;
    if (flock(descriptor, LOCK_EX) != 0 || fstat(descriptor, &status) != 0)
        return cannot_write(error, journal->path);
    if (!S_ISREG(status.st_mode))
        return fail(error, ERROR_CANNOT_RUN, "cannot write %s: it is not a regular file", journal->path);
    if (!read_header(&header, journal, descriptor, error))
        return false;

    g_autoptr(GString) text = g_string_sized_new(object->len + HEADER_ROOM);
    char last = '\n';
    if (status.st_size == 0)
        g_string_printf(text, "{\"format\":%d}\n", JOURNAL_FORMAT);
    else if (pread(descriptor, &last, 1, status.st_size - 1) != 1 || last != '\n')
        g_string_append_c(text, '\n');
    g_string_append_printf(text, "%s%s\",", OPENING,
                           key_from_number(digest_number(object->str + 1, object->len - 1)).hex);
    g_string_append_c(g_string_append_len(text, object->str + 1, (gssize)object->len - 1), '\n');

    if (!write_all(descriptor, text->str, text->len) || fdatasync(descriptor) != 0) {
        cannot_write(error, journal->path);
        /* What was reported as not saved must not turn up later. */
        if (ftruncate(descriptor, status.st_size) != 0)
            g_prefix_error(error, "the record may be half written: ");
        return false;
    }
    if (status.st_size == 0) {
        g_autofree char *parent = g_path_get_dirname(journal->directory);
        sync_directory(journal->directory);
        sync_directory(parent);
    }
    return true;
}

bool journal_append(const Journal *journal, const GString *object, GError **error)
{
    if (mkdir(journal->directory, 0700) != 0 && errno != EEXIST)
        return cannot_write(error, journal->directory);
    int descriptor = open(journal->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0600);
    if (descriptor < 0)
        return cannot_write(error, journal->path);
    bool saved = append_locked(journal, descriptor, object, error);
    close(descriptor);
    return saved;
}
