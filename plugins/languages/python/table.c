#include "table.h"
#include "tests.h"

const TSLanguage *tree_sitter_python(void);

#define COMPREHENSIONS(suffix) \
  " list_comprehension" suffix " set_comprehension" suffix " dictionary_comprehension" suffix \
  " generator_expression" suffix

static const Rewrite rewrites[] = {
    {"\\<(class|def|type) \\w+(\\[[^()]*=[^()=]*\\])( =|[(:])", 2, ""}, // class Box[T = int]:
    {"^ *(lazy import) ", 1, "import"},
    {"^ *(lazy from) ", 1, "from"},
    // After an operator in brackets, a line may be indented less than its block.
    {"^[^#]*[[({]([^]#)}]|\\([^()]*\\)|\\[[^][]*\\])*([-+*/%|&=.:]|\\<and|\\<or)(\n)", 3, ""},
    {0},
};

const Table table = {
    .grammar = tree_sitter_python,
    .roles = {
        [COMMENT] = "comment",
        [IGNORED] = "line_continuation",
        [FUNCTION] = "function_definition",
        [LAMBDA] = "lambda",
        [TYPE] = "class_definition",
        [WRAPPER] = "decorated_definition",
        [NAME] = "function_definition.name class_definition.name assignment.left",
        [DOCUMENTED] = "module function_definition.body class_definition.body",

        [SEQUENCE] = "module block else_clause finally_clause",
        [BRANCH] = "if_statement elif_clause match_statement try_statement",
        [LOOP] = "for_statement while_statement",
        [ARM] = "case_clause except_clause",
        [ENCLOSURE] = "with_statement",
        [EXIT] = "return_statement break_statement continue_statement raise_statement assert_statement",

        [VARIABLE] = "identifier",
        [BINDS] = "assignment.left for_statement.left for_in_clause.left parameters>* lambda_parameters>* "
                  "as_pattern.alias named_expression.name",
        [BINDS_TOO] = "pattern_list>* tuple_pattern>* list_pattern>* list_splat_pattern>* dictionary_splat_pattern>* "
                      "typed_parameter>* default_parameter.name typed_default_parameter.name "
                      "as_pattern_target>* tuple>*",
        [REASSIGNS] = "assignment.left",
        [SCOPE] = "class_definition" COMPREHENSIONS(""),
        [HOISTS] = "module" COMPREHENSIONS(""),
        [DEFERRED] = COMPREHENSIONS(".body"),
        [SEALED] = "class_definition",

        [OPAQUE] = "type decorator import_statement import_from_statement future_import_statement global_statement "
                   "nonlocal_statement case_pattern class_definition.superclasses",
        [NOT_VALUE] = "keyword_argument.name concatenated_string>*",
        [NUMBER] = "integer float",
        [STRING] = "string concatenated_string",
        [PARENS] = "parenthesized_expression",
        [TERM] = "subscript",
        [BINARY] = "binary_operator boolean_operator comparison_operator",
        [UNARY] = "unary_operator not_operator",
        [UPDATE] = "assignment augmented_assignment",
        [CONDITION] = "if_statement.condition elif_clause.condition while_statement.condition if_clause>*",
        [TEST_AFTER_IF] = "conditional_expression",
        [SLOT] = "subscript.subscript slice>* return_statement>* assignment.right augmented_assignment.right "
                 "keyword_argument.value parenthesized_expression>* expression_list>* tuple>* yield>*",
        [VALUE] = "for_statement.right for_in_clause.right conditional_expression>* pair.value" COMPREHENSIONS(".body"),
        [CALL] = "call",
        [CALLEE] = "call.function",
        [MEMBER] = "attribute",
        [RECEIVER] = "attribute.object",
        [WHOLE] = "expression_statement>*",
        [ARGUMENTS] = "argument_list",
        [ITEMS] = "tuple list expression_list pattern_list tuple_pattern",
        [PINNED] = "keyword_argument list_splat dictionary_splat",
        [DROPPABLE] = "expression_statement return_statement break_statement continue_statement raise_statement "
                      "assert_statement delete_statement if_statement",
    },
    .mark_tests = mark_tests,
    .rewrites = rewrites,
    .negation = "not ",
    .empty_statement = "pass",
    .booleans = "True,False",
    .operators = "and,or;in,not in;is,is not;/,//;*,**;/=,//=",
    .connectives = "and,or",
    .loop_word = "while",
    .else_if_word = "elif",
    .whole_division = " // ",
    .presence = " and ",
    .extremes = "max,min",
    .number_forms = "abs($);int($);max(0, $)",
    .term_forms = "len($);str($);set($);sorted($);$[::-1];$.copy();$.lower()",
    .spread_form = "*$",
    .distant_operators = "//,*,%,+,-;**,^,+;//=,*=,%=,-=",
    .functions = "bisect_left,bisect_right;append,appendleft",
    .builtins = "min,max;any,all;floor,ceil;int,float,round;sum,len;sorted,reversed;lower,upper;islower,isupper;"
                "startswith,endswith;strip,lstrip,rstrip;find,rfind;index,rindex;split,rsplit;append,extend;"
                "keys,values,items;ord,chr;pop,popleft;isdigit,isalpha,isalnum;sin,cos;union,intersection,difference",
};
