// A `try` runs in C, which keeps `setjmp` away from LLVM's registers. Code that can only raise is
// most of a method's length, and seldom runs.
#include "core/infer/pieces.h"

#include "core/interpret/compiler.h"
#include "core/ir/leaves.h"
#include "core/ir/passes.h"
#include "core/object/error.h"

static void run_compiler(void *context) {
    Piece *piece = context;
    verify_after(piece->code, "outlining");
    piece->entry = compile_function(piece->code);
}

void compile_piece(Piece *piece) {
    if (!piece->entry) run_uninterrupted(run_compiler, piece);
}

int64_t run_piece(Piece *piece, void *words) {
    compile_piece(piece);
    uint64_t word = (uintptr_t)words;
    piece->entry(&word, NULL);
    return (int64_t)word;
}

typedef struct {
    Piece body, handler;
} Attempt;

static int64_t run_attempt(Attempt *attempt, uint64_t *words) {
    compile_piece(&attempt->body);
    Handler handler;
    if (TRY(&handler)) {
        int64_t exit = run_piece(&attempt->body, words);
        handler_pop(&handler);
        return exit;
    }
    handled_error = duplicate(&current_error, sizeof current_error);
    words[0] = (uintptr_t)current_error.exception;
    int64_t exit = run_piece(&attempt->handler, words);
    handled_error = handler.handled_error;
    return exit;
}

static void raise_in_piece(Piece *piece, uint64_t *words) { run_piece(piece, words); }

typedef struct {
    IrFunction *function;
    Instruction *words; // one STACK serves all its pieces
} Splitter;

static void emit_call(Splitter *splitter, Builder *builder, const Outline *outline,
                      const Foreign *runner, const void *pieces) {
    Instruction *words = splitter->words;
    if (outline_words(outline) > words->index) words->index = outline_words(outline);
    emit_outline_inputs(builder, outline, words);
    Type *result = runner->address == (void (*)(void))run_attempt ? types.int64 : NULL;
    Instruction *exit = emit_foreign(builder, runner, result,
                                     (Instruction *[]){ir_pointer(pieces, "piece"), words}, 2);
    emit_outline_exits(builder, outline, words, exit);
}

static void split_try(Splitter *splitter, Instruction *label) {
    const Block *body = label->blocks[0], *handler = label->blocks[1];
    Outline outline = {0};
    Attempt *attempt = NEW_ARRAY(Attempt, 1);
    attempt->handler.code = outline_code(&outline, splitter->function, handler->instructions,
                                         handler->parameters.items[0]);
    attempt->body.code = outline_code(&outline, splitter->function, body->instructions, NULL);
    split_off_pieces(attempt->handler.code);
    split_off_pieces(attempt->body.code);
    PUSH(splitter->function->try_bodies, attempt->body.code);
    label->op = IR_BLOCK;
    label->blocks[0] = NEW_ARRAY(Block, 1);
    label->blocks[1] = NULL;
    emit_call(splitter, &(Builder){splitter->function, label->blocks[0], label->origin}, &outline,
              PIECE_RUNNER(run_attempt), attempt);
}

Piece *cut_piece(Outline *outline, const IrFunction *host, Block *block, size_t from) {
    size_t length = block->instructions.count - from;
    InstructionList code = {block->instructions.items + from, length, length};
    block->instructions.count = from;
    return NEW(Piece, outline_code(outline, host, code, NULL), NULL);
}

static void split_doomed(Splitter *splitter, Block *block, size_t from) {
    Builder builder = {splitter->function, block, LAST(block->instructions)->origin};
    Outline outline = {0};
    Piece *piece = cut_piece(&outline, splitter->function, block, from);
    emit_call(splitter, &builder, &outline, PIECE_RUNNER(raise_in_piece), piece);
}

static bool is_straight(const Block *block, size_t from) {
    for (size_t i = from; i < block->instructions.count; i++)
        if (block->instructions.items[i]->blocks[0]) return false;
    return true;
}

static void split_block(Splitter *splitter, Block *block) {
    enum { SHORTEST_PIECE = 8 };
    EACH (label, block->instructions) {
        if (label->op == IR_TRY) split_try(splitter, label);
        else
            for (size_t k = 0; k < 2 && label->blocks[k]; k++)
                split_block(splitter, label->blocks[k]);
    }
    size_t from = ir_doomed_from(block);
    while (!is_straight(block, from)) from++;
    if (block->instructions.count - from >= SHORTEST_PIECE) split_doomed(splitter, block, from);
}

void split_off_pieces(IrFunction *function) {
    Block start = {0};
    Splitter splitter = {function,
                         ir_emit(&(Builder){function, &start, NULL}, IR_STACK, types.any, NULL, 0)};
    split_block(&splitter, function->body);
    if (!splitter.words->index) return;
    EACH (instruction, function->body->instructions) PUSH(start.instructions, instruction);
    function->body->instructions = start.instructions;
}
