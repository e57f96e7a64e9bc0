// Checks that each statement of the files named comes back from its `Expr`.
#include "tests/unit/round_trip.h"
#include "core/lower/lower.h"
#include "core/object/call.h"
#include "core/session/start.h"
#include "core/syntax/parse.h"

#include "core/expand/expression.h"

#include <stdio.h>

static Form *through_expression(const Ast *node) {
    return expression_form(ast_to_expression(node));
}

static int check_files(void *paths) {
    size_t total = 0, failures = 0;
    for (char **path = paths; *path; path++) {
        AstList statements = parse(read_source(*path), &(SyntaxError){0})->children;
        EACH (statement, statements) {
            const char *fault = round_trip_fault(statement, through_expression);
            if (fault) printf("%s:%d: %s\n", *path, span_line(statement->span), fault);
            failures += fault != NULL;
        }
        total += statements.count;
    }
    printf("%zu of %zu statements, a module being one, come back from their Expr\n",
           total - failures, total);
    return failures > 0;
}

int main(int count, char **arguments) {
    return count > 1 ? runtime_run(check_files, (void *)(arguments + 1)) : 2;
}
