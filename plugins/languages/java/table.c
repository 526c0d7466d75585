#include "table.h"
#include "tests.h"

const TSLanguage *tree_sitter_java(void);

#define TYPES(suffix)                                                                                      \
  " class_declaration" suffix " interface_declaration" suffix " enum_declaration" suffix " record_declaration" suffix \
  " annotation_type_declaration" suffix " "
#define LOOPS " for_statement enhanced_for_statement while_statement do_statement "

static const Rewrite rewrites[] = {
    {"(case |instanceof |[(,] *)((\\w+\\.)+)[A-Z]\\w*\\(", 2, ""}, // case Shape.Square(int side)
    {"case (final )", 1, ""},
    {"case [^,]* _((, [^,]* _)+) ", 1, ""}, // case Square _, Circle _
    {"^import (module )", 1, ""},
    {"^\\s*(supe|thi)([rs])\\(", 2, "_"}, // after other statements
    {"(@\\w+ *)\\.\\.\\.", 1, ""},
    {0},
};

const Table table = {
    .grammar = tree_sitter_java,
    .roles = {
        [COMMENT] = "line_comment block_comment",
        [FUNCTION] = "method_declaration constructor_declaration compact_constructor_declaration static_initializer",
        [LAMBDA] = "lambda_expression",
        [TYPE] = TYPES("") "object_creation_expression>class_body",
        [NAME] = TYPES(".name") "method_declaration.name constructor_declaration.name "
                                "compact_constructor_declaration.name variable_declarator.name",

        [SEQUENCE] = "program block constructor_body class_body interface_body enum_body enum_body_declarations "
                     "annotation_type_body switch_block switch_block_statement_group switch_rule finally_clause "
                     "labeled_statement",
        [HEAD] = "switch_label labeled_statement>identifier",
        [BRANCH] = "if_statement switch_expression try_statement try_with_resources_statement",
        [LOOP] = LOOPS,
        [TESTS_LAST] = "do_statement",
        [ARM] = "switch_block_statement_group switch_rule catch_clause",
        [LABEL] = "labeled_statement",
        [ENCLOSURE] = "synchronized_statement",
        [EXIT] = "return_statement break_statement continue_statement throw_statement assert_statement yield_statement",

        [VARIABLE] = "identifier",
        [BINDS] = "variable_declarator.name formal_parameter.name catch_formal_parameter.name resource.name "
                  "enhanced_for_statement.name lambda_expression.parameters",
        [BINDS_TOO] = "inferred_parameters>*",
        [SCOPE] = "block constructor_body class_body interface_body enum_body record_declaration switch_block "
                  "switch_block_statement_group catch_clause try_with_resources_statement" LOOPS,
        [HOISTS] = "class_body interface_body enum_body",

        [OPAQUE] = "import_declaration package_declaration module_declaration modifiers switch_label",
        [NOT_VALUE] = "labeled_statement>identifier break_statement>* continue_statement>* enum_constant.name "
                      "instanceof_expression.name",
        [NUMBER] = "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal "
                   "decimal_floating_point_literal",
        [STRING] = "string_literal character_literal",
        [PARENS] = "parenthesized_expression",
        [TERM] = "array_access",
        [BINARY] = "binary_expression",
        [UNARY] = "unary_expression cast_expression",
        [UPDATE] = "assignment_expression update_expression",
        // Resources are a condition in that what they declare is unknown to the handlers.
        [CONDITION] = "if_statement.condition while_statement.condition do_statement.condition "
                      "for_statement.condition ternary_expression.condition try_with_resources_statement.resources",
        [NOT_TEST] = "try_with_resources_statement.resources",
        [SLOT] = "array_access.index dimensions_expr>* return_statement>* assignment_expression.right "
                 "variable_declarator.value parenthesized_expression>*",
        [VALUE] = "enhanced_for_statement.value ternary_expression>*",
        [CALL] = "method_invocation",
        [CALLEE] = "method_invocation.name",
        [MEMBER] = "field_access",
        [RECEIVER] = "field_access.object method_invocation.object",
        [WHOLE] = "expression_statement>* for_statement.init for_statement.update",
        [ARGUMENTS] = "argument_list",
        [ITEMS] = "array_initializer",
        [PINNED] = "super",
        [DROPPABLE] = "expression_statement return_statement break_statement continue_statement throw_statement "
                      "assert_statement if_statement",
    },
    .mark_tests = mark_tests,
    .class_opening = "class _ {\n",
    .class_closing = "\n}",
    .rewrites = rewrites,
    .negation = "!",
    .empty_statement = "{}",
    .booleans = "true,false",
    .operators = ">>,>>>",
    .connectives = "&&,||",
    .loop_word = "while",
    .presence = " != null && ",
    .extremes = "Math.max,Math.min",
    .narrow_type = "int",
    .wide_type = "long",
    .number_forms = "Math.abs($);Math.max(0, $)",
    .cast_forms = "(int) $;(long) $;1L * $",
    .functions = "print,println",
    .builtins = "min,max;floor,ceil,round;toLowerCase,toUpperCase;isLowerCase,isUpperCase;startsWith,endsWith;"
                "indexOf,lastIndexOf;isDigit,isLetter;anyMatch,allMatch,noneMatch;getFirst,getLast;addFirst,addLast;"
                "removeFirst,removeLast;peek,poll;getKey,getValue;containsKey,containsValue;sin,cos;"
                "equals,equalsIgnoreCase",
};
