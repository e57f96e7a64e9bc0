// The formats for other programs: JSON, GitHub's workflow commands, and SARIF 2.1.0.
#include "introspect/check/results.h"
#include "introspect/findings/kinds.h"

#include <ctype.h>

static const Inspection whole_files;

static json_t *remarks_json(RemarkList remarks, const char *key) {
    json_t *array = json_array();
    EACH (remark, remarks) {
        json_t *object = place_json(&whole_files, remark.span);
        json_put(object, key, json_text(remark.text));
        json_push(array, object);
    }
    return array;
}

void write_as_json(Text *out, const Results *results, const CheckOptions *options) {
    (void)options;
    json_t *findings = json_array(), *errors = remarks_json(results->errors, "message");
    EACH (result, results->findings) {
        json_t *object = finding_json(&whole_files, &result->finding);
        if (result->expansion) json_put(object, "expansion", json_text(result->expansion));
        json_push(findings, object);
    }
    EACH (failure, results->failures)
        json_push(errors, json_make("{s:o}", "message", json_text(failure)));
    json_t *whole =
        json_make("{s:i, s:o, s:o, s:o}", "version", 1, "findings", findings, "unchecked",
                  remarks_json(all_unchecked(results), "reason"), "errors", errors);
    text_format(out, "%s\n", json_written(whole, 0));
}

// Writes each byte for which `is_plain` fails as %XX.
static const char *escaped(const char *text, bool (*is_plain)(unsigned char byte)) {
    Text out = {0};
    for (; *text; text++)
        text_format(&out, is_plain((unsigned char)*text) ? "%c" : "%%%02X", (unsigned char)*text);
    return text_string(&out);
}

static bool is_plain_in_message(unsigned char byte) { return !strchr("%\r\n", byte); }

static bool is_plain_in_property(unsigned char byte) { return !strchr("%\r\n:,", byte); }

static bool is_plain_in_uri(unsigned char byte) { return isalnum(byte) || strchr("/-._~", byte); }

static Span end_of(Span span) { return (Span){span.source, span.end, span.end}; }

static void annotate(Text *out, const char *level, const char *title, Span span,
                     const char *message) {
    text_format(out, "::%s title=dotlens (%s),file=%s,line=%d,endLine=%d", level, title,
                escaped(span_file(span), is_plain_in_property), span_line(span),
                span_line(end_of(span)));
    if (span_line(span) == span_line(end_of(span)))
        text_format(out, ",col=%d,endColumn=%d", span_column(span), span_column(end_of(span)));
    text_format(out, "::%s\n", escaped(message, is_plain_in_message));
}

const char *message_with_advice(const Finding *finding) {
    const char *advice = finding->fix ? finding->fix : finding->caveat;
    return advice ? format("%s\nTry: %s", finding->message, advice) : finding->message;
}

void write_as_github(Text *out, const Results *results, const CheckOptions *options) {
    EACH (error, results->errors) annotate(out, "error", "syntax", error.span, error.text);
    EACH (result, results->findings) {
        const Finding *finding = &result->finding;
        if (finding->severity == PROBLEM || options->is_verbose)
            annotate(out, finding->severity == PROBLEM ? "warning" : "notice", finding->kind,
                     finding->span, message_with_advice(finding));
    }
    text_format(out, "%s\n", summary_line(results, options));
}

static json_t *sarif_message(const char *text) {
    return json_make("{s:o}", "text", json_text(text));
}

const char *path_as_uri(const char *path) {
    return format("%s%s", *path == '/' ? "file://" : "", escaped(path, is_plain_in_uri));
}

static json_t *sarif_artifact(Span span) {
    return json_make("{s:s}", "uri", path_as_uri(span_file(span)));
}

static json_t *sarif_region(Span span) {
    return json_make("{s:i, s:i, s:i, s:i}", "startLine", span_line(span), "startColumn",
                     span_column(span), "endLine", span_line(end_of(span)), "endColumn",
                     span_column(end_of(span)));
}

static json_t *sarif_location(Span span) {
    return json_make("{s:{s:o, s:o}}", "physicalLocation", "artifactLocation", sarif_artifact(span),
                     "region", sarif_region(span));
}

static json_t *sarif_fixes(const Finding *finding) {
    json_t *replacements = json_array();
    EACH (edit, finding->edits)
        json_push(replacements, json_make("{s:o, s:o}", "deletedRegion", sarif_region(edit.span),
                                          "insertedContent", sarif_message(edit.text)));
    return json_make("[{s:[{s:o, s:o}]}]", "artifactChanges", "artifactLocation",
                     sarif_artifact(finding->edits.items[0].span), "replacements", replacements);
}

static json_t *sarif_result(const Finding *finding) {
    json_t *related = json_array();
    EACH (place, finding->related) {
        json_t *location = sarif_location(place.span);
        json_put(location, "id", json_integer((json_int_t)place_index));
        json_put(location, "message", sarif_message(place.message));
        json_push(related, location);
    }
    json_t *result = json_make("{s:s, s:s, s:o, s:[o], s:o}", "ruleId", finding->kind, "level",
                               finding->severity == PROBLEM ? "warning" : "note", "message",
                               sarif_message(message_with_advice(finding)), "locations",
                               sarif_location(finding->span), "relatedLocations", related);
    if (finding->edits.count && finding->is_safe) json_put(result, "fixes", sarif_fixes(finding));
    return result;
}

static void add_notices(json_t *notices, RemarkList remarks, const char *level,
                        const char *prefix) {
    EACH (remark, remarks)
        json_push(notices, json_make("{s:s, s:o, s:[o]}", "level", level, "message",
                                     sarif_message(format("%s%s", prefix, remark.text)),
                                     "locations", sarif_location(remark.span)));
}

static json_t *sarif_invocation(const Results *results) {
    json_t *notices = json_array();
    EACH (failure, results->failures)
        json_push(notices,
                  json_make("{s:s, s:o}", "level", "error", "message", sarif_message(failure)));
    add_notices(notices, results->errors, "error", "");
    add_notices(notices, all_unchecked(results), "note", "Not checked: ");
    return json_make("{s:b, s:o}", "executionSuccessful",
                     !results->failures.count && !results->errors.count,
                     "toolExecutionNotifications", notices);
}

void write_as_sarif(Text *out, const Results *results, const CheckOptions *options) {
    json_t *rules = json_array(), *findings = json_array();
    for (size_t i = 0; i < kind_count; i++)
        json_push(rules, json_make("{s:s, s:o}", "id", kinds[i].name, "shortDescription",
                                   sarif_message(kinds[i].summary)));
    EACH (result, results->findings) json_push(findings, sarif_result(&result->finding));
    json_t *tool = json_make("{s:{s:s, s:s, s:o}}", "driver", "name", "dotlens", "version",
                             options->version, "rules", rules);
    json_t *run =
        json_make("{s:o, s:s, s:[o], s:o}", "tool", tool, "columnKind", "unicodeCodePoints",
                  "invocations", sarif_invocation(results), "results", findings);
    text_format(out, "%s\n",
                json_written(json_make("{s:s, s:[o]}", "version", "2.1.0", "runs", run), 0));
}
