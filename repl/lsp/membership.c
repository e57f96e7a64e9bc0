// Which programs an open file is part of. The text of other files gives a guess, and an examination
// the truth.
#include "repl/lsp/workspace.h"

static bool is_among(NameList paths, Name wanted) {
    EACH (path, paths)
        if (path == wanted) return true;
    return false;
}

bool has_file(const Program *program, Name path) { return is_among(program->files, path); }

Program *program_at(const Workspace *workspace, Name entry) {
    EACH (program, workspace->programs)
        if (program->entry == entry) return program;
    return NULL;
}

// Of the programs that are known to include it, the largest, since one may include another.
static Name best_entry(const Workspace *workspace, const OpenFile *file) {
    const Program *best = NULL;
    EACH (program, workspace->programs)
        if (program->entry != file->path && has_file(program, file->path) &&
            (!best || program->files.count > best->files.count))
            best = program;
    if (best) return best->entry;
    EACH (entry, file->entries)
        if (!map_get(&file->is_refuted, entry)) return entry;
    return file->path;
}

static void assign_program(Workspace *workspace, OpenFile *file) {
    if (file->program && is_at_rest(file->program) && !has_file(file->program, file->path))
        map_put(&file->is_refuted, file->program->entry, file);
    Name entry = best_entry(workspace, file);
    if (file->program && file->program->entry == entry) return;
    if (!program_at(workspace, entry)) PUSH(workspace->programs, NEW(Program, .entry = entry));
    file->program = program_at(workspace, entry);
    if (!has_file(file->program, file->path)) note_program_change(file->program, true);
}

void assign_programs(Workspace *workspace) {
    EACH (file, workspace->files) assign_program(workspace, file);
}

NameList other_entries(const Workspace *workspace, const OpenFile *file) {
    NameList all = {0}, others = {0};
    EACH (entry, file->entries)
        if (!map_get(&file->is_refuted, entry)) PUSH(all, entry);
    EACH (program, workspace->programs)
        if (has_file(program, file->path)) PUSH(all, program->entry);
    EACH (entry, all)
        if (!has_file(file->program, entry) && !is_among(others, entry)) PUSH(others, entry);
    return others;
}
