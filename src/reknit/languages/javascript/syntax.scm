; The parts are listed in shared/tree.py. TypeScript adds types.scm.

(program (statement) @statement)
(statement_block (statement) @statement)
(switch_case body: (statement) @statement)
(switch_default body: (statement) @statement)

[(function_declaration) (function_expression) (generator_function_declaration) (generator_function)
 (arrow_function) (method_definition)] @function
(function_declaration name: (_) @function.name @binding)
(generator_function_declaration name: (_) @function.name @binding)
(function_expression name: (_) @function.name @binding)
(method_definition name: (_) @function.name)

(class_declaration name: (_) @binding)
(variable_declarator name: (identifier) @binding)
(arrow_function parameter: (identifier) @binding)
(catch_clause parameter: (identifier) @binding)
(for_in_statement kind: _ left: (identifier) @binding)
(variable_declarator name: (array_pattern (identifier) @binding))
(for_in_statement kind: _ left: (array_pattern (identifier) @binding))
(array_pattern (array_pattern (identifier) @binding))
(pair_pattern value: (array_pattern (identifier) @binding))
(rest_pattern (identifier) @binding)
(assignment_pattern left: (identifier) @binding)
(pair_pattern value: (identifier) @binding)
(shorthand_property_identifier_pattern) @binding
(import_clause (identifier) @binding)
(namespace_import (identifier) @binding)
(import_specifier name: (identifier) @binding !alias)
(import_specifier alias: (identifier) @binding)

[(identifier) (shorthand_property_identifier) (this)] @name
(member_expression property: (_) @member)
[(call_expression) (new_expression)] @call
(arguments) @arguments
(subscript_expression index: (_) @index)
(binary_expression operator: _ @operator)
(augmented_assignment_expression operator: _ @operator)
(update_expression operator: _ @operator)
(unary_expression operator: "!" @negation)
(string) @string
(template_string (string_fragment) @string)
(number) @number
[(true) (false)] @truth
(comment) @comment

(if_statement condition: (_ (_) @condition)) @branch
(while_statement condition: (_ (_) @condition)) @branch
(ternary_expression condition: (_) @condition) @branch
(switch_case value: (_) @case)

(import_statement source: (_) @import)
(export_statement source: (_) @import)
(call_expression function: (import) arguments: (arguments . (_) @import))
(call_expression function: (identifier) @_f arguments: (arguments . (_) @import) (#eq? @_f "require"))

(call_expression
  function: (_) @_f
  arguments: (arguments . [(string) (template_string)] @test.name (_ body: (statement_block) @test.body))
  (#match? @_f "^(t\\.)?(test|it)\\b")) @test

(catch_clause) @mask.catches
(member_expression property: (_) @mask.catches (#any-of? @mask.catches "catch" "allSettled" "setUncaughtExceptionCaptureCallback"))
((string_fragment) @mask.catches (#any-of? @mask.catches "uncaughtException" "unhandledRejection"))
(call_expression
  function: (member_expression property: (_) @_f)
  arguments: (arguments (_) . (_) @mask.catches)
  (#eq? @_f "then"))
(call_expression
  function: (member_expression property: (_) @_f)
  arguments: (arguments . (string (string_fragment) @mask.catches))
  (#any-of? @_f "on" "once") (#eq? @mask.catches "error"))
(finally_clause body: (_ (return_statement) @mask.catches))
(optional_chain) @mask.overlooks
(catch_clause body: (_) @mask.overlooks (#match? @mask.overlooks "^\\{(\\s|//.*\\n|/\\*.*\\*/)*\\}$"))
((comment) @mask.silences (#match? @mask.silences "@type *\\{(any|\\*)\\}"))
([(call_expression) (assignment_expression)] @mask.exits
  (#match? @mask.exits "^process\\.exit(\\(0?\\)|Code *= *0)$"))
((comment) @mask.silences (#match? @mask.silences "@ts-(ignore|nocheck|expect-error)|eslint-disable"))
((member_expression) @mask.exits (#match? @mask.exits "^process\\.(exit|exitCode|abort|kill)$"))
((member_expression) @mask.recognises
  (#match? @mask.recognises "(NODE_ENV|NODE_TEST\\w*|JEST\\w*|VITEST\\w*|\\.stack)$"))
(throw_statement) @keep.check
(call_expression function: (_) @keep.check (#match? @keep.check "^(assert|process\\.exit)\\b"))
(call_expression function: (_) @keep.check (#match? @keep.check "^(Promise\\.)?reject$|^Object\\.freeze$"))
((expression_statement) @setting (#match? @setting "^.use strict.;?$"))
((string_fragment) @keep.check (#eq? @keep.check "use strict"))

(binary_expression operator: ["&&" "||" "??"] @mask.skips)
(member_expression property: (_) @mask.skips (#any-of? @mask.skips "filter" "isArray"))
[(break_statement) (continue_statement)] @mask.leaves
((return_statement) @mask.leaves (#match? @mask.leaves "^return;?$"))
(augmented_assignment_expression operator: ["||=" "??=" "&&="] @mask.invents)
[(assignment_pattern) (object_assignment_pattern)] @mask.invents
((member_expression) @mask.clamps (#match? @mask.clamps "^Math\\.(min|max|abs)$"))
(call_expression function: (identifier) @mask.invents (#eq? @mask.invents "Object"))

; The start of an entry in a table: `table[key] ??= []` and `if (!table.has(key)) table.set(key, [])`.
((expression_statement (augmented_assignment_expression left: (subscript_expression))) @sound
  (#match? @sound "= (\\[\\]|\\{\\}|0|new (Set|Map)\\(\\));?$"))
((if_statement !alternative) @sound
  (#match? @sound "^if \\(![\\w.#]+\\.has\\(.*\\)\\) [\\w.#]+\\.set\\(.*, (\\[\\]|0|new (Set|Map)\\(\\))\\);?$"))
((string) @sound (#match? @sound "^.(utf-?8|\\\\n).$"))
