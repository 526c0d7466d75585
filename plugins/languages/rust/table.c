#include "table.h"
#include "tests.h"

const TSLanguage *tree_sitter_rust(void);

#define LOOPS " for_expression while_expression loop_expression "

static const Rewrite rewrites[] = {
    {"&ra(w)([^[:alnum:]_ ]| [^cm])", 1, "_"}, // a variable named raw
    {"\\<(st|tr)([ry])!", 2, "_"}, // macros named str and try
    {"^\\s*(unsafe )extern( \"[^\"]*\")? \\{", 1, ""},
    {"\\<(safe )(fn|static) ", 1, ""},
    {0},
};

const Table table = {
    .grammar = tree_sitter_rust,
    .roles = {
        [COMMENT] = "line_comment block_comment shebang",
        [FUNCTION] = "function_item",
        [LAMBDA] = "closure_expression",
        [TYPE] = "impl_item trait_item",
        [PREFIX] = "attribute_item",
        [NAME] = "function_item.name impl_item.type trait_item.name generic_type.type reference_type.type "
                 "scoped_type_identifier.name let_declaration.pattern",

        [SEQUENCE] = "source_file block declaration_list match_block else_clause unsafe_block",
        [HEAD] = "label attribute_item inner_attribute_item",
        [PART] = "match_arm.value",
        [BRANCH] = "if_expression match_expression",
        [LOOP] = LOOPS,
        [ARM] = "match_arm let_declaration.alternative",
        [ENCLOSURE] = "mod_item foreign_mod_item",
        [EXIT] = "return_expression break_expression continue_expression",

        [VARIABLE] = "identifier shorthand_field_identifier",
        [BINDS] = "let_declaration.pattern let_condition.pattern parameter.pattern closure_parameters>* "
                  "for_expression.pattern match_arm.pattern const_item.name static_item.name",
        // A bare name in a match may be a constant or a variant, so only tuples and structs bind there.
        [BINDS_TOO] = "tuple_pattern>* tuple_struct_pattern>* struct_pattern>* slice_pattern>* field_pattern>* "
                      "ref_pattern>* mut_pattern>* reference_pattern>* match_pattern>tuple_pattern "
                      "match_pattern>tuple_struct_pattern match_pattern>struct_pattern",
        [PARAMETERS] = "parameters",
        [SCOPE] = "block declaration_list match_arm if_expression" LOOPS,
        [HOISTS] = "source_file",
        [SEALED] = "declaration_list",
        [ISOLATED] = "function_item",

        [OPAQUE] = "use_declaration extern_crate_declaration attribute_item inner_attribute_item macro_definition "
                   "struct_item enum_item union_item type_item type_arguments type_parameters parameters where_clause "
                   "function_modifiers extern_modifier visibility_modifier label lifetime function_signature_item "
                   "or_pattern range_pattern",
        [NOT_VALUE] = "tuple_struct_pattern.type match_pattern>identifier shorthand_field_initializer>* "
                      "generic_function.function token_tree>string_literal",
        [NUMBER] = "integer_literal float_literal",
        [STRING] = "string_literal char_literal",
        [PARENS] = "parenthesized_expression",
        [TERM] = "index_expression try_expression",
        [BINARY] = "binary_expression",
        [UNARY] = "unary_expression reference_expression type_cast_expression",
        [UPDATE] = "assignment_expression compound_assignment_expr range_expression",
        [CONDITION] = "if_expression.condition while_expression.condition match_pattern.condition",
        [NOT_TEST] = "let_condition let_chain",
        [SLOT] = "index_expression>* range_expression>* return_expression>* assignment_expression.right "
                 "compound_assignment_expr.right let_declaration.value field_initializer.value "
                 "parenthesized_expression>* tuple_expression>* block>*",
        [VALUE] = "for_expression.value",
        [CALL] = "call_expression",
        [CALLEE] = "call_expression.function",
        [MEMBER] = "field_expression",
        [RECEIVER] = "field_expression.value",
        [WHOLE] = "expression_statement>*",
        [ARGUMENTS] = "arguments",
        [ITEMS] = "tuple_expression tuple_pattern array_expression",
        [PINNED] = "attribute_item array_expression.length",
        [DROPPABLE] = "expression_statement",
    },
    .mark_tests = mark_tests,
    .rewrites = rewrites,
    .negation = "!",
    .empty_statement = "{}",
    .booleans = "true,false",
    .operators = "..,..=",
    .connectives = "&&,||",
    .loop_word = "while",
    .extremes = "std::cmp::max,std::cmp::min",
    .number_forms = "$.abs();$.max(0)",
    .builtins = "min,max;min_by_key,max_by_key;floor,ceil,round;any,all;first,last;starts_with,ends_with;find,rfind;"
                "to_lowercase,to_uppercase;to_ascii_lowercase,to_ascii_uppercase;is_lowercase,is_uppercase;"
                "is_some,is_none;is_ok,is_err;sum,product;take,skip;keys,values;trim,trim_start,trim_end;"
                "push_back,push_front;pop_back,pop_front;checked_add,checked_sub;saturating_add,saturating_sub;sin,cos",
};
