(formal_parameters (identifier) @binding)
(formal_parameters (array_pattern (identifier) @binding))
