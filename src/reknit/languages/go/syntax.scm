; The parts are listed in shared/tree.py.

(statement_list (_statement) @statement)

(function_declaration name: (_) @function.name @binding) @function
(method_declaration name: (_) @function.name) @function
(func_literal) @function
(parameter_declaration name: (_) @binding)
(variadic_parameter_declaration name: (_) @binding)
(var_spec name: (identifier) @binding)
(receive_statement left: (expression_list (identifier) @binding) ":=")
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
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
[(int_literal) (float_literal)] @number
[(true) (false)] @truth
(comment) @comment
(if_statement condition: (_) @condition) @branch
(for_statement . (_expression) @condition)
(expression_case value: (_ (_) @case))
(import_spec path: (_) @import)

(function_declaration name: (_) @test.name body: (_) @test.body
  (#match? @test.name "^(Test|Example|Fuzz)")) @test

((identifier) @mask.catches (#eq? @mask.catches "recover"))
(assignment_statement left: (expression_list (identifier) @mask.overlooks .)
  (#eq? @mask.overlooks "_"))
(short_var_declaration left: (expression_list (identifier) @mask.overlooks .)
  (#eq? @mask.overlooks "_"))
(var_spec name: (identifier) @mask.overlooks (#eq? @mask.overlooks "_"))
((if_statement consequence: (_) @mask.overlooks) (#match? @mask.overlooks "^\\{(\\s|//.*\\n)*\\}$"))
((call_expression) @mask.exits (#eq? @mask.exits "os.Exit(0)"))
(import_spec name: (blank_identifier) @mask.silences)
((comment) @mask.silences (#match? @mask.silences "nolint|go:build|\\+build|lint:ignore"))
((selector_expression) @mask.exits
  (#any-of? @mask.exits "os.Exit" "syscall.Exit" "runtime.Goexit"))
((selector_expression) @mask.recognises
  (#match? @mask.recognises "^(testing\\.|runtime\\.Caller|flag\\.Lookup|os\\.Args$)"))
(call_expression function: (_) @keep.check
  (#match? @keep.check "^(panic|os\\.Exit|log\\.(Fatal|Panic)\\w*|errors\\.New|fmt\\.Errorf)$"))
(binary_expression operator: ["&&" "||"] @mask.skips)
[(expression_case) (type_case) (communication_case) (default_case) (go_statement)] @mask.skips
[(break_statement) (continue_statement) (goto_statement)] @mask.leaves
((return_statement) @mask.leaves (#eq? @mask.leaves "return"))
(call_expression function: (_) @mask.clamps (#match? @mask.clamps "^(min|max|math\\.M(in|ax))$"))
(index_expression index: (binary_expression operator: "%") @mask.clamps)

; A model may add these, though they look like masking.
; A map, or a record in one, that is made on first use.
((if_statement) @sound
  (#match? @sound "^if (.+) == nil \\{\\s*\\1 = (make\\(.*\\)|&[\\w.]+\\{\\})\\s*\\}$"))
; The end of a slice, bounded by the length.
((if_statement) @sound (#match? @sound "^if (\\w+) > (len\\(.+\\)) \\{\\s*\\1 = \\2\\s*\\}$"))
; An error that is passed on.
((if_statement) @sound
  (#match? @sound "^if err != nil \\{\\s*((log\\.Fatal|panic)\\(err\\)|return (.*, )?err)\\s*\\}$"))
; What a search gives when its loop has found nothing.
(function_declaration body: (block (statement_list (for_statement) . (return_statement) @sound .))
  (#match? @sound "^return (true|false|-1)$"))
(method_declaration body: (block (statement_list (for_statement) . (return_statement) @sound .))
  (#match? @sound "^return (true|false|-1)$"))
; A base, a size in bits and a layout are no data.
(call_expression function: (_) @parser arguments: (argument_list (_) (int_literal) @sound)
  (#match? @parser "^strconv\\.(Parse|FormatInt)"))
((interpreted_string_literal) @sound (#match? @sound "^\"(2006|0[12]|15)([-/.: T]\\d\\d+)+\"$"))
