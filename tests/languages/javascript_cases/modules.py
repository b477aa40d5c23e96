HALF = "function half(n) { return n / 2; }\n"
NAMED = HALF + "module.exports = { half };"
SHOW = "\nconsole.log(half(4));"

MENDED = {
    "no require": "«¦const path = require('path');\n»console.log(path.basename('a/b'));",
    "one more name": "const { existsSync«¦, readFileSync» } = require('fs');\nconsole.log(existsSync('a'), readFileSync(0).length);",
    "from the project": {
        "main.mjs": "«¦import { half } from './half.mjs';\n»console.log(half(4));",
        "half.mjs": "export " + HALF,
    },
    "filename": {
        "main.mjs": "import path from 'node:path';\n«¦import { fileURLToPath } from 'node:url';\nconst __filename = fileURLToPath(import.meta.url);\n»console.log(path.basename(__filename));"
    },
    "require in a module": {
        "main.mjs": "«const { sep } = require('path')¦import { sep } from 'path'»;\nconsole.log(sep);"
    },
    "require of JSON": {
        "main.mjs": "«¦import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);\n»console.log(require('./a.json'));",
        "a.json": "1",
    },
    "exports in a module": {"main.mjs": HALF + "«module.exports = ¦export »{ half };" + SHOW},
    "import in CommonJS": {
        "main.cjs": "«import { sep } from 'path'¦const { sep } = require('path')»;\nconsole.log(sep);"
    },
    "no ending": {
        "main.mjs": "import { half } from './half«¦.mjs»';" + SHOW,
        "half.mjs": "export " + HALF,
    },
    "no dot": {"main.js": "const { half } = require('«¦./»half');" + SHOW, "half.js": NAMED},
    "misspelt file": {
        "main.js": "const { half } = require('./«utlis¦lib/utils»');" + SHOW,
        "lib/utils.js": NAMED,
    },
    "misspelt library": "const { sep } = require('«paht¦path»');\nconsole.log(sep);",
    "JSON attribute": {
        "main.mjs": "import a from './a.json'«¦ with { type: 'json' }»;\nconsole.log(a);",
        "a.json": "1",
    },
    "named export": {
        "main.js": "const «half¦{ half }» = require('./half');" + SHOW,
        "half.js": NAMED,
    },
    "whole export": {
        "main.js": "const «{ half }¦half» = require('./half');" + SHOW,
        "half.js": HALF + "module.exports = half;",
    },
    "no default": {
        "main.mjs": "import «half¦{ half }» from './half.mjs';" + SHOW,
        "half.mjs": "export " + HALF,
    },
    "no default under tsx": {
        "main.ts": "import «half¦{ half }» from './half';" + SHOW,
        "half.ts": "export " + HALF,
    },
    "only a default": {
        "main.mjs": "import «{ half }¦half» from './half.mjs';" + SHOW,
        "half.mjs": "export default " + HALF,
    },
    "not exported": {
        "main.js": "const { half } = require('./half');" + SHOW,
        "half.js": HALF + "const one = 1;\nmodule.exports = { one«¦, half» };",
    },
    "exports replaced": {
        "main.js": "const m = require('./half');\nconsole.log(m.half(4));",
        "half.js": HALF + "«exports¦module.exports» = { half };",
    },
    "renamed export": {
        "main.mjs": "import { «getMean¦computeAverage» } from './m.mjs';\nconsole.log(«getMean¦computeAverage»(1));",
        "m.mjs": "export const computeAverage = (n) => n;\nexport const getMost = (n) => -n;",
    },
    "misspelt export of Node": "const { «basname¦basename» } = require('path');\nconsole.log(«basname¦basename»('a/b'));",
}
LEFT = {
    "no such file": "require('./absent');",
    "two exports fit": {
        "main.mjs": "import { showAll } from './m.mjs';\nconsole.log(showAll(1));",
        "m.mjs": "export const showOld = (n) => n;\nexport const showNew = (n) => -n;",
    },
}
