// @code_llvm and @code_native: the code of all stages as one module.
#include "introspect/commands/targets.h"

static void add_function(FunctionList *functions, const IrFunction *code) {
    PUSH(*functions, code);
    EACH (body, code->try_bodies) add_function(functions, body);
}

// Stages with no code say so at once. The rest get their titles where their functions start.
static FunctionList gather(Listing *listing, const Request *request, StageList *stages) {
    FunctionList functions = {0};
    EACH (stage, request->inspection->stages) {
        if (!stage_has_code(request->inspection, stage)) continue;
        const IrFunction *code = stage_code(stage, request_vector_bits(request));
        if (code) {
            add_function(&functions, code);
            while (stages->count < functions.count) PUSH(*stages, stage);
        } else {
            listing_add_title(listing, request->inspection, stage);
            listing_add_excuse(listing, stage);
        }
    }
    return functions;
}

ListingStyle request_style(const Request *request) {
    const Choices *choices = &request->choices;
    return (ListingStyle){.target = request->target ? request->target : host_target(),
                          .optimizes = chosen_flag(choices, OPTION_OPTIMIZE, true),
                          .is_raw = chosen_flag(choices, OPTION_RAW, false),
                          .is_whole_module = chosen_flag(choices, OPTION_DUMP_MODULE, false),
                          .is_att = is_chosen(choices, OPTION_SYNTAX, "att")};
}

void listing_add_machine(Listing *listing, const Stage *stage, MachineLine line) {
    if (!*line.text) listing_break(listing);
    else if (line.role == MACHINE_REMARK)
        listing_add(listing, LINE_HEADING, (Span){0}, "%s", line.text);
    else listing_add_code(listing, line.text, stage, line.origin);
}

void thin_comments(Listing *listing, const Request *request) {
    bool wants_none = is_chosen(&request->choices, OPTION_DEBUGINFO, "none");
    const char *previous = NULL;
    EACH (line, listing->lines) {
        if (wants_none || (line.comment && previous && strcmp(line.comment, previous) == 0))
            listing->lines.items[line_index].comment = NULL;
        previous = line.comment;
    }
}

static void add_code(Listing *listing, const Request *request,
                     MachineLines (*print)(FunctionList, const ListingStyle *)) {
    ListingStyle style = request_style(request);
    StageList stages = {0};
    listing_add_omissions(listing, request->inspection, LINE_HEADING);
    FunctionList functions = gather(listing, request, &stages);
    MachineLines lines = functions.count ? print(functions, &style) : (MachineLines){0};
    EACH (line, lines) {
        const Stage *stage = stages.items[line.function];
        if (line.role == MACHINE_START) listing_add_title(listing, request->inspection, stage);
        listing_add_machine(listing, stage, line);
    }
    thin_comments(listing, request);
}

void list_llvm(Listing *listing, const Request *request) {
    listing->comment_mark = ";";
    if (chosen_device(&request->choices)) list_device_llvm(listing, request);
    else add_code(listing, request, llvm_lines);
}

void list_native(Listing *listing, const Request *request) {
    listing->comment_mark = request_style(request).target->architecture->comment_mark;
    add_code(listing, request, assembly_lines);
}
