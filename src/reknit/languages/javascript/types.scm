(required_parameter pattern: (identifier) @binding)
(optional_parameter pattern: (identifier) @binding)
(required_parameter pattern: (array_pattern (identifier) @binding))
(abstract_class_declaration name: (_) @binding)
(enum_declaration name: (_) @binding)
(import_require_clause source: (_) @import)

((predefined_type) @mask.silences (#any-of? @mask.silences "any" "unknown" "never"))
[(non_null_expression) (as_expression) (type_assertion)] @mask.silences
(call_expression "?." @mask.overlooks)
(optional_parameter) @mask.overlooks
(property_signature "?" @mask.overlooks)
(type_annotation) @keep.types
