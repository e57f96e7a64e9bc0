// @code_llvm and @code_native: the code of all stages as one module.
#include "backends/llvm/listing.h"
#include "introspect/targets.h"

typedef LIST(const Stage *) Stages;

// Stages with no code say so at once. The rest get their titles where their functions start.
static FunctionList gather(Listing *listing, const Request *request, Stages *stages) {
    FunctionList functions = {0};
    EACH (stage, request->inspection->stages) {
        if (!stage_has_code(request->inspection, stage)) continue;
        const IrFunction *code = stage_code(stage, request_vector_bits(request));
        if (code) {
            PUSH(functions, code);
            PUSH(*stages, stage);
        } else {
            listing_add_title(listing, request->inspection, stage);
            listing_add_excuse(listing, stage);
        }
    }
    return functions;
}

static void add_code(Listing *listing, const Request *request,
                     MachineLines (*print)(FunctionList, const ListingStyle *)) {
    const Choices *choices = &request->choices;
    ListingStyle style = {.target = request->target ? request->target : host_target(),
                          .optimizes = chosen_flag(choices, OPTION_OPTIMIZE, true),
                          .is_raw = chosen_flag(choices, OPTION_RAW, false),
                          .is_whole_module = chosen_flag(choices, OPTION_DUMP_MODULE, false),
                          .is_att = is_chosen(choices, OPTION_SYNTAX, "att")};
    Stages stages = {0};
    FunctionList functions = gather(listing, request, &stages);
    MachineLines lines = functions.count ? print(functions, &style) : (MachineLines){0};
    const char *previous = NULL;
    EACH (line, lines) {
        const Stage *stage = stages.items[line.function];
        if (line.role == MACHINE_START) listing_add_title(listing, request->inspection, stage);
        if (!*line.text) listing_break(listing);
        else if (line.role == MACHINE_REMARK)
            listing_add(listing, LINE_HEADING, (Span){0}, "%s", line.text);
        else listing_add_code(listing, line.text, stage, line.origin);
        if (!listing->lines.count) continue;
        // A run of lines from one subexpression names it once.
        const char *comment = LAST(listing->lines).comment;
        if (is_chosen(choices, OPTION_DEBUGINFO, "none") ||
            (comment && previous && strcmp(comment, previous) == 0))
            LAST(listing->lines).comment = NULL;
        previous = comment;
    }
}

void list_llvm(Listing *listing, const Request *request) {
    listing->comment_mark = ";";
    if (chosen_device(&request->choices)) list_device_llvm(listing, request);
    else add_code(listing, request, llvm_lines);
}

void list_native(Listing *listing, const Request *request) {
    add_code(listing, request, assembly_lines);
}
