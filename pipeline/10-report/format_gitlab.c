/* GitLab's Code Quality report. It has a place only for remarks on files, so the verdict is the exit status alone. */
#include "pipeline/10-report/review/json.h"
#include "pipeline/10-report/review/remarks.h"
#include "shadercost/config.h"
#include "shadercost/report.h"

static const char *severity_of(const ScRemark *remark)
{
    static const char *const words[] = {"info", "minor", "major"};
    if (remark->fails)
        return remark->kind == SC_REMARK_COMPILER ? "blocker" : "critical";
    return words[remark->severity];
}

static json_t *issue_of(const ScRemark *remark)
{
    const char *path = remark->path ? remark->path : SC_CONFIG_NAME;
    while (g_str_has_prefix(path, "./"))
        path += 2;
    return json_pack("{ss ss ss ss s{so s{si}}}", "description", remark->message, "check_name", remark->rule,
                     "fingerprint", remark->fingerprint, "severity", severity_of(remark), "location", "path",
                     sc_json_text(path), "lines", "begin", MAX(remark->line, 1));
}

static bool write_gitlab(const ScResults *results, const ScStyle *style, GString *out, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GPtrArray) remarks = sc_remarks(results);
    if (!style->verbose)
        sc_remarks_fold_errors(remarks);
    g_string_append_c(out, '[');
    for (guint i = 0; i < remarks->len; i++) {
        g_string_append(out, i ? ",\n " : "\n ");
        sc_json_put(out, issue_of(remarks->pdata[i]));
    }
    g_string_append(out, remarks->len ? "\n]\n" : "]\n");
    return true;
}

const ScFormat sc_format_gitlab = {.name = "gitlab", .write = write_gitlab};
