; The parts are listed in shared/tree.py.

(program (_statement) @statement)
(body_statement (_statement) @statement)
(block_body (_statement) @statement)
(then (_statement) @statement)
(else (_statement) @statement)
(do (_statement) @statement)
(begin (_statement) @statement)
(ensure (_statement) @statement)

(method name: (_) @function.name) @function
(singleton_method name: (_) @function.name) @function
(assignment left: [(identifier) (constant) (instance_variable)] @binding)
(operator_assignment left: (identifier) @binding)
(left_assignment_list (identifier) @binding)
(method_parameters (identifier) @binding)
(block_parameters (identifier) @binding)
(lambda_parameters (identifier) @binding)
(destructured_parameter (identifier) @binding)
(optional_parameter name: (_) @binding)
(keyword_parameter name: (_) @binding)
(splat_parameter name: (_) @binding)
(exception_variable (identifier) @binding)
(for pattern: (identifier) @binding)
(class name: (constant) @binding)
(module name: (constant) @binding)

[(identifier) (constant) (instance_variable)] @name
(call receiver: (_) method: (_) @member)
(call) @call
(argument_list) @arguments
(element_reference object: (_) (_) @index)
(binary operator: _ @operator)
(operator_assignment operator: _ @operator)
(range operator: _ @operator)
(unary operator: "!" @negation)
[(string) (simple_symbol)] @string
[(integer) (float)] @number
[(true) (false)] @truth
(comment) @comment
[(string) (regex) (heredoc_body)] @verbatim
[(if condition: (_) @condition) (unless condition: (_) @condition) (elsif condition: (_) @condition)
 (while condition: (_) @condition) (until condition: (_) @condition)
 (if_modifier condition: (_) @condition) (unless_modifier condition: (_) @condition)
 (conditional condition: (_) @condition)] @branch
(when pattern: (_) @case)
(call !receiver method: (_) @_m arguments: (argument_list . (_) @import)
  (#any-of? @_m "require" "require_relative" "load"))

(method name: (_) @test.name body: (_) @test.body (#match? @test.name "^test_")) @test
(call method: (_) @_m arguments: (argument_list . (string) @test.name)
  block: (_ body: (_) @test.body)
  (#any-of? @_m "it" "test" "specify")) @test

[(rescue) (rescue_modifier)] @mask.catches
(rescue !body) @mask.overlooks
((call) @mask.exits (#match? @mask.exits "^exit!?[ (]+(0|true)\\)?$"))
(call operator: "&." @mask.overlooks)
((identifier) @mask.overlooks (#any-of? @mask.overlooks "try" "dig" "method_missing"))
(class name: (constant) @mask.overlooks (#eq? @mask.overlooks "NilClass"))
((hash_key_symbol) @mask.overlooks (#eq? @mask.overlooks "exception"))
((comment) @mask.silences (#match? @mask.silences "rubocop:disable"))
((identifier) @mask.catches (#any-of? @mask.catches "catch" "trap"))
((identifier) @mask.exits (#any-of? @mask.exits "exit" "exit!" "abort" "at_exit"))
((identifier) @mask.recognises (#any-of? @mask.recognises "caller" "caller_locations" "skip"))
((constant) @mask.recognises (#any-of? @mask.recognises "Minitest" "RSpec"))
((identifier) @keep.check (#any-of? @keep.check "raise" "fail" "abort"))
((comment) @mask.silences (#match? @mask.silences "typed: *(false|ignore)"))
(binary operator: ["&&" "||" "and" "or"] @mask.skips)
((identifier) @mask.skips (#any-of? @mask.skips "compact" "select" "reject" "filter" "filter_map"))
[(return) (break) (next)] @mask.leaves
(operator_assignment operator: "||=" @mask.invents)
; These turn nil, or text that is no number, into 0 or nothing.
((identifier) @mask.invents (#any-of? @mask.invents "to_i" "to_f" "to_a" "default"))
((call method: (constant) @mask.invents) (#eq? @mask.invents "Array"))
(call method: (_) @_m arguments: (argument_list (_) (_) @mask.invents) (#eq? @_m "fetch"))
(call method: (_) @_m block: (_) @mask.invents (#eq? @_m "fetch"))
(unary operator: "defined?" @mask.skips)
((identifier) @mask.clamps (#any-of? @mask.clamps "clamp" "abs"))
