/* The operations of a data-flow graph. Whether one is float, signed or unsigned follows from its arguments' types. */
#pragma once

/* X(NAME, "name in dumps", class). Arguments are in GLSL's order unless a comment gives them. */
#define SC_OPS(X)                                                                                                      \
    X(CONSTANT, "const", DATA)      /* see ScValue.constant */                                                         \
    X(UNDEFINED, "undef", DATA)     /* a variable that nothing has written yet */                                      \
    X(ASSIGN, "assign", DATA)       /* (x): x, stored in `variable` (or a part of it), at that variable's precision */ \
    X(PHI, "phi", DATA)             /* after the construct `target`: args[i] if control came by target->exits[i] */    \
    X(LOOP_PHI, "loop_phi", DATA)   /* at the top of the loop `target`: (on entry, from the last iteration) */         \
    X(CONSTRUCT, "construct", DATA) /* (parts...). A vector's parts are scalars and vectors; a matrix's are columns */ \
    X(EXTRACT, "extract", DATA)     /* (whole, index): a component, column, element or member */                       \
    X(INSERT, "insert", DATA)       /* (whole, index, part): `whole` with that part replaced */                        \
    X(SWIZZLE, "swizzle", DATA)     /* (a) or (a, b): see ScValue.swizzle */                                           \
    X(TRANSPOSE, "transpose", DATA)                                                                                    \
    X(COMBINE, "combine", DATA) /* (texture, sampler): Vulkan's sampler2D(t, s) */                                     \
    /* Component by component. Only MUL mixes shapes: (vector or matrix, scalar). */                                   \
    X(NEGATE, "neg", MATH)                                                                                             \
    X(ADD, "add", MATH)                                                                                                \
    X(SUB, "sub", MATH)                                                                                                \
    X(MUL, "mul", MATH)                                                                                                \
    X(DIV, "div", MATH)                                                                                                \
    X(MOD, "mod", MATH)                                                                                                \
    X(FMA, "fma", MATH)                                                                                                \
    X(ABS, "abs", MATH)                                                                                                \
    X(SIGN, "sign", MATH)                                                                                              \
    X(FLOOR, "floor", MATH)                                                                                            \
    X(CEIL, "ceil", MATH)                                                                                              \
    X(ROUND, "round", MATH)                                                                                            \
    X(TRUNC, "trunc", MATH)                                                                                            \
    X(FRACT, "fract", MATH)                                                                                            \
    X(MIN, "min", MATH)                                                                                                \
    X(MAX, "max", MATH)                                                                                                \
    X(CLAMP, "clamp", MATH)                                                                                            \
    X(MIX, "mix", MATH)                                                                                                \
    X(STEP, "step", MATH)                                                                                              \
    X(SMOOTHSTEP, "smoothstep", MATH)                                                                                  \
    X(RADIANS, "radians", MATH)                                                                                        \
    X(DEGREES, "degrees", MATH)                                                                                        \
    X(SIN, "sin", MATH)                                                                                                \
    X(COS, "cos", MATH)                                                                                                \
    X(TAN, "tan", MATH)                                                                                                \
    X(ASIN, "asin", MATH)                                                                                              \
    X(ACOS, "acos", MATH)                                                                                              \
    X(ATAN, "atan", MATH)                                                                                              \
    X(ATAN2, "atan2", MATH)                                                                                            \
    X(SINH, "sinh", MATH)                                                                                              \
    X(COSH, "cosh", MATH)                                                                                              \
    X(TANH, "tanh", MATH)                                                                                              \
    X(ASINH, "asinh", MATH)                                                                                            \
    X(ACOSH, "acosh", MATH)                                                                                            \
    X(ATANH, "atanh", MATH)                                                                                            \
    X(POW, "pow", MATH)                                                                                                \
    X(EXP, "exp", MATH)                                                                                                \
    X(LOG, "log", MATH)                                                                                                \
    X(EXP2, "exp2", MATH)                                                                                              \
    X(LOG2, "log2", MATH)                                                                                              \
    X(SQRT, "sqrt", MATH)                                                                                              \
    X(INVERSE_SQRT, "inversesqrt", MATH)                                                                               \
    X(LDEXP, "ldexp", MATH)                                                                                            \
    X(MANTISSA, "mantissa", MATH) /* frexp()'s result */                                                               \
    X(EXPONENT, "exponent", MATH) /* frexp()'s second result */                                                        \
    X(CONVERT, "convert", MATH)   /* by value, to this type */                                                         \
    X(SELECT, "select", MATH)     /* (condition, if true, if false); the condition may be one bool for all */          \
    X(EQUAL, "eq", MATH)                                                                                               \
    X(NOT_EQUAL, "ne", MATH)                                                                                           \
    X(LESS, "lt", MATH)                                                                                                \
    X(LESS_EQUAL, "le", MATH)                                                                                          \
    X(GREATER, "gt", MATH)                                                                                             \
    X(GREATER_EQUAL, "ge", MATH)                                                                                       \
    X(IS_NAN, "isnan", MATH)                                                                                           \
    X(IS_INF, "isinf", MATH)                                                                                           \
    X(NOT, "not", MATH) /* NOT, AND, OR and XOR are logical on bools and bitwise on integers */                        \
    X(AND, "and", MATH)                                                                                                \
    X(OR, "or", MATH)                                                                                                  \
    X(XOR, "xor", MATH)                                                                                                \
    X(SHIFT_LEFT, "shl", MATH)                                                                                         \
    X(SHIFT_RIGHT, "shr", MATH)                                                                                        \
    X(MUL_HIGH, "mul_high", MATH) /* the upper half of an integer product */                                           \
    X(BIT_COUNT, "bit_count", MATH)                                                                                    \
    X(BIT_REVERSE, "bit_reverse", MATH)                                                                                \
    X(FIND_LSB, "find_lsb", MATH)                                                                                      \
    X(FIND_MSB, "find_msb", MATH)                                                                                      \
    /* Across components. */                                                                                           \
    X(BIT_EXTRACT, "bit_extract", VECTOR) /* (value, scalar offset, scalar count) */                                   \
    X(BIT_INSERT, "bit_insert", VECTOR)   /* (base, insert, scalar offset, scalar count) */                            \
    X(BITCAST, "bitcast", VECTOR)         /* also between int and uint */                                              \
    X(PACK_HALF, "pack_half", VECTOR)                                                                                  \
    X(UNPACK_HALF, "unpack_half", VECTOR)                                                                              \
    X(PACK_NORM, "pack_norm", VECTOR)                                                                                  \
    X(UNPACK_NORM, "unpack_norm", VECTOR)                                                                              \
    X(ANY, "any", VECTOR)                                                                                              \
    X(ALL, "all", VECTOR)                                                                                              \
    X(DOT, "dot", VECTOR)                                                                                              \
    X(CROSS, "cross", VECTOR)                                                                                          \
    X(LENGTH, "length", VECTOR)                                                                                        \
    X(DISTANCE, "distance", VECTOR)                                                                                    \
    X(NORMALIZE, "normalize", VECTOR)                                                                                  \
    X(FACE_FORWARD, "faceforward", VECTOR)                                                                             \
    X(REFLECT, "reflect", VECTOR)                                                                                      \
    X(REFRACT, "refract", VECTOR)                                                                                      \
    X(MATRIX_MUL, "matmul", VECTOR) /* (matrix, vector), (vector, matrix) or (matrix, matrix) */                       \
    X(OUTER_PRODUCT, "outer", VECTOR)                                                                                  \
    X(DETERMINANT, "determinant", VECTOR)                                                                              \
    X(INVERSE, "inverse", VECTOR)                                                                                      \
    /* Across threads. */                                                                                              \
    X(DFDX, "dfdx", THREADS)                                                                                           \
    X(DFDY, "dfdy", THREADS)                                                                                           \
    X(FWIDTH, "fwidth", THREADS)                                                                                       \
    X(SUBGROUP, "subgroup", THREADS)               /* (operands...): a vote, ballot, broadcast or shuffle */           \
    X(SUBGROUP_REDUCE, "subgroup_reduce", THREADS) /* (x): a sum, product, minimum or scan */                          \
    /* These have a `variable`. "path..." is the indices from sc_variable_root(variable) to the part that is meant. */ \
    X(LOAD, "load", READ)               /* (path...): of an input, uniform, buffer, tile, shared memory or sampler */  \
    X(INTERPOLATE, "interpolate", READ) /* (the LOAD of an input[, sample or offset]): interpolateAt*() */             \
    X(ARRAY_LENGTH, "array_length", READ)                                                                              \
    X(OUTPUT, "output", WRITE) /* (x): an output's final value. These end the graph's body, one for each written */    \
    X(STORE, "store", WRITE)   /* (path..., x) */                                                                      \
    X(ATOMIC, "atomic", WRITE) /* (path..., operands...): see ScValue.path_length */                                   \
    /* These have a `variable` and a `texture`, which names their arguments. args[0] is the sampler or image. */       \
    X(SAMPLE, "sample", TEXTURE)                                                                                       \
    X(FETCH, "fetch", TEXTURE)                                                                                         \
    X(GATHER, "gather", TEXTURE)                                                                                       \
    X(QUERY_SIZE, "query_size", TEXTURE) /* also of levels and samples */                                              \
    X(QUERY_LOD, "query_lod", TEXTURE)                                                                                 \
    X(IMAGE_LOAD, "image_load", TEXTURE) /* also subpassLoad(), whose dimension is SC_DIM_SUBPASS */                   \
    X(IMAGE_STORE, "image_store", WRITE)                                                                               \
    X(IMAGE_ATOMIC, "image_atomic", WRITE)                                                                             \
    X(BARRIER, "barrier", WRITE)                                                                                       \
    X(MEMORY_BARRIER, "memory_barrier", WRITE)                                                                         \
    X(DEMOTE, "demote", WRITE) /* a discard after which the thread runs on as a helper */                              \
    /* Constructs. */                                                                                                  \
    X(IF, "if", CONTROL)       /* (condition): runs `body` or `otherwise` */                                           \
    X(LOOP, "loop", CONTROL)   /* runs `body`; see ScLoop */                                                           \
    X(SCOPE, "scope", CONTROL) /* runs `body` once. It exists so that an EXIT can skip the rest of it */               \
    /* The ends of blocks. */                                                                                          \
    X(EXIT, "exit", CONTROL)               /* goes on after `target`, which is any construct around it */              \
    X(REPEAT, "repeat", CONTROL)           /* goes to the top of the loop `target` */                                  \
    X(DISCARD, "discard", CONTROL)         /* ends the thread */                                                       \
    X(UNREACHABLE, "unreachable", CONTROL) /* such as after an IF whose arms both go elsewhere */

#define SC_OP_ENUMERATOR(name, text, class) SC_OP_##name,
typedef enum { SC_OPS(SC_OP_ENUMERATOR) SC_OP_COUNT } ScOp;

typedef enum {
    SC_CLASS_DATA,    /* names, moves or regroups values */
    SC_CLASS_MATH,    /* pure, and each component of the result depends on that component of the arguments */
    SC_CLASS_VECTOR,  /* pure, across components */
    SC_CLASS_THREADS, /* reads other threads' values */
    SC_CLASS_READ,
    SC_CLASS_TEXTURE,
    SC_CLASS_WRITE, /* has an effect, so it is live whether or not its result is used */
    SC_CLASS_CONTROL,
} ScOpClass;

const char *sc_op_name(ScOp op);
ScOpClass sc_op_class(ScOp op);
