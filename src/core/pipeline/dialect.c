#include "core/pipeline/dialect.h"

#include "core/base/strings.h"

#define ATLAS .prefix = "atlas", .directory = ".atlas/state/", .snapshot_skips = ".atlas/state/"
#define TALOS .prefix = "talos", .directory = ".talos/state/"
#define TALOS_SERVER                                                                                         \
    TALOS, .snapshot_skips = ".talos/", .schemas = SCHEMA_V3, .sprint = SPRINT_IF_NAMED,                     \
           .compacts_ledger = true, .has_acceptance = true, .server_writes_state = true

const Dialect DIALECTS[] = {
    {.name = "atlas-workflow 0.9.2",
     .since = "0",
     ATLAS,
     .schemas = SCHEMA_V1,
     .status_spoils_handoff = true},
    {.name = "atlas-workflow 0.10.1 to 0.11",
     .since = "0.10.1",
     ATLAS,
     .schemas = SCHEMA_V1,
     .sprint = SPRINT_IF_MENTIONED,
     .needs_allowed_scope = true},
    {.name = "Talos 0.12.0 to 0.12.1",
     .since = "0",
     TALOS,
     .snapshot_skips = ".talos/state/",
     .schemas = SCHEMA_V1,
     .sprint = SPRINT_IF_MENTIONED,
     .needs_allowed_scope = true},
    {.name = "Talos 0.12.2 to 0.14",
     .since = "0.12.2",
     TALOS,
     .snapshot_skips = ".talos/state/",
     .schemas = SCHEMA_V1 | SCHEMA_V2,
     .sprint = SPRINT_IF_MENTIONED,
     .compacts_ledger = true},
    {.name = "Talos 0.15 to 0.17",
     .since = "0.15",
     TALOS,
     .snapshot_skips = ".talos/state/",
     .schemas = SCHEMA_V3,
     .sprint = SPRINT_IF_MENTIONED,
     .compacts_ledger = true,
     .has_acceptance = true},
    {.name = "Talos 0.18 to 0.19", .since = "0.18", TALOS_SERVER},
    {.name = "Talos 0.20 to 0.21",
     .since = "0.20",
     TALOS_SERVER,
     .compares_own_paths = true,
     .allows_unclaimed_repairs = true},
    {.name = "Talos 0.22 to 0.23",
     .since = "0.22",
     TALOS_SERVER,
     .compares_own_paths = true,
     .allows_unclaimed_repairs = true,
     .has_review_cycle = true},
};
const gsize DIALECT_COUNT = G_N_ELEMENTS(DIALECTS);

static const char FIRST_UNKNOWN_VERSION[] = "0.24";

const char *const STATE_DIRECTORIES[] = {".atlas/state/", ".talos/state/", NULL};

const char *dialect_find_directory(const char *path)
{
    const char *last = NULL;
    for (const char *const *directory = STATE_DIRECTORIES; *directory; directory++) {
        const char *found = g_strrstr(path, *directory);
        if (found && found > path && found[-1] == '/' && (!last || found > last))
            last = found;
    }
    return last;
}

/* Major, minor and patch as one number, or -1. */
static gint64 version_number(const char *version)
{
    version = version ? version + (*version == 'v') : "";
    if (!g_ascii_isdigit(*version))
        return -1;
    gint64 number = 0;
    for (int i = 0; i < 3; i++) {
        char *end;
        guint64 part = g_ascii_strtoull(version, &end, 10);
        number = number * 10000 + (gint64)MIN(part, 9999);
        version = *end == '.' ? end + 1 : "";
    }
    return number;
}

int dialect_schema_of(const cJSON *state, const cJSON **where)
{
    const cJSON *node = json_get(state, "state_schema_version");
    node = json_is_set(node) ? node : json_get(state, "schema");
    if (where)
        *where = node;
    if (!json_is_set(node) || cJSON_IsTrue(node))
        return 1;
    char *end = "";
    double number =
        cJSON_IsString(node) ? g_ascii_strtod(node->valuestring, &end) : cJSON_GetNumberValue(node);
    return str_blank(end) && (number == 1 || number == 2 || number == 3) ? (int)number : 0;
}

static const char *directory_for(const char *path, const char *version, const cJSON *state)
{
    const char *found = dialect_find_directory(path),
               *executor = str_or(json_string(state, "executor_skill"), "");
    bool talos = found ? g_str_has_prefix(found, ".talos")
                       : g_str_has_prefix(executor, "talos-") ||
                             version_number(version) >= version_number("0.12") ||
                             (!g_str_has_prefix(executor, "atlas-") && dialect_schema_of(state, NULL) != 1);
    return STATE_DIRECTORIES[talos];
}

DialectChoice dialect_choose(const char *path, const char *version, const cJSON *state)
{
    const char *directory = directory_for(path, version, state);
    gint64 number = version_number(version);
    int schema = dialect_schema_of(state, NULL);
    DialectChoice choice = {.is_newer = number >= version_number(FIRST_UNKNOWN_VERSION)};
    for (const Dialect *dialect = DIALECTS; dialect < DIALECTS + DIALECT_COUNT; dialect++) {
        /* Of atlas-workflow only 0.9.2 was recorded, so it serves unless a ledger names a later version. */
        bool fits = number >= 0 ? number >= version_number(dialect->since)
                                : directory != STATE_DIRECTORIES[0] &&
                                      (!state || !schema || dialect->schemas & 1U << schema);
        if (g_str_equal(dialect->directory, directory) && (fits || !choice.dialect))
            choice.dialect = dialect;
    }
    if (number >= 0)
        g_snprintf(choice.why, sizeof choice.why, "the ledger says version %.*s%s",
                   (int)MIN(strspn(version, "v0123456789."), 20), version,
                   choice.is_newer ? ", which is newer than any that coldread knows" : "");
    else
        g_snprintf(choice.why, sizeof choice.why, "no ledger gives a version, so these are the %s",
                   directory == STATE_DIRECTORIES[0] ? "rules for .atlas/state"
                   : schema                          ? "newest rules that accept its schema"
                                                     : "newest rules");
    return choice;
}

bool dialect_plan_is_placeholder(const Dialect *dialect, const char *plan_path)
{
    return dialect->server_writes_state && str_is(plan_path, ".talos/plans/direct.md");
}
