FS = "const fs = require('fs');\n"
LOAD = "async function load() { return { rows: [await 1] }; }\n"

MENDED = {
    "await spreads": LOAD
    + "«¦async »function count() {\n  const data = «¦await »load();\n  return data.rows.length;\n}\nasync function main() { console.log(«¦await »count()); }\nmain();",
    "await binds loosely": LOAD
    + "(async () => {\n  const { rows } = «¦await »load();\n  console.log(rows.join());\n})();",
    "await at the top": LOAD
    + "«¦async function main() {\n  »const data = «¦await »load();\n«¦  »console.log(data.rows.length);«¦\n}\n\nmain();»",
    "list of promises": {
        "main.mjs": "const sizes = «¦await Promise.all(»[1].map(async (n) => n)«¦)»;\nfor (const size of sizes) console.log(size.toFixed(1));"
    },
    "async forEach": {
        "main.mjs": "const got = [];\n«[1].forEach(async (n) => ¦for (const n of [1]) »{\n  got.push(await n);\n}«);¦»\nconsole.log(got[0].toFixed(1));"
    },
    "no async": LOAD + "«¦async »function main() {\n  console.log(await load());\n}\nmain();",
    "await in forEach": "async function main() {\n  «[1].forEach((n) => ¦for (const n of [1]) »{\n    console.log(await n);\n  }«);¦»\n}\nmain();",
    "no callback": FS + "console.log(fs.«readFile¦readFileSync»(__filename, 'utf8').length > 0);",
    "awaited callback": FS
    + "(async () => console.log((await fs.«¦promises.»readFile(__filename, 'utf8')).length > 0))();",
    "this in a callback": "class A {\n  n = 2;\n  all() { return [1].map(«function (x)¦(x) =>» { return x * this.n; }); }\n}\nconsole.log(new A().all());",
    "method as a callback": "class A {\n  n = 2;\n  log(x) { console.log(this.n, x); }\n}\nconst a = new A();\nPromise.resolve(1).then(a.log«¦.bind(a)»);",
    "no return": "function squares(ns) {\n  const found = [];\n  for (const n of ns) found.push(n * n);«¦\n  return found;»\n}\nconsole.log(squares([2]).join());",
    "no return in map": "const rows = [1].map((n) => { «¦return »n * 2; });\nrows.forEach((row) => console.log(row.toFixed()));",
    "no return in reduce": "const seen = [1, 2].reduce((all, n) => {\n  all.push(n);«¦\n  return all;»\n}, []);\nconsole.log(seen);",
    "no return in then": "Promise.resolve('a').then((s) => {\n  «¦return »s.split('');\n}).then((parts) => console.log(parts.length));",
    "no return this": "class Q {\n  add(n) {\n    this.n = n;«¦\n    return this;»\n  }\n}\nconsole.log(new Q().add(1).add(2));",
    "broken return": "function f() {\n  return«\n    ¦ »[1];\n}\nconsole.log(f().length);",
    "block for object": "const rows = [1].map((n) => «¦(»{ size: n }«¦)»);\nconsole.log(rows[0].size);",
    "return in forEach": "function first(ns) {\n  «ns.forEach((n) => ¦for (const n of ns) »{\n    if (n > 1) return n;\n  }«);¦»\n}\nconsole.log(first([1, 2]).toFixed());",
    "forEach for map": "console.log([1].«forEach¦map»((n) => n * 2).join());",
    "no new": "class A {}\nconsole.log(«¦new »A());",
    "no super": "class A { constructor(n) { this.n = n; } }\nclass B extends A {\n  constructor(n, m) {\n    «¦super(n);\n    »this.m = m;\n  }\n}\nconsole.log(new B(1, 2));",
    "called property": "const a = [1];\nconsole.log(a.length«()¦», a.length«()¦»);",
    "uncalled": "const s = ' a';\nconsole.log(s.trim«¦()».toUpperCase());",
    "called too soon": "function say() { console.log(1); }\nsetTimeout(«¦() => »say(), 1);",
    "swapped": "function top(rows, limit) { return rows.slice(0, limit); }\nconst rows = [1, 2];\nconsole.log(top(«1, rows¦rows, 1»));",
    "left out": "function cost(item, rates) { return rates[item]; }\nconst rates = { a: 1 };\nconsole.log(cost('a'«¦, rates»));",
    "not global": "console.log([...'a1'.matchAll(/\\d/«¦g»)].length);",
    "number as text": "const n = 1;\nprocess.stdout.write(«¦String(»n«¦)»);",
    "object with two keys": "console.log([1].map((n) => «¦(»{ a: n, b: 2 }«¦)»));",
    "options": "function f(n, { step = 1 }«¦ = {}») { return n + step; }\nconsole.log(f(1));",
    "for await": {
        "main.mjs": "async function* ns() { yield 1; }\nfor«¦ await» (const n of ns()) console.log(n);"
    },
    "set too late": "class A {\n  constructor() {\n«¦    this.all = [];\n»    this.add(1);\n«    this.all = [];\n¦»  }\n  add(n) { this.all.push(n); }\n}\nconsole.log(new A());",
    "BigInt": "let n = 2n;\nconsole.log(n * 3«¦n»);",
    "semicolon": "const a = 1\nconsole.log(a)«¦;»\n[1, 2].forEach((n) => console.log(n))",
}
LEFT = {
    "a constructor cannot wait": LOAD
    + "class A {\n  constructor() { this.n = load().rows.length; }\n}\nnew A();",
    "either total may be the result": "function f(ns) {\n  let a = 0, b = 1;\n  for (const n of ns) { a += n; b *= n; }\n}\nconsole.log(f([2, 3]).toFixed());",
}
