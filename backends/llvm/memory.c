// Loads and stores: of one leaf, of consecutive lanes, and of scattered ones.
#include "backends/llvm/emitter.h"
#include "core/platform/vector_units.h"

typedef struct {
    const Emitter *emitter;
    const Instruction *instruction;
    const Type *leaf; // as memory holds it: a Bool is a byte
    unsigned bytes, lanes;
    LLVMValueRef stored, mask; // each may be NULL
} Transfer;

static LLVMMetadataRef node_of(const Emitter *emitter, LLVMMetadataRef *parts, size_t count) {
    return LLVMMDNodeInContext2(emitter->context, parts, count);
}

// Tells LLVM which memory cannot overlap, so that a loop keeps an array's size in a register.
static void mark_region(const Emitter *emitter, LLVMValueRef access, MemoryRegion region) {
    static const char *const names[] = {"immutable", "header",  "field",
                                        "element",   "element", "private"};
    if (emitter->unit->is_kernel && region == REGION_OPERAND) return;
    LLVMContextRef context = emitter->context;
    LLVMMetadataRef zero = LLVMValueAsMetadata(llvm_int(emitter, 64, 0));
    LLVMMetadataRef root =
        node_of(emitter, &(LLVMMetadataRef){LLVMMDStringInContext2(context, "memory", 6)}, 1);
    LLVMMetadataRef name = LLVMMDStringInContext2(context, names[region], strlen(names[region]));
    LLVMMetadataRef type = node_of(emitter, (LLVMMetadataRef[]){name, root, zero}, 3);
    LLVMMetadataRef tag = node_of(emitter, (LLVMMetadataRef[]){type, type, zero}, 3);
    LLVMSetMetadata(access, LLVMGetMDKindIDInContext(context, "tbaa", 4),
                    LLVMMetadataAsValue(context, tag));
}

static LLVMValueRef address_of(const Transfer *transfer, LLVMValueRef index, size_t offset) {
    const Emitter *emitter = transfer->emitter;
    size_t stride = transfer->instruction->access->stride;
    LLVMTypeRef byte = llvm_type(emitter, types.uint8, 0);
    LLVMTypeRef element = stride == transfer->bytes ? llvm_type(emitter, transfer->leaf, 0)
                                                    : LLVMArrayType2(byte, stride);
    LLVMValueRef address = llvm_operand(emitter, transfer->instruction, 0);
    Name array = transfer->instruction->operands.items[0]->name;
    const char *name = array ? format("%s.at", array) : "";
    if (stride) address = LLVMBuildGEP2(emitter->builder, element, address, &index, 1, name);
    if (offset)
        address = LLVMBuildGEP2(emitter->builder, byte, address,
                                &(LLVMValueRef){llvm_int(emitter, 64, offset)}, 1, name);
    return address;
}

static LLVMValueRef transfer_plain(const Transfer *transfer, LLVMValueRef address,
                                   LLVMValueRef stored, unsigned lanes) {
    const Emitter *emitter = transfer->emitter;
    LLVMValueRef access =
        stored ? LLVMBuildStore(emitter->builder, stored, address)
               : LLVMBuildLoad2(emitter->builder, llvm_type(emitter, transfer->leaf, lanes),
                                address, "");
    LLVMSetAlignment(access, transfer->bytes);
    mark_region(emitter, access, transfer->instruction->access->region);
    return access;
}

static LLVMValueRef transfer_masked(const Transfer *transfer, LLVMValueRef address,
                                    const char *load, const char *store) {
    const Emitter *emitter = transfer->emitter;
    LLVMTypeRef overloads[] = {llvm_type(emitter, transfer->leaf, transfer->lanes),
                               LLVMTypeOf(address)};
    LLVMValueRef mask =
        transfer->mask ? transfer->mask : constant_splat(llvm_int(emitter, 1, 1), transfer->lanes);
    LLVMValueRef arguments[] = {transfer->stored, address, llvm_int(emitter, 32, transfer->bytes),
                                mask, LLVMConstNull(overloads[0])};
    return build_intrinsic(emitter, transfer->stored ? store : load, overloads, 2,
                           arguments + !transfer->stored, 4);
}

// Addresses that are known one by one cost less than a gather.
static LLVMValueRef transfer_by_lanes(const Transfer *transfer, LLVMValueRef index,
                                      LLVMValueRef step) {
    const Emitter *emitter = transfer->emitter;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef vector = LLVMGetPoison(llvm_type(emitter, transfer->leaf, transfer->lanes));
    for (unsigned i = 0; i < transfer->lanes; i++) {
        LLVMValueRef lane = llvm_int(emitter, 64, i);
        if (i) index = LLVMBuildAdd(builder, index, step, "");
        LLVMValueRef stored =
            transfer->stored ? LLVMBuildExtractElement(builder, transfer->stored, lane, "") : NULL;
        LLVMValueRef item = transfer_plain(
            transfer, address_of(transfer, index, transfer->instruction->access->offset), stored,
            0);
        vector = stored ? item : LLVMBuildInsertElement(builder, vector, item, lane, "");
    }
    return vector;
}

static LLVMValueRef transfer_scattered(const Transfer *transfer, LLVMValueRef indices) {
    LLVMValueRef addresses = address_of(transfer, indices, transfer->instruction->access->offset);
    return transfer_masked(transfer, addresses, "llvm.masked.gather", "llvm.masked.scatter");
}

// One field of consecutive structs.
static LLVMValueRef transfer_interleaved(const Transfer *transfer, LLVMValueRef first) {
    const Emitter *emitter = transfer->emitter;
    const Access *access = transfer->instruction->access;
    unsigned fields = (unsigned)(access->stride / transfer->bytes);
    if (transfer->mask)
        return transfer_scattered(
            transfer, build_ramp(emitter, first, llvm_int(emitter, 64, 1), transfer->lanes));
    InstructionList stores = stores_of_struct(emitter->block, transfer->instruction);
    if (stores.count && transfer->instruction != LAST(stores)) return NULL;
    if (stores.count)
        return transfer_plain(transfer, address_of(transfer, first, 0),
                              build_interleaved(emitter, stores), 0);
    if (transfer->stored || fields > WIDEST_INTERLEAVE)
        return transfer_by_lanes(transfer, first, llvm_int(emitter, 64, 1));
    size_t within = access->offset % access->stride; // the lanes of a sum lie past a header
    LLVMValueRef all =
        transfer_plain(transfer, address_of(transfer, first, access->offset - within), NULL,
                       fields * transfer->lanes);
    return build_shuffle(emitter, all, NULL, (unsigned)(within / transfer->bytes), fields,
                         transfer->lanes);
}

static LLVMValueRef reversed(const Transfer *transfer, LLVMValueRef vector) {
    return vector ? build_shuffle(transfer->emitter, vector, NULL, transfer->lanes - 1, -1U,
                                  transfer->lanes)
                  : NULL;
}

// Any vector of them may be read and written whole. A load would have to wait for a masked store.
static bool is_of_accumulators(const Transfer *transfer) {
    const IrFunction *function = transfer->emitter->function;
    return function->has_accumulators &&
           transfer->instruction->operands.items[0] == function->body->parameters.items[0];
}

// Whether it is a step's first load from an operand of a reduction by lines.
static bool leads_stream(const Transfer *transfer) {
    const Instruction *load = transfer->instruction;
    if (!transfer->emitter->function->has_accumulators || !transfer->lanes || transfer->mask ||
        load->access->region != REGION_OPERAND || is_of_accumulators(transfer))
        return false;
    EACH (step, transfer->emitter->block->instructions)
        if (step->op == IR_LOAD && step->operands.items[0] == load->operands.items[0])
            return step == load;
    return false;
}

// Memory would otherwise stand idle between one block of a reduction and the next. One hint a step
// keeps the processor's own prefetcher going, and more would slow a loop over what is in the cache.
// A hint for the first level would cost a Zen 4 a third of its bandwidth, and any hint a Zen 3 a
// fifth. So only processors with AVX-512 get one.
static void prefetch_ahead(const Emitter *emitter, LLVMValueRef address) {
    enum { DISTANCE = 4096, TO_READ = 0, SECOND_LEVEL = 2, DATA = 1 };
    if (emitter->unit->target->vector_bits != AVX512_BITS) return;
    LLVMValueRef ahead =
        LLVMBuildGEP2(emitter->builder, llvm_type(emitter, types.uint8, 0), address,
                      &(LLVMValueRef){llvm_int(emitter, 64, DISTANCE)}, 1, "ahead");
    LLVMValueRef arguments[] = {ahead, llvm_int(emitter, 32, TO_READ),
                                llvm_int(emitter, 32, SECOND_LEVEL), llvm_int(emitter, 32, DATA)};
    build_intrinsic(emitter, "llvm.prefetch", &(LLVMTypeRef){LLVMTypeOf(ahead)}, 1, arguments,
                    COUNT(arguments));
}

static LLVMValueRef transfer_consecutive(const Transfer *transfer, LLVMValueRef first) {
    LLVMValueRef address = address_of(transfer, first, transfer->instruction->access->offset);
    if (leads_stream(transfer)) prefetch_ahead(transfer->emitter, address);
    if (transfer->mask && !is_of_accumulators(transfer))
        return transfer_masked(transfer, address, "llvm.masked.load", "llvm.masked.store");
    LLVMValueRef stored = transfer->stored;
    if (transfer->mask && stored)
        stored = LLVMBuildSelect(transfer->emitter->builder, transfer->mask, stored,
                                 transfer_plain(transfer, address, NULL, transfer->lanes), "");
    return transfer_plain(transfer, address, stored, transfer->lanes);
}

static LLVMValueRef transfer_backwards(const Transfer *transfer, LLVMValueRef first) {
    const Emitter *emitter = transfer->emitter;
    Transfer forwards = *transfer;
    forwards.stored = reversed(transfer, transfer->stored);
    forwards.mask = reversed(transfer, transfer->mask);
    LLVMValueRef last =
        LLVMBuildSub(emitter->builder, first, llvm_int(emitter, 64, transfer->lanes - 1), "last");
    LLVMValueRef access = transfer_consecutive(&forwards, last);
    return transfer->stored ? access : reversed(transfer, access);
}

static LLVMValueRef run_transfer(const Transfer *transfer) {
    const Emitter *emitter = transfer->emitter;
    const Instruction *instruction = transfer->instruction, *index = instruction->operands.items[1];
    bool is_ramp = index->op == IR_RAMP && !instruction->operands.items[0]->lanes;
    if (is_ramp && ir_same_value(index->operands.items[1], ir_int(-1)) &&
        instruction->access->stride == transfer->bytes)
        return transfer_backwards(transfer, llvm_operand(emitter, index, 0));
    if (is_ramp && !transfer->mask)
        return transfer_by_lanes(transfer, llvm_operand(emitter, index, 0),
                                 llvm_operand(emitter, index, 1));
    if (index->lanes) return transfer_scattered(transfer, llvm_value(emitter, index));
    if (transfer->lanes && instruction->access->stride != transfer->bytes)
        return transfer_interleaved(transfer, llvm_value(emitter, index));
    return transfer_consecutive(transfer, llvm_value(emitter, index));
}

// Bools that were loaded, and go back combined with others, stay bytes. Otherwise the accumulators
// of `any` and `all` would turn into a mask and back at every step.
static LLVMValueRef as_stored(const Emitter *emitter, LLVMValueRef value, LLVMTypeRef type) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    LLVMValueRef left = opcode == LLVMOr || opcode == LLVMAnd ? LLVMGetOperand(value, 0) : NULL;
    LLVMValueRef bytes = left && LLVMIsATruncInst(left) ? LLVMGetOperand(left, 0) : NULL;
    if (!bytes || !LLVMIsALoadInst(bytes) || LLVMTypeOf(bytes) != type)
        return LLVMBuildZExtOrBitCast(emitter->builder, value, type, "");
    LLVMValueRef right = LLVMBuildZExt(emitter->builder, LLVMGetOperand(value, 1), type, "");
    return LLVMBuildBinOp(emitter->builder, opcode, bytes, right, "");
}

LLVMValueRef emit_access(const Emitter *emitter, const Instruction *access) {
    bool is_store = access->op == IR_STORE;
    const Type *type = is_store ? access->operands.items[2]->type : access->type;
    Transfer transfer = {emitter,
                         access,
                         type == types.boolean ? types.uint8 : type,
                         (scalar_width(type) + 7) / 8,
                         access->lanes,
                         NULL,
                         NULL};
    if (access->operands.count > (is_store ? 3 : 2))
        transfer.mask = llvm_value(emitter, LAST(access->operands));
    if (is_store)
        transfer.stored = as_stored(emitter, llvm_operand(emitter, access, 2),
                                    llvm_type(emitter, transfer.leaf, access->lanes));
    LLVMValueRef value = run_transfer(&transfer);
    if (is_store) return value;
    value = LLVMBuildTruncOrBitCast(emitter->builder, value,
                                    llvm_type(emitter, type, access->lanes), "");
    Name array = access->access->region == REGION_OPERAND ? access->operands.items[0]->name : NULL;
    if (array) LLVMSetValueName2(value, format("%s.i", array), strlen(array) + 2);
    return value;
}

static LLVMValueRef word_address(const Emitter *emitter, LLVMValueRef words, size_t index) {
    return LLVMBuildGEP2(emitter->builder, llvm_type(emitter, types.int64, 0), words,
                         &(LLVMValueRef){llvm_int(emitter, 64, index)}, 1, "");
}

static LLVMTypeRef type_in_word(const Emitter *emitter, LLVMTypeRef type) {
    return type == llvm_type(emitter, types.boolean, 0) ? llvm_type(emitter, types.uint8, 0) : type;
}

LLVMValueRef load_word(const Emitter *emitter, LLVMValueRef words, size_t index, LLVMTypeRef type) {
    LLVMValueRef leaf = LLVMBuildLoad2(emitter->builder, type_in_word(emitter, type),
                                       word_address(emitter, words, index), "");
    return LLVMBuildTruncOrBitCast(emitter->builder, leaf, type, "");
}

void store_word(const Emitter *emitter, LLVMValueRef words, size_t index, LLVMValueRef value) {
    LLVMValueRef leaf = LLVMBuildZExtOrBitCast(emitter->builder, value,
                                               type_in_word(emitter, LLVMTypeOf(value)), "");
    LLVMBuildStore(emitter->builder, leaf, word_address(emitter, words, index));
}
