/* Runs glslang in this process.
 *
 * OpenGL's dialects are parsed with no SPIR-V target, so that each is held to its own rules, and ESSL 1.00 and legacy
 * GLSL need no rewriting. glslang still writes SPIR-V for them. No driver would take it, but the graph needs no more.
 */
#include "parsers/shader/glslang.h"
#include "parsers/source/lexer.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <glslang/build_info.h>
#include <stdlib.h>

#if GLSLANG_VERSION_MAJOR != SC_LINKED_GLSLANG_MAJOR || GLSLANG_VERSION_MINOR != SC_LINKED_GLSLANG_MINOR
#error                                                                                                                 \
    "These are the headers of another glslang than the one that is linked. Put the right prefix in CMAKE_PREFIX_PATH."
#endif

G_DEFINE_AUTOPTR_CLEANUP_FUNC(glslang_shader_t, glslang_shader_delete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(glslang_program_t, glslang_program_delete)

enum { AUTO_MAP = GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS };

/* glslang's C interface parses only what it has preprocessed and, before release 15, cannot name an entry point. So
 * these are methods of glslang::TShader, by their names in the Itanium C++ ABI. */
#define METHOD(name) __asm__(G_STRINGIFY(__USER_LABEL_PREFIX__) "_ZN7glslang7TShader" name)
typedef struct TShader TShader;
extern void sc_tshader_set_entry_point(TShader *shader, const char *name) METHOD("13setEntryPointEPKc");
extern bool sc_tshader_parse(TShader *shader, const glslang_resource_t *limits, int version, glslang_profile_t profile,
                             bool forces_version, bool is_forward_compatible, glslang_messages_t messages,
                             void *includer)
    METHOD("5parseEPK16TBuiltInResourcei8EProfilebb11EShMessagesRNS0_8IncluderE");

static TShader *inside(glslang_shader_t *shader)
{
    return *(TShader **)shader;
}

/* Limits are for a device to judge, so the low ones are raised. */
static const glslang_resource_t *start_glslang(void)
{
    static glslang_resource_t limits;
    static gsize is_started;
    if (g_once_init_enter(&is_started)) {
        glslang_initialize_process();
        limits = *glslang_default_resource();
        limits.max_draw_buffers = 8;
        limits.max_atomic_counter_bindings = 64;
        limits.max_combined_texture_image_units = 1024;
        limits.max_compute_work_group_size_z = 1024;
        limits.min_program_texel_offset = -32;
        limits.max_program_texel_offset = 31;
        g_once_init_leave(&is_started, 1);
    }
    return &limits;
}

int sc_glsl_version(const char *text)
{
    bool is_es = false;
    const int version = sc_source_version(text + strspn(text, " \t"), &is_es);
    return version == SC_UNKNOWN ? 0 : version;
}

bool sc_glsl_version_is_es(int version)
{
    return version == 100 || version == 300 || version == 310 || version == 320;
}

static glslang_stage_t glslang_stage_of(ScStage stage)
{
    switch (stage) {
    case SC_STAGE_VERTEX:
        return GLSLANG_STAGE_VERTEX;
    case SC_STAGE_FRAGMENT:
        return GLSLANG_STAGE_FRAGMENT;
    case SC_STAGE_GEOMETRY:
        return GLSLANG_STAGE_GEOMETRY;
    case SC_STAGE_TESSELLATION_CONTROL:
        return GLSLANG_STAGE_TESSCONTROL;
    case SC_STAGE_TESSELLATION_EVALUATION:
        return GLSLANG_STAGE_TESSEVALUATION;
    default:
        return GLSLANG_STAGE_COMPUTE;
    }
}

static glslang_input_t describe(ScStage stage, ScDialect dialect)
{
    const bool is_vulkan = dialect.api == SC_API_VULKAN;
    return (glslang_input_t){
        .language = GLSLANG_SOURCE_GLSL,
        .stage = glslang_stage_of(stage),
        .client = is_vulkan ? GLSLANG_CLIENT_VULKAN : GLSLANG_CLIENT_NONE,
        .client_version = GLSLANG_TARGET_VULKAN_1_2,
        .target_language = is_vulkan ? GLSLANG_TARGET_SPV : GLSLANG_TARGET_NONE,
        .target_language_version = GLSLANG_TARGET_SPV_1_5,
        .default_version = dialect.version,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = is_vulkan ? GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT : GLSLANG_MSG_DEFAULT_BIT,
        .resource = start_glslang(),
    };
}

/* For a module that malioc is to get, so that the most cores take it. */
static void target_oldest_vulkan(glslang_input_t *input, bool has_subgroups)
{
    input->client_version = has_subgroups ? GLSLANG_TARGET_VULKAN_1_1 : GLSLANG_TARGET_VULKAN_1_0;
    input->target_language_version = has_subgroups ? GLSLANG_TARGET_SPV_1_3 : GLSLANG_TARGET_SPV_1_0;
}

static void add_defines(GString *preamble, const GPtrArray *defines)
{
    SC_EACH (const char, define, defines) {
        const int length = (int)strcspn(define, "=");
        g_autofree char *value = g_strdelimit(g_strdup(define[length] ? define + length + 1 : "1"), "\r\n", ' ');
        g_string_append_printf(preamble, "#define %.*s %s\n", length, define, value);
    }
}

/* The shader points at `input` and `preamble` until it is parsed. */
static glslang_shader_t *shader_new(const glslang_input_t *input, int options, const char *preamble)
{
    glslang_shader_t *shader = glslang_shader_create(input);
    glslang_shader_set_options(shader, options);
    glslang_shader_set_preamble(shader, preamble);
    return shader;
}

static glslang_shader_t *preprocess(const glslang_input_t *input, int options, const char *preamble, GString *log)
{
    g_autoptr(glslang_shader_t) shader = shader_new(input, options, preamble);
    if (glslang_shader_preprocess(shader, input))
        return g_steal_pointer(&shader);
    g_string_append(log, glslang_shader_get_info_log(shader));
    return NULL;
}

static GBytes *generate(glslang_shader_t *shader, const glslang_input_t *input, ScLanguage language, GString *log)
{
    g_autoptr(glslang_program_t) program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    if (!glslang_program_link(program, (int)input->messages)) {
        g_string_append(log, glslang_program_get_info_log(program));
        return NULL;
    }
    if (sc_language_is_translated(language) && !glslang_program_map_io(program)) {
        g_string_append(log, glslang_program_get_info_log(program));
        return NULL;
    }
    glslang_program_set_source_file(program, input->stage, "shader");
    /* HLSL is valid SPIR-V only once the optimizer has legalized it. */
    glslang_spv_options_t options = {.generate_debug_info = true, .disable_optimizer = language != SC_LANGUAGE_HLSL};
    /* The optimizer would not fold the pool's constants. */
    ScConstantPool *pool = options.disable_optimizer ? sc_constant_pool_start() : NULL;
    glslang_program_SPIRV_generate_with_options(program, input->stage, &options);
    if (pool)
        sc_constant_pool_finish(pool, glslang_program_SPIRV_get_ptr(program), glslang_program_SPIRV_get_size(program));
    const char *gaps = glslang_program_SPIRV_get_messages(program);
    if (gaps && strstr(gaps, SC_GLSLANG_GAP)) {
        g_string_append(log, gaps);
        return NULL;
    }
    return g_bytes_new(glslang_program_SPIRV_get_ptr(program),
                       glslang_program_SPIRV_get_size(program) * sizeof(uint32_t));
}

/* glslang gives no offsets in blocks of the default layout, which drivers lay out as std140 and std430. */
static void add_default_layouts(GString *preamble, ScDialect dialect)
{
    const bool is_es = sc_glsl_version_is_es(dialect.version);
    if (dialect.api == SC_API_VULKAN)
        return;
    if (dialect.version >= 140)
        g_string_append(preamble, "layout(std140) uniform;\n");
    if (dialect.version >= (is_es ? 310 : 430))
        g_string_append(preamble, "layout(std430) buffer;\n");
}

/* glslang crashes on ftransform(), and has GL_EXT_YUV_target's sampler but not its conversions. Those are a matrix and
 * an offset, whose values do not change the cost, so BT.601's stand for every standard's. */
static void add_missing_functions(GString *preamble, ScDialect dialect, const char *text)
{
    if (!sc_glsl_version_is_es(dialect.version) && strstr(text, "ftransform()"))
        g_string_append(preamble, "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)\n");
    if (strstr(text, "#extension GL_EXT_YUV_target"))
        g_string_append(
            preamble, "#define yuvCscStandardEXT int\n"
                      "#define itu_601 0\n"
                      "#define itu_601_full_range 1\n"
                      "#define itu_709 2\n"
                      "#define rgb_2_yuv(c, standard) "
                      "(mat3(.257, -.148, .439, .504, -.291, -.368, .098, .439, -.071) * (c) + vec3(.0625, .5, .5))\n"
                      "#define yuv_2_rgb(c, standard) "
                      "(mat3(1.164, 1.164, 1.164, 0, -.392, 2.017, 1.596, -.813, 0) * ((c) - vec3(.0625, .5, .5)))\n");
}

/* glslang expands __VERSION__ but says that it is not defined, so such a test is made of another macro. */
static char *define_version_macro(const char *text, GString *preamble)
{
    static const char name[] = "__VERSION__";
    char *changed = NULL;
    for (const char *at = strstr(text, name); at; at = strstr(at + 1, name)) {
        const char *end = at;
        while (end > text && strchr(" \t(", end[-1]))
            end--;
        const char *word = end;
        while (word > text && sc_is_word_character(word[-1]))
            word--;
        const ScToken before = {.text = word, .length = (int)(end - word)};
        if (!sc_token_is(&before, "defined") && !sc_token_is(&before, "ifdef") && !sc_token_is(&before, "ifndef"))
            continue;
        if (!changed) {
            changed = g_strdup(text);
            g_string_append(preamble, "#define SC_VERSION_\n");
        }
        sc_glsl_overwrite(changed + (at - text), "SC_VERSION_");
    }
    return changed;
}

/* GLSL as glslang is to get it. */
typedef struct {
    glslang_input_t input;
    int options;
    GString *macros;
    ScDialect dialect; /* with the version that the text states */
    ScLanguage language;
    bool is_gles;
} Glsl;

/* glslang sets itself up for each pass, which takes longer than most shaders do. The text has no #include left. */
static GBytes *compile_in_one_pass(const Glsl *glsl, GString *log)
{
    const glslang_input_t *input = &glsl->input;
    /* It would crash on this, as only the second pass gets add_missing_functions(). */
    if (strstr(input->code, "ftransform") || strstr(glsl->macros->str, "ftransform"))
        return NULL;
    add_default_layouts(glsl->macros, glsl->dialect);
    g_autoptr(glslang_shader_t) shader = shader_new(input, glsl->options, glsl->macros->str);
    const bool is_parsed = sc_tshader_parse(inside(shader), input->resource, input->default_version,
                                            input->default_profile, false, false, input->messages, NULL);
    return is_parsed ? generate(shader, input, glsl->language, log) : NULL;
}

static GBytes *restore_own_names(GBytes *module, const GPtrArray *own_names)
{
    size_t size = 0;
    char *bytes = g_bytes_unref_to_data(module, &size);
    sc_own_names_restore(own_names, bytes, size);
    return g_bytes_new_take(bytes, size);
}

/* Between them, what glslang lacks is rewritten. */
static GBytes *compile_in_two_passes(const Glsl *glsl, ScFrontEndOutput *compiled, GString *log)
{
    glslang_input_t input = glsl->input;
    const ScDialect dialect = glsl->dialect;
    g_autoptr(glslang_shader_t) shader = preprocess(&input, glsl->options, glsl->macros->str, log);
    if (!shader || !sc_glslang_can_take(glslang_shader_get_preprocessed_code(shader), glsl->language, log))
        return NULL;
    sc_set_text(&compiled->preprocessed, glslang_shader_get_preprocessed_code(shader));

    g_autoptr(GString) declarations = g_string_new("");
    g_autofree char *lowered =
        glsl->is_gles && input.stage == GLSLANG_STAGE_FRAGMENT
            ? sc_extensions_lower(compiled->preprocessed, dialect.version, declarations, compiled->tile_names)
            : NULL;
    if (lowered) {
        g_clear_pointer(&shader, glslang_shader_delete);
        input.code = lowered;
        if (!(shader = preprocess(&input, glsl->options, "", log)))
            return NULL;
    }
    if (strstr(compiled->preprocessed, "#extension GL_ARB_bindless_texture")) {
        g_string_append(log, SC_GLSLANG_GAP "bindless textures\n");
        return NULL;
    }
    add_default_layouts(declarations, dialect);
    add_missing_functions(declarations, dialect, compiled->preprocessed);
    sc_own_names_hide(dialect.own_names, declarations);
    glslang_shader_set_preamble(shader, declarations->str);
    const bool is_parsed = glslang_shader_parse(shader, &input);
    g_string_append(log, glslang_shader_get_info_log(shader));
    GBytes *module = is_parsed ? generate(shader, &input, glsl->language, log) : NULL;
    sc_own_names_restore(dialect.own_names, log->str, log->len);
    return module ? restore_own_names(module, dialect.own_names) : NULL;
}

bool sc_glslang_compile(const ScSource *source, const char *text, ScDialect dialect, ScFrontEndOutput *compiled,
                        GString *log)
{
    g_autoptr(GString) macros = g_string_new("");
    add_defines(macros, source->defines);
    Glsl glsl = {describe(source->stage, dialect), .macros = macros, .dialect = dialect, .language = source->language};
    const int stated = sc_glsl_version(text);
    glsl.dialect.version = stated ? stated : dialect.version;
    glsl.is_gles = dialect.api != SC_API_VULKAN && sc_glsl_version_is_es(glsl.dialect.version);
    g_autofree char *versioned = define_version_macro(text, macros);
    text = versioned ? versioned : text;
    g_autofree char *hidden = glsl.is_gles ? sc_extensions_hide(text, macros) : NULL;
    glsl.input.code = hidden ? hidden : text;
    const bool is_portable = source->language == SC_LANGUAGE_PORTABLE_GLSL;
    if (is_portable)
        target_oldest_vulkan(&glsl.input, strstr(text, "_subgroup"));
    glsl.options = (dialect.assigns_locations || is_portable ? AUTO_MAP : 0) |
                   (is_portable ? GLSLANG_SHADER_VULKAN_RULES_RELAXED : 0);

    compiled->api = dialect.api;
    compiled->has_precision = glsl.is_gles || dialect.api == SC_API_VULKAN;
    sc_set_text(&compiled->preprocessed, "");
    g_ptr_array_set_size(compiled->tile_names, 0);
    g_bytes_unref(compiled->spirv);
    compiled->spirv =
        dialect.in_one_pass ? compile_in_one_pass(&glsl, log) : compile_in_two_passes(&glsl, compiled, log);
    return compiled->spirv != NULL;
}

static bool has_name(const char *preprocessed, const char *name)
{
    g_autoptr(GArray) tokens = sc_lex(preprocessed, NULL);
    for (guint i = 0; i < tokens->len; i++) {
        if (sc_token_is(&g_array_index(tokens, ScToken, i), name))
            return true;
    }
    return false;
}

bool sc_glslang_compile_hlsl(const ScSource *source, const char *text, ScFrontEndOutput *compiled, GString *log)
{
    g_autoptr(GString) macros = g_string_new("");
    add_defines(macros, source->defines);
    glslang_input_t input = describe(source->stage, (ScDialect){.api = SC_API_VULKAN, .version = 100});
    input.language = GLSLANG_SOURCE_HLSL;
    input.code = text;
    target_oldest_vulkan(&input, strstr(text, "Wave") || strstr(text, "Quad"));
    input.messages |= GLSLANG_MSG_READ_HLSL_BIT | GLSLANG_MSG_HLSL_OFFSETS_BIT | GLSLANG_MSG_HLSL_LEGALIZATION_BIT;
    g_autoptr(glslang_shader_t) shader = preprocess(&input, AUTO_MAP, macros->str, log);
    if (!shader || !sc_glslang_can_take(glslang_shader_get_preprocessed_code(shader), source->language, log))
        return false;
    const char *entry_point = source->entry_point ? source->entry_point : "main";
    const char *last_colon = strrchr(entry_point, ':');
    if (!has_name(glslang_shader_get_preprocessed_code(shader), last_colon ? last_colon + 1 : entry_point)) {
        g_string_assign(log, SC_GLSLANG_NO_ENTRY);
        return false;
    }
    sc_tshader_set_entry_point(inside(shader), entry_point);
    glslang_shader_set_preamble(shader, "");
    const bool is_parsed = glslang_shader_parse(shader, &input);
    g_string_append(log, glslang_shader_get_info_log(shader));
    compiled->api = SC_API_VULKAN;
    compiled->has_precision = true;
    compiled->spirv = is_parsed ? generate(shader, &input, source->language, log) : NULL;
    return compiled->spirv != NULL;
}
