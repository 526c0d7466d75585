// What C and C++ have in common. Before it includes this file, a table defines GRAMMAR, the selector of an INDEX, and
// CPP(selectors) to keep or drop what only C++ has.
#include "table.h"
#include "tests.h"

const TSLanguage *GRAMMAR(void);

#define CONDITIONALS " preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else "
#define CONDITIONAL_HEADS " preproc_if.condition preproc_elif.condition preproc_ifdef.name preproc_elifdef.name "
#define LOOPS " for_statement while_statement do_statement " CPP("for_range_loop ")
#define DECLARATORS                                                                                              \
  " pointer_declarator.declarator array_declarator.declarator parenthesized_declarator>* attributed_declarator>* " \
  "init_declarator.declarator " CPP("reference_declarator>* ")

static const Rewrite rewrites[] = {
    {"[(,] *(struct |union )\\w+[,)]", 1, ""}, // a type as a macro's argument
    {"= *(\\{\\}) *[,)]", 1, "0"},             // a default argument
    {"\\<new [[:alnum:]_:]+ *(\\*+)\\[", 1, ""},
    {"^[ \t]+(\\w*(for_?each|ForEach|FOR_?EACH)\\w*) ?\\(", 1, "while"},
    {"\\<va_arg\\([^,]*(,[^()]*)\\)", 1, ""},
    {"\\<case [^:]*( \\.\\.\\. [^:]*):", 1, ""},
    {"[ (]((\\w+::)+)\\*", 1, ""}, // a pointer to a member
    {"\\w(->\\*)", 1, "->"},
    {"\\<typeid(\\([^()]*\\))", 1, ""},
    {"^template (class|struct) .*;", 0, ""},
    {"^(export )?((module|import)\\>[^(=]*;)", 0, ""},
    {"^\\s*(export )", 1, ""},
    // Qt's keywords.
    {"^\\s*(signals|Q_SIGNALS):", 1, "public"},
    {"(public|protected|private) (slots):", 2, ""},
    {"\\<(emit )\\w", 1, ""},
    {0},
};

const Table table = {
    .grammar = GRAMMAR,
    .roles = {
        [COMMENT] = "comment",
        [FUNCTION] = "function_definition",
        [LAMBDA] = "" CPP("lambda_expression"),
        [TYPE] = "struct_specifier union_specifier " CPP("class_specifier"),
        [WRAPPER] = "" CPP("template_declaration friend_declaration"),
        [NAME] = "function_definition.declarator function_declarator.declarator struct_specifier.name "
                 "union_specifier.name" DECLARATORS
                 CPP("class_specifier.name qualified_identifier.name template_type.name template_function.name"),
        [MISREAD] = "" CPP("function_definition>identifier"),
        [OWNER] = "" CPP("qualified_identifier.scope"),

        [SEQUENCE] = "translation_unit compound_statement declaration_list field_declaration_list else_clause "
                     "case_statement labeled_statement attributed_statement" CONDITIONALS,
        [HEAD] = "case_statement.value labeled_statement.label attribute_declaration" CONDITIONAL_HEADS
                 CPP("access_specifier"),
        [BRANCH] = "if_statement switch_statement seh_try_statement " CPP("try_statement"),
        [LOOP] = LOOPS,
        [TESTS_LAST] = "do_statement",
        [ARM] = "case_statement seh_except_clause seh_finally_clause" CONDITIONALS CPP("catch_clause"),
        [LABEL] = "labeled_statement",
        [ENCLOSURE] = "linkage_specification " CPP("namespace_definition"),
        [EXIT] = "return_statement break_statement continue_statement goto_statement "
                 CPP("throw_statement co_return_statement"),

        [VARIABLE] = "identifier " CPP("field_declaration>field_identifier"),
        [BINDS] = "declaration.declarator parameter_declaration.declarator "
                  CPP("optional_parameter_declaration.declarator for_range_loop.declarator "
                      "field_declaration.declarator"),
        [BINDS_TOO] = DECLARATORS CPP("structured_binding_declarator>*"),
        [PARAMETERS] = "parameter_list",
        [SCOPE] = "compound_statement field_declaration_list if_statement switch_statement" LOOPS
                  CPP("catch_clause namespace_definition template_parameter_list"),
        [HOISTS] = "field_declaration_list",

        [OPAQUE] = "preproc_include preproc_def preproc_function_def preproc_call type_descriptor type_definition "
                   "parameter_list attribute_specifier attribute_declaration gnu_asm_expression case_statement.value "
                   "linkage_specification.value function_definition.declarator" CONDITIONAL_HEADS
                   CPP("template_argument_list template_parameter_list using_declaration lambda_capture_specifier "
                       "user_defined_literal"),
        [NOT_VALUE] = "function_declarator.declarator enumerator.name concatenated_string>* "
                      CPP("template_function.name"),
        [NUMBER] = "number_literal",
        [STRING] = "string_literal char_literal",
        [PARENS] = "parenthesized_expression " CPP("condition_clause"),
        [TERM] = "subscript_expression " CPP("qualified_identifier"),
        [BINARY] = "binary_expression",
        [UNARY] = "unary_expression pointer_expression cast_expression",
        [UPDATE] = "assignment_expression update_expression",
        [CONDITION] = "if_statement.condition while_statement.condition do_statement.condition "
                      "for_statement.condition conditional_expression.condition",
        [NOT_TEST] = "declaration",
        [SLOT] = "return_statement>* assignment_expression.right init_declarator.value array_declarator.size "
                 "parenthesized_expression>* " INDEX,
        [VALUE] = "conditional_expression>* " CPP("for_range_loop.right"),
        [CALL] = "call_expression",
        [CALLEE] = "call_expression.function",
        [MEMBER] = "field_expression",
        [RECEIVER] = "field_expression.argument",
        [WHOLE] = "expression_statement>*",
        [ARGUMENTS] = "argument_list",
        [ITEMS] = "initializer_list",
        [PINNED] = "initializer_pair compound_statement argument_list>initializer_list "
                   CPP("parameter_pack_expansion"),
        [DROPPABLE] = "expression_statement return_statement break_statement continue_statement goto_statement "
                      "if_statement " CPP("throw_statement"),
    },
    .mark_tests = mark_tests,
    .rewrites = rewrites,
    .has_preprocessor = true,
    .negation = "!",
    .empty_statement = "{}",
    .booleans = "true,false",
    .operators = "" CPP("and,or"),
    .connectives = "&&,||",
    .loop_word = "while",
    .presence = " && ",
    .extremes = "" CPP("max,min"),
    .narrow_type = "int",
    .wide_type = "long long",
    .number_forms = "abs($)" CPP(";max(0, $)"),
    .cast_forms = "(int)$;(long long)$",
    .builtins = "fmin,fmax;floor,ceil,round;tolower,toupper;islower,isupper;isdigit,isalpha,isalnum;strchr,strrchr;"
                "memcpy,memmove;sin,cos;htons,htonl;ntohs,ntohl;"
                CPP("min,max;min_element,max_element;lower_bound,upper_bound;begin,end;front,back;find,rfind;"
                    "push_back,push_front;pop_back,pop_front;any_of,all_of,none_of"),
};
