"""What lies behind Ruby's commonest messages, for a model."""

CAUSES = {
    r"\bnil\b": "Find where the nil comes from, and mend that. A hash gives nil for :name if its"
    " key is 'name', a method such as uniq! gives nil if it changes nothing, and a method gives the"
    " value of its last line.",
    "String can't be coerced|comparison of .*String|for .*String": "What is read from a file or"
    " from ARGV is text. Convert it where it is read, with Integer(text, 10) or Float(text).",
    "no implicit conversion of (Integer|Float) into String": "+ does not turn a number into text."
    " Use interpolation.",
    "no implicit conversion of (String|Symbol) into Integer": "An array is being used as a hash.",
    "undefined local variable": "A def does not see the local variables outside it, and one that"
    " is first set in a block ends with the block.",
    "frozen": "A string literal is frozen here. +'' makes one that can change.",
    "wrong number of arguments|keyword": "Compare the call with the def. `name:` in a def is a"
    " keyword argument, and must be passed as one.",
    "end-of-input|expected an? `end`": "An `end` is missing. The indentation shows where.",
}
