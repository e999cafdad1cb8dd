#include "parsers/shader/debug_lines.h"

#include "parsers/shader/module.h"
#include "parsers/shader/naga_lines.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

enum { HEADER_WORDS = 5, GENERATOR_WORD = 2, FIRST_EXTENDED_OPERAND = 5 };

/* Ids in Khronos's registry of generators. */
enum { GENERATOR_GLSLANG = 8, GENERATOR_SHADERC = 13 };

static const ScDebugPlace nowhere = {0, SC_UNKNOWN};

typedef struct {
    ScDebugLines *debug;
    GHashTable *strings;  /* id -> its ScInstruction */
    GHashTable *numbers;  /* id of a constant -> its first word */
    GHashTable *file_ids; /* id of a file's name, or of a DebugSource -> its index in `files`, plus 1 */
    GHashTable *file_names;
    GPtrArray *texts;   /* a GString for each file */
    GString *continued; /* the text that a following instruction may add to */
    size_t text_room;   /* ids can name one long string many times, so the module's own size bounds the texts */
    uint32_t debug_set;
    ScDebugPlace core;     /* by OpLine */
    ScDebugPlace extended; /* by DebugLine */
} Reader;

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

static uint32_t look_up(GHashTable *table, uint32_t id)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, GUINT_TO_POINTER(id)));
}

/* Long text is cut into instructions anywhere, even within a character. */
static void add_text(Reader *reader, const ScInstruction *instruction, int word)
{
    if (!reader->continued || !instruction || word >= instruction->count)
        return;
    const char *text = (const char *)(instruction->words + word);
    const size_t room = MIN((size_t)(instruction->count - word) * sizeof(uint32_t), reader->text_room);
    const char *end = memchr(text, '\0', room);
    const size_t length = end ? (size_t)(end - text) : room;
    g_string_append_len(reader->continued, text, (gssize)length);
    reader->text_room -= length;
}

static const ScInstruction *string_of(const Reader *reader, uint32_t id)
{
    return g_hash_table_lookup(reader->strings, GUINT_TO_POINTER(id));
}

/* The file's index plus 1, or 0 if the id is of no string. */
static guint file_named(Reader *reader, uint32_t id)
{
    guint number = look_up(reader->file_ids, id);
    if (number || !string_of(reader, id))
        return number;
    const char *name = sc_instruction_string(string_of(reader, id), 2);
    number = GPOINTER_TO_UINT(g_hash_table_lookup(reader->file_names, name));
    if (!number) {
        ScSourceFile *file = SC_NEW(ScSourceFile);
        file->path = g_strdup(name);
        g_ptr_array_add(reader->debug->files, file);
        g_ptr_array_add(reader->texts, g_string_new(NULL));
        number = reader->texts->len;
        g_hash_table_insert(reader->file_names, file->path, GUINT_TO_POINTER(number));
    }
    g_hash_table_insert(reader->file_ids, GUINT_TO_POINTER(id), GUINT_TO_POINTER(number));
    return number;
}

/* A module may embed one file twice, once in each form. */
static void start_text(Reader *reader, guint file_number)
{
    GString *text = file_number ? reader->texts->pdata[file_number - 1] : NULL;
    reader->continued = text && text->len == 0 ? text : NULL;
}

static ScDebugPlace place_at(guint file_number, uint32_t line)
{
    return file_number && line > 0 && line < G_MAXINT / 2 ? (ScDebugPlace){file_number - 1, (int)line} : nowhere;
}

static void read_extended(Reader *reader, const ScInstruction *instruction)
{
    const uint32_t first = sc_word(instruction, FIRST_EXTENDED_OPERAND);
    const uint32_t second = sc_word(instruction, FIRST_EXTENDED_OPERAND + 1);
    switch (sc_word(instruction, 4)) {
    case NonSemanticShaderDebugInfo100DebugSource: {
        const guint file = file_named(reader, first);
        g_hash_table_insert(reader->file_ids, GUINT_TO_POINTER(sc_word(instruction, 2)), GUINT_TO_POINTER(file));
        start_text(reader, file);
        add_text(reader, string_of(reader, second), 2);
        break;
    }
    case NonSemanticShaderDebugInfo100DebugSourceContinued:
        add_text(reader, string_of(reader, first), 2);
        break;
    case NonSemanticShaderDebugInfo100DebugLine:
        reader->extended = place_at(look_up(reader->file_ids, first), look_up(reader->numbers, second));
        break;
    case NonSemanticShaderDebugInfo100DebugNoLine:
        reader->extended = nowhere;
        break;
    default:
        break;
    }
}

static void read_instruction(Reader *reader, const ScInstruction *instruction)
{
    switch (instruction->opcode) {
    case SpvOpString:
        g_hash_table_insert(reader->strings, GUINT_TO_POINTER(sc_word(instruction, 1)),
                            g_memdup2(instruction, sizeof *instruction));
        break;
    case SpvOpConstant:
        g_hash_table_insert(reader->numbers, GUINT_TO_POINTER(sc_word(instruction, 2)),
                            GUINT_TO_POINTER(sc_word(instruction, 3)));
        break;
    case SpvOpExtInstImport:
        if (g_str_has_prefix(sc_instruction_string(instruction, 2), "NonSemantic.Shader.DebugInfo."))
            reader->debug_set = sc_word(instruction, 1);
        break;
    case SpvOpSource:
        start_text(reader, file_named(reader, sc_word(instruction, 3)));
        add_text(reader, instruction, 4);
        break;
    case SpvOpSourceContinued:
        add_text(reader, instruction, 1);
        break;
    case SpvOpLine:
        reader->core = place_at(file_named(reader, sc_word(instruction, 1)), sc_word(instruction, 2));
        break;
    case SpvOpNoLine:
        reader->core = nowhere;
        break;
    case SpvOpExtInst:
        if (reader->debug_set && sc_word(instruction, 3) == reader->debug_set)
            read_extended(reader, instruction);
        break;
    default:
        break;
    }
}

static bool ends_block(SpvOp opcode)
{
    return (opcode >= SpvOpBranch && opcode <= SpvOpUnreachable) || opcode == SpvOpTerminateInvocation;
}

/* The place of each instruction. A line ends with its block, but glslang states one only where it changes. */
static GArray *read_places(Reader *reader, const uint32_t *words, size_t count)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(ScDebugPlace));
    const uint32_t generator = count > HEADER_WORDS ? words[GENERATOR_WORD] >> 16 : 0;
    const bool lines_outlast_blocks = generator == GENERATOR_GLSLANG || generator == GENERATOR_SHADERC;
    for (size_t at = HEADER_WORDS, length = 0; at < count; at += length) {
        length = words[at] >> SpvWordCountShift;
        if (length == 0 || length > count - at)
            break;
        const ScInstruction instruction = {
            .words = words + at, .count = (int)length, .opcode = words[at] & SpvOpCodeMask};
        read_instruction(reader, &instruction);
        g_array_append_vals(places, reader->extended.line > 0 ? &reader->extended : &reader->core, 1);
        if (ends_block(instruction.opcode) && !lines_outlast_blocks)
            reader->core = reader->extended = nowhere;
    }
    return places;
}

static int compare_places(const void *left, const void *right)
{
    const ScDebugPlace *a = left, *b = right;
    return a->file != b->file ? SC_ORDER(a->file, b->file) : SC_ORDER(a->line, b->line);
}

static void number_places(ScDebugLines *debug, GArray *of_instructions)
{
    g_autoptr(GArray) sorted = g_array_copy(of_instructions);
    g_array_sort(sorted, compare_places);
    for (guint i = 0; i < sorted->len; i++) {
        const ScDebugPlace *place = &g_array_index(sorted, ScDebugPlace, i);
        if (place->line > 0 && (i == 0 || compare_places(place - 1, place) != 0))
            g_array_append_vals(debug->places, place, 1);
    }
    for (guint i = 0; i < of_instructions->len; i++) {
        guint index = 0;
        const bool has_place = g_array_binary_search(debug->places, &g_array_index(of_instructions, ScDebugPlace, i),
                                                     compare_places, &index);
        const int number = has_place ? (int)index + 1 : SC_UNKNOWN;
        g_array_append_val(debug->numbers, number);
    }
}

/* For SPIR-V 1.0, glslang lists its options above the text, and then counts from 1 again. Text with any other `#line`
 * is not numbered as it stands, so it is of no use. */
static char *authors_text(const GString *embedded)
{
    static const char restart[] = "\n#line 1\n";
    const char *text = embedded->str;
    if (g_str_has_prefix(text, "// OpModuleProcessed") && strstr(text, restart))
        text = strstr(text, restart) + strlen(restart);
    const bool is_renumbered =
        g_regex_match_simple("^[ \\t]*#[ \\t]*line\\b", text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    return *text && !is_renumbered ? g_utf8_make_valid(text, -1) : NULL;
}

ScDebugLines *sc_debug_lines_read(GBytes *module)
{
    ScDebugLines *debug = g_new(ScDebugLines, 1);
    *debug = (ScDebugLines){sc_records_new(), g_array_new(FALSE, FALSE, sizeof(ScDebugPlace)),
                            g_array_new(FALSE, FALSE, sizeof(int))};
    size_t size = 0;
    const uint32_t *words = g_bytes_get_data(module, &size);
    g_autoptr(GHashTable) strings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) file_ids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) file_names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(free_string);
    Reader reader = {debug, strings, numbers, file_ids, file_names, texts, NULL, 2 * size, 0, nowhere, nowhere};
    g_autoptr(GArray) places = read_places(&reader, words, size / sizeof *words);
    if (sc_is_from_naga(module))
        sc_naga_lines_mend(module, texts, places);
    number_places(debug, places);
    for (guint i = 0; i < texts->len; i++)
        ((ScSourceFile *)debug->files->pdata[i])->text = authors_text(texts->pdata[i]);
    return debug;
}

void sc_debug_lines_free(ScDebugLines *debug)
{
    g_ptr_array_unref(debug->files);
    g_array_unref(debug->places);
    g_array_unref(debug->numbers);
    g_free(debug);
}
