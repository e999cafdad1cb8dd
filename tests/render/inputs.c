#include "inputs.h"

#include <string.h>

enum { NAME_SIZE = 256, TEXTURE_SIZE = 32, CUBE_FACES = 6 };

typedef struct {
    const char *name;
    GLenum type;
    GLenum scalar;
    int rows;
    int columns;
} Type;

static const Type types[] = {
    {"float", GL_FLOAT, GL_FLOAT, 1, 1},     {"vec2", GL_FLOAT_VEC2, GL_FLOAT, 2, 1},
    {"vec3", GL_FLOAT_VEC3, GL_FLOAT, 3, 1}, {"vec4", GL_FLOAT_VEC4, GL_FLOAT, 4, 1},
    {"mat2", GL_FLOAT_MAT2, GL_FLOAT, 2, 2}, {"mat3", GL_FLOAT_MAT3, GL_FLOAT, 3, 3},
    {"mat4", GL_FLOAT_MAT4, GL_FLOAT, 4, 4}, {"int", GL_INT, GL_INT, 1, 1},
    {"bool", GL_BOOL, GL_BOOL, 1, 1},
};

static const Type *find_type(GLint type, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (types[i].type == (GLenum)type)
            return &types[i];
    }
    g_printerr("render: cannot make a value of type 0x%x for %s\n", (unsigned)type, name);
    exit(2);
}

static GLint property(GLuint program, GLenum interface, GLuint index, GLenum name)
{
    GLint value = 0;
    glGetProgramResourceiv(program, interface, index, 1, &name, 1, NULL, &value);
    return value;
}

static GLuint count_resources(GLuint program, GLenum interface)
{
    GLint count = 0;
    glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return (GLuint)count;
}

/* A plane over the target that stays within 0.05 and 0.95. */
static void append_gradient(GString *body, GRand *random)
{
    const double x = g_rand_double_range(random, -0.9, 0.9), y = (0.9 - ABS(x)) * (g_rand_boolean(random) ? 1 : -1);
    g_string_append_printf(body, "0.5 + %f * (corner.x - 0.5) + %f * (corner.y - 0.5)", x, y);
}

char *inputs_vertex_shader(GLuint fragment, const char *version, bool with_locations, guint32 seed)
{
    const bool is_legacy = strstr(version, "100");
    GString *head = g_string_new(version);
    g_autoptr(GString) body = g_string_new("void main() {\ngl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);\n");
    g_string_append_printf(head, "\n%s vec2 corner;\n", is_legacy ? "attribute" : "in");
    for (GLuint i = 0; i < count_resources(fragment, GL_PROGRAM_INPUT); i++) {
        char name[NAME_SIZE];
        glGetProgramResourceName(fragment, GL_PROGRAM_INPUT, i, sizeof name, NULL, name);
        if (g_str_has_prefix(name, "gl_"))
            continue;
        const Type *type = find_type(property(fragment, GL_PROGRAM_INPUT, i, GL_TYPE), name);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed ^ g_str_hash(name));
        if (with_locations)
            g_string_append_printf(head, "layout(location = %d) ",
                                   property(fragment, GL_PROGRAM_INPUT, i, GL_LOCATION));
        g_string_append_printf(head, "%s%s %s %s;\n", type->scalar == GL_INT ? "flat " : "",
                               is_legacy ? "varying" : "out", type->name, name);
        g_string_append_printf(body, "%s = %s(", name, type->name);
        for (int lane = 0; lane < type->rows * type->columns; lane++) {
            g_string_append(body, lane ? ", " : "");
            if (type->scalar == GL_INT)
                g_string_append_printf(body, "%d", g_rand_int_range(random, 0, 4));
            else
                append_gradient(body, random);
        }
        g_string_append(body, ");\n");
    }
    g_string_append_printf(head, "%s}\n", body->str);
    return g_string_free(head, FALSE);
}

/* Noise, so that a coordinate that loses precision shows. */
static void make_texture(GLenum target, GRand *random)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    const bool is_cube = target == GL_TEXTURE_CUBE_MAP;
    for (GLenum face = 0; face < (is_cube ? CUBE_FACES : 1); face++) {
        guint32 texels[TEXTURE_SIZE * TEXTURE_SIZE];
        for (size_t i = 0; i < G_N_ELEMENTS(texels); i++)
            texels[i] = g_rand_int(random);
        glTexImage2D(is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target, 0, GL_RGBA8, TEXTURE_SIZE, TEXTURE_SIZE,
                     0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
}

static const char *fixed_value(const char *name, char *const *fixed)
{
    for (; *fixed; fixed++) {
        if (g_str_has_prefix(*fixed, name) && (*fixed)[strlen(name)] == '=')
            return *fixed + strlen(name) + 1;
    }
    return NULL;
}

typedef union {
    GLfloat real[16];
    GLint integer[16];
} Element;

/* Arrays and matrices are scaled down, or their sums would saturate every pixel and hide any difference. */
static Element make_element(const Type *type, GLint length, const char *fixed, guint32 seed, GRand *random)
{
    Element element = {0};
    const double scale = MIN(1.0, 2.0 / length) * MIN(1.0, 2.0 / type->columns);
    for (int i = 0; i < type->rows * type->columns; i++) {
        const double real = fixed ? g_ascii_strtod(fixed, NULL) : g_rand_double_range(random, 0.1, 0.9) * scale;
        if (type->scalar == GL_FLOAT)
            element.real[i] = (GLfloat)real;
        else if (fixed)
            element.integer[i] = (GLint)real;
        else
            element.integer[i] = type->scalar == GL_BOOL ? (GLint)(seed & 1) : 1 + (GLint)(seed % 4);
    }
    return element;
}

static void set_loose(GLint location, const Type *type, const Element *element)
{
    static const PFNGLUNIFORM1FVPROC vectors[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    static const PFNGLUNIFORMMATRIX2FVPROC matrices[] = {glUniformMatrix2fv, glUniformMatrix3fv, glUniformMatrix4fv};
    if (type->scalar != GL_FLOAT)
        glUniform1i(location, element->integer[0]);
    else if (type->columns > 1)
        matrices[type->columns - 2](location, 1, GL_FALSE, element->real);
    else
        vectors[type->rows - 1](location, 1, element->real);
}

static void set_member(GLuint program, GLuint index, GLint position, const Type *type, const Element *element)
{
    const GLint start = property(program, GL_UNIFORM, index, GL_OFFSET) +
                        position * property(program, GL_UNIFORM, index, GL_ARRAY_STRIDE);
    const GLintptr stride = property(program, GL_UNIFORM, index, GL_MATRIX_STRIDE);
    for (GLintptr column = 0; column < type->columns; column++)
        glBufferSubData(GL_UNIFORM_BUFFER, start + column * stride, type->rows * (GLsizeiptr)sizeof(GLfloat),
                        &element->real[column * type->rows]);
}

static void bind_block(GLuint program, GLuint block)
{
    const GLuint binding = (GLuint)property(program, GL_UNIFORM_BLOCK, block, GL_BUFFER_BINDING);
    GLint buffer = 0;
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, binding, &buffer);
    GLuint name = (GLuint)buffer;
    if (!buffer)
        glGenBuffers(1, &name);
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, name);
    if (!buffer)
        glBufferData(GL_UNIFORM_BUFFER, property(program, GL_UNIFORM_BLOCK, block, GL_BUFFER_DATA_SIZE), NULL,
                     GL_STATIC_DRAW);
}

void inputs_fill_uniforms(GLuint program, guint32 seed, char *const *fixed)
{
    GLuint unit = 0;
    for (GLuint i = 0; i < count_resources(program, GL_UNIFORM); i++) {
        char name[NAME_SIZE];
        glGetProgramResourceName(program, GL_UNIFORM, i, sizeof name, NULL, name);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed ^ g_str_hash(name));
        const GLint kind = property(program, GL_UNIFORM, i, GL_TYPE);
        const GLint location = property(program, GL_UNIFORM, i, GL_LOCATION);
        if (kind == GL_SAMPLER_2D || kind == GL_SAMPLER_CUBE) {
            glActiveTexture(GL_TEXTURE0 + unit);
            make_texture(kind == GL_SAMPLER_2D ? GL_TEXTURE_2D : GL_TEXTURE_CUBE_MAP, random);
            glUniform1i(location, (GLint)unit++);
            continue;
        }
        const Type *type = find_type(kind, name);
        const GLint block = property(program, GL_UNIFORM, i, GL_BLOCK_INDEX);
        const GLint length = property(program, GL_UNIFORM, i, GL_ARRAY_SIZE);
        if (block >= 0)
            bind_block(program, (GLuint)block);
        for (GLint position = 0; position < length; position++) {
            const Element element = make_element(type, length, fixed_value(name, fixed), seed, random);
            if (block >= 0)
                set_member(program, i, position, type, &element);
            else
                set_loose(location + position, type, &element);
        }
    }
}
