#include "table.h"

const TSLanguage *tree_sitter_go(void);

#define SWITCHES " expression_switch_statement type_switch_statement select_statement "
#define CASES " expression_case type_case communication_case default_case "

static const Rewrite rewrites[] = {
    {"\\<ne(w)\\(", 1, "_"},                          // new(x + 1)
    {"^func \\([^)]*\\) \\w+(\\[[^(]*\\])\\(", 1, ""}, // func (s S) Map[T any]()
    {0},
};

const Table table = {
    .grammar = tree_sitter_go,
    .roles = {
        [COMMENT] = "comment",
        [FUNCTION] = "function_declaration method_declaration",
        [LAMBDA] = "func_literal",
        [NAME] = "function_declaration.name method_declaration.name parameter_list>* parameter_declaration.type "
                 "pointer_type>* generic_type.type parenthesized_type>* short_var_declaration.left "
                 "assignment_statement.left var_spec.name",
        [OWNER] = "method_declaration.receiver",

        [SEQUENCE] = "source_file block statement_list labeled_statement",
        [HEAD] = "label_name",
        [BRANCH] = "if_statement" SWITCHES,
        [LOOP] = "for_statement",
        [ARM] = CASES,
        [LABEL] = "labeled_statement",
        [EXIT] = "return_statement break_statement continue_statement goto_statement fallthrough_statement",

        [VARIABLE] = "identifier",
        [BINDS] = "short_var_declaration.left var_spec.name const_spec.name range_clause.left receive_statement.left "
                  "type_switch_statement.alias parameter_declaration.name variadic_parameter_declaration.name",
        [BINDS_TOO] = "expression_list>*",
        [PARAMETERS] = "parameter_list",
        [SCOPE] = "block if_statement for_statement function_type method_elem" SWITCHES CASES,
        [HOISTS] = "source_file",

        [OPAQUE] = "import_declaration type_declaration type_parameter_list parameter_list struct_type",
        [NOT_VALUE] = "keyed_element.key",
        [NUMBER] = "int_literal float_literal",
        [STRING] = "interpreted_string_literal raw_string_literal rune_literal",
        [PARENS] = "parenthesized_expression",
        [TERM] = "index_expression slice_expression",
        [BINARY] = "binary_expression",
        [UNARY] = "unary_expression",
        [UPDATE] = "assignment_statement inc_statement dec_statement",
        [CONDITION] = "if_statement.condition for_clause.condition for_statement>*",
        [NOT_TEST] = "for_clause range_clause",
        [SLOT] = "index_expression.index slice_expression.start slice_expression.end expression_list>* "
                 "parenthesized_expression>*",
        [VALUE] = "range_clause.right",
        [CALL] = "call_expression",
        [CALLEE] = "call_expression.function",
        [MEMBER] = "selector_expression",
        [RECEIVER] = "selector_expression.operand",
        [WHOLE] = "expression_statement>* defer_statement>* go_statement>*",
        [ARGUMENTS] = "argument_list",
        [ITEMS] = "expression_list literal_value",
        [PINNED] = "variadic_argument keyed_element slice_type map_type channel_type",
        [DROPPABLE] = "expression_statement assignment_statement inc_statement dec_statement send_statement "
                      "return_statement break_statement continue_statement defer_statement go_statement if_statement",
    },
    .rewrites = rewrites,
    .negation = "!",
    .empty_statement = "{}",
    .booleans = "true,false",
    .connectives = "&&,||",
    .loop_word = "for",
    .presence = " != nil && ",
    .extremes = "max,min",
    .number_forms = "max(0, $)",
    .builtins = "min,max;len,cap;Min,Max;Floor,Ceil,Round;ToLower,ToUpper;IsLower,IsUpper;HasPrefix,HasSuffix;"
                "TrimPrefix,TrimSuffix;TrimLeft,TrimRight;Index,LastIndex;IsDigit,IsLetter;Sin,Cos;Lock,Unlock;"
                "RLock,RUnlock;Before,After",
};
