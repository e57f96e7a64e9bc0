// The grammar of a line of statements. `./dev grammar` generates parser.c from it.
//
// Every token is external: ../lexer.c has settled all that depends on spaces or context, so the
// grammar has no conflicts. An expression is a flat chain, which ../expressions.c folds by
// precedence.

const header = require('fs').readFileSync(`${__dirname}/../token.h`, 'utf8');
const tokens = header.split('#define RULES')[0].match(/(?<=X\()\w+(?=\))/g);

const separated = (item, separator) => seq(item, repeat(seq(separator, item)));

module.exports = grammar({
  name: 'dotlens',
  externals: $ => tokens.map(name => $[name]),
  extras: _ => [],

  rules: {
    line: $ => seq(optional($.block), $.FINISH),

    block: $ => choice(seq($.expression, repeat($._next_statement)), repeat1($._next_statement)),
    _next_statement: $ => seq(choice($.NEWLINE, $.SEMICOLON), optional($.expression)),

    expression: $ => separated($._operand, choice($.INFIX, $.consequent)),
    consequent: $ => seq($.QUESTION, $.expression, $.COLON),
    _operand: $ => seq(repeat($.PREFIX), $._primary, repeat($._suffix)),
    _primary: $ => choice(
      $.NAME, $.NUMBER, $.CHARACTER, $.SYMBOL, $.WORD,
      $.string, $.brackets, $.macro_call, $.compound, $.imports,
    ),
    _suffix: $ => choice($.POSTFIX, $.suffix, $.field, $.do_block),
    field: $ => seq($.DOT, optional($.PREFIX), $._primary),

    brackets: $ => seq(choice($.OPEN_ROUND, $.OPEN_SQUARE, $.OPEN_CURLY), $._contents),
    suffix: $ => seq($.OPEN_SUFFIX, $._contents),
    _contents: $ => seq(separated(optional($._element), $._separator), $.CLOSE),
    _separator: $ => choice($.COMMA, $.SEMICOLON, $.SPACE, $.NEWLINE),
    _element: $ => choice($.expression, $.generator),
    generator: $ => seq($.expression, repeat1($.clause)),
    clause: $ => seq($.GENERATOR_FOR, $.expression, optional(seq($.GENERATOR_IF, $.expression))),

    string: $ => seq($.OPEN_STRING, repeat(choice($.TEXT, $.NAME, $.brackets)), $.CLOSE_STRING),
    macro_call: $ => choice(
      seq($.MACRO, optional(separated($.expression, $.SPACE)), $.CLOSE),
      seq($.MACRO_NAME, $.suffix),
    ),

    compound: $ => seq(choice($._begin, $._if, $._headed, $._let, $._try), $.END),
    _begin: $ => seq($.BEGIN, optional($.block)),
    _if: $ => seq(
      $.IF, separated(seq($.expression, optional($.block)), $.ELSEIF), optional($._else),
    ),
    _else: $ => seq($.ELSE, optional($.block)),
    _headed: $ => seq($.HEADED, $.expression, optional($.block)),
    // The first statement after `let`, `do` or `catch` holds the variables, if it is on that line.
    _let: $ => seq($.LET, optional($.block)),
    do_block: $ => seq($.DO, optional($.block), $.END),
    _try: $ => seq(
      $.TRY, optional($.block),
      choice(seq($._catch, optional($._finally)), seq($._finally, optional($._catch))),
    ),
    _catch: $ => seq($.CATCH, optional($.block), optional($._else)),
    _finally: $ => seq($.FINALLY, optional($.block)),

    imports: $ => seq($.IMPORT, optional(seq($.path, $.COLON)), separated($.path, $.COMMA), $.CLOSE),
    path: $ => seq(repeat($.DOT), separated($.imported, $.DOT), optional(seq($.AS, $.imported))),
    imported: $ => seq(repeat($.PREFIX), choice($.NAME, $.brackets)),
  },
});
