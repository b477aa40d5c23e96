; The parts are listed in shared/tree.py.

[(command) (declaration_command) (unset_command) (test_command) (variable_assignment) (pipeline)
 (list) (redirected_statement) (negated_command) (subshell) (if_statement) (case_statement)
 (for_statement) (c_style_for_statement) (while_statement) (function_definition)] @statement
(compound_statement "((") @statement

(function_definition name: (_) @function.name) @function
(variable_assignment name: (variable_name) @binding)
(variable_assignment name: (subscript name: (_) @binding))
(declaration_command (variable_name) @binding)
(for_statement variable: (_) @binding)
(command name: (_) @_c argument: (word) @binding
  (#any-of? @_c "read" "mapfile" "readarray" "getopts") (#match? @binding "^[A-Za-z_]\\w*$"))

[(variable_name) (command_name)] @name
(command) @call
(subscript index: (_) @index)
(binary_expression operator: _ @operator)
(unary_expression operator: "!" @negation)
(negated_command "!" @negation)
[(raw_string) (string_content)] @string
((word) @string (#match? @string "^[\\w./-]*\\w\\.[a-z]+$")) ; the name of a file
(file_redirect destination: (word) @string)
(number) @number
(comment) @comment
[(raw_string) (heredoc_body)] @verbatim
(if_statement condition: (_) @condition) @branch
(elif_clause . (_) @condition) @branch
(while_statement condition: (_) @condition) @branch
(case_item value: (_) @case)
(command name: (_) @_c . argument: (_) @import (#any-of? @_c "source" "."))

; Two forms take one status that is no error: a last line with no end, and no match for grep.
((list "||") @mask.catches
  (#not-match? @mask.catches "(?s)\\bread .*\\|\\| \\[\\[ -n \\$\\w+ \\]\\]$")
  (#not-match? @mask.catches "(?s)^grep .*\\|\\| \\[\\[ \\$\\? -eq 1 \\]\\]$"))
(negated_command "!" @mask.overlooks)
((command_name) @mask.catches (#eq? @mask.catches "trap"))
((command) @mask.overlooks (#match? @mask.overlooks "^(set .*\\+|(true|:)( |$)|rm .*-\\w*f|shopt -u)"))
("&" @mask.overlooks)
((file_redirect) @mask.overlooks (#match? @mask.overlooks "/dev/null|&-"))
((comment) @mask.silences (#match? @mask.silences "shellcheck"))
((command_name) @mask.exits (#any-of? @mask.exits "exit" "exec"))
((command) @mask.exits (#match? @mask.exits "^(exit|return)( 0)?$"))
((command) @keep.check (#match? @keep.check "^(exit|return) [1-9]|^die\\b"))
((command) @keep.check (#match? @keep.check "^set .*(-\\w*e|errexit)"))
(command name: (_) @_c argument: (word) @keep.check
  (#eq? @_c "set") (#match? @keep.check "^(-\\w*u\\w*|nounset|pipefail)$"))
((command) @setting (#match? @setting "^set .*(-\\w*[eu]|errexit|nounset|pipefail)"))
((comment) @keep.check (#match? @keep.check "^#!.* -\\w*e"))
(expansion operator: [":?" "?"] @keep.check)
(list "&&" @mask.skips)
; `local` and `export` have a status of their own, which hides the command's.
(declaration_command (variable_assignment value: (command_substitution) @mask.skips))
((command_name) @mask.leaves (#any-of? @mask.leaves "return" "break" "continue"))
(expansion operator: [":-" ":=" "-" "="] @mask.invents)
