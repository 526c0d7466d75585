// What JavaScript, TypeScript and TSX have in common. A table adds to it by defining these before it includes this
// file: GRAMMAR, and MORE_ followed by the name of each role that ends in one below.
#include "table.h"
#include "tests.h"

const TSLanguage *GRAMMAR(void);

#define LOOPS " for_statement for_in_statement while_statement do_statement "

static const Rewrite rewrites[] = {
    {"for \\((await using|using) \\w+ of ", 1, "let"},
    {"\\<usin(g)( [^[:alpha:]_$]|[^[:alnum:]_ ])", 1, "_"}, // a variable named using
    {"(^|[<,])\\s*(in out |in |out )[A-Z]", 2, ""},         // interface Box<in out T>
    {"export (type )\\*", 1, ""},
    {"static (accessor )", 1, ""},
    {"from [\"'][^\"']+[\"']( (with|assert) \\{[^}]*\\})", 1, ""},
    {"[]>})[:alnum:]](\n) *<[A-Z]\\w*( extends |, |>\\(|$)", 1, ";"}, // a generic signature, after a member with no semicolon
    {"\\w(<[^`]*>)`", 1, ""},                    // sql<Row>`...`
    {"\\<(import\\([^)]*\\))(\\.[A-Z]|>)", 1, "_"}, // import("a").Type
    {"[^|](&) ?[[:alnum:]]", 1, "|"}, // in the text of JSX
    {0},
};

const Table table = {
    .grammar = GRAMMAR,
    .roles = {
        [COMMENT] = "comment html_comment hash_bang_line",
        [FUNCTION] = "function_declaration generator_function_declaration method_definition class_static_block",
        [LAMBDA] = "arrow_function function_expression generator_function",
        [TYPE] = "class_declaration class " MORE_TYPE,
        [WRAPPER] = "export_statement",
        [PREFIX] = "decorator",
        [NAME] = "function_declaration.name generator_function_declaration.name method_definition.name "
                 "function_expression.name generator_function.name class_declaration.name class.name "
                 "variable_declarator.name assignment_expression.left pair.key " MORE_NAME,
        [PASSES_ON] = "arguments call_expression parenthesized_expression " MORE_PASSES_ON,

        [SEQUENCE] = "program statement_block class_body switch_body else_clause finally_clause",
        [HEAD] = "decorator",
        [BRANCH] = "if_statement switch_statement try_statement",
        [LOOP] = LOOPS,
        [TESTS_LAST] = "do_statement",
        [ARM] = "switch_case switch_default catch_clause",
        [LABEL] = "labeled_statement",
        [ENCLOSURE] = "with_statement " MORE_ENCLOSURE,
        [EXIT] = "return_statement break_statement continue_statement throw_statement",

        [VARIABLE] = "identifier shorthand_property_identifier_pattern",
        [BINDS] = "variable_declarator.name formal_parameters>* arrow_function.parameter catch_clause.parameter "
                  "for_in_statement.left",
        [BINDS_TOO] = "array_pattern>* object_pattern>* pair_pattern.value rest_pattern>* assignment_pattern.left "
                      "object_assignment_pattern.left " MORE_BINDS_TOO,
        [PARAMETERS] = "formal_parameters",
        [SCOPE] = "statement_block switch_case switch_default catch_clause" LOOPS MORE_SCOPE,
        [HOISTS] = "program",

        [OPAQUE] = "import_statement export_clause export_statement.source decorator " MORE_OPAQUE,
        [NOT_VALUE] = "pair.key new_expression.constructor " MORE_NOT_VALUE,
        [NUMBER] = "number",
        [STRING] = "string",
        [PARENS] = "parenthesized_expression",
        [TERM] = "subscript_expression",
        [BINARY] = "binary_expression",
        [UNARY] = "unary_expression await_expression",
        [UPDATE] = "assignment_expression augmented_assignment_expression update_expression",
        [CONDITION] = "if_statement.condition while_statement.condition do_statement.condition "
                      "for_statement.condition ternary_expression.condition",
        [NOT_TEST] = "empty_statement expression_statement",
        [SLOT] = "subscript_expression.index return_statement>* assignment_expression.right pair.value "
                 "augmented_assignment_expression.right variable_declarator.value parenthesized_expression>*",
        [VALUE] = "for_in_statement.right ternary_expression>*",
        [CALL] = "call_expression",
        [CALLEE] = "call_expression.function",
        [MEMBER] = "member_expression",
        [RECEIVER] = "member_expression.object",
        [WHOLE] = "expression_statement>*",
        [ARGUMENTS] = "arguments",
        [ITEMS] = "array array_pattern",
        [PINNED] = "spread_element rest_pattern super",
        [DROPPABLE] = "expression_statement return_statement break_statement continue_statement throw_statement "
                      "if_statement",
    },
    .mark_tests = mark_tests,
    .class_opening = "class _ {\n",
    .class_closing = "\n}",
    .rewrites = rewrites,
    .negation = "!",
    .empty_statement = "{}",
    .booleans = "true,false",
    .operators = "===,!==,<,<=,>,>=;==,===;!=,!==;*,**;>>,>>>",
    .connectives = "&&,||",
    .loop_word = "while",
    .presence = " && ",
    .extremes = "Math.max,Math.min",
    .number_forms = "Math.abs($);Math.floor($);Math.max(0, $)",
    .term_forms = "$.length;String($);$.slice();$.toLowerCase()",
    .builtins = "min,max;floor,ceil,round,trunc;toLowerCase,toUpperCase;startsWith,endsWith;indexOf,lastIndexOf;"
                "some,every;push,unshift;pop,shift;slice,splice;keys,values,entries;parseInt,parseFloat;"
                "trim,trimStart,trimEnd;padStart,padEnd;find,findIndex;map,filter;sin,cos",
};
