/* Draws one ESSL fragment shader with Mesa's llvmpipe, on seeded inputs, and writes its RGBA8 pixels to stdout.
 *
 *     render SHADER SEEDS [UNIFORM=VALUE...]
 *
 * There is one image for each seed below SEEDS. Exit status 77 means that this machine has no llvmpipe. */

#include "inputs.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <string.h>

enum { SIZE = 48, LOG_SIZE = 4096, STATUS_SKIPPED = 77 };

static bool open_context(void)
{
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    g_setenv("LIBGL_ALWAYS_SOFTWARE", "1", TRUE);
    g_setenv("GALLIUM_DRIVER", "llvmpipe", TRUE);
    g_setenv("MESA_SHADER_CACHE_DISABLE", "true", TRUE);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_ES_API))
        return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
           strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");
}

static void open_target(void)
{
    static const GLfloat corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
    GLuint framebuffer = 0, colour = 0;
    glGenRenderbuffers(1, &colour);
    glBindRenderbuffer(GL_RENDERBUFFER, colour);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIZE, SIZE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
    glViewport(0, 0, SIZE, SIZE);
    glDisable(GL_DITHER);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
}

static bool is_linked(GLuint program, bool complain)
{
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked && complain) {
        char log[LOG_SIZE];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        g_printerr("render: %s\n", log);
    }
    return linked;
}

static void attach(GLuint program, GLenum stage, const char *text)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/* Inputs match by name unless the fragment shader gives them locations, which GL does not tell, so both are tried. */
static GLuint link_program(const char *text, GLuint fragment, guint32 seed)
{
    g_autofree char *version =
        g_str_has_prefix(text, "#version") ? g_strndup(text, strcspn(text, "\r\n")) : g_strdup("#version 100");
    for (int with_locations = 0; with_locations < 2; with_locations++) {
        g_autofree char *vertex = inputs_vertex_shader(fragment, version, with_locations, seed);
        const GLuint program = glCreateProgram();
        attach(program, GL_VERTEX_SHADER, vertex);
        attach(program, GL_FRAGMENT_SHADER, text);
        glBindAttribLocation(program, 0, "corner");
        glLinkProgram(program);
        if (is_linked(program, with_locations))
            return program;
    }
    return 0;
}

static bool draw(GLuint program, guint32 seed, char *const *fixed)
{
    static GLubyte pixels[SIZE * SIZE * 4];
    glUseProgram(program);
    inputs_fill_uniforms(program, seed, fixed);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    const GLenum fault = glGetError();
    if (fault)
        g_printerr("render: GL error 0x%x\n", fault);
    return !fault && fwrite(pixels, sizeof pixels, 1, stdout) == 1;
}

int main(int argc, char **argv)
{
    g_autofree char *text = NULL;
    if (argc < 3 || !g_file_get_contents(argv[1], &text, NULL, NULL)) {
        g_printerr("usage: render SHADER SEEDS [UNIFORM=VALUE...]\n");
        return 2;
    }
    if (!open_context()) {
        g_printerr("render: Mesa's llvmpipe is not available through surfaceless EGL\n");
        return STATUS_SKIPPED;
    }
    open_target();
    const GLuint fragment = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, (const char *const *)&text);
    const GLuint program = is_linked(fragment, true) ? link_program(text, fragment, 0) : 0;
    if (!program)
        return 1;
    for (guint32 seed = 0; seed < g_ascii_strtoull(argv[2], NULL, 10); seed++) {
        if (!draw(program, seed, argv + 3))
            return 1;
    }
    return 0;
}
