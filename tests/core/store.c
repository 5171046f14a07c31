#include "core/store/vault.h"
#include "support/project.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

#define DIRECTORY ".git/coldread"
#define JOURNAL DIRECTORY "/journal.jsonl"

static Store *open_store(void)
{
    return store_open(DIRECTORY, "tester", NULL);
}

static bool save(Store *store, const char *subject, const char *value, Key *step)
{
    g_auto(Draft) draft = {0};
    draft_set(&draft, subject, "status", value, NULL);
    bool saved = store_save(store, &draft, NULL);
    if (step)
        *step = draft.id;
    return saved;
}

static const char *value_of(const Store *store, const char *subject)
{
    return str_or(subject_value(store_find(store, subject), "status"), "none");
}

/* Returns the journal's text, with the records s0, s1 and s2. */
static const char *three_records(void)
{
    g_autoptr(Store) store = open_store();
    for (int i = 0; i < 3; i++)
        assert_true(save(store, text("s%d", i), "{\"sum\":\"a value that looks like a record}", NULL));
    return contents(JOURNAL);
}

TEST(undo_takes_back_one_step_and_leaves_anothers)
{
    g_autoptr(Store) mine = open_store();
    g_autoptr(Store) theirs = open_store();
    Key first, second;
    assert_true(save(mine, "a", "one", &first) && save(mine, "a", "two", &second) &&
                save(theirs, "b", "theirs", NULL));
    assert_true(store_undo(mine, second.hex, NULL));
    store_refresh(theirs);
    assert_string_equal(value_of(theirs, "a"), "one");
    assert_true(save(theirs, "a", "later", NULL) && store_undo(mine, first.hex, NULL));
    assert_string_equal(value_of(mine, "a"), "later");
    assert_string_equal(value_of(mine, "b"), "theirs");
    GStatBuf status;
    assert_true(g_stat(JOURNAL, &status) == 0 && (status.st_mode & 0777) == 0600);
    assert_true(g_stat(DIRECTORY, &status) == 0 && (status.st_mode & 0777) == 0700);
}

TEST(a_journal_cut_at_any_byte_gives_every_whole_record)
{
    const char *whole = three_records();
    for (gsize cut = 0; cut <= strlen(whole); cut++) {
        put_bytes(JOURNAL, whole, cut);
        guint complete = 0;
        for (const char *feed = strchr(strchr(whole, '\n') + 1, '\n'); feed && (gsize)(feed - whole) <= cut;
             feed = strchr(feed + 1, '\n'))
            complete++;
        g_autoptr(Store) store = open_store();
        assert_int_equal(store->subjects->len, complete);
        assert_true(save(store, "after", "kept", NULL));
        g_autoptr(Store) reopened = open_store();
        assert_int_equal(reopened->subjects->len, complete + 1);
    }
}

TEST(damage_at_any_byte_costs_one_record_at_most_and_is_reported)
{
    const char *whole = three_records();
    for (gsize at = 0; at < strlen(whole); at++) {
        g_autofree char *damaged = g_strdup(whole);
        damaged[at] = at % 2 ? '\0' : '#';
        put_bytes(JOURNAL, damaged, strlen(whole));
        g_autoptr(Store) store = open_store();
        g_autofree char *report = store_damage(store);
        assert_in_range(store->subjects->len, 2, 3);
        assert_true(store->subjects->len == 3 || report);
    }
}

TEST(a_newer_format_is_refused_untouched)
{
    put(JOURNAL, "{\"format\":2}\nanything\n");
    g_autoptr(Store) store = open_store();
    assert_has(store->read_only->message, "format 2");
    assert_false(save(store, "a", "x", NULL));
    assert_status(RUN("forget"), 2);
    assert_string_equal(contents(JOURNAL), "{\"format\":2}\nanything\n");
}

TEST(a_full_disk_is_an_error_and_leaves_no_half_record)
{
    const char *before = three_records();
    g_autoptr(Store) store = open_store();
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = strlen(before) + 20, .rlim_max = limit.rlim_max});
    bool saved = save(store, "lost", "x", NULL);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_false(saved);
    assert_string_equal(value_of(store, "lost"), "none");
    assert_string_equal(contents(JOURNAL), before);
}

enum { WRITERS = 4, KILLS = 1000, KILLS_PER_JOURNAL = 50 };

static void G_GNUC_NORETURN write_until_killed(guint writer, int acknowledgements)
{
    g_random_set_seed((guint32)getpid()); /* or all the forks would draw the same ids */
    Store *store = open_store();
    for (guint64 serial = (guint64)writer << 32;; serial++)
        if (!save(store, key_from_number(serial).hex, "kept", NULL) ||
            write(acknowledgements, &serial, sizeof serial) != sizeof serial)
            _exit(1);
}

static void kill_writer(pid_t pid)
{
    int status;
    kill(pid, SIGKILL);
    assert_true(waitpid(pid, &status, 0) == pid && WIFSIGNALED(status));
}

TEST(no_acknowledged_verdict_is_lost_to_kill_9)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    guint acknowledged = 0;
    for (guint kills = 0; kills < KILLS; kills += KILLS_PER_JOURNAL) {
        int channel[2];
        pid_t writers[WRITERS] = {0};
        assert_int_equal(pipe(channel), 0);
        for (guint started = 0; started < KILLS_PER_JOURNAL; started++) {
            pid_t *writer =
                &writers[started < WRITERS ? started : (guint)g_rand_int_range(random, 0, WRITERS)];
            if (*writer)
                kill_writer(*writer);
            if ((*writer = fork()) == 0)
                write_until_killed(started, channel[1]);
            g_usleep((gulong)g_rand_int_range(random, 0, 4000));
        }
        for (int i = 0; i < WRITERS; i++)
            kill_writer(writers[i]);
        close(channel[1]);
        g_autoptr(Store) store = open_store();
        assert_null(store->read_only);
        for (guint64 serial; read(channel[0], &serial, sizeof serial) == sizeof serial; acknowledged++)
            assert_string_equal(value_of(store, key_from_number(serial).hex), "kept");
        close(channel[0]);
        g_unlink(JOURNAL);
    }
    assert_true(acknowledged > 0);
}

/* The fixture was written by the first release. It must open whole in every later one. */
TEST(format_1_opens_whole)
{
    put("src/a.c", numbered(40, 0, NULL));
    put("src/a b.c", numbered(5, 0, NULL));
    commit();
    put(JOURNAL, contents(fixture("store-1.jsonl")));
    put("src/a b.c", text("new\n%s", numbered(5, 0, NULL)));
    RUN_OK("findings", "--json", fixture("flow.sarif"));
    assert_string_equal(last.err, "");
    assert_each("", "status", "CONFIRMED NEEDS_EVIDENCE REFUTED UNTRIAGED");
    assert_each("", "by", "person person person null");
    assert_each("", "stale", "false false false false");
    assert_out("0.note", "ação");
    assert_out("0.line", "4");

    g_autoptr(Store) store = open_store();
    assert_int_equal(store->journal.damaged, 0);
    assert_string_equal(((const Subject *)store->subjects->pdata[0])->latest->batch->by, "demo");
}

TEST(the_oldest_contents_go_first)
{
    const char *directory = defer(vault_directory(DIRECTORY, "run"), g_free);
    Sha256 hashes[3];
    for (int i = 0; i < 3; i++) {
        g_autoptr(GBytes) bytes = g_bytes_new(repeat(text("%d", i), 100), 100);
        hashes[i] = digest_bytes(bytes);
        assert_true(vault_write(directory, hashes[i].hex, bytes, NULL));
        utime(text("%s/%s", directory, hashes[i].hex), &(struct utimbuf){.modtime = 1000 + i});
    }
    vault_trim(DIRECTORY, 250);
    assert_false(vault_has(directory, hashes[0].hex));
    assert_true(vault_has(directory, hashes[1].hex) && vault_has(directory, hashes[2].hex));
    put(text("%s/%s", directory, hashes[1].hex), "tampered");
    assert_null(vault_read(directory, hashes[1].hex));
}

RUN_TESTS(CASE(undo_takes_back_one_step_and_leaves_anothers),
          CASE(a_journal_cut_at_any_byte_gives_every_whole_record),
          CASE(damage_at_any_byte_costs_one_record_at_most_and_is_reported),
          CASE(a_newer_format_is_refused_untouched), CASE(a_full_disk_is_an_error_and_leaves_no_half_record),
          CASE(no_acknowledged_verdict_is_lost_to_kill_9), CASE(format_1_opens_whole),
          CASE(the_oldest_contents_go_first))
