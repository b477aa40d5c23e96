(required_parameter pattern: (identifier) @binding)
(optional_parameter pattern: (identifier) @binding)
(enum_declaration name: (_) @binding)

((predefined_type) @mask.silences (#any-of? @mask.silences "any" "unknown" "never"))
[(non_null_expression) (as_expression)] @mask.silences
(call_expression "?." @mask.overlooks)
(type_annotation) @keep.types
