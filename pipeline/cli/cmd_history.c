#include "base/files/files.h"
#include "base/platform/process.h"
#include "base/records/json.h"
#include "pipeline/10-report/terminal/history.h"
#include "pipeline/cli/history_flag.h"

#define MAX_COMMIT_BYTES 200

static char *commit, *date, *since;
static char **cores;
static gboolean latest;

// clang-format off
static const GOptionEntry flags[] = {
    {"history", 0, 0, G_OPTION_ARG_FILENAME, &sc_history_path,
     "The database (default: the config's `history`, else " SC_HISTORY_NAME " beside the config)", "FILE"},
    {"commit", 0, 0, G_OPTION_ARG_STRING, &commit, "add, delete: what was swept (default for add: the CI job's commit, else HEAD)", "ID"},
    {"date", 0, 0, G_OPTION_ARG_STRING, &date, "add, delete: when, as 2026-03-14 or 2026-03-14T02:00:00Z (default for add: now)", "DATE"},
    {"latest", 0, 0, G_OPTION_ARG_NONE, &latest, "delete: the latest night, of all or of those that match", NULL},
    {"since", 0, 0, G_OPTION_ARG_STRING, &since, "show: leave out the steps before this date", "DATE"},
    {"core", 0, 0, G_OPTION_ARG_STRING_ARRAY, &cores, "show: only this core; repeats", "NAME"},
    {0}};
// clang-format on

static bool parse_date(const char *flag, const char *text, int64_t *time, GError **error)
{
    if (!text)
        return true;
    g_autofree char *whole = g_strconcat(text, strchr(text, ':') || strchr(text, 'T') ? "" : "T00:00:00", NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(whole, utc);
    if (!parsed)
        return sc_fail(error, "--%s: \"%s\" is no date; write 2026-03-14 or 2026-03-14T02:00:00Z", flag, text);
    *time = g_date_time_to_unix(parsed) * G_USEC_PER_SEC;
    return true;
}

static const char *stated_commit(void)
{
    static const char *const variables[] = {"GITHUB_SHA", "CI_COMMIT_SHA", "GIT_COMMIT"};
    const char *found = commit;
    for (size_t i = 0; i < G_N_ELEMENTS(variables) && !(found && *found); i++)
        found = g_getenv(variables[i]);
    return found && *found ? found : NULL;
}

static char *head_commit(const char *folder)
{
    static const char *const argv[] = {"git", "rev-parse", "--verify", "--quiet", "HEAD", NULL};
    const ScCommandLine git = {.argv = argv, .folder = folder, .timeout_s = 60, .output_limit = SC_MIB};
    g_autoptr(ScExited) exited = sc_process_run(&git, NULL);
    return exited && exited->status == 0 ? g_strchomp(g_strdup(exited->out->str)) : NULL;
}

static bool print_as(const char *format, const ScResults *results, GError **error)
{
    const ScStyle style = sc_cli_style();
    g_autoptr(GString) text = g_string_new(NULL);
    return sc_format_find(format, NULL)->write(results, &style, text, error) && sc_cli_print(text, error);
}

static bool report_night(const ScResults *results, GError **error)
{
    const bool all_written = sc_cli_write_further_reports(results);
    const char *format = sc_cli_format_name();
    if (format && strcmp(format, "terminal") != 0)
        return print_as(format, results, error) && all_written;
    const ScStyle style = sc_cli_style();
    g_autoptr(GString) text = g_string_new(NULL);
    sc_terminal_history(results, &style, text);
    return sc_cli_print(g_string_truncate(text, text->len - 1), error) && all_written;
}

static bool add(const ScHistoryFile *history, const char *const *files, const ScConfig *config, GError **error)
{
    if (!files[0] || files[1])
        return sc_fail_for_lack_of_results(error, "`history add` takes one results file; `merge` joins shards");
    ScOrigin origin = {.commit = stated_commit(), .date = g_get_real_time(), .date_stated = date != NULL};
    origin.commit_stated = origin.commit != NULL;
    if (origin.commit && strlen(origin.commit) > MAX_COMMIT_BYTES)
        return sc_fail(error, "--commit takes at most %d bytes", MAX_COMMIT_BYTES);
    g_autoptr(ScResults) results =
        parse_date("date", date, &origin.date, error) ? sc_results_read_frozen(files[0], error) : NULL;
    if (!results || !sc_history_accepts(results, files[0], error))
        return false;
    g_autofree char *head = origin.commit ? NULL : head_commit(config->folder);
    origin.commit = origin.commit ? origin.commit : head;
    ScFileStatus file;
    origin.written = sc_file_status(files[0], &file) ? file.modified_ns / 1000 : G_MAXINT64;
    bool added = false;
    g_clear_pointer(&results->history, sc_unref);
    if (!sc_history_add(history, results, &origin, &added, &results->history, error))
        return false;
    if (added)
        sc_note("added %u result%s to %s", results->results->len, sc_plural(results->results->len), history->path);
    else
        sc_note("%s has this run already, so nothing was added", history->path);
    return report_night(results, error);
}

/* A day stands for all of its nights, and a time for its second. */
static bool delete_night(const ScHistoryFile *file, const char *const *names, GError **error)
{
    const bool is_date = names[0] && g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d", names[0], G_REGEX_RAW, 0);
    if (names[0] ? names[1] || (is_date ? date : commit) : !date && !commit && !latest)
        return sc_fail(error, "`history delete` takes one night: its date, its commit or --latest");
    const char *when = is_date ? names[0] : date;
    ScNightChoice choice = {G_MININT64, G_MAXINT64, names[0] && !is_date ? names[0] : commit, latest};
    if (!parse_date("date", when, &choice.from, error))
        return false;
    if (when)
        choice.to = choice.from + (strpbrk(when, ":T") ? G_TIME_SPAN_SECOND : G_TIME_SPAN_DAY);
    g_autofree char *deleted = sc_history_delete(file, &choice, error);
    if (deleted)
        sc_note("deleted the night of %s from %s", deleted, file->path);
    return deleted != NULL;
}

static bool print_history(ScHistory *history, bool in_detail, GError **error)
{
    static const char *const formats[] = {"terminal", "json", "html", NULL};
    const char *format = sc_cli_format_name() ? sc_cli_format_name() : "terminal";
    if (sc_word_index(format, formats) < 0)
        return sc_fail(error, "`history show` writes terminal, json or html, not %s", format);
    g_autoptr(ScResults) results = sc_results_new();
    results->history = sc_ref(history);
    if (!sc_cli_write_further_reports(results))
        return false;
    if (strcmp(format, "html") == 0)
        return print_as(format, results, error);
    const ScStyle style = sc_cli_style();
    g_autoptr(GString) text = g_string_new(NULL);
    if (strcmp(format, "json") == 0)
        sc_json_write(history, text);
    else
        sc_terminal_nights(history, in_detail, &style, text);
    return sc_cli_print(text, error);
}

static bool show(const ScHistoryFile *file, const char *const *globs, const ScConfig *config, GError **error)
{
    g_autoptr(GPtrArray) paths = sc_texts_new();
    g_autoptr(GPtrArray) names = sc_texts_new();
    for (const char *const *glob = globs; *glob; glob++) {
        sc_texts_add(paths, *glob);
        g_autofree char *absolute = sc_path_absolute(*glob, NULL);
        g_ptr_array_add(paths, sc_path_relative(absolute, config->folder));
    }
    for (char **core = cores; core && *core; core++)
        sc_texts_add(names, *core);
    ScHistoryQuery query = {paths, names, G_MININT64, .every_step = paths->len > 0};
    if (!sc_globs_check(paths, "command line", error) || !parse_date("since", since, &query.since, error))
        return false;
    g_autoptr(ScHistory) history = sc_history_show(file, &query, error);
    return history && print_history(history, query.every_step, error);
}

/* The file need not exist yet, so each folder on the way is asked about too. */
static bool check_case(ScTree *tree, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return sc_path_is_root(path) || (sc_tree_check_case(tree, path, error) && check_case(tree, folder, error));
}

static char *database_of(const ScConfig *config, ScTree *tree, GError **error)
{
    if (sc_history_path)
        return g_strdup(sc_history_path);
    g_autofree char *path = sc_config_resolve(config, config->history ? config->history : SC_HISTORY_NAME);
    g_autofree char *here = sc_path_absolute(".", NULL);
    return check_case(tree, path, error) ? sc_path_relative(path, here) : NULL;
}

typedef enum { ADD, SHOW, DELETE } Verb;

static bool check_usage(int verb, GError **error)
{
    if (verb < 0)
        return sc_fail_for_lack_of_results(
            error, "write `history add RESULTS`, `history show [PATH...]` or `history delete NIGHT`");
    if (verb != SHOW && (since || cores))
        return sc_fail(error, "--since and --core are for `history show`");
    if (verb == SHOW && (commit || date))
        return sc_fail(error, "--commit and --date are for `history add` and `delete`; `history show` takes --since");
    return verb == DELETE || !latest || sc_fail(error, "--latest is for `history delete`");
}

static ScExit run(const char *const *operands, GError **error)
{
    static const char *const verbs[] = {[ADD] = "add", [SHOW] = "show", [DELETE] = "delete", NULL};
    const int verb = operands[0] ? sc_word_index(operands[0], verbs) : -1;
    g_autoptr(ScTree) tree = sc_tree_new();
    g_autoptr(ScConfig) config = check_usage(verb, error) ? sc_cli_config(tree, error) : NULL;
    if (!config)
        return SC_EXIT_TOOL_FAILED;
    g_autofree char *database = database_of(config, tree, error);
    if (!database)
        return SC_EXIT_TOOL_FAILED;
    if (verb != SHOW && sc_file_is_regular(database) && !sc_file_is_writable(database)) {
        sc_fail(error, "%s: is read-only, so it is not changed; make it writable", database);
        return SC_EXIT_TOOL_FAILED;
    }
    const ScHistoryFile file = {database, config->gate, config->folder, verb == SHOW ? NULL : sc_cli_compare_commits};
    const bool is_done = verb == DELETE ? delete_night(&file, operands + 1, error)
                                        : (verb == ADD ? add : show)(&file, operands + 1, config, error);
    return is_done ? SC_EXIT_PASSED : SC_EXIT_TOOL_FAILED;
}

const ScCommand sc_command_history = {
    .name = "history",
    .operands = "add RESULTS | show [PATH...] | delete NIGHT",
    .summary = "Record or delete a night, or show trends, steps and creep",
    .examples = "  shadercost history add results.json --report json=night.json --report html=report.html\n"
                "  shadercost history show --since 2026-03-01\n"
                "  shadercost history show shaders/blur.frag --core Mali-G76\n"
                "  shadercost history delete 2026-03-14\n",
    .flag_sets = SC_FLAGS_CONFIG | SC_FLAGS_OUTPUT,
    .flags = flags,
    .run = run,
};
