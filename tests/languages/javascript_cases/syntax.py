MENDED = {
    "closer": "console.log(Math.round(2.5)«¦)»;",
    "closer by arity": "console.log(Math.round(2.5«¦)», 1);",
    "closer of a callback": "[1].forEach((n) => {\n  console.log(n);\n}«¦)»;",
    "block": "function f(ns) {\n  for (const n of ns) {\n    console.log(n);\n«¦  }\n»  console.log(0);\n}\nf([1, 2]);",
    "surplus block": "function f() {\n  console.log(1);\n}\n«}\n¦»f();",
    "wrong closer": "console.log([1, 2«)¦]»);",
    "comma": "const o = {\n  a: 1«¦,»\n  b: 2,\n};\nconsole.log(o);",
    "sign in an object": "console.log({ a «=¦:» 1, b: [2] });",
    "plus": "const n = 1;\nconsole.log('a' + n«¦ +» 'b');",
    "quote": "console.log('done«¦'»);",
    "other quote": "console.log('done«\"¦'»);",
    "apostrophe": "console.log('it«¦\\»'s done');",
    "elif": "if (0) {\n} «elif¦else if» (1) {\n  console.log(1);\n}",
    "keyword": "«fucntion¦function» f() {\n  return 1;\n}\nconsole.log(f());",
    "bare condition": "if «¦(»1 > 0«¦)» {\n  console.log(1);\n}",
    "under tsx": {"main.ts": "const n: number = 1;\nconsole.log(String(n)«¦)»;"},
}
LEFT = {
    "two places fit": "console.log(Math.round(2.6 * 3);",
}
