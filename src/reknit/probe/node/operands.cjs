// The expressions on a line that are worth a look: `a`, `a.b`, `a.b(c)`, `a.b(c)[d]` and so on.
'use strict';

const MAX_OPERANDS = 40;
const REACH = 15; // lines, for a chain that runs over several
const MARKER = /;(?:process|\(globalThis as any\)\.process)\.reknit\?\.\(-?\d+\);/g;
// A name, a text, or the place before a list or a bracketed expression.
const START = /(?<![\w$#)\]]|(?<!\.\.)\.)(?:(?:new +)?[A-Za-z_$][\w$]*|'[^'\n]*'|"[^"\n]*"|(?=[([]))/g;
const KEYWORD = /^(true|false|null|undefined|if|for|while|switch|function|return|await|async)$/;
// To declare a test from within the debugger crashes Node 18.
const DECLARING = /^(t\.)?(test|it|describe|suite|(before|after)(Each)?)(\.(only|skip|todo))?\(/;
const TOKEN = /(["'`])(?:\\.|(?!\1).)*\1|[()[\]]/g;

// Where the `.name`, `(...)` or `[...]` at an offset ends, if one starts there.
function stepEnd(code, at) {
  const rest = code.slice(at);
  const member = /^!?\s*\??\.#?[\w$]+/.exec(rest);
  if (member) return at + member[0].length;
  if (!/^!?[([]/.test(rest)) return undefined;
  let depth = 0;
  for (const token of rest.matchAll(TOKEN)) {
    if (!token[1]) depth += '(['.includes(token[0]) ? 1 : -1;
    if (!depth) return at + token.index + 1;
  }
  return undefined;
}

function operandsOn(source, line) {
  const lines = source.replace(MARKER, '').split(/\r?\n/);
  const above = lines.slice(Math.max(0, line - 1 - REACH), line - 1);
  const code = [...above, ...lines.slice(line - 1, line + REACH)].join('\n');
  const from = above.reduce((length, each) => length + each.length + 1, 0);
  const to = from + (lines[line - 1] ?? '').length;

  const found = new Set();
  for (const { 0: word, index } of code.slice(0, to).matchAll(START)) {
    if (KEYWORD.test(word)) continue;
    const ends = [index + word.length];
    for (let end; (end = stepEnd(code, ends.at(-1))); ) ends.push(end);
    const isLiteral = !/^[\w$]/.test(word);
    if (ends.at(-1) < from || (isLiteral && ends.length < (word ? 2 : 3))) continue;
    for (const end of ends) found.add(code.slice(index, end));
  }
  return [...found].filter((each) => each && !DECLARING.test(each)).slice(-MAX_OPERANDS);
}

module.exports = { operandsOn };
