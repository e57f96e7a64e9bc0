// @code_c, @code_mlir, @code_opencl, @code_ptx and `@code_llvm target=`. Each listing is one file
// that the target's own tools take as it is.
#include "introspect/commands/targets.h"

#include "backends/c/c.h"
#include "backends/llvm/device.h"
#include "backends/mlir/mlir.h"
#include "core/object/error.h"

typedef struct {
    PortableList portables;
    StageList stages;
} Exports;

const Platform *chosen_device(const Choices *choices) {
    if (is_chosen(choices, OPTION_TARGET, "cuda")) return &cuda_platform;
    return is_chosen(choices, OPTION_TARGET, "opencl") ? &spir_platform : NULL;
}

bool stage_is_exported(const Inspection *inspection, const Stage *stage) {
    return stage_has_code(inspection, stage) &&
           (stage->kind == STAGE_LOOP || !stage_holds_loops(inspection, stage));
}

static const Name *parameter_names(const Operation *operation) {
    if (!operation->instance) return NULL;
    Lambda *lambda = operation->instance->method->lambda;
    Name *names = NEW_ARRAY(Name, operation->call.count);
    EACH (parameter, lambda_code(lambda)->body->parameters)
        if (parameter_index < operation->call.count) names[parameter_index] = parameter->name;
    return names;
}

Portable *stage_portable(const Stage *stage, const Platform *platform, Name name) {
    if (stage->kind == STAGE_LOOP)
        return portable_kernel(platform, name, stage->expression.tree, stage->plan,
                               stage_names(stage, NAMES_AS_IDENTIFIERS));
    TypeList arguments = {0};
    EACH (abstract, stage->operation->call) PUSH(arguments, abstract->type);
    return portable_function(platform, name, arguments, parameter_names(stage->operation));
}

Span stage_obstacle_span(const Stage *stage, Obstacle obstacle) {
    Span span = obstacle_span(obstacle, NULL);
    if (!span.source) span = stage_span(stage, obstacle.origin);
    return span.source ? span : stage->span;
}

// The prefix keeps a function apart from those of the target's library.
static const char *function_name(const Stage *stage) {
    if (stage->kind == STAGE_LOOP) return kernel_name(stage);
    const Instance *instance = stage->operation->instance;
    const char *name = instance ? identifier(instance->method->lambda->name) : "v";
    return format("julia_%s", strcmp(name, "v") ? name : "function");
}

static Exports gather(const Request *request, const Platform *platform) {
    const Inspection *inspection = request->inspection;
    Exports exports = {0};
    Namer namer = {0};
    EACH (stage, inspection->stages) {
        if (!stage_is_exported(inspection, stage)) continue;
        Portable *portable = stage_portable(stage, platform, claim(&namer, function_name(stage)));
        if (portable->obstacle.reason)
            raise_obstacle(portable, stage_source(inspection, stage),
                           stage_obstacle_span(stage, portable->obstacle));
        PUSH(exports.portables, portable);
        PUSH(exports.stages, stage);
    }
    if (!exports.stages.count)
        raise_message("UnsupportedError",
                      "%s cannot take `%s`: it runs no loop and calls no method", platform->name,
                      inspection->source);
    return exports;
}

// Adds the launch to the JSON for `arguments=true`, and gives the values for `main=true`.
static const Sample *sample_for(Listing *listing, const Request *request, const Exports *exports) {
    bool has_main = chosen_flag(&request->choices, OPTION_MAIN, false);
    if (!has_main && !chosen_flag(&request->choices, OPTION_ARGUMENTS, false)) return NULL;
    const Sample *sample = stage_sample(LAST(exports->stages), LAST(exports->portables));
    if (has_main) return sample;
    listing->details = json_make("{so}", "call", call_json(LAST(exports->portables), sample));
    return NULL;
}

static void add_title(Listing *listing, const Request *request, const Exports *exports,
                      size_t function) {
    listing_add_title(listing, request->inspection, exports->stages.items[function]);
    NameList notes = portable_notes(exports->portables.items[function]);
    EACH (note, notes) listing_add(listing, LINE_HEADING, (Span){0}, "%s", note);
}

// What the expression goes on to do with a loop's result is no part of the listing.
static void note_partial_main(Listing *listing, const Request *request, const Stage *stage) {
    if (stage->kind != STAGE_LOOP) return;
    if (stage->plan->reduction)
        listing_add(listing, LINE_HEADING, stage->span,
                    "main prints the fold alone, without an `init` or the division of a mean.");
    if (stage->operation != request->inspection->outermost)
        listing_add(listing, LINE_HEADING, stage->span,
                    "main runs only the last loop, and prints that loop's result.");
}

static void list_source(Listing *listing, const Request *request, const Platform *platform,
                        Code (*write)(PortableList, const Sample *)) {
    listing->comment_mark = "//";
    Exports exports = gather(request, platform);
    const Sample *sample = sample_for(listing, request, &exports);
    Code code = write(exports.portables, sample);
    size_t started = 0;
    EACH (line, code) {
        if (line.starts_function) add_title(listing, request, &exports, started++);
        bool is_before_title =
            line_index + 1 < code.count && code.items[line_index + 1].starts_function;
        if (*line.text || !is_before_title)
            listing_add_code(listing, line.text, exports.stages.items[started ? started - 1 : 0],
                             line.origin);
    }
    thin_comments(listing, request);
    if (sample) note_partial_main(listing, request, LAST(exports.stages));
}

void list_c(Listing *listing, const Request *request) {
    list_source(listing, request, &c_platform, c_code);
}

void list_opencl(Listing *listing, const Request *request) {
    list_source(listing, request, &opencl_platform, c_code);
}

void list_mlir(Listing *listing, const Request *request) {
    bool is_llvm = is_chosen(&request->choices, OPTION_DIALECT, "llvm");
    list_source(listing, request, is_llvm ? &mlir_llvm_platform : &mlir_scf_platform, mlir_code);
}

static void list_machine(Listing *listing, const Request *request, const Platform *platform,
                         MachineLines (*print)(FunctionList, const ListingStyle *)) {
    ListingStyle style = request_style(request);
    Exports exports = gather(request, platform);
    sample_for(listing, request, &exports);
    FunctionList functions = {0};
    EACH (portable, exports.portables) PUSH(functions, device_function(portable));
    MachineLines lines = print(functions, &style);
    EACH (line, lines) {
        if (line.role == MACHINE_START) add_title(listing, request, &exports, line.function);
        listing_add_machine(listing, exports.stages.items[line.function], line);
    }
    thin_comments(listing, request);
}

void list_device_llvm(Listing *listing, const Request *request) {
    list_machine(listing, request, chosen_device(&request->choices), llvm_lines);
}

// ptxas takes only ASCII, in comments too.
static const char *in_ascii(const char *text) {
    Text ascii = {0};
    for (size_t length; *text; text += length) {
        for (length = 1; (text[length] & 0xc0) == 0x80;) length++;
        const char *character = format("%.*s", (int)length, text);
        if (strcmp(character, "→") == 0) character = "->";
        if (strcmp(character, "×") == 0) character = "x";
        text_append(&ascii, *character & 0x80 ? identifier(character) : character);
    }
    return text_string(&ascii);
}

void list_ptx(Listing *listing, const Request *request) {
    listing->comment_mark = "//";
    list_machine(listing, request, &cuda_platform, ptx_lines);
    EACH (line, listing->lines) listing->lines.items[line_index].text = in_ascii(line.text);
}
