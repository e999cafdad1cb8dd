/* Runs malioc. */
#include "pipeline/02-compile/malioc/malioc.h"

#include "base/files/files.h"
#include "base/platform/process.h"
#include "parsers/source/sniff.h"
#include "shadercost/cores.h"

#define REPORT_NAME "report.json"
enum { MAX_QUOTED = 600, QUERY_TIMEOUT_S = 30 };

// clang-format off
SC_DEFINE_RECORD(ScMalioc,
    SC_TEXT(ScMalioc, program, SC_PLAIN),
    SC_TEXT(ScMalioc, version, SC_PLAIN),
    SC_TEXT(ScMalioc, identity, SC_PLAIN),
    SC_RECORDS(ScMalioc, cores, ScMaliocCore, SC_PLAIN),
    SC_REAL(ScMalioc, timeout_s, SC_PLAIN));
// clang-format on

/* malioc is said to write files of fixed names in the temporary folder, so each process gets its own. */
static ScExited *run_in(const char *folder, const char *const *argv, double timeout_s, GError **error)
{
    static const char *const variables[] = {"TMPDIR", "TEMP", "TMP"};
    g_auto(GStrv) environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        environment = g_environ_setenv(environment, variables[i], folder, TRUE);
    const ScCommandLine command = {.argv = argv,
                                   .environment = (const char *const *)environment,
                                   .folder = folder,
                                   .timeout_s = timeout_s,
                                   .output_limit = SC_MAX_REPORT_BYTES};
    return sc_process_run(&command, error);
}

/* What it printed, on one line and without its usage text. */
static char *words_of(const ScExited *exited)
{
    g_autofree char *both = g_strdup_printf("%.4000s %.4000s", exited->err->str, exited->out->str);
    const char *start = strstr(both, "ERROR:") ? strstr(both, "ERROR:") : both;
    const char *usage = strstr(start, "Usage:");
    g_autoptr(GString) words = g_string_new(NULL);
    for (const char *at = start; *at && at != usage && words->len < MAX_QUOTED; at++) {
        if (!g_ascii_isspace(*at))
            g_string_append_c(words, *at);
        else if (words->len > 0 && words->str[words->len - 1] != ' ')
            g_string_append_c(words, ' ');
    }
    return g_strchomp(g_utf8_make_valid(words->len ? words->str : "(it printed nothing)", -1));
}

static ScExited *ask(const ScMalioc *malioc, const char *const *argv, GError **error)
{
    g_autoptr(ScScratch) folder = sc_scratch_new(error);
    g_autoptr(ScExited) exited = folder ? run_in(folder, argv, MAX(malioc->timeout_s, QUERY_TIMEOUT_S), error) : NULL;
    if (!exited || exited->status == 0)
        return g_steal_pointer(&exited);
    g_autofree char *words = words_of(exited);
    sc_fail(error, "`%s %s` %s: %s", malioc->program, argv[1], exited->failure ? exited->failure : "failed", words);
    return NULL;
}

static void add_stamp(GPtrArray *stamps, const char *path)
{
    ScFileStatus status;
    g_autofree char *name = g_path_get_basename(path);
    if (sc_file_status(path, &status))
        g_ptr_array_add(stamps,
                        g_strdup_printf("%s %jd %jd", name, (intmax_t)status.size, (intmax_t)status.modified_ns));
}

/* The drivers are libraries beside the program, and can be replaced without it. */
static char *identity_of(const char *program, const char *banner)
{
    static const char *const folders[] = {"graphics", "external"};
    g_autofree char *real = sc_real_path(program);
    g_autofree char *home = g_path_get_dirname(real ? real : program);
    g_autoptr(GPtrArray) stamps = sc_texts_new();
    sc_texts_add(stamps, banner);
    sc_texts_add(stamps, real ? real : program);
    add_stamp(stamps, real ? real : program);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = sc_path_join(home, folders[i]);
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            g_autofree char *path = sc_path_join(folder, name);
            add_stamp(stamps, path);
        }
    }
    sc_texts_sort(stamps);
    g_autofree char *all = sc_texts_join(stamps, "\n");
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

ScMalioc *sc_malioc_open(const char *program, double timeout_s, GError **error)
{
    g_autoptr(ScMalioc) malioc = SC_NEW(ScMalioc);
    malioc->program = g_strdup(program);
    malioc->timeout_s = timeout_s;
    g_autoptr(ScExited) banner = ask(malioc, (const char *const[]){program, "--version", NULL}, error);
    g_autoptr(ScExited) list =
        banner ? ask(malioc, (const char *const[]){program, "--list", "--format", "json", NULL}, error) : NULL;
    if (!list)
        return NULL;
    g_string_append(banner->out, banner->err->str);
    malioc->version = sc_malioc_parse_version(banner->out->str);
    g_autoptr(GPtrArray) cores = sc_malioc_parse_list(list->out->str);
    if (!malioc->version || !cores) {
        g_autofree char *words = words_of(malioc->version ? list : banner);
        sc_fail(error, "%s does not answer %s as malioc 7.2 or later does: %s", program,
                malioc->version ? "--list" : "--version", words);
        return NULL;
    }
    g_ptr_array_extend_and_steal(malioc->cores, g_steal_pointer(&cores));
    malioc->identity = identity_of(program, banner->out->str);
    return g_steal_pointer(&malioc);
}

ScMaliocCore *sc_malioc_core(const ScMalioc *malioc, const char *name)
{
    SC_EACH (ScMaliocCore, core, malioc->cores) {
        if (sc_names_equal(core->name, name))
            return core;
    }
    SC_EACH (ScMaliocCore, core, malioc->cores) {
        if (sc_names_equal(sc_core_spelling(core->name), name))
            return core;
    }
    return NULL;
}

void sc_malioc_describe(const ScMalioc *malioc, ScMaliocCore *core)
{
    g_autoptr(ScExited) info = ask(
        malioc, (const char *const[]){malioc->program, "--info", "--core", core->name, "--format", "json", NULL}, NULL);
    sc_malioc_parse_info(info ? info->out->str : "", core);
}

static void add_option(GPtrArray *arguments, const char *name, const char *value)
{
    g_ptr_array_add(arguments, g_strdup(name));
    if (value)
        g_ptr_array_add(arguments, g_strdup(value));
}

GPtrArray *sc_malioc_arguments(const ScSource *source, const char *core)
{
    GPtrArray *arguments = sc_texts_new();
    const bool is_spirv = source->language == SC_LANGUAGE_SPIRV || sc_language_is_translated(source->language);
    add_option(arguments, "--core", core);
    g_ptr_array_add(arguments, g_strconcat("--", sc_stage_words[source->stage], NULL));
    g_ptr_array_add(arguments, g_strconcat("--", sc_api_words[source->api], NULL));
    if (source->api == SC_API_OPENCL)
        add_option(arguments, source->opencl_version ? source->opencl_version : is_spirv ? "3.0" : "1.2", NULL);
    if (is_spirv)
        add_option(arguments, "--spirv", NULL);
    if (source->entry_point)
        add_option(arguments, "--name", source->entry_point);
    for (guint i = 0; !is_spirv && i < source->defines->len; i++)
        add_option(arguments, "-D", source->defines->pdata[i]);
    SC_EACH (const char, constant, source->spec_constants)
        add_option(arguments, "-S", constant);
    return arguments;
}

/* These only annotate a module, so a compiler may pass over them. */
static bool is_annotation(const char *extension)
{
    return g_str_has_prefix(extension, "SPV_GOOGLE_") || strcmp(extension, "SPV_KHR_non_semantic_info") == 0 ||
           strcmp(extension, "SPV_KHR_relaxed_extended_instruction") == 0;
}

static void check_module(GBytes *module, const ScMaliocCore *core, ScResult *result)
{
    const int version = sc_spirv_version(module);
    if (core->max_spirv != SC_UNKNOWN && version > core->max_spirv) {
        sc_result_refuse(result, SC_STATUS_UNSUPPORTED, "%s takes SPIR-V up to version %d.%d, not %d.%d", core->name,
                         core->max_spirv / 100, core->max_spirv / 10 % 10, version / 100, version / 10 % 10);
        return;
    }
    g_autoptr(GPtrArray) extensions = sc_spirv_extensions(module);
    SC_EACH (const char, extension, extensions) {
        if (core->spirv_extensions->len > 0 && !is_annotation(extension) &&
            !sc_texts_has(core->spirv_extensions, extension)) {
            sc_result_refuse(result, SC_STATUS_UNSUPPORTED, "%s does not have %s", core->name, extension);
            return;
        }
    }
}

static bool has_constant_option(const ScMalioc *malioc)
{
    char *end = NULL;
    const guint64 major = g_ascii_strtoull(malioc->version, &end, 10);
    return major > 8 || (major == 8 && g_ascii_strtoull(end + (*end == '.'), NULL, 10) >= 7);
}

static void check_support(const ScSource *source, const ScMaliocCore *core, ScResult *result)
{
    static const char *const api_names[] = {"", "OpenGL ES", "Vulkan", "OpenCL"};
    bool is_es = true;
    const bool is_gles = source->language == SC_LANGUAGE_GLSL && source->api == SC_API_OPENGLES;
    const int version = is_gles ? sc_source_version(sc_source_text(source), &is_es) : SC_UNKNOWN;
    /* "#version 300" is ESSL with its "es" forgotten: an error, for malioc to report. */
    const bool is_desktop = !is_es && version >= 110 && version <= 460 && (version < 300 || version > 320);
    if (!sc_texts_has(core->apis, sc_api_words[source->api]))
        sc_result_decline(result, "%s has no %s", core->name, api_names[source->api]);
    else if (source->stage == SC_STAGE_MESH || source->stage == SC_STAGE_TASK)
        sc_result_decline(result, "malioc does not take %s shaders", sc_stage_words[source->stage]);
    else if (is_desktop)
        sc_result_decline(result, "#version %d is desktop GLSL, which malioc takes only with `api: vulkan`", version);
    else if (core->max_essl != SC_UNKNOWN && is_es && version > core->max_essl && version <= 320)
        sc_result_decline(result, "%s takes ESSL up to version %d, not %d", core->name, core->max_essl, version);
    else if (source->language == SC_LANGUAGE_SPIRV && source->api == SC_API_VULKAN)
        check_module(source->code, core, result);
}

static char *file_name_for(const ScSource *source)
{
    return g_strconcat("shader.", sc_stage_extension(source->stage),
                       source->language == SC_LANGUAGE_SPIRV ? ".spv" : "", NULL);
}

/* All but the program and the place of the report. */
static GPtrArray *compile_arguments(const ScSource *source, const char *core)
{
    GPtrArray *arguments = sc_malioc_arguments(source, core);
    add_option(arguments, "--format", "json");
    g_ptr_array_add(arguments, file_name_for(source));
    return arguments;
}

/* What malioc is, and what it is given. Nothing of this program is in it, so a report outlives an upgrade. Raise the
 * number if what is stored changes its form. */
static ScCacheKey report_key(const ScMalioc *malioc, const ScSource *source, const ScMaliocCore *core)
{
    g_autoptr(GPtrArray) arguments = compile_arguments(source, core->name);
    g_autoptr(GString) command = g_string_new(NULL);
    SC_EACH (const char, argument, arguments)
        g_string_append_printf(command, "%zu:%s", strlen(argument), argument);
    g_autofree char *code = sc_code_digest(source->code);
    return sc_cache_key("malioc report 1", malioc->identity, core->identity ? core->identity : "", command->str, code,
                        NULL);
}

static ScExited *compile_in(const char *folder, const ScMalioc *malioc, const ScSource *source, const char *core,
                            GError **error)
{
    g_autofree char *name = file_name_for(source);
    g_autofree char *path = sc_path_join(folder, name);
    if (!sc_file_write(path, g_bytes_get_data(source->code, NULL), g_bytes_get_size(source->code), error))
        return NULL;
    g_autoptr(GPtrArray) argv = compile_arguments(source, core);
    /* Only with an output file is it known where the JSON of a compile error goes. Its name is relative, as Windows may
     * be unable to spell the folder's in malioc's code page. The shader's name stays last. */
    g_ptr_array_insert(argv, (int)argv->len - 1, g_strdup("-o"));
    g_ptr_array_insert(argv, (int)argv->len - 1, g_strdup(REPORT_NAME));
    g_ptr_array_insert(argv, 0, g_strdup(malioc->program));
    g_ptr_array_add(argv, NULL);
    return run_in(folder, (const char *const *)argv->pdata, malioc->timeout_s, error);
}

/* A reply, as the cache keeps it, is the exit status as one digit, and then the report with its NUL. */
static GBytes *reply_in(const char *folder, const ScExited *exited)
{
    g_autofree char *path = sc_path_join(folder, REPORT_NAME);
    g_autofree char *text = sc_file_read_text(path, SC_MAX_REPORT_BYTES, NULL);
    char *reply = g_strconcat(exited->status == 0 ? "0" : "1", text ? text : exited->out->str, NULL);
    return g_bytes_new_take(reply, strlen(reply) + 1);
}

/* NULL unless it has a report that agrees with its exit status. */
static ScResult *read_reply(GBytes *reply, const ScSource *source, GError **error)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(reply, &size);
    g_autoptr(ScResult) result =
        size > 1 && text[size - 1] == '\0' ? sc_malioc_parse_report(text + 1, "report", error) : NULL;
    if (!result || (result->status == SC_STATUS_OK && text[0] != '0'))
        return NULL;
    g_clear_pointer(&result->compiler_version, g_free);
    /* A module has no lines of its own for a number in a message to mean. */
    for (guint i = 0; source->language == SC_LANGUAGE_SPIRV && i < result->messages->len; i++)
        ((ScMessage *)result->messages->pdata[i])->line = SC_UNKNOWN;
    return g_steal_pointer(&result);
}

/* `exited` is NULL if it could not be run. `error` says why not, or why its reply could not be read. */
static ScResult *failure_of(const ScExited *exited, const GError *error)
{
    ScResult *failure = SC_NEW(ScResult);
    g_autofree char *words = exited ? words_of(exited) : NULL;
    if (!exited)
        sc_result_refuse(failure, SC_STATUS_FAILED, "%s", error->message);
    else if (exited->failure)
        sc_result_refuse(failure, SC_STATUS_FAILED, "malioc %s", exited->failure);
    else if (exited->status == 0)
        sc_result_refuse(failure, SC_STATUS_FAILED, "malioc's reply was not understood (%s): %s", error->message,
                         words);
    else
        sc_result_refuse(failure, SC_STATUS_FAILED, "malioc exited with status %d and no report: %s", exited->status,
                         words);
    return failure;
}

ScMaliocAnswer sc_malioc_compile(const ScMalioc *malioc, ScCache *cache, const ScSource *source,
                                 const ScMaliocCore *core)
{
    g_autoptr(ScResult) refusal = SC_NEW(ScResult);
    check_support(source, core, refusal);
    if (refusal->status == SC_STATUS_OK && source->spec_constants->len > 0 && !has_constant_option(malioc))
        sc_result_refuse(refusal, SC_STATUS_FAILED,
                         "setting a specialization constant (-S) needs malioc 8.7 or newer, and this is %s",
                         malioc->version);
    if (refusal->status != SC_STATUS_OK)
        return (ScMaliocAnswer){.result = g_steal_pointer(&refusal)};

    const ScCacheKey key = report_key(malioc, source, core);
    g_autoptr(GBytes) kept = sc_cache_get_bytes(cache, &key);
    ScResult *result = kept ? read_reply(kept, source, NULL) : NULL;
    if (result)
        return (ScMaliocAnswer){result, .has_report = true, .is_from_cache = true, .report_key = key};

    g_autoptr(GError) error = NULL;
    g_autoptr(ScScratch) folder = sc_scratch_new(&error);
    g_autoptr(ScExited) exited = folder ? compile_in(folder, malioc, source, core->name, &error) : NULL;
    g_autoptr(GBytes) reply = exited && (exited->status == 0 || exited->status == 1) ? reply_in(folder, exited) : NULL;
    result = reply ? read_reply(reply, source, &error) : NULL;
    if (!result)
        return (ScMaliocAnswer){.result = failure_of(exited, error)};
    sc_cache_put_bytes(cache, &key, reply, NULL);
    return (ScMaliocAnswer){result, .has_report = true, .report_key = key};
}
