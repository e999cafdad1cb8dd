/* SARIF 2.1.0, within the limits of GitHub's code scanning. */
#include "pipeline/10-report/review/json.h"
#include "pipeline/10-report/review/remarks.h"
#include "pipeline/10-report/review/summary.h"
#include "shadercost/config.h"
#include "shadercost/report.h"
#include "shadercost/ruleset.h"

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* The only one that GitHub reads. Its form is a hash, and a count that tells equal hashes apart. */
#define GITHUB_FINGERPRINT "primaryLocationLineHash"

enum { MAX_RESULTS = 25000, MAX_NOTE = 2000, MAX_RELATED_LOCATIONS = 100 };

/* In a message, [text](target) is a link. */
static json_t *message_of(const char *text)
{
    g_autofree char *line = sc_one_line(text, MAX_NOTE);
    g_autoptr(GString) safe = g_string_new(*line ? line : "-");
    g_string_replace(safe, "](", "] (", 0);
    return json_pack("{ss}", "text", safe->str);
}

static json_t *locations_of(const ScRemark *remark)
{
    const char *path = remark->path ? remark->path : SC_CONFIG_NAME;
    g_autofree char *uri =
        g_path_is_absolute(path) ? g_filename_to_uri(path, NULL, NULL) : g_uri_escape_string(path, "/", FALSE);
    json_t *region = json_pack("{si}", "startLine", MAX(remark->line, 1));
    if (remark->finding && remark->finding->snippet && remark->line > 0)
        json_object_set_new(region, "snippet", json_pack("{so}", "text", sc_json_text(remark->finding->snippet)));
    return json_pack("[{s{s{ss} so}}]", "physicalLocation", "artifactLocation", "uri", uri, "region", region);
}

static json_t *related_locations_of(const ScRemark *remark)
{
    json_t *locations = json_array();
    for (guint i = 0; i < MIN(remark->likewise->len, MAX_RELATED_LOCATIONS); i++) {
        json_auto_t *own = locations_of(remark->likewise->pdata[i]);
        json_object_set_new(json_array_get(own, 0), "id", json_integer(i));
        json_array_extend(locations, own);
    }
    return locations;
}

static json_t *rule_of(const ScRemark *remark)
{
    const char *summary = remark->finding ? sc_rule_summary(remark->rule) : sc_remark_rule_summary(remark->rule);
    const char *description = summary ? summary : remark->rule;
    const char *help = remark->finding && remark->finding->advice ? remark->finding->advice : description;
    return json_pack("{ss so so so s{ss}}", "id", remark->rule, "shortDescription", message_of(description),
                     "fullDescription", message_of(description), "help", message_of(help), "defaultConfiguration",
                     "level", sc_severity_words[remark->severity]);
}

static json_t *result_of(const ScResults *results, const ScRemark *remark, json_int_t rule_index)
{
    json_t *result = json_pack("{ss sI ss so so s{ss ss+}}", "ruleId", remark->rule, "ruleIndex", rule_index, "level",
                               sc_severity_words[remark->severity], "message", message_of(remark->message), "locations",
                               locations_of(remark), "partialFingerprints", "shadercost/v1", remark->fingerprint,
                               GITHUB_FINGERPRINT, remark->fingerprint, ":1");
    if (remark->likewise)
        json_object_set_new(result, "relatedLocations", related_locations_of(remark));
    if (results->check)
        json_object_set_new(result, "baselineState",
                            json_string(remark->kind == SC_REMARK_COMPILER && !remark->fails ? "unchanged" : "new"));
    if (remark->finding && remark->finding->patch)
        json_object_set_new(result, "properties", json_pack("{so}", "patch", sc_json_text(remark->finding->patch)));
    return result;
}

/* GitHub opens an alert for every result, even one with `suppressions`, so what was accepted is no result. */
static bool is_notification(const ScRemark *remark)
{
    return remark->kind == SC_REMARK_GAP || remark->accepted;
}

static void add_notification(json_t *notifications, const char *level, const char *text)
{
    json_array_append_new(notifications, json_pack("{ss so}", "level", level, "message", message_of(text)));
}

/* What is about the run and not about the code. */
static json_t *invocation_of(const ScResults *results, const GPtrArray *remarks, size_t left_out)
{
    json_t *notifications = json_array();
    g_autoptr(GPtrArray) notes = sc_summary_notes(results);
    SC_EACH (const char, note, notes)
        add_notification(notifications, "warning", note);
    SC_EACH (const ScRemark, remark, remarks) {
        if (is_notification(remark))
            json_array_append_new(notifications,
                                  json_pack("{ss so so}", "level", remark->accepted ? "note" : "warning", "message",
                                            message_of(remark->message), "locations", locations_of(remark)));
    }
    SC_EACH (const ScCapture, capture, results->captures) {
        g_autofree char *line = sc_capture_line(capture);
        add_notification(notifications, "note", line);
    }
    g_autofree char *cut = g_strdup_printf("%zu results are left out, as code scanning takes at most %d; --verbose "
                                           "writes them all",
                                           left_out, MAX_RESULTS);
    if (left_out > 0)
        add_notification(notifications, "warning", cut);

    const ScExit status = sc_results_exit(results);
    g_autofree char *headline = sc_summary_headline(results);
    return json_pack("{sb si ss so}", "executionSuccessful", status != SC_EXIT_TOOL_FAILED, "exitCode", (int)status,
                     "exitCodeDescription", headline, "toolExecutionNotifications", notifications);
}

/* Results are written one by one, as a tree of them all would be many times their size. */
static bool write_sarif(const ScResults *results, const ScStyle *style, GString *out, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GPtrArray) remarks = sc_remarks(results);
    if (!style->verbose)
        sc_remarks_fold_errors(remarks);
    json_t *rules = json_array();
    json_auto_t *indexes = json_object();
    size_t count = 0;
    size_t left_out = 0;
    g_string_append(out, "{\"$schema\": \"" SCHEMA "\",\n \"version\": \"2.1.0\",\n \"runs\": [{\n  \"results\": [");
    SC_EACH (const ScRemark, remark, remarks) {
        const bool is_full = count == MAX_RESULTS && !style->verbose;
        left_out += is_full && !is_notification(remark);
        if (is_full || is_notification(remark))
            continue;
        if (!json_object_get(indexes, remark->rule)) {
            json_object_set_new(indexes, remark->rule, json_integer((json_int_t)json_array_size(rules)));
            json_array_append_new(rules, rule_of(remark));
        }
        g_string_append(out, count++ ? ",\n   " : "\n   ");
        sc_json_put(out, result_of(results, remark, json_integer_value(json_object_get(indexes, remark->rule))));
    }
    g_autofree char *compiler = sc_results_compiler_label(results);
    g_string_append(out, "],\n  \"tool\": ");
    sc_json_put(out, json_pack("{s{ss ss so}}", "driver", "name", "shadercost", "version", SC_VERSION, "rules", rules));
    g_string_append(out, ",\n  \"invocations\": ");
    sc_json_put(out, json_pack("[o]", invocation_of(results, remarks, left_out)));
    g_string_append(out, ",\n  \"properties\": ");
    sc_json_put(out, json_pack("{so}", "compiler", sc_json_text(compiler)));
    g_string_append(out, "\n }]}\n");
    return true;
}

const ScFormat sc_format_sarif = {.name = "sarif", .extension = ".sarif", .write = write_sarif};
