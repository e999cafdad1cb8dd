/* What the files of the discovery stage share. */
#pragma once

#include "base/platform/threads.h"
#include "parsers/source/expand.h"
#include "shadercost/discover.h"
#include "shadercost/preset.h"

/* Reads and scans each file once, and resolves includes (library.c). Safe from several threads. */
typedef struct ScLibrary ScLibrary;

ScLibrary *sc_library_new(const ScConfig *config, ScTree *tree);
void sc_library_free(ScLibrary *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLibrary, sc_library_free)

/* The library owns what these return. */
const ScScanned *sc_library_read(ScLibrary *library, const char *path, GError **error);
const ScScanned *sc_library_include(ScLibrary *library, const GPtrArray *search, const ScScanned *from,
                                    const char *name, GError **error);
const ScScanned *sc_library_rewrite(ScLibrary *library, const ScPreset *preset, const ScScanned *file);

/* Whether a shader may name this file: it lies in a root or an include folder. */
bool sc_library_may_read(const ScLibrary *library, const char *path);

/* One entry of the config's `shaders`, ready for use. */
typedef struct {
    const ScConfig *config;
    ScTree *tree;
    ScCache *cache;
    ScLibrary *library;
    const ScShaderSet *set;
    const ScPreset *preset;      /* the set's, or NULL */
    char *root;                  /* absolute: a folder, or a file that the user named */
    char *folder;                /* the root, or the folder of that file */
    GPtrArray *search;           /* absolute folders, for includes */
    GPtrArray *prelude;          /* ScScanned */
    GPtrArray *macros;           /* every name that the set may define */
    GPtrArray *choices;          /* ScChoice */
    GPtrArray *constants;        /* ScChoice: the values of the specialization constants, as "ID=VALUE" */
    GPtrArray *depends;          /* absolute paths of what `prepare` reads besides its input */
    char *tools;                 /* what the preset's `find_tools` printed */
    char *missing_tools;         /* or why it failed */
    bool is_whole;               /* no paths narrow it down */
    GHashTable *assumption_uses; /* the note to give if a setting has no effect -> whether some shader uses it */
    ScMutex lock;
    ScApi usual_api; /* for GLSL that both APIs take; worked out on first use */
} ScFinder;

/* One permutation of a set's defines. */
typedef struct {
    char *label;
    GPtrArray *defines; /* "NAME=VALUE" */
    GPtrArray *flags;   /* for a preset's script */
    bool is_tentative;
    bool may_need_switch;
} ScChoice;
SC_DECLARE_RECORD(ScChoice)

/* The set's permutations, less the excluded ones (permutations.c). */
GPtrArray *sc_set_choices(const ScShaderSet *set);
GPtrArray *sc_set_constant_choices(const ScShaderSet *set);

/* The finder's choices in each of the modes that comment-free text declares, or NULL if it has too many (modes.c). */
#define SC_MAX_SWITCHES 64
GPtrArray *sc_declared_choices(const ScFinder *finder, const ScPreset *preset, const char *words);

/* Whether the set's globs take the file, and the stage that its name gives it (select.c). */
bool sc_finder_selects(const ScFinder *finder, const char *path);
ScStage sc_finder_stage(const ScFinder *finder, const char *path);

/* Whether the file lies under the set's root, and its globs take it. */
bool sc_set_selects(const ScConfig *config, const ScShaderSet *set, const char *path);

/* The text of the file's includes and then its own, without comments. NULL if it cannot be read. */
char *sc_finder_all_words(const ScFinder *finder, const char *path);

/* The preset whose kind of file this is, or NULL. `words` is its text without comments. */
const ScPreset *sc_finder_recognise(const ScFinder *finder, const char *path, const char *words);

/* The API of GLSL in `path` that could be either: what the files round it are. */
ScApi sc_finder_usual_api(ScFinder *finder, const char *path);

/* Whether `path` is SPIR-V whose GLSL source is beside it and will be costed. */
bool sc_finder_has_source_of(const ScFinder *finder, const char *path);

/* Adds the file's inputs to the plan, or the file to its skipped list, or neither if it is no shader (inputs.c). */
void sc_finder_add_file(ScFinder *finder, const char *path, ScPlan *plan);

/* Gives the input's source its assumptions, or refuses it for a faulty comment (assumptions.c). */
void sc_finder_assume(ScFinder *finder, ScCompileInput *input);

/* Settings that no shader uses, as after a slip in a name (idle.c). */
void sc_finder_record_use(ScFinder *finder, const char *note, bool is_used);
/* A preset's script found this macro in a shader or in what it imports. */
void sc_finder_record_macro(ScFinder *finder, const char *name);
/* Of what the set sweeps or specializes. The plan's inputs from `first` on are the set's. */
void sc_finder_record_sweeps(ScFinder *finder, const ScPlan *plan, guint first, bool has_whole_root);
void sc_plan_note_idle_settings(ScPlan *plan, GHashTable *uses);

/* The way back through generators to the authors' files (origins.c). */

/* Turns the spans' stated places into files and lines. */
void sc_finder_trace_text(const ScFinder *finder, ScCompileInput *input);
void sc_finder_trace_module(const ScFinder *finder, ScCompileInput *input);
/* Moves the error of a `prepare` command to the line that it names in one of the input's files. */
void sc_input_trace_refusal(ScCompileInput *input);
/* A command's output, with a `#line` round each of the input's files that it holds whole. */
char *sc_finder_mark_copies(const ScFinder *finder, const ScCompileInput *input, const char *output);
/* Lets the later stages read each input's `texts` from the tree. */
void sc_plan_supply_texts(const ScPlan *plan, const ScConfig *config, ScTree *tree);

/* `prepare` commands (prepare.c). On failure, sc_prepare() returns NULL and sets the input's refusal. */
bool sc_finder_prepares_each_entry(const ScFinder *finder); /* its command has `{entry}` */
bool sc_prepare_find_depends(ScFinder *finder, GError **error);
/* `flags` go at the end of the command, and may be NULL. */
GBytes *sc_prepare(const ScFinder *finder, ScCompileInput *input, const GPtrArray *flags);
