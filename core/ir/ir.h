// The one intermediate representation. It is structured: blocks nest, and there is no goto.
//
//   lowered  generic calls and variables. The interpreter runs it.
//   typed    SSA. Calls are resolved, and inlined down to primitive operations.
//   flat     typed IR in which every value is one number or pointer (a leaf, in layout.h), with
//            explicit loads and stores. Kernels add counted loops and vectors. Back ends read it.
//
// Every block ends in exactly one terminator, and a value is visible in the rest of its block and
// in the blocks nested there. IF, BLOCK, LOOP, FOR and TRY are labels: a LEAVE anywhere inside
// one ends it, and gives it its `results`. In lowered IR a label has one result and no parameter
// (but for the handler of a TRY), and LEAVE and RETURN have one operand.
#pragma once

#include "core/ir/array_operation.h"
#include "core/ir/primitives.h"
#include "core/object/call_chain.h"

// clang-format off
#define IR_OPS(X) /* id, name, effects */                                                          \
    /* Values that stand in no block. */                                                           \
    X(CONSTANT, "constant", PURE)   /* constant; in flat IR, a pointer if its type is Any */       \
    X(UNDEFINED, "undefined", PURE) /* any value of its type */                                    \
    X(PARAMETER, "parameter", PURE) /* of a block. A pointer to `index` readable bytes, if not 0 */                                               \
    X(RESULT, "result", PURE)       /* of `owner` */                                               \
    /* Structure. */                                                                               \
    X(IF, "if", PURE)       /* condition; two blocks */                                            \
    X(BLOCK, "block", PURE) /* one block */                                                        \
    X(LOOP, "loop", PURE)   /* first values of its block's parameters; REPEAT runs it again */     \
    X(FOR, "for", PURE)     /* start, stop, then as LOOP. Parameter 0 goes from start by `step` */ \
                            /* while below stop. The results are the other parameters at the    */ \
                            /* end. Its block ends in its only REPEAT, and no LEAVE targets it  */ \
    X(TRY, "try", ANYTHING) /* body, and a handler whose parameter is the exception */             \
    /* Terminators. */                                                                             \
    X(LEAVE, "leave", PURE)   /* results of `target` */                                            \
    X(REPEAT, "repeat", PURE) /* next parameters of `target` */                                    \
    X(RETURN, "return", PURE)                                                                      \
    X(UNREACHABLE, "unreachable", PURE) /* what came before has raised */                          \
    /* Lowered. Typed IR keeps copies for a handler with GET and SET. */                                                                              \
    X(GET, "get", THROWS)       /* variable `index`; raises if it is unset */                      \
    X(SET, "set", WRITES)       /* value */                                                        \
    X(UNSET, "unset", WRITES)   /* each variable of a scope, whenever the scope is entered */      \
    X(IS_SET, "isset", PURE)                                                                       \
    X(HAS_STATIC, "has_static", PURE) /* whether dispatch decided static parameter `index` */ \
    X(STATIC, "static", THROWS) /* static parameter `index` */                                     \
    /* Lowered and typed. */                                                                       \
    X(GLOBAL, "global", READS | THROWS)            /* binding */                                   \
    X(SET_GLOBAL, "set_global", WRITES | THROWS)   /* value; binding */                            \
    X(CALL, "call", ANYTHING)                      /* callee, arguments...: dispatches as it runs */\
    /* Typed. */                                                                                   \
    X(NEW, "new", PURE)               /* fields... */                                              \
    X(FIELD, "field", PURE)           /* object; field `index`. Reads if the object is mutable */  \
    X(SET_FIELD, "set_field", WRITES) /* object, value; field `index` */                           \
    X(ISA, "isa", PURE)               /* value; `tested` */                                        \
    X(CONVERT, "convert", PURE)       /* value: the same value, held as another type */            \
    X(ELEMENT, "element", READS)      /* array, string or lanes, index from 0 */                                \
    X(SET_ELEMENT, "set_element", WRITES) /* array, index from 0, value */                         \
    X(LANES, "lanes", READS | WRITES) /* of a reduction, and a number to fill them with. With  */ \
                                      /* none, gives their total by the Gathering `index` */ \
    X(EXTENT, "extent", READS)        /* array: its length if `index` is 0, else that dimension */ \
    X(ADDRESS, "address", READS)      /* array: the pointer at offset `index`, as a UInt64. */     \
                                      /* Lanes: the first's. In flat IR, a pointer: itself, as an Int */ \
    X(ARRAY, "array", ANYTHING)       /* as a call of its builtin; array_operation */              \
    X(BARRIER, "barrier", ANYTHING)   /* `index` is one of barrier.h */                            \
    /* Typed and flat. */                                                                          \
    X(PRIMITIVE, "primitive", PURE) /* operands...; primitive */                                   \
    X(SELECT, "select", PURE)       /* condition, then, else */                                    \
    X(SAME, "same", PURE)           /* two objects: whether they are at one address */             \
    X(OPAQUE, "opaque", PURE)       /* value: the same, with its derivation hidden from LLVM */    \
    X(STACK, "stack", PURE)         /* `index` words in the frame; in typed IR, an object */       \
    X(INVOKE, "invoke", ANYTHING)   /* arguments...; instance. In flat IR, it has `results` */     \
    X(POLL, "poll", READS | THROWS) /* raises on an interrupt or a full stack. With an operand, */ \
                                    /* it returns that status instead                           */ \
    /* Flat. */                                                                                    \
    X(LOAD, "load", READS)          /* pointer, index, [mask]; access */                           \
    X(STORE, "store", WRITES)       /* pointer, index, value, [mask]; access */                    \
    X(FOREIGN, "foreign", ANYTHING) /* arguments...; foreign. Its type is NULL if it is void */    \
    X(CHECK, "check", THROWS)       /* failed, status: a kernel returns the status if `failed` */  \
    /* Vectors. An index of one lane in a LOAD or STORE of several means consecutive elements. */  \
    X(SPLAT, "splat", PURE) /* value, in every lane */                                             \
    X(RAMP, "ramp", PURE)   /* first, step: first, first + step */                                  \
    X(ANY, "any", PURE)     /* mask: whether a lane is true */                                     \
    X(GATHER, "gather", PURE) /* a vector: its lanes as one value, by the Gathering `index` */     \
    X(PACK, "pack", PURE)   /* masks...: a UInt64 whose bit k is lane k of them all */             \
    X(UNPACK, "unpack", PURE) /* a UInt64: the mask whose lane k is its bit k */
// clang-format on

#define AS_IR_OP(id, ...) IR_##id,
typedef enum { IR_OPS(AS_IR_OP) } IrOp;

typedef enum {
    GATHER_SUM, // floats go by halves, as reduce_order.jl says; so too in a product
    GATHER_PRODUCT,
    GATHER_AND,
    GATHER_OR,
    GATHER_XOR,
    GATHER_MINIMUM,
    GATHER_MAXIMUM,
} Gathering;

enum { LANES_OFFSET = 64 }; // in their object, so that no vector of them spans two cache lines
enum { SUM_LANES = 32 };    // the accumulators of a float sum; see reduce_order.jl

// Separate flags, since each forbids different moves.
typedef enum {
    EFFECT_THROWS = 1 << 0,
    EFFECT_READS = 1 << 1, // mutable memory
    EFFECT_WRITES = 1 << 2,
    EFFECT_ALLOCATES = 1 << 3,
} Effect;

// Memory in different regions never overlaps, except that an operand is some array's elements.
typedef enum {
    REGION_IMMUTABLE, // written once, when the object is made
    REGION_HEADER,    // an array's size and the address of its data
    REGION_FIELD,
    REGION_ELEMENT,
    REGION_OPERAND, // through a pointer that a kernel was given
    REGION_PRIVATE, // arguments for the runtime, a kernel's progress, the lanes of a `@simd` sum
} MemoryRegion;

// One leaf of element `index` of the memory at a pointer.
typedef struct {
    size_t stride, offset; // in bytes
    Type *element;         // with `leaf`, what the offset means; NULL in an object's header
    size_t leaf;
    MemoryRegion region;
    const char *subscript; // of an operand, as the user would write it: "i, 1"
} Access;

typedef struct {
    const char *name; // a C identifier
    void (*address)(void);
    unsigned effects;
    bool keeps_call_link; // it adds its own link to the chain of calls
} Foreign;

typedef struct Instruction Instruction;
typedef LIST(Instruction *) InstructionList;

typedef struct {
    InstructionList parameters, instructions;
} Block;

struct Instruction {
    IrOp op;
    uint32_t id;    // unique in its function, from 0; none in a constant
    Type *type;     // NULL in lowered IR, and where there is no value
    unsigned lanes; // 0 for a scalar
    const Origin *origin;
    Name name; // the user's word for the value, or NULL
    InstructionList operands, results;
    Block *blocks[2];
    union {
        Value *constant;
        Instruction *owner, *target;
        size_t index;
        Binding *binding;
        Primitive primitive;
        Type *tested;
        Instance *instance;
        const ArrayOperation *array_operation;
        const Access *access;
        const Foreign *foreign;
        int64_t step;
        bool checks_stack;    // of a POLL
        struct {              // of a CALL
            Value *site;      // given to the Broadcasted that the call returns; see site.h
            Binding *through; // a function that is given the callee and its arguments, or NULL
            // Called in place of the callee unless a command looks on, or NULL.
            Binding *shortcut;
            // A call whose value is a dot that has been put off, and that may have to run before
            // this one. That value is replaced by `before_keyword(value, callee, arguments...)`.
            const Instruction *deferred;
            Instance *cached;  // the interpreter's last dispatch here
            bool is_loop_step; // the `iterate` of a `for`, which only takes the result apart
        };
        struct {                 // of a LOOP
            struct HotLoop *hot; // in lowered IR
            bool tests_types;    // in flat IR: a load in it may rest on a test of a pointer's type
            bool is_threaded;    // it stands under `Threads.@threads`, and there are threads
        };
    };
};

typedef enum { IR_LOWERED, IR_TYPED, IR_FLAT } IrLevel;

struct IrFunction {
    Name name;
    IrLevel level;
    bool is_kernel;          // its loops are scheduled already
    bool is_element;         // of a broadcast, whose listing shows its calls as they are
    bool has_accumulators;   // behind its first parameter, which nothing else reaches
    unsigned register_lanes; // a wider vector stands for several of these; 0 if there is none
    Block *body;             // its parameters are the function's, with the callee first in a method
    uint32_t id_count;
    NameList variables;                  // a temporary's name is NULL
    TypeList result_types;               // one in typed IR, and the leaves in flat IR
    const struct Slots *live;            // of lowered IR, once it has been swept; see liveness.h
    LIST(const IrFunction *) try_bodies; // of flat IR, which runs each as a function of its own
    Instance *instance;                  // what typed or flat IR was inferred for, or NULL
};

// Appends instructions to `block`, giving each `origin`.
typedef struct {
    IrFunction *function;
    Block *block;
    const Origin *origin;
} Builder;

IrFunction *ir_function_new(Name name, IrLevel level);
Instruction *ir_constant(Value *value);
Instruction *ir_undefined(Type *type);
// A constant of flat IR: the address of an object or, with a name, of a C structure.
Instruction *ir_pointer(const void *address, const char *name);
Instruction *ir_int(int64_t number);
Instruction *ir_bool(bool truth);
Instruction *ir_emit(Builder *builder, IrOp op, Type *type, Instruction *const *operands,
                     size_t count);
#define EMIT(builder, op, type, ...)                                                               \
    ir_emit(builder, op, type, (Instruction *[]){__VA_ARGS__},                                     \
            sizeof((Instruction *[]){__VA_ARGS__}) / sizeof(Instruction *))
// These fold constants and identities, so they may emit nothing.
Instruction *ir_emit_primitive(Builder *builder, Primitive primitive, Type *result,
                               Instruction *const *operands);
// An operation of one or two operands, whose result type follows from theirs.
Instruction *ir_emit_operation(Builder *builder, Primitive primitive, Instruction *left,
                               Instruction *right);
Instruction *ir_emit_select(Builder *builder, Instruction *condition, Instruction *then,
                            Instruction *otherwise);
// Emits a label with its empty blocks.
Instruction *ir_emit_label(Builder *builder, IrOp op, Instruction *const *operands, size_t count);
// Emits a LEAVE or a REPEAT.
Instruction *ir_emit_jump(Builder *builder, IrOp op, Instruction *target,
                          Instruction *const *operands, size_t count);
Instruction *ir_add_parameter(Builder *builder, Block *block, Type *type, Name name);
Instruction *ir_add_result(Builder *builder, Instruction *owner, Type *type);

// Emits a copy with other operands, new results and empty blocks.
Instruction *ir_emit_copy(Builder *builder, const Instruction *original, InstructionList operands);
// `copies` maps originals to what stands for them, and these add to it. The rest stand for
// themselves.
Instruction *ir_mapped(const Map *copies, Instruction *value);
Instruction *ir_copy_deep(Builder *builder, const Instruction *original, Map *copies);
// Copies all of a block but its terminator, and returns what that would carry.
InstructionList ir_copy_body(Builder *builder, const Block *block, Map *copies);
IrFunction *ir_copy_function(const IrFunction *function);

const char *ir_op_name(IrOp op);
// Whether it is a CONSTANT or UNDEFINED, which has no id.
static inline bool ir_is_literal(const Instruction *value) { return value->op <= IR_UNDEFINED; }
bool ir_is_bool(const Instruction *value, bool truth);
// The same instruction, or equal constants. Either may be NULL.
bool ir_same_value(const Instruction *left, const Instruction *right);
// The position from which the block can only raise, or its length.
size_t ir_doomed_from(const Block *block);
bool ir_is_terminator(const Instruction *instruction);
bool ir_is_terminated(const Block *block);
// The instruction's own effects, without those of its blocks.
unsigned ir_effects(const Instruction *instruction);
unsigned ir_block_effects(const Block *block);
// Calls `visit` on each instruction in order, before those in its blocks.
void ir_walk(const Block *block, void (*visit)(Instruction *instruction, void *context),
             void *context);
