// The open files, the programs that they belong to, and the work that keeps their results current.
//
//     a change ─► the settled analyst revises its results ─► diagnostics, at once
//                 then a fresh one examines the program ───► diagnostics, as `check` has them
//
// A file may be part of several programs. One of them answers its requests, and all add
// diagnostics. The server itself evaluates nothing of the user's, so each fresh analyst starts
// clean.
#pragma once

#include "repl/lsp/analyst.h"

#define SCRATCH_FOLDER "dotlens-lsp-" // how its name starts

typedef struct Program Program;

typedef struct {
    const char *uri;
    Name path;
    Source *text;
    json_int_t version;
    Program *program; // that answers for it
    NameList entries; // of the programs that seem to include it, by their text
    Map is_refuted;   // those of them that do not after all
} OpenFile;

typedef struct {
    int id;         // of the request that makes its token, or 0
    bool has_begun; // which it may only once the editor has replied
} Progress;

struct Program {
    Name entry;
    NameList files;   // as of its last examination
    Map reads;        // their paths, and those of its packages and of files that it misses
    Map diagnostics;  // by path, unless the text has changed since
    NameList changed; // the files of any program, since the fresh analyst started
    Channel *settled; // the analyst that has answered last
    Channel *fresh;   // one that is still examining
    Channel *revision, *examination; // their diagnostics, while those are awaited
    bool wants_revision, wants_examination;
    bool is_stale;     // a file has changed on disk, which only an examination reads
    bool is_overtaken; // the text has changed since the fresh one started
    double started_at, seconds, used_at; // of the examination, and of the last change or request
    Progress progress;
};

typedef struct {
    const json_t *id, *params;
    const char *method;
    OpenFile *file;
    Channel *answer; // NULL while it waits
} OpenRequest;

typedef struct {
    Name path;
    const OpenFile *file; // or NULL
    json_t *params;       // of the last notification
} Publication;

typedef struct {
    EditorSettings settings;
    NameList roots;
    LIST(OpenFile *) files;
    LIST(Program *) programs;
    LIST(OpenRequest *) requests;
    LIST(Publication *) shown; // the diagnostics that the editor has
} Workspace;

// files.c
// NULL unless it is open.
OpenFile *open_file_at(const Workspace *workspace, const char *uri);
void open_file(Workspace *workspace, const json_t *params);
void change_file(Workspace *workspace, const json_t *params);
void save_file(Workspace *workspace, const json_t *params);
void close_file(Workspace *workspace, const json_t *params);
void note_changes_on_disk(Workspace *workspace, const json_t *params);
// Those of the program, or all if it is NULL, as a question has them.
json_t *documents_json(const Workspace *workspace, const Program *program);
// The one whose text counts, since the editor may have several names for a file. Or NULL.
OpenFile *open_file_with_path(const Workspace *workspace, Name path);

// includers.c
bool has_julia_extension(const char *path);
// Gives each open file its `entries`.
void find_entries(const Workspace *workspace);

// membership.c
bool has_file(const Program *program, Name path);
// Gives each open file its program, which is new if need be.
void assign_programs(Workspace *workspace);
// The entries of the programs that include the file, or seem to, beside its own.
NameList other_entries(const Workspace *workspace, const OpenFile *file);
// NULL if no open file needs it.
Program *program_at(const Workspace *workspace, Name entry);

// diagnostics.c
// Tells the editor of each file whose diagnostics have changed.
void publish_diagnostics(Workspace *workspace);

// programs.c
// `is_unseen` if a revision cannot find the change.
void note_program_change(Program *program, bool is_unseen);
// Starts the work that is due, and drops the programs that no open file needs.
void advance_programs(Workspace *workspace);
// For a channel whose other end has closed.
void take_diagnostics(Program *program, Channel *channel);
// Whether the settled analyst has all that there is to know.
bool is_at_rest(const Program *program);
// Whether it is examined so fast that a revision is not worth showing.
bool is_quick(const Program *program);
// Notes that its analyst is needed, and has one started if it has none.
void use_program(Program *program);
void note_client_reply(Workspace *workspace, json_int_t id);

// requests.c
void add_request(Workspace *workspace, const json_t *message);
void advance_requests(Workspace *workspace);
void finish_request(Workspace *workspace, OpenRequest *request);
void cancel_request(Workspace *workspace, const json_t *params);
// Their positions are those of a text that has gone.
void drop_requests(Workspace *workspace, const OpenFile *file);
