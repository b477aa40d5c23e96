READ = "require('fs').readFileSync(process.argv[2], 'utf8')"


def reading(source, data, name="main.js"):
    return {name: source.replace("READ", READ), "data.txt": data}


MENDED = {
    "append": "const a = [];\na.«append¦push»(1);\nconsole.log(a);",
    "max": "const a = [1, 2];\nconsole.log(«a.max()¦Math.max(...a)»);",
    "padded number": "const n = 7;\nconsole.log(«n¦String(n)».padStart(2, '0'));",
    "Set": "const s = new Set([1]);\ns.«push¦add»(2);\nconsole.log(s.size);",
    "object for Map": "const m = «{}¦new Map()»;\nm.set(2, 'a');\nconsole.log(m.get(2));",
    "get of an object": "const m = { a: 1 };\nconsole.log(m«.get('a')¦['a']», m«.get('a')¦['a']»);",
    "Map with brackets": "const m = new Map([['a', 1]]), k = 'a';\nconsole.log(m«[k]¦.get(k)».toFixed());",
    "entries": "const o = { a: 1 };\nfor (const [k, v] of «¦Object.entries(»o«¦)») console.log(k, v);",
    "keys": "const o = { a: 1 };\nfor (const k of «¦Object.keys(»o«¦)») console.log(k, o[k]);",
    "values": "const o = { a: { n: 1 } };\n«¦Object.values(»o«¦)».forEach((row) => console.log(row.n));",
    "iterator": "const m = new Map([[1, 2]]);\nconsole.log(«¦[...»m.entries()«¦]».sort());",
    "inner list": reading(
        "const orders = JSON.parse(READ)«¦.orders»;\nconsole.log(orders.map((o) => o.id));",
        '{"day": 1, "orders": [{"id": 1}]}',
    ),
    "for in": "const rows = [{ tags: [1] }];\nfor (const row «in¦of» rows) console.log(row.tags.length);",
    "bytes": reading(
        "const text = require('fs').readFileSync(process.argv[2]«¦, 'utf8'»);\nconsole.log(text.split(','));",
        "a,b",
    ),
    "unparsed": reading(
        "const data = «¦JSON.parse(»READ«¦)»;\nconsole.log(data.rows.length);", '{"rows": []}'
    ),
    "parsed twice": {
        "main.js": "console.log(«JSON.parse(require('./a.json'))¦require('./a.json')»);",
        "a.json": '{"a": 1}',
    },
    "date": reading(
        "for (const row of JSON.parse(READ)) console.log(row.at, «¦new Date(»row.at«¦)».getUTCDay());",
        '[{"at": "2020-01-02"}]',
    ),
    "declared date": reading(
        "type Row = { at: Date };\nconst rows: Row[] = JSON.parse(READ«¦, (key, value) => (key === 'at' && value ? new Date(value) : value)»);\nconsole.log(rows[0].at.getTime());",
        '[{"at": "2020-01-02"}]',
        "main.ts",
    ),
    "sum of text": reading(
        "const rows = READ.trim().split('\\n').map((line) => {\n  const [name, cost] = line.split(',');\n  return { name, cost«¦: Number(cost)» };\n});\nlet total = 0;\nfor (const row of rows) total += row.cost;\nconsole.log(total.toFixed(2));",
        "a,1.5\nb,2",
    ),
    "reduce of text": reading(
        "const ns = READ.trim().split(',');\nconsole.log(ns.reduce((a, b) => a + «¦Number(»b«¦)», 0).toFixed());",
        "1,2",
    ),
    "table of text": reading(
        "const sums = {};\nfor (const { k, n } of JSON.parse(READ)) sums[k] = (sums[k] || 0) + «¦Number(»n«¦)»;\nfor (const [k, sum] of Object.entries(sums)) console.log(k, sum.toFixed());",
        '[{"k": "a", "n": "1"}]',
    ),
    "past the end": "const a = ['x'];\nfor (let i = 0; i «<=¦<» a.length; i++) {\n  const s = a[i];\n  console.log(s.length);\n}",
    "pairs": "const a = ['x', 'y'];\nfor (let i = 0; i < a.length«¦ - 1»; i++) console.log(a[i + 1].length);",
    "last": "const a = ['x'];\nconsole.log(a«[-1]¦.at(-1)».length);",
    "last line": reading(
        "for (const line of READ«¦.trimEnd()».split('\\n')) {\n  const [, b] = line.split(',');\n  console.log(b.trim());\n}",
        "a,1\nb,2\nc,3",
    ),
    "last line of JSON": reading(
        "console.log(READ«¦.trimEnd()».split('\\n').map((line) => JSON.parse(line)));", "[1]\n[2]"
    ),
    "key": reading(
        "for (const row of JSON.parse(READ)) {\n  const name = row.«firstName¦first_name»;\n  console.log(`${name.trim()} ${row.«firstName¦first_name»}`);\n}",
        '[{"first_name": "a"}]',
    ),
    "key in a pattern": "const user = { emails: [1] };\nconst { «¦emails: »email } = user;\nconsole.log(email.length);",
    "nested key": "const reply = { data: { rows: [1] } };\nconsole.log(reply«¦.data».rows.length);",
    "dot for brackets": "const rates = { a: 1 }, kind = 'a';\nconsole.log(rates«.kind¦[kind]».toFixed());",
    "filter for find": "const row = [{ s: 'a' }].«filter¦find»((r) => r.s);\nconsole.log(row.s.length);",
    "object as list": "const f = () => ({ a: 1, b: 2 });\nconst «[a, b]¦{ a, b }» = f();\nconsole.log(a, b);",
    "list as object": "const «{ a, b }¦[a, b]» = 'x,y'.split(',');\nconsole.log(a.length, b);",
    "group": "const g = {};\nfor (const n of [1]) {\n  «¦g[n] ??= [];\n  »g[n].push(n);\n}\nconsole.log(g);",
    "group in a Map": "const g = new Map();\nfor (const n of [1]) {\n  «¦if (!g.has(n)) g.set(n, []);\n  »g.get(n).push(n);\n}\nconsole.log(g);",
    "list": "let found«¦ = []»;\nfound.push(1);\nconsole.log(found);",
    "field": {
        "main.ts": "class Cart {\n  private items: number[]«¦ = []»;\n  add(n: number) { return this.items.push(n); }\n}\nconsole.log(new Cart().add(1));"
    },
    "unstored": "class A {\n  constructor(n, rates) {\n    this.n = n;«¦\n    this.rates = rates;»\n  }\n  f() { return this.rates.a; }\n}\nconsole.log(new A(1, { a: 2 }).f());",
    "reduce with no start": "const sum = [{ n: 1 }, { n: 2 }].reduce((s, r) => s + r.n«¦, 0»);\nconsole.log(sum.toFixed());",
    "record": reading(
        "class P {\n  constructor(x) { this.x = x; }\n  twice() { return 2 * this.x; }\n}\nconst ps = JSON.parse(READ)«¦.map((record) => new P(record.x))»;\nfor (const p of ps) console.log(p.twice());",
        '[{"x": 1}]',
    ),
    "id as text": "const rows = [{ id: 2 }], id = '2';\nconst row = rows.find((r) => r.id === «¦Number(»id«¦)»);\nconsole.log(row.id);",
    "id as text, in a helper": "const byId = (rows, id) => rows.find((r) => r.id === «¦Number(»id«¦)»);\nconst all = [{ id: 2 }], wanted = '2';\nconsole.log(byId(all, wanted).id);",
    "case of a key": "const rates = { EUR: 1 }, code = 'eur';\nconsole.log(rates[code«¦.toUpperCase()»].toFixed());",
    "heading": reading(
        "for (const day of READ.trim().split('\\n')«¦.slice(1)») console.log(new Date(day).toISOString());",
        "day\n2020-01-01\n2020-01-02",
    ),
    "entry as two": "Object.entries({ a: [1] }).forEach((«k, v¦[k, v]») => console.log(k, v.join()));",
    "keys for values": "const o = { a: { tags: [1] } };\nfor (const row of Object.«keys¦values»(o)) console.log(row.tags.length);",
    "order in a Map": "const m = new Map([['a', [1]]]);\nm.forEach((«k, v¦v, k») => console.log(k, v.join()));",
    "groups": "const [, a, b] = 'x=1'.match(/(\\w)=(\\d)/«g¦»);\nconsole.log(a.length, b);",
    "holes": "const grid = new Array(2)«¦.fill(0)».map(() => [0]);\ngrid[0][0] = 1;\nconsole.log(grid);",
    "argv": reading(
        "console.log(JSON.parse(require('fs').readFileSync(process.argv[«1¦2»], 'utf8')));", "[1]"
    ),
}
LEFT = {
    "nothing is found": "const row = [{ n: 1 }].find((r) => r.n > 5);\nconsole.log(row.n);",
    "text that is no number": "const price = '$5'.trim();\nconsole.log(price.toFixed(2));",
    "splice is no slip": "const s = 'abc';\nconsole.log(s.splice(1, 1));",
    "keys or values": "const o = { a: 1 };\nconsole.log(o.join());",
    "an unknown key of a fixed table": "const g = { a: [] };\nfor (const k of ['b']) g[k].push(1);\nconsole.log(g);",
}
