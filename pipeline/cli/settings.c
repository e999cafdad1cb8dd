/* The config, with the flags that override it. */
#include "base/files/files.h"
#include "base/model/permutation.h"
#include "base/platform/shell.h"
#include "pipeline/01-discover/revision/git.h"
#include "pipeline/02-compile/malioc/malioc.h"
#include "pipeline/cli/flags.h"
#include "pipeline/cli/overwrites.h"
#include "shadercost/preset.h"

static char *config_path, *compiler, *malioc, *cache_dir, *api, *stage, *preset, *fail_on;
static char **cores, **rule_files, **defines, **constants, **include_dirs;
static int jobs = G_MININT;
static double timeout = NAN;
static gboolean no_cache;

// clang-format off
const GOptionEntry sc_config_flags[] = {
    {"config", 0, 0, G_OPTION_ARG_FILENAME, &config_path, "The config (default: " SC_CONFIG_NAME " here or above)", "FILE"},
    {0}};

const GOptionEntry sc_core_flags[] = {
    {"core", 0, 0, G_OPTION_ARG_STRING_ARRAY, &cores, "A core, in place of the config's targets; repeats", "NAME"},
    {0}};

const GOptionEntry sc_compile_flags[] = {
    {"compiler", 0, 0, G_OPTION_ARG_STRING, &compiler, "auto, malioc or estimate", "NAME"},
    {"malioc", 0, 0, G_OPTION_ARG_FILENAME, &malioc, "The malioc program (default: $MALIOC, PATH, Arm's folders)", "PATH"},
    {"define", 'D', 0, G_OPTION_ARG_STRING_ARRAY, &defines, "A macro for every shader; repeats", "NAME[=VALUE]"},
    {"spec-constant", 'S', 0, G_OPTION_ARG_STRING_ARRAY, &constants, "A specialization constant; repeats", "ID=VALUE"},
    {"include-dir", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &include_dirs, "A folder of includes; repeats", "DIR"},
    {"api", 0, 0, G_OPTION_ARG_STRING, &api, "opengles, vulkan or opencl (default: told from the source)", "NAME"},
    {"stage", 0, 0, G_OPTION_ARG_STRING, &stage, "The stage of files whose name does not tell", "NAME"},
    {"preset", 0, 0, G_OPTION_ARG_STRING, &preset, "An engine or language, such as hlsl, where the config names none", "NAME"},
    {"jobs", 'j', 0, G_OPTION_ARG_INT, &jobs, "Compiles at a time (default: one a processor)", "N"},
    {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &timeout, "For each compile (default: 60)", "SECONDS"},
    {"cache-dir", 0, 0, G_OPTION_ARG_FILENAME, &cache_dir, "The cache (default: in ~/.cache, or %LOCALAPPDATA%)", "DIR"},
    {"no-cache", 0, 0, G_OPTION_ARG_NONE, &no_cache, "Neither read nor write the cache", NULL},
    {0}};

const GOptionEntry sc_rule_flags[] = {
    {"rules", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rule_files, "A rule file, on top of the others; repeats", "FILE"},
    {"fail-on", 0, 0, G_OPTION_ARG_STRING, &fail_on, "The severity that fails: error, warning, note or never", "LEVEL"},
    {0}};
// clang-format on

static const char *const config_names[] = {SC_CONFIG_NAME, "shadercost.yaml", NULL};

char *sc_cli_find_config(ScTree *tree)
{
    g_autofree char *folder = sc_path_absolute(".", NULL);
    for (;;) {
        for (size_t i = 0; config_names[i]; i++) {
            g_autofree char *path = sc_path_join(folder, config_names[i]);
            if (sc_tree_has_file(tree, path))
                return g_steal_pointer(&path);
        }
        g_autofree char *git = sc_path_join(folder, ".git");
        g_autofree char *parent = g_path_get_dirname(folder);
        if (strcmp(parent, folder) == 0 || g_file_test(git, G_FILE_TEST_EXISTS))
            return NULL;
        sc_set_text(&folder, parent);
    }
}

/* `init` gives a CI file the same name. */
static void add_if_config(GPtrArray *configs, ScTree *tree, const char *name)
{
    const char *file = sc_path_file_name(name);
    g_autofree char *path = sc_word_index(file, config_names) >= 0 ? sc_path_absolute(name, NULL) : NULL;
    if (!path || !sc_tree_has_file(tree, path) ||
        g_regex_match_simple("/(\\.gitlab|\\.\\w+/workflows)/[^/]*$", path, G_REGEX_RAW, 0))
        return;
    g_autofree char *here = sc_path_absolute(".", NULL);
    g_autofree char *shown = sc_path_relative(path, here);
    sc_texts_add(configs, shown);
}

bool sc_cli_use_repository_config(ScTree *tree, GError **error)
{
    g_autofree char *nearest = config_path ? NULL : sc_cli_find_config(tree);
    if (config_path || nearest)
        return true;
    g_autofree char *up = sc_git_line(".", SC_GIT("rev-parse", "--show-cdup"));
    g_autoptr(ScExited) listed = sc_git(
        ".", SC_GIT("ls-files", "-z", "--cached", "--others", "--exclude-standard", up && *up ? up : "."), NULL, error);
    if (!listed)
        return false;
    g_autoptr(GPtrArray) configs = sc_texts_new();
    g_autoptr(GPtrArray) names = sc_git_fields(listed);
    SC_EACH (const char, name, names)
        add_if_config(configs, tree, name);
    g_autoptr(GList) others = sc_tree_overridden(tree);
    for (const GList *path = others; path; path = path->next)
        add_if_config(configs, tree, path->data);
    if (configs->len == 1)
        config_path = g_strdup(configs->pdata[0]);
    g_autofree char *several = sc_name_some(configs);
    return configs->len < 2 ||
           sc_fail(error,
                   "the repository has several configs (%s), and none is here or above; run this in the folder "
                   "of one, or give a check its --config",
                   several);
}

ScConfig *sc_cli_config_as_written(ScTree *tree, GError **error)
{
    g_autofree char *path = config_path ? sc_path_absolute(config_path, NULL) : sc_cli_find_config(tree);
    g_autofree char *here = sc_path_absolute(".", NULL);
    if (!path) {
        g_autofree char *usual = sc_path_join(here, SC_CONFIG_NAME);
        return sc_tree_check_case(tree, usual, error) ? sc_config_default() : NULL;
    }
    g_autofree char *shown = config_path ? g_strdup(config_path) : sc_path_relative(path, here);
    g_autoptr(GBytes) bytes = sc_tree_read(tree, path, error);
    return bytes ? sc_config_parse(bytes, shown, error) : NULL;
}

bool sc_flag_choose(const char *flag, const char *word, const char *const *words, unsigned *value, GError **error)
{
    const int index = word ? sc_word_index(word, words) : (int)*value;
    if (index < 0) {
        g_autofree char *suggestion = sc_suggest(word, words + (strcmp(words[0], "unknown") == 0));
        return sc_fail(error, "--%s: unknown value \"%s\"%s", flag, word, suggestion);
    }
    *value = (unsigned)index;
    return true;
}

/* A core that the config has keeps its settings. */
static void select_cores(ScConfig *config)
{
    g_autoptr(ScConfig) before = sc_clone(config);
    g_ptr_array_set_size(config->targets, 0);
    for (char **core = cores; *core; core++) {
        if (sc_config_target(before, *core) && !sc_config_target(config, *core))
            g_ptr_array_add(config->targets, sc_ref(sc_config_target(before, *core)));
        sc_config_add_target(config, *core);
    }
}

static void remove_entry(GPtrArray *entries, const char *name)
{
    for (guint i = entries->len; i-- > 0;) {
        if (strcmp(((const ScEntry *)entries->pdata[i])->name, name) == 0)
            g_ptr_array_remove_index(entries, i);
    }
}

/* A patch must still suit the values that the config gives. */
static void remember_overridden(ScShaderSet *set, const GPtrArray *entries, const ScEntry *flag)
{
    SC_EACH (const ScEntry, entry, entries) {
        if (strcmp(entry->name, flag->name) != 0)
            continue;
        ScEntry *replaced = sc_clone(entry);
        if (entries == set->defines && !replaced->values->pdata[0])
            replaced->values->pdata[0] = g_strdup("1");
        if (replaced->values->len > 1 || !sc_texts_has(replaced->values, flag->values->pdata[0]))
            g_ptr_array_add(set->overridden, sc_ref(replaced));
        sc_unref(replaced);
    }
}

static ScEntry *entry_of(const char *definition)
{
    const size_t length = strcspn(definition, "=");
    ScEntry *entry = SC_NEW(ScEntry);
    entry->name = g_strndup(definition, length);
    g_ptr_array_add(entry->values, g_strdup(definition[length] ? definition + length + 1 : "1"));
    return entry;
}

static bool is_in_variants(const ScShaderSet *set, const char *macro)
{
    SC_EACH (const ScDefineSet, variant, set->variants) {
        if (sc_entry_find(variant->values, macro))
            return true;
    }
    return false;
}

/* Keeps the variants that give the macro this value. */
static bool narrow_variants(ScShaderSet *set, const ScEntry *wanted, GError **error)
{
    g_autoptr(GPtrArray) all = g_steal_pointer(&set->variants);
    set->variants = sc_records_new();
    SC_EACH (const ScDefineSet, variant, all) {
        const ScEntry *entry = sc_entry_find(variant->values, wanted->name);
        const bool is_kept = entry && sc_values_have(entry->values, wanted->values->pdata[0]);
        g_ptr_array_add(is_kept ? set->variants : set->other_variants, sc_ref(variant));
    }
    return set->variants->len > 0 || sc_fail(error, "--define: none of the config's `variants` has %s=%s", wanted->name,
                                             (const char *)wanted->values->pdata[0]);
}

static void add_constant(ScShaderSet *set, ScEntry *entry)
{
    const ScEntry *before = sc_entry_find(set->spec_constants, entry->name);
    if (before && before->values->len > 1)
        g_ptr_array_add(set->pinned_constants, sc_ref(before));
    remove_entry(set->spec_constants, entry->name);
    sc_set_place(entry, "", "-S");
    g_ptr_array_add(set->spec_constants, entry);
}

/* A define that names one of the config's permutation axes pins that axis. */
static void add_define(ScShaderSet *set, ScEntry *entry)
{
    const guint axes = set->permutations->len;
    remember_overridden(set, set->defines, entry);
    remember_overridden(set, set->permutations, entry);
    remove_entry(set->defines, entry->name);
    remove_entry(set->permutations, entry->name);
    g_ptr_array_add(axes == set->permutations->len ? set->defines : set->permutations, entry);
}

bool sc_shader_flags_apply(ScShaderSet *set, GError **error)
{
    for (char **definition = defines; definition && *definition; definition++) {
        if (!g_regex_match_simple("^[A-Za-z_]\\w*(=.*)?$", *definition, G_REGEX_DOLLAR_ENDONLY, 0))
            return sc_fail(error, "--define: \"%s\" is not NAME or NAME=VALUE", *definition);
        g_autoptr(ScEntry) entry = entry_of(*definition);
        if (!is_in_variants(set, entry->name))
            add_define(set, sc_ref(entry));
        else if (!narrow_variants(set, entry, error))
            return false;
    }
    for (char **setting = constants; setting && *setting; setting++) {
        if (!g_regex_match_simple("^(0|[1-9]\\d{0,8})=\\S+$", *setting, G_REGEX_DOLLAR_ENDONLY, 0))
            return sc_fail(error, "--spec-constant: \"%s\" is not ID=VALUE, such as 0=4", *setting);
        add_constant(set, entry_of(*setting));
    }
    if (preset && !set->preset && !sc_preset_apply(preset, set, error))
        return false;
    for (char **folder = include_dirs; folder && *folder; folder++)
        g_ptr_array_add(set->include_dirs, sc_path_absolute(*folder, NULL));
    return sc_flag_choose("api", api, sc_api_words, &set->api, error) &&
           sc_flag_choose("stage", stage, sc_stage_words, &set->stage, error);
}

static void override_path(char **slot, const char *path)
{
    g_autofree char *absolute = path ? sc_path_absolute(path, NULL) : NULL;
    if (absolute)
        sc_set_text(slot, absolute);
}

static void append_flag(GString *text, const char *name, const char *value)
{
    if (!value)
        return;
    sc_user_shell_append(text, name);
    sc_user_shell_append(text, value);
}

static char *source_flags(const ScConfig *config)
{
    GString *text = g_string_new(NULL);
    g_autofree char *name = config->path ? g_path_get_basename(config->path) : NULL;
    append_flag(text, "--config", g_strcmp0(name, SC_CONFIG_NAME) == 0 ? NULL : name);
    append_flag(text, "--api", api);
    append_flag(text, "--stage", stage);
    append_flag(text, "--preset", preset);
    for (char **setting = constants; setting && *setting; setting++)
        append_flag(text, "-S", *setting);
    for (char **definition = defines; definition && *definition; definition++)
        append_flag(text, "-D", *definition);
    for (char **folder = include_dirs; folder && *folder; folder++) {
        g_autofree char *absolute = sc_path_absolute(*folder, NULL);
        g_autofree char *relative = sc_path_relative(absolute, config->folder);
        append_flag(text, "-I", relative);
    }
    return g_string_free(text, text->len == 0);
}

static bool apply_flags(ScConfig *config, GError **error)
{
    if (jobs != G_MININT && jobs < 1)
        return sc_fail(error, "--jobs takes a number above zero");
    if (timeout <= 0)
        return sc_fail(error, "--timeout takes a number of seconds above zero");
    if (jobs > 0)
        config->jobs = jobs;
    if (timeout > 0)
        config->timeout = timeout;
    if (no_cache)
        config->cache_mb = 0;
    if (cores)
        select_cores(config);
    override_path(&config->cache_dir, cache_dir);
    /* Naming a malioc asks for its numbers, whatever the config says. */
    if (malioc && !compiler)
        config->compiler = SC_USE_MALIOC;
    if (malioc && !strchr(malioc, '/') && !g_file_test(malioc, G_FILE_TEST_EXISTS))
        sc_set_text(&config->malioc, malioc);
    else
        override_path(&config->malioc, malioc);
    for (char **path = rule_files; path && *path; path++)
        g_ptr_array_add(config->rules, sc_path_absolute(*path, NULL));

    config->flags = source_flags(config);
    if (config->shaders->len == 0)
        g_ptr_array_add(config->shaders, SC_NEW(ScShaderSet));
    SC_EACH (ScShaderSet, set, config->shaders) {
        if (!sc_shader_flags_apply(set, error))
            return false;
    }
    return sc_flag_choose("compiler", compiler, sc_compiler_choice_words, &config->compiler, error) &&
           sc_flag_choose("fail-on", fail_on, sc_fail_on_words, &config->gate->fail_on, error);
}

ScConfig *sc_cli_config_for(ScTree *tree, const GPtrArray *usual_cores, GError **error)
{
    g_autoptr(ScConfig) config = sc_cli_config_as_written(tree, error);
    if (!config || !sc_overwrites_check_config(config, error) || !apply_flags(config, error))
        return NULL;
    if (usual_cores && config->targets->len == 0) {
        SC_EACH (const char, core, usual_cores)
            sc_config_add_target(config, core);
    }
    return sc_capture_flags_apply(config, error) ? g_steal_pointer(&config) : NULL;
}

ScConfig *sc_cli_config(ScTree *tree, GError **error)
{
    return sc_cli_config_for(tree, NULL, error);
}

ScSelection *sc_cli_selection(const ScConfig *config, const char *const *operands, const char *permutation)
{
    if (!*operands && !cores && !defines && !constants && !permutation)
        return NULL;
    ScSelection *selection = SC_NEW(ScSelection);
    for (const char *const *operand = operands; *operand; operand++) {
        g_autofree char *path = sc_path_absolute(*operand, NULL);
        g_ptr_array_add(selection->paths, sc_path_relative(path, config->folder));
    }
    for (guint i = 0; cores && i < config->targets->len; i++)
        sc_texts_add(selection->cores, ((const ScTarget *)config->targets->pdata[i])->core);
    for (char **definition = defines; definition && *definition; definition++)
        g_ptr_array_add(selection->defines, g_strconcat(*definition, strchr(*definition, '=') ? "" : "=1", NULL));
    for (char **setting = constants; setting && *setting; setting++)
        g_ptr_array_add(selection->defines, g_strconcat(SC_CONSTANT_LABEL, *setting, NULL));
    selection->permutation = g_strdup(permutation);
    return selection;
}

bool sc_cli_has_fail_on(void)
{
    return fail_on != NULL;
}

/* NULL if the estimator is to be used. What is wrong with a malioc is said once the engine opens it. */
static ScMalioc *malioc_in_use(const ScConfig *config)
{
    g_autofree char *program = config->compiler == SC_USE_ESTIMATE ? NULL : sc_malioc_locate(config, NULL);
    return program ? sc_malioc_open(program, sc_config_timeout(config), NULL) : NULL;
}

void sc_cli_default_targets(ScConfig *config)
{
    /* One of each generation in wide use. */
    static const char *const defaults[] = {"Mali-G52", "Mali-G78", "Mali-G715", NULL};
    if (config->targets->len > 0)
        return;
    g_autoptr(ScMalioc) found = malioc_in_use(config);
    g_autoptr(GPtrArray) names = sc_texts_new();
    for (const char *const *core = defaults; *core; core++) {
        if (!found || sc_malioc_core(found, *core))
            sc_texts_add(names, *core);
    }
    if (found && names->len == 0)
        sc_texts_add(names, ((const ScMaliocCore *)found->cores->pdata[0])->name);
    SC_EACH (const char, core, names)
        sc_config_add_target(config, core);
    static bool said;
    g_autofree char *listed = sc_texts_join(names, ", ");
    if (!said)
        sc_note("using the default core%s %s; choose others with --core", sc_plural(names->len), listed);
    said = true;
}
