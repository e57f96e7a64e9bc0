#include "introspect/findings/findings.h"

FindingList findings_of_syntax(Ast *statement) {
    (void)statement;
    return (FindingList){0};
}
