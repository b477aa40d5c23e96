; The parts are listed in shared/tree.py.

(statement_list (_statement) @statement)

(function_declaration name: (_) @function.name @binding) @function
(method_declaration name: (_) @function.name) @function
(func_literal) @function
(parameter_declaration name: (_) @binding)
(variadic_parameter_declaration name: (_) @binding)
(var_spec name: (identifier) @binding)
(const_spec name: (identifier) @binding)
(type_spec name: (_) @binding)
(short_var_declaration left: (expression_list (identifier) @binding))
(range_clause left: (expression_list (identifier) @binding))

[(identifier) (type_identifier)] @name
(field_identifier) @member
(call_expression) @call
(argument_list) @arguments
(index_expression index: (_) @index)
(slice_expression start: (_) @index)
(slice_expression end: (_) @index)
(binary_expression operator: _ @operator)
(assignment_statement operator: _ @operator)
(inc_statement "++" @operator)
(dec_statement "--" @operator)
(unary_expression operator: "!" @negation)
[(interpreted_string_literal) (raw_string_literal)] @string
[(int_literal) (float_literal)] @number
[(true) (false)] @truth
(comment) @comment
(if_statement condition: (_) @condition) @branch
(expression_case value: (_ (_) @case))
(import_spec path: (_) @import)

(function_declaration name: (_) @test.name body: (_) @test.body (#match? @test.name "^(Test|Example|Fuzz)")) @test

((identifier) @mask.catches (#eq? @mask.catches "recover"))
(assignment_statement left: (expression_list (identifier) @mask.overlooks .) (#eq? @mask.overlooks "_"))
(short_var_declaration left: (expression_list (identifier) @mask.overlooks .) (#eq? @mask.overlooks "_"))
(var_spec name: (identifier) @mask.overlooks (#eq? @mask.overlooks "_"))
((comment) @mask.silences (#match? @mask.silences "nolint|go:build|lint:ignore"))
((selector_expression) @mask.exits (#any-of? @mask.exits "os.Exit" "runtime.Goexit"))
((selector_expression) @mask.recognises (#match? @mask.recognises "^(testing\\.|runtime\\.Caller|flag\\.Lookup|os\\.Args)"))
(call_expression function: (_) @keep.check (#match? @keep.check "^(panic|os\\.Exit|log\\.(Fatal|Panic)\\w*|errors\\.New|fmt\\.Errorf)$"))
(binary_expression operator: ["&&" "||"] @mask.skips)
[(break_statement) (continue_statement) (goto_statement)] @mask.leaves
((return_statement) @mask.leaves (#eq? @mask.leaves "return"))
