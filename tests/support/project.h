/* A fresh repository for each test, and short ways to fill it and to run the real binary in it.
 * JSON in these calls is written with ' for ". Strings that they return last until the test ends. */
#pragma once

#include "core/base/strings.h"
#include "core/workspace/workspace.h"
#include "demo/mock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#pragma push_macro("fail")
#include <cmocka.h>
#pragma pop_macro("fail") /* coldread has a fail() of its own */

#define TEST(name) static void name(G_GNUC_UNUSED void **state)
#define CASE(name) cmocka_unit_test_setup_teardown(name, project_open, project_close)
#define RUN_TESTS(...)                                                                                       \
    int main(void)                                                                                           \
    {                                                                                                        \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                                     \
        cmocka_set_test_filter(g_getenv("COLDREAD_TEST"));                                                   \
        return cmocka_run_group_tests(tests, NULL, NULL);                                                    \
    }

/* The repository is `sandbox`/repo, and is the working directory. `sandbox` is also HOME. */
extern MockProject *project;
extern char *sandbox;

int project_open(void **state);
int project_close(void **state);

/* Frees `data` when the test ends. */
gpointer defer(gpointer data, GDestroyNotify destroy);
#define DEFER(data, destroy) defer(data, (GDestroyNotify)(destroy))

const char *text(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *repeat(const char *piece, guint count);

/* "line 1\nline 2\n...", with line `changed` (if not 0) replaced. */
const char *numbered(guint count, guint changed, const char *replacement);

const cJSON *json(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *contents(const char *path);
const char *fixture(const char *name);
void put(const char *path, const char *content);
void put_bytes(const char *path, const char *bytes, gsize size);
void put_json(const char *path, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Replaces the first `old` in a file, in place. */
void replace_in(const char *path, const char *old, const char *replacement);

void commit(void);
void shell(const char *command);
#define GIT(...) (MOCK_GIT(project, __VA_ARGS__), assert_null(project->error))

/* A whole finding, with `extra` members ("" or ", 'key': ...") over the usual ones. */
const char *finding(const char *id, const char *severity, const char *file, guint line, const char *extra);

/* Commits src/a.c and src/b.c of 40 numbered lines, changes line 5 of the first in a commit and of the second
 * in the worktree, and hands that over as slice A of run-1. */
MockRun *slice_handed_over(const char *version);

/* The same, failed by the first validator: F-001 (P0) at src/a.c:5, F-002 (P1) at src/b.c:5, F-003 (P2). */
MockRun *slice_failed(const char *version);

/* Repairs it, uncommitted: F-001 on its line, and F-002 far from it. */
void slice_repair(MockRun *run);

#define STATE ".atlas/state/run-1/A.json"
#define LEDGER ".atlas/state/run-1/run.json"

typedef struct {
    int status;
    const char *out, *err;
} Result;

extern Result last;

/* Runs a program in the working directory, and returns its exit status. */
int spawn(const char *const *argv);
#define RUN(...) spawn((const char *const[]){COLDREAD_BINARY, __VA_ARGS__, NULL})
#define RUN_OK(...) assert_status(RUN(__VA_ARGS__), 0)

/* A value of the last output by dotted keys and indexes: a string as it is, else as compact JSON with '. */
const char *out(const char *keys);

/* The member `key` of each item of the array at `keys`, between spaces. */
const char *each(const char *keys, const char *key);

Workspace *load(unsigned needs, const char *path);

void check_has(const char *haystack, const char *needle, bool wanted, const char *file, int line);
void check_status(int status, int wanted, const char *file, int line);
#define assert_has(haystack, needle) check_has(haystack, needle, true, __FILE__, __LINE__)
#define assert_lacks(haystack, needle) check_has(haystack, needle, false, __FILE__, __LINE__)
#define assert_status(status, wanted) check_status(status, wanted, __FILE__, __LINE__)
#define assert_out(keys, wanted) assert_string_equal(out(keys), wanted)
#define assert_each(keys, key, wanted) assert_string_equal(each(keys, key), wanted)
