// The table of operators, and the classes of characters.
#include "core/syntax/spelling.h"

#include "core/support/table.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { LONGEST_OPERATOR = 4 }; // in bytes

enum { EMOJI_JOINER = 0x200d };

static const char *const spellings[] = {
    [PRECEDENCE_NONE] = "! ¬ √ ∛ ∜ ...",
    [PRECEDENCE_ASSIGNMENT] =
        "= += -= −= *= /= //= \\= ^= ÷= %= <<= >>= >>>= |= &= ⊻= $= := ~ ≔ ⩴ ≕",
    [PRECEDENCE_PAIR] = "=>",
    [PRECEDENCE_ARROW] = "--> <-- <-->",
    [PRECEDENCE_OR] = "||",
    [PRECEDENCE_AND] = "&&",
    [PRECEDENCE_COMPARISON] = "> < >= <= == === != !== <: >:",
    [PRECEDENCE_PIPE_LEFT] = "<|",
    [PRECEDENCE_PIPE_RIGHT] = "|>",
    [PRECEDENCE_RANGE] = ": ..",
    [PRECEDENCE_PLUS] = "+ - − | ++ ± ∓ $",
    [PRECEDENCE_TIMES] = "* / % & \\ \u00b7 \u0387 ⋆",
    [PRECEDENCE_RATIONAL] = "//",
    [PRECEDENCE_SHIFT] = "<< >> >>>",
    [PRECEDENCE_POWER] = "^",
    [PRECEDENCE_DECLARATION] = "::",
    [PRECEDENCE_LAMBDA] = "->",
};
// The other binary operators are one character each, and are indexed when they are first met.
static const char *const symbols[] = {
    [PRECEDENCE_ARROW] =
        ("←→↔↚↛↜↝↞↠↢↣↤↦↩↪↫↬↮↶↷↺↻↼↽⇀⇁⇄⇆⇇⇉⇋⇌⇍⇎⇏⇐⇒⇔⇚⇛⇜⇝⇠⇢⇴⇶⇷⇸⇹⇺⇻⇼⇽⇾⇿⟵⟶⟷⟹⟺⟻⟼⟽⟾⟿⤀⤁⤂⤃⤄⤅⤆⤇⤌⤍⤎⤏⤐⤑⤔"
         "⤕⤖⤗⤘⤝⤞⤟⤠⥄⥅⥆⥇⥈⥊⥋⥎⥐⥒⥓⥖⥗⥚⥛⥞⥟⥢⥤⥦⥧⥨⥩⥪⥫⥬⥭⥰⥷⥺⧴⬰⬱⬲⬳⬴⬵⬶⬷⬸⬹⬺⬻⬼⬽⬾⬿⭀⭁⭂⭃⭄⭇⭈⭉⭊⭋⭌￩￫"
         "🢲"),
    [PRECEDENCE_COMPARISON] =
        ("∈∉∊∋∌∍∝∥∦∷∺∻∽∾≁≂≃≄≅≆≇≈≉≊≋≌≍≎≐≑≒≓≖≗≘≙≚≛≜≝≞≟≠≡≢≣≤≥≦≧≨≩≪≫≬≭≮≯≰≱≲≳≴≵≶≷≸≹≺≻≼≽≾≿⊀⊁⊂⊃⊄⊅"
         "⊆⊇⊈⊉⊊⊋⊏⊐⊑⊒⊜⊢⊣⊩⊬⊮⊰⊱⊲⊳⊴⊵⊶⊷⋍⋐⋑⋕⋖⋗⋘⋙⋚⋛⋜⋝⋞⋟⋠⋡⋢⋣⋤⋥⋦⋧⋨⋩⋪⋫⋬⋭⋲⋳⋴⋵⋶⋷⋸⋹⋺⋻⋼⋽⋾⋿⟂⟈⟉⟒⦷⧀⧁⧡⧣⧤⧥⩦⩧⩪"
         "⩫⩬⩭⩮⩯⩰⩱⩲⩳⩵⩶⩷⩸⩹⩺⩻⩼⩽⩾⩿⪀⪁⪂⪃⪄⪅⪆⪇⪈⪉⪊⪋⪌⪍⪎⪏⪐⪑⪒⪓⪔⪕⪖⪗⪘⪙⪚⪛⪜⪝⪞⪟⪠⪡⪢⪣⪤⪥⪦⪧⪨⪩⪪⪫⪬⪭⪮⪯⪰⪱⪲⪳⪴⪵⪶⪷⪸⪹⪺⪻"
         "⪼⪽⪾⪿⫀⫁⫂⫃⫄⫅⫆⫇⫈⫉⫊⫋⫌⫍⫎⫏⫐⫑⫒⫓⫔⫕⫖⫗⫘⫙⫪⫫⫷⫸⫹⫺"),
    [PRECEDENCE_RANGE] = "…⁝⋮⋯⋰⋱",
    [PRECEDENCE_PLUS] = "¦∔∨∪∸≏⊎⊔⊕⊖⊞⊟⊻⊽⋎⋓⟇⧺⧻⨈⨢⨣⨤⨥⨦⨧⨨⨩⨪⨫⨬⨭⨮⨹⨺⩁⩂⩅⩊⩌⩏⩐⩒⩔⩖⩗⩛⩝⩡⩢⩣",
    [PRECEDENCE_TIMES] = "×÷⅋∗∘∙∤∧∩≀⊍⊓⊗⊘⊙⊚⊛⊠⊡⊼⋄⋅⋇⋉⋊⋋⋌⋏⋒⌿▷⟑⟕⟖⟗⦸⦼⦾⦿⧶⧷⨇⨝⨟⨰⨱⨲⨳⨴⨵⨶⨷⨸⨻⨼⨽⩀⩃⩄⩋⩍⩎⩑⩓⩕⩘⩚⩜⩞⩟⩠⫛",
    [PRECEDENCE_POWER] = "↑↓⇵⟰⟱⤈⤉⤊⤋⤒⤓⥉⥌⥍⥏⥑⥔⥕⥘⥙⥜⥝⥠⥡⥣⥥⥮⥯￪￬",
};
static const char unary_operators[] = "+ - − ! ~ ¬ √ ∛ ∜ ± ∓ ⋆ <: >: :: $ &";
static const char syntactic_operators[] = "&& || :: -> ... ≔ ⩴ ≕"; // and the assignments
static const char undottable_operators[] = ": .. ... :: -> $ $= :=";
// The symbols that count as letters, as ranges of code points.
static const int32_t mathematical_letters[][2] = {
    {0x207a, 0x207e}, {0x208a, 0x208e},  {0x2118, 0x2118}, {0x2140, 0x2144}, {0x2200, 0x2200},
    {0x2202, 0x2207}, {0x220e, 0x2211},  {0x221e, 0x2222}, {0x222b, 0x2233}, {0x223f, 0x223f},
    {0x22a4, 0x22a5}, {0x22be, 0x22c3},  {0x25f8, 0x25ff}, {0x266f, 0x266f}, {0x27c0, 0x27c1},
    {0x27d8, 0x27d9}, {0x299b, 0x29b4},  {0x2a00, 0x2a06}, {0x2a09, 0x2a16}, {0x2a1b, 0x2a1c},
    {0x309b, 0x309c}, {0x1d6c1, 0x1d7e1}};

static Table operators; // of Spelled

typedef struct {
    const char *bytes;
    size_t length;
    Operator meaning;
    bool dottable;
} Spelled;

static bool spelled_alike(const void *item, const void *key) {
    const Spelled *a = item, *b = key;
    return a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0;
}

static bool listed(const char *list, const char *word, size_t length) {
    for (const char *at = list; (at = memmem(at, strlen(at), word, length)); at++)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
    return false;
}

static const Spelled *index_operator(const char *word, size_t length, size_t level) {
    bool assigns = level == PRECEDENCE_ASSIGNMENT && word[length - 1] == '=';
    Operator meaning = {.name = normal_name(word, length),
                        .length = length,
                        .precedence = (Precedence)level,
                        .unary = listed(unary_operators, word, length),
                        .syntactic = assigns || listed(syntactic_operators, word, length)};
    Spelled *spelled =
        NEW(Spelled, word, length, meaning, !listed(undottable_operators, word, length));
    table_insert(&operators, hash_bytes(word, length), spelled);
    return spelled;
}

static void index_operators(void) {
    for (size_t level = 0; level < COUNT(spellings); level++)
        for (const char *word = spellings[level]; word && *word; word += strspn(word, " ")) {
            size_t length = strcspn(word, " ");
            index_operator(word, length, level);
            word += length;
        }
}

static const Spelled *index_symbol(const char *bytes, size_t length) {
    int32_t code = 0;
    if (length < 2 || read_character(bytes, &code) != length) return NULL;
    for (size_t level = 0; level < COUNT(symbols); level++) {
        const char *list = symbols[level];
        const char *found = list ? memmem(list, strlen(list), bytes, length) : NULL;
        if (found) return index_operator(found, length, level);
    }
    return NULL;
}

static const Spelled *find_operator(const char *bytes, size_t length) {
    if (!operators.count) index_operators();
    const Spelled *found = table_find(&operators, hash_bytes(bytes, length), spelled_alike,
                                      &(Spelled){.bytes = bytes, .length = length});
    return found ? found : index_symbol(bytes, length);
}

static const Spelled *longest_operator(const char *text) {
    for (size_t length = strnlen(text, LONGEST_OPERATOR); length > 0; length--) {
        const Spelled *found = find_operator(text, length);
        if (found) return found;
    }
    return NULL;
}

size_t read_character(const char *text, int32_t *code) {
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, code);
    return length > 0 ? (size_t)length : 1;
}

static bool is_prime(int32_t code) { return (code >= 0x2032 && code <= 0x2037) || code == 0x2057; }

// `ꜛ`, `ꜜ` and `ꜝ`, which Unicode does not class as superscripts.
static bool is_raised_sign(int32_t code) { return code >= 0xa71b && code <= 0xa71d; }

static bool is_operator_suffix(int32_t code) {
    if (code < 0x80) return false;
    const utf8proc_property_t *property = utf8proc_get_property(code);
    bool is_mark =
        property->category >= UTF8PROC_CATEGORY_MN && property->category <= UTF8PROC_CATEGORY_ME;
    return is_mark || is_prime(code) || is_raised_sign(code) ||
           property->decomp_type == UTF8PROC_DECOMP_TYPE_SUB ||
           property->decomp_type == UTF8PROC_DECOMP_TYPE_SUPER;
}

size_t measure_operator_suffix(const char *text) {
    size_t length = 0;
    int32_t code = 0;
    for (size_t step = read_character(text, &code); is_operator_suffix(code);
         step = read_character(text + length, &code))
        length += step;
    return length;
}

// Takes in marks and subscripts, which make a new operator (`+₁`) or compose one (`=` to `≠`).
static Operator with_suffix(Operator base, const char *text) {
    size_t length = base.length + measure_operator_suffix(text + base.length);
    if (length == base.length) return base;
    Name name = normal_name(text, length);
    const Spelled *composed = find_operator(name, strlen(name));
    bool takes_suffix = base.precedence && !base.syntactic && !strpbrk(base.name, ":$");
    if (!composed && !takes_suffix) return base;
    Operator result =
        composed ? composed->meaning : (Operator){name, .precedence = base.precedence};
    result.length = length;
    return result;
}

Operator read_operator(const char *text) {
    const Spelled *after_dot = text[0] == '.' ? longest_operator(text + 1) : NULL;
    bool dotted = after_dot && after_dot->dottable;
    const Spelled *found = dotted ? after_dot : longest_operator(text);
    if (!found) return (Operator){0};
    Operator result = with_suffix(found->meaning, text + dotted);
    result.dotted = dotted;
    result.length += dotted;
    return result;
}

Operator operator_named(const char *name) {
    if (strcmp(name, "in") == 0 || strcmp(name, "isa") == 0)
        return (Operator){intern(name), strlen(name), .precedence = PRECEDENCE_COMPARISON};
    Operator found = read_operator(name);
    return found.length == strlen(name) ? found : (Operator){0};
}

Operator sign_named(const char *name) {
    Operator sign = {intern(name), strlen(name), .syntactic = true};
    if (strcmp(name, "?") == 0) sign.precedence = PRECEDENCE_CONDITIONAL;
    else if (strcmp(name, ".") == 0) sign.precedence = PRECEDENCE_ATOM;
    else if (*name != '\'' || name[1 + measure_operator_suffix(name + 1)])
        return operator_named(name);
    return sign;
}

bool is_unary_function(Operator found) {
    return found.unary && !found.syntactic && !strchr("$&", *found.name);
}

size_t most_operands(Name name) {
    if (strcmp(name, "+") == 0 || strcmp(name, "*") == 0 || strcmp(name, "++") == 0)
        return SIZE_MAX;
    return strcmp(name, ":") == 0 ? 3 : 2;
}

bool associates_right(Precedence precedence) {
    return (precedence <= PRECEDENCE_AND && precedence != PRECEDENCE_COMMA) ||
           precedence == PRECEDENCE_PIPE_LEFT || precedence == PRECEDENCE_POWER;
}

static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static bool is_mathematical_letter(int32_t code) {
    for (size_t i = 0; i < COUNT(mathematical_letters); i++)
        if (mathematical_letters[i][0] <= code && code <= mathematical_letters[i][1]) return true;
    return false;
}

static bool starts_name(int32_t code, const char *bytes, size_t length) {
    if (code < 0x80) return code == '_' || (code > 0 && (code | 32) >= 'a' && (code | 32) <= 'z');
    switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_NL:
    case UTF8PROC_CATEGORY_SC: return true;
    case UTF8PROC_CATEGORY_SO: // but for arrows, and the marks of lost text
        return (code < 0x2190 || code > 0x21ff) && code != 0xfffc && code != 0xfffd &&
               !find_operator(bytes, length);
    default: return is_mathematical_letter(code);
    }
}

static bool continues_name(int32_t code, const char *bytes) {
    if (code < 0x80) return is_digit(*bytes) || (code == '!' && bytes[1] != '=');
    switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_NO:
    case UTF8PROC_CATEGORY_PC:
    case UTF8PROC_CATEGORY_SK: return true;
    default: return is_operator_suffix(code) || code == EMOJI_JOINER;
    }
}

size_t measure_name(const char *text) {
    for (const char *at = text;;) {
        int32_t code = 0;
        size_t step = read_character(at, &code);
        if (!starts_name(code, at, step) && (at == text || !continues_name(code, at)))
            return (size_t)(at - text);
        at += step;
    }
}

size_t measure_macro_module(const char *text) {
    size_t length = measure_name(text);
    return length && text[length] == '.' && measure_name(text + length + 1) ? length : 0;
}

static const char *without_quote_escapes(const char *text, size_t length) {
    Text result = {0};
    for (const char *at = text; at < text + length;) {
        size_t run = strspn(at, "\\");
        text_repeat(&result, "\\", at[run] == '"' ? run / 2 : run);
        at += run;
        if (at < text + length) text_append_bytes(&result, at++, 1);
    }
    return text_string(&result);
}

size_t measure_any_name(const char *text, Name *name) {
    static const char opener[] = "var\"";
    size_t length = measure_name(text), start = strlen(opener);
    *name = normal_name(text, length);
    if (strncmp(text, opener, start) != 0 || strncmp(text + start, "\"\"", 2) == 0) return length;
    size_t end = start;
    for (; text[end] != '"'; end++) {
        end += text[end] == '\\';
        if (!text[end] || text[end] == '\n') return length;
    }
    const char *spelled = without_quote_escapes(text + start, end - start);
    *name = normal_name(spelled, strlen(spelled));
    return end + 1;
}

size_t measure_blank(const char *text) {
    if (*text == ' ' || *text == '\t' || *text == '\r' || *text == '\f') return 1;
    int32_t code = 0;
    size_t length = read_character(text, &code);
    bool blank = code == 0xfeff || (code > 0x80 && utf8proc_category(code) == UTF8PROC_CATEGORY_ZS);
    return blank ? length : 0;
}

static const char *skip_digits(const char *at, const char *digits) {
    for (at += strspn(at, digits); at[0] == '_' && at[1] && strchr(digits, at[1]);)
        at += 1 + strspn(at + 1, digits);
    return at;
}

static const char *skip_exponent(const char *at, const char *markers) {
    if (!*at || !strchr(markers, *at)) return at;
    const char *digits = at + 1;
    if (*digits == '+' || *digits == '-') digits++;
    else if (strncmp(digits, "−", strlen("−")) == 0) digits += strlen("−");
    return is_digit(*digits) ? digits + strspn(digits, "0123456789") : at;
}

size_t measure_number(const char *text) {
    if (!is_digit(text[text[0] == '.'])) return 0;
    bool hexadecimal = text[0] == '0' && text[1] == 'x';
    bool has_base = hexadecimal || (text[0] == '0' && (text[1] == 'b' || text[1] == 'o'));
    const char *digits = hexadecimal ? "0123456789abcdefABCDEF" : "0123456789";
    const char *at = skip_digits(has_base ? text + 2 : text, digits);
    if (has_base && !hexadecimal) return (size_t)(at - text);
    const char *whole = at;
    if (at[0] == '.' && at[1] != '.') at = skip_digits(at + 1, digits);
    const char *end = skip_exponent(at, hexadecimal ? "pP" : "eEf");
    return (size_t)((hexadecimal && end == at ? whole : end) - text);
}

static utf8proc_int32_t unify_look_alike(utf8proc_int32_t code, void *unused) {
    (void)unused;
    static const int32_t pairs[][2] = {{0x25b, 0x3b5},  {0xb5, 0x3bc}, {0xb7, 0x22c5},
                                       {0x387, 0x22c5}, {0x2212, '-'}, {0x210f, 0x127}};
    for (size_t i = 0; i < COUNT(pairs); i++)
        if (pairs[i][0] == code) return pairs[i][1];
    return code;
}

Name normal_name(const char *bytes, size_t length) {
    uint8_t *normal = NULL;
    if (count_characters(bytes, length) == length ||
        utf8proc_map_custom((const uint8_t *)bytes, (utf8proc_ssize_t)length, &normal,
                            UTF8PROC_STABLE | UTF8PROC_COMPOSE, unify_look_alike, NULL) < 0)
        return intern_bytes(bytes, length);
    Name name = intern((const char *)normal);
    free(normal);
    return name;
}
