// What types add to JavaScript's table, in TypeScript and TSX alike.
#define MORE_TYPE "abstract_class_declaration"
#define MORE_NAME "abstract_class_declaration.name public_field_definition.name"
#define MORE_PASSES_ON "satisfies_expression as_expression"
#define MORE_ENCLOSURE "internal_module module"
#define MORE_BINDS_TOO "required_parameter.pattern optional_parameter.pattern"
#define MORE_SCOPE "function_type constructor_type object_type"
#define TYPE_SYNTAX                                                                                         \
  "type_annotation type_predicate_annotation asserts_annotation type_arguments type_parameters literal_type " \
  "type_alias_declaration interface_declaration ambient_declaration function_signature method_signature "     \
  "abstract_method_signature index_signature enum_declaration.name internal_module.name module.name "
