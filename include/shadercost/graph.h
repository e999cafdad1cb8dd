/* A shader's data-flow graph, which the estimator and the source rules share.
 *
 * It is SSA, with every call inlined and every local, global and output turned into values. Nothing is optimised:
 * operations are on whole vectors and matrices as the source has them, and dead code stays, marked as such.
 *
 * Control flow is a tree. A block lists values in the order that they run. Three of them, IF, LOOP and SCOPE, are
 * constructs that hold further blocks. Every block ends in EXIT, REPEAT, DISCARD or UNREACHABLE, so an arm of an IF
 * that simply ends has an EXIT whose target is that IF. Other statements become:
 *
 *     for (a; b; c) d      a; LOOP { IF b { EXIT if } else { EXIT loop }; d; c; REPEAT }
 *     break                EXIT loop
 *     continue             EXIT of a SCOPE around d
 *     an early return      EXIT of a SCOPE around the function's body
 *     switch               a SCOPE with one IF for each case
 *
 * A loop that cannot repeat is a SCOPE. A value is used after its loop only through a PHI. After an IF or a SCOPE, a
 * value from inside may be used directly if every way out passes it. sc_graph_dump() shows all this.
 *
 * Lines count in the expanded source, from 1, and are SC_UNKNOWN for SPIR-V input. The graph owns all that it points
 * to.
 */
#pragma once

#include "shadercost/graph_ops.h"
#include "shadercost/source.h"

typedef struct ScType ScType;
typedef struct ScVariable ScVariable;
typedef struct ScValue ScValue;
typedef struct ScBlock ScBlock;
typedef struct ScLoop ScLoop;
typedef struct ScCall ScCall;

typedef enum {
    SC_TYPE_VOID,
    SC_TYPE_SCALAR,
    SC_TYPE_VECTOR,
    SC_TYPE_MATRIX,
    SC_TYPE_ARRAY,
    SC_TYPE_STRUCT,
    SC_TYPE_OPAQUE, /* a sampler, texture or image */
} ScTypeKind;

typedef enum { SC_BASE_NONE, SC_BASE_BOOL, SC_BASE_INT, SC_BASE_UINT, SC_BASE_FLOAT } ScBase;

/* mediump and lowp are both MEDIUM. An explicit 16-bit type is told by ScType.bits; see sc_value_is_16_bit(). */
typedef enum { SC_PRECISION_HIGH, SC_PRECISION_MEDIUM } ScPrecision;

typedef enum { SC_DIM_NONE, SC_DIM_1D, SC_DIM_2D, SC_DIM_3D, SC_DIM_CUBE, SC_DIM_BUFFER, SC_DIM_SUBPASS } ScDimension;

typedef struct {
    const char *name; /* "" if unknown */
    const ScType *type;
    ScPrecision precision;
    int offset; /* bytes; SC_UNKNOWN outside blocks */
} ScMember;

/* Compare types by their members: equal types need not be one pointer. */
struct ScType {
    ScTypeKind kind;
    ScBase base;             /* of the scalars in it, or of a texture's texels; NONE for structs and arrays of them */
    int bits;                /* of those scalars: 8, 16, 32 or 64. A bool has 32 */
    int length;              /* 1 for a scalar; components, columns, elements (0 if unsized) or members */
    int scalars;             /* in all, counting an opaque type as 1 */
    const ScType *element;   /* a vector's scalar, a matrix's column, an array's element */
    const ScMember *members; /* of a struct */
    int stride;              /* bytes between an array's elements in a block, else SC_UNKNOWN */

    ScDimension dimension; /* the rest describe an opaque type. NONE is Vulkan's bare `sampler` */
    bool is_shadow;
    bool is_arrayed;
    bool is_multisampled;
    bool is_storage; /* an image, not a texture */
};

typedef enum {
    /* These become values: they appear as ASSIGN, and outputs also as OUTPUT. */
    SC_VARIABLE_LOCAL,
    SC_VARIABLE_PARAMETER,
    SC_VARIABLE_RESULT, /* what a function returns; named after the function */
    SC_VARIABLE_GLOBAL,
    SC_VARIABLE_OUTPUT,
    /* These stay in memory: they appear as LOAD, STORE and ATOMIC. */
    SC_VARIABLE_INPUT,
    SC_VARIABLE_UNIFORM, /* loose, or in a uniform block */
    SC_VARIABLE_PUSH_CONSTANT,
    SC_VARIABLE_OPAQUE, /* a sampler, texture or image, or an array of them */
    SC_VARIABLE_BUFFER, /* a storage buffer, an atomic counter, or what a buffer reference points to */
    SC_VARIABLE_SHARED,
    SC_VARIABLE_TILE, /* framebuffer fetch (an `inout` output's first value too) and pixel local storage */
} ScVariableKind;

typedef enum {
    SC_BUILTIN_NONE,
    SC_BUILTIN_POSITION,
    SC_BUILTIN_POINT_SIZE,
    SC_BUILTIN_CLIP_DISTANCE, /* and cull distance */
    SC_BUILTIN_VERTEX_INDEX,
    SC_BUILTIN_INSTANCE_INDEX,
    SC_BUILTIN_VIEW_INDEX,
    SC_BUILTIN_FRAG_COORD,
    SC_BUILTIN_POINT_COORD,
    SC_BUILTIN_FRONT_FACING,
    SC_BUILTIN_FRAG_DEPTH,
    SC_BUILTIN_FRAG_STENCIL,
    SC_BUILTIN_SAMPLE_MASK,
    SC_BUILTIN_SAMPLE_ID,     /* and sample position */
    SC_BUILTIN_LAST_DEPTH,    /* a TILE variable: depth or stencil fetch */
    SC_BUILTIN_INVOCATION_ID, /* local, global or within the subgroup */
    SC_BUILTIN_WORKGROUP_ID,
    SC_BUILTIN_DRAW_CONSTANT, /* the same for a whole draw or dispatch, such as gl_NumWorkGroups */
    SC_BUILTIN_OTHER,
} ScBuiltin;

/* A declaration. A function's variables are shared by all its inlined calls. Each member of an interface block
 * (uniform, buffer, in or out) is a variable of its own, and it is the member that values name. */
struct ScVariable {
    int id;           /* its index in ScGraph.variables */
    const char *name; /* as the source has it, such as "gl_FragColor"; "" if unknown */
    ScVariableKind kind;
    const ScType *type;
    ScPrecision precision; /* for a struct, see its members */
    int line;              /* of the declaration; SC_UNKNOWN for built-ins and where a macro hides it */
    const char *function;  /* that declares it; NULL at file scope */
    ScBuiltin builtin;
    const ScVariable *block; /* the interface block that it is a member of, or NULL */
    bool is_block;           /* its name is then the block's, not the instance's */
    const char *instance;    /* of a block that has an instance name; else NULL */
    bool is_loose;           /* a uniform outside any block; it has no offset */
    int offset;              /* bytes into its block, or SC_UNKNOWN */
    int location;            /* of an input or output, or SC_UNKNOWN. Made up where the source gives none */
    bool is_flat;
    bool is_centroid; /* or per sample */
    bool is_invariant;
    bool is_read_only; /* a buffer or image that is declared so */
};

/* One inlined call. */
struct ScCall {
    const char *function;
    const ScCall *caller; /* NULL for the entry point */
    int line;             /* of the call, in the caller */
};

typedef enum {
    SC_CONSTANT,   /* computed from constants alone. sc_value_number() folds the simple cases */
    SC_UNIFORM,    /* the same for every thread that reaches it, though perhaps not in every iteration */
    SC_PER_THREAD, /* by its arguments, or by the branches that choose between them */
} ScUniformity;

/* The arguments of a texture or image operation by role, NULL where absent. Each is also in `args`. */
typedef struct {
    const ScType *type;        /* the opaque type */
    const ScValue *coordinate; /* with the layer and the projective divisor; it may have spare components */
    const ScValue *reference;  /* of a shadow comparison */
    const ScValue *bias;
    const ScValue *lod;
    const ScValue *dx;
    const ScValue *dy;
    const ScValue *offset;
    const ScValue *sample;
    const ScValue *texel; /* what is stored */
    bool is_projective;
} ScTexture;

struct ScValue {
    int id;   /* its index in ScGraph.values */
    int site; /* equal in the inlined copies of one instruction, and in the values that one instruction gives rise to */
    ScOp op;
    const ScType *type;    /* never NULL */
    ScPrecision precision; /* that it is computed at; a constant's is HIGH and means nothing */
    ScUniformity uniformity;
    bool is_live;    /* an output, an effect or a branch that matters depends on it */
    bool is_precise; /* `precise`: not to be fused or reordered */
    int line;
    const ScCall *call;
    const ScBlock *block; /* NULL for CONSTANT and UNDEFINED, which are in no block */

    /* The innermost loop whose iterations can change it, or NULL. Reads of writable memory and effects change in
     * every loop around them. */
    const ScLoop *varies_with;

    int arg_count;
    const ScValue **args;
    int user_count;
    const ScValue **users; /* those that have it as an argument, once for each use */

    /* What is assigned, loaded, stored or sampled. For a phi, the variable that it merges; for an EXTRACT or INSERT
     * with a dynamic index, the variable that is indexed. NULL where there is none. */
    const ScVariable *variable;

    /* CONSTANT: a scalar's or vector's components, with bools as 0 and 1. Larger constants have their parts in `args`.
     * Specialization constants have been given their values. */
    double constant[4];
    /* SWIZZLE: for each component of the result, an index into the components of args[0] followed by args[1]'s. The
     * form with two arguments is how `v.xy = w` is written. */
    uint8_t swizzle[4];
    int path_length; /* LOAD, STORE, ATOMIC: how many of the first arguments are indices */
    int offset;      /* the same: bytes into the block, taking dynamic indices as 0; SC_UNKNOWN outside blocks */
    const ScTexture *texture;

    const ScValue *target;    /* PHI, LOOP_PHI, EXIT, REPEAT: the construct */
    int exit_index;           /* EXIT: its index in target->exits, and so in the arguments of the target's PHIs */
    const ScBlock *body;      /* IF, LOOP, SCOPE */
    const ScBlock *otherwise; /* IF */
    const ScLoop *loop;       /* LOOP */
    int exit_count;           /* IF, LOOP, SCOPE: the EXITs that leave it. Its PHIs come straight after it */
    const ScValue **exits;
};

struct ScBlock {
    const ScValue *owner; /* the construct; NULL for the graph's body */
    const ScLoop *loop;   /* the innermost loop that it is in, or NULL */
    bool is_divergent;    /* some threads may run it, or some part of it, while others do not */
    int count;
    const ScValue **values;
};

/* A loop's body starts with its LOOP_PHIs and ends in its only REPEAT. */
struct ScLoop {
    int id; /* its index in ScGraph.loops */
    const ScValue *value;
    const ScLoop *parent;
    int depth; /* 1 for an outermost loop */

    /* How often the source's loop body runs if nothing but `test` ends it; SC_UNKNOWN unless that is a constant. */
    int trip_count;
    const ScValue *counter; /* the LOOP_PHI that `test` reads, if trip_count is known */
    const ScValue *test;    /* the IF in the body that ends the loop then */
    bool tests_last;        /* do-while: REPEAT runs trip_count - 1 times, not trip_count times */
    bool has_other_exits;   /* a break or return besides `test`, so trip_count is only an upper bound */
    bool is_divergent;      /* threads may leave it in different iterations */
    bool forbids_unrolling; /* [[dont_unroll]] */
};

typedef struct ScGraph {
    ScStage stage;
    ScApi api;
    bool has_precision; /* qualifiers take effect: ESSL, Vulkan GLSL and SPIR-V, but not desktop OpenGL's GLSL */
    bool has_early_fragment_tests;
    int workgroup_size[3];
    /* The source after preprocessing, in its own dialect and with its own line numbers. NULL for SPIR-V. */
    const char *preprocessed;
    const char *digest; /* equal for sources that compile to the same code, whatever their defines */

    const ScBlock *body; /* ends in an EXIT with no target, unless no thread gets that far */
    /* ScValue: the constants, then all others in program order. Arguments come before their users, except for a
     * LOOP_PHI's second. */
    GPtrArray *values;
    GPtrArray *variables;   /* ScVariable, used or not */
    GPtrArray *loops;       /* ScLoop, outer before inner */
    GPtrArray *loop_counts; /* ScLoopCount, for each of `loops` */
    GPtrArray *memory;      /* private */
} ScGraph;

/* Compiles the source in this process and builds its graph. Warnings and adjustments are added to `outcome`.
 * On NULL, `outcome` has the status (error or unsupported), the reason and the compiler's messages. */
ScGraph *sc_graph_build(const ScSource *source, ScResult *outcome);

/* The same in less time, for costing a rewrite of a source that is within the front end's limits. The graph has no
 * `digest`. It may lack the lines of declarations, `preprocessed` may be empty, and `outcome` may lack warnings. */
ScGraph *sc_graph_build_briefly(const ScSource *source, ScResult *outcome);

/* For listing SPIR-V that has no debug information: its lines are those of the disassembly. NULL for other sources. */
ScGraph *sc_graph_build_by_instruction(const ScSource *source);

/* The releases of glslang and SPIRV-Tools that this process runs. As shared libraries they can change under one build.
 * The caller frees it. */
char *sc_front_end_version(void);

/* A translated language as the SPIR-V that malioc takes; or NULL, with `outcome` refused. */
ScSource *sc_source_translate(const ScSource *source, ScResult *outcome);

void sc_graph_free(ScGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScGraph, sc_graph_free)

/* The graph as indented text, one value to a line. The caller frees it. */
char *sc_graph_dump(const ScGraph *graph);

/* The type of a component, column, element or member. */
const ScType *sc_type_part(const ScType *type, int index);

/* The variable's block if it has one, else itself. A path through a buffer reference starts with the address. */
const ScVariable *sc_variable_root(const ScVariable *variable);

/* The value behind any ASSIGNs. */
const ScValue *sc_value_origin(const ScValue *value);

/* Whether the value is a scalar that simple arithmetic on constants gives; if so, sets `number`. */
bool sc_value_number(const ScValue *value, double *number);

/* mediump, lowp, or a type of 16 bits or fewer. */
bool sc_value_is_16_bit(const ScValue *value);

/* Whether `loop` is `inner` or encloses it. `inner` may be NULL. */
bool sc_loop_contains(const ScLoop *loop, const ScLoop *inner);

/* Whether the value is the same in every iteration of the loop. */
bool sc_loop_is_invariant(const ScLoop *loop, const ScValue *value);

/* Whether the block ends in a `break` or a `return` that leaves its loop. */
bool sc_block_leaves_loop(const ScBlock *block);

/* The loop in each of whose trips the value may be computed anew, or NULL. Work on a way out of a loop is done once. */
const ScLoop *sc_value_repeats_with(const ScValue *value);

/* One component of an SC_CLASS_MATH operation on constants, wrapped or rounded to `type`, which is the result's.
 * False if the operation is not one that is folded, or has no defined result. */
bool sc_op_fold(ScOp op, const ScType *type, const double *args, double *result);
