// What an editor asks of a program, answered in the JSON of the Language Server Protocol.
//
// A question is a request's "method" and "params", with the open "documents", each a "uri", a
// "version" and a "text". It has "lacks_calls" if the file may be called in ways that the
// examination has not seen, which leaves no fix safe.
//
// Examining a program changes the runtime, and so does each answer. So a process examines once, and
// answers in forks of itself.
#pragma once

#include "core/support/source.h"
#include "introspect/check/check.h"
#include "introspect/render/json_build.h"

// What the characters of a position count.
typedef enum { UNITS_UTF8, UNITS_UTF16, UNITS_UTF32 } PositionUnits;

typedef struct {
    CheckOptions check;
    PositionUnits units;
    bool takes_markdown, takes_versioned_edits;
    const char *folder; // for listings, and copies of the prelude's files
} EditorSettings;

#define SHOW_COMMAND "dotlens.show"
#define FIX_ALL_KIND "source.fixAll.dotlens"
// No request of the protocol. Its answer has "diagnostics" by URI for each file of the program,
// the URIs of all that it "reads", and "is_final" unless examining the present text would tell
// more.
#define DIAGNOSTICS_METHOD "diagnostics"

typedef struct Examined Examined;

Examined *examine_program(const EditorSettings *settings, Name entry, const json_t *documents);
json_t *answer_question(const Examined *program, const json_t *asked);
bool is_question(const char *method);
// Whether a request for code actions with these parameters asks for those of that kind.
bool wants_actions(const json_t *params, const char *kind);

// diagnostics.c
// For a file that nothing is known of.
json_t *failure_diagnostics(const char *cause);
// For one whose calls in those programs nothing has looked at.
json_t *unseen_callers_diagnostic(NameList entries);
// Adds the findings among `others`, which another program has for the same text, if they are new.
void merge_findings(json_t *diagnostics, const json_t *others);

// positions.c
// The real path. Text that has no file gets its URI for a name, in the current folder.
Name path_of_uri(const char *uri);
uint32_t offset_of_position(const Source *text, const json_t *position, PositionUnits units);
