/* shadercost.yml. Paths in it are kept as written, relative to `folder`. */
#pragma once

#include "shadercost/gate.h"
#include "shadercost/notify.h"
#include "shadercost/target.h"

#define SC_CONFIG_NAME "shadercost.yml"
#define SC_MAX_PERMUTATIONS 100000 /* of one shader */

typedef enum { SC_USE_AUTO, SC_USE_MALIOC, SC_USE_ESTIMATE } ScCompilerChoice;
extern const char *const sc_compiler_choice_words[];

/* Permutations to leave out: those that have all of these values. */
typedef struct {
    GPtrArray *values; /* ScEntry */
} ScExclusion;
SC_DECLARE_RECORD(ScExclusion)

/* A set of defines that ships. A null value leaves its macro undefined. */
typedef struct {
    GPtrArray *values; /* ScEntry */
} ScDefineSet;
SC_DECLARE_RECORD(ScDefineSet)

/* A command that turns a file into a shader. */
typedef struct {
    GPtrArray *command;
    GPtrArray *depends; /* globs, from the config's folder, of the other files that it reads */
} ScPrepare;
SC_DECLARE_RECORD(ScPrepare)

/* Stages that are linked together, by their paths from the group's root. */
typedef struct {
    GPtrArray *files;
} ScLinkedFiles;
SC_DECLARE_RECORD(ScLinkedFiles)

/* One entry of `shaders`. Every list of ScEntry is a YAML mapping. */
typedef struct {
    char *root;
    char *preset; /* its settings have been merged into these */
    GPtrArray *include;
    GPtrArray *exclude;
    ScApi api;
    ScStage stage;
    GPtrArray *stages;       /* ScEntry: extension or glob -> stage */
    GPtrArray *stage_macros; /* ScEntry: stage -> the macro that selects it, for several stages in one file */
    GPtrArray *include_dirs;
    GPtrArray *prelude;
    char *default_version;
    char *opencl_version;
    GPtrArray *entry_points;
    GPtrArray *spec_constants;       /* ScEntry: id -> a value, or several to sweep */
    GPtrArray *named_constants;      /* ids that a permutation names although they have one value */
    GPtrArray *defines;              /* ScEntry */
    GPtrArray *permutations;         /* ScEntry */
    GPtrArray *variants;             /* ScDefineSet */
    GPtrArray *exclude_permutations; /* ScExclusion */
    GPtrArray *assume;               /* ScEntry: name -> a typical value, or a range */
    GPtrArray *programs;             /* ScLinkedFiles */
    ScPrepare *prepare;
    GPtrArray *overridden;       /* ScEntry: the defines and permutation axes that -D has replaced */
    GPtrArray *other_variants;   /* ScDefineSet: those that -D has left out */
    GPtrArray *pinned_constants; /* ScEntry: the swept constants that -S has replaced */
} ScShaderSet;
SC_DECLARE_RECORD(ScShaderSet)

typedef struct {
    int version;
    ScCompilerChoice compiler;
    char *malioc;
    GPtrArray *targets; /* ScTarget */
    char *workload;     /* for each target that has none of its own */
    char *resolution;   /* likewise */
    GPtrArray *shaders; /* ScShaderSet */
    GPtrArray *rules;
    GPtrArray *counters;  /* files that extend the table of capture counters */
    ScGateSettings *gate; /* never NULL */
    GPtrArray *notify;    /* ScNotify */
    char *history;
    char *cache_dir;
    int cache_mb;
    int jobs;
    double timeout;

    char *path;   /* absolute; NULL when there is no config file */
    char *folder; /* absolute */
    char *flags;  /* those that another command needs to see the same sources, quoted for a shell; or NULL */
} ScConfig;
SC_DECLARE_RECORD(ScConfig)

/* The settings of a run with no config file, in the working folder. */
ScConfig *sc_config_default(void);

/* `path` names the file in messages, and gives the config its folder. */
ScConfig *sc_config_parse(GBytes *bytes, const char *path, GError **error);

/* The ScEntry of this name, or NULL. */
ScEntry *sc_entry_find(const GPtrArray *entries, const char *name);

/* How a permutation names the value of a specialization constant: this, its id, "=" and the value. */
#define SC_CONSTANT_LABEL "constant_id"

/* A path from the config, made absolute. */
char *sc_config_resolve(const ScConfig *config, const char *path);

/* A copy in which what -D has replaced is a permutation again; or, if it has replaced nothing, the config itself. */
ScConfig *sc_config_with_all_permutations(const ScConfig *config);

const ScTarget *sc_config_target(const ScConfig *config, const char *core);

/* Gives the target what the config says of all targets, where it has nothing of its own. */
void sc_config_fill_target(const ScConfig *config, ScTarget *target);

/* Adds a target with no settings of its own, unless the config has that core. */
void sc_config_add_target(ScConfig *config, const char *core);

/* These settings, or their defaults. */
double sc_config_timeout(const ScConfig *config);
guint sc_config_jobs(const ScConfig *config);
char *sc_config_cache_folder(const ScConfig *config);

/* The jobs, but no more than there are processors: for work that never waits. */
guint sc_config_threads(const ScConfig *config);
