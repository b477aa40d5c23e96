// The values where each error is thrown. That needs the debugger, so it is for trials only.
'use strict';

const { readFileSync } = require('node:fs');
const { fileURLToPath } = require('node:url');
const { describe } = require('./errors.cjs');

const MAX_PAUSES = 100;
const FRAMES = 3;
const MAX_OPERANDS = 40;
const PLACE = /^ +at (?:.*? \()?(?:async )?((?:file:\/\/)?\/.*):(\d+):\d+\)?$/gm;
const CHAIN = /(?<![\w$.])[A-Za-z_$][\w$]*(?:\??\.[\w$]+|\[[^[\]]+\])*/g;

// This runs in the program's own context, by its source, so it can use nothing from here.
function viewAll(isScope) {
  const data = (object, name) => Object.getOwnPropertyDescriptor(object, name)?.value;
  const kind = (value) =>
    value === null ? 'null' : typeof value !== 'object' ? typeof value
      : (data(Object.getPrototypeOf(value) ?? {}, 'constructor')?.name ?? 'Object');
  const isList = (value) => Array.isArray(value) || kind(value) === 'Set';
  const entries = (value, count) => {
    const found = [];
    const all = isList(value) ? value : kind(value) === 'Map' ? value : Object.keys(value);
    for (const each of all) {
      if (found.length === count) break;
      if (isList(value)) found.push([null, each]);
      else found.push(all === value ? each : [each, data(value, each)]);
    }
    return found;
  };
  const show = (value, depth) => {
    if (typeof value === 'string') return JSON.stringify(value.slice(0, 200));
    if (typeof value === 'function') return `[Function ${value.name}]`;
    if (typeof value !== 'object' || value === null) return String(value);
    if (depth > 1 || ['Promise', 'Date', 'Buffer'].includes(kind(value))) return `[${kind(value)}]`;
    const parts = entries(value, 6).map(
      ([key, each]) => `${key === null ? '' : `${String(key)}: `}${show(each, depth + 1)}`,
    );
    if (parts.length > 5) parts[5] = '...';
    return isList(value) ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
  };
  const view = (value, depth) => {
    const result = { type: kind(value), module: '', text: show(value, 0).slice(0, 200) };
    if (value === null || value === undefined) return result;
    result.callable = typeof value === 'function';
    if (typeof value === 'string' || Array.isArray(value)) result.size = value.length;
    if (['Map', 'Set'].includes(result.type)) result.size = value.size;
    const members = new Set();
    const isIndexed = typeof value === 'string' || Array.isArray(value) || ArrayBuffer.isView(value);
    let holder = isIndexed ? Object.getPrototypeOf(value) : Object(value);
    for (; holder && !isScope; holder = Object.getPrototypeOf(holder)) {
      for (const name of Object.getOwnPropertyNames(holder).slice(0, 500)) members.add(name);
    }
    result.members = depth ? [] : [...members];
    if (typeof value === 'object' && !ArrayBuffer.isView(value)) {
      const found = entries(value, 50);
      const isLibrary = found.length > 2 && found.slice(0, 3).every(([, each]) => typeof each === 'function');
      if (isLibrary || /^\[object (process|JSON|Math)/.test(Object.prototype.toString.call(value))) result.type = 'module';
      if (!isList(value)) result.keys = found.map(([key]) => show(key, 0));
      if (depth < 2) result.items = found.slice(0, 5).map(([, each]) => view(each, depth + 1));
    }
    return result;
  };
  if (!isScope) return view(this[0], 0);
  const names = Object.keys(this).filter((name) => !/^(__|require$|module$|exports$)/.test(name));
  return Object.fromEntries(names.slice(0, 100).map((name) => [name, view(data(this, name), 1)]));
}

const isOwn = (path) =>
  /^(file:\/\/)?\//.test(path) && !path.includes('/node_modules/') && !path.includes(__dirname);

// Each name and each start of a chain, such as `a`, `a.b` and `a.b[i]`, on a line.
function operandsOn(path, line) {
  const source = readFileSync(path.startsWith('file:') ? fileURLToPath(path) : path, 'utf8');
  const code = (source.split('\n')[line - 1] ?? '').replace(/^.*reknit\(-?\d+\);/, '');
  const found = new Set(code.match(/(?<![\w$.])[A-Za-z_$][\w$]*/g));
  for (const chain of code.match(CHAIN) ?? []) {
    for (const step of chain.matchAll(/\??\.[\w$]+|\[[^[\]]+\]/g)) {
      found.add(chain.slice(0, step.index + step[0].length));
    }
  }
  return [...found].slice(0, MAX_OPERANDS);
}

function watch(write) {
  const session = new (require('node:inspector').Session)();
  // In the program's own thread, each answer comes before `post` returns.
  const post = (method, parameters) => {
    let answer = {};
    session.post(method, parameters, (_, result) => (answer = result ?? {}));
    return answer.exceptionDetails ? undefined : answer.result;
  };
  const viewed = (objectId, isScope) =>
    post('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: String(viewAll),
      arguments: [{ value: isScope }],
      returnByValue: true,
      silent: true,
    })?.value;

  const valuesIn = ({ callFrameId, scopeChain }, [, path, line]) => {
    const scopes = scopeChain.filter(({ type }) => type !== 'global').reverse();
    const variables = Object.assign({}, ...scopes.map(({ object }) => viewed(object.objectId, true)));
    const operands = {};
    for (const source of operandsOn(path, Number(line))) {
      const options = { callFrameId, expression: `[${source}]`, throwOnSideEffect: true, silent: true };
      const result = post('Debugger.evaluateOnCallFrame', options);
      const isWord = /^(true|false|null|undefined)$/.test(source);
      if (result && !isWord) operands[source] = viewed(result.objectId, false);
    }
    return { line: Number(line), variables, operands };
  };

  const scripts = new Map();
  const seen = new Set();
  let pauses = 0;
  const paused = ({ callFrames, data }) => {
    if (++pauses === MAX_PAUSES) post('Debugger.setPauseOnExceptions', { state: 'uncaught' });
    const frames = callFrames.filter(({ location }) => isOwn(scripts.get(location.scriptId) ?? ''));
    const stack = String(data?.description ?? '');
    if (!frames.length || seen.has(stack)) return;
    seen.add(stack);
    // A stack taken here holds the paused frames too, and source maps apply to it.
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 40;
    const here = new Error().stack;
    Error.stackTraceLimit = limit;
    const places = [...here.matchAll(PLACE)].filter(([, path]) => isOwn(path));
    const values = places.slice(0, Math.min(FRAMES, frames.length)).map((at, n) => valuesIn(frames[n], at));
    const error = data?.objectId && post('Runtime.callFunctionOn', {
      objectId: data.objectId,
      functionDeclaration: 'function () { return [this.message, this.code, this.path]; }',
      returnByValue: true,
    })?.value;
    const [message, code, path] = error || [data?.value];
    const described = describe(Object.assign(new Error(message), { code, path, name: data?.className }));
    write('seen', { ...described, stack: stack.includes('\n    at ') ? stack : here, values });
  };

  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => scripts.set(params.scriptId, params.url));
  session.on('Debugger.paused', ({ params }) => {
    try {
      if (params.reason !== 'other') paused(params);
    } catch {
      // Without the values, the error is still reported.
    }
    post('Debugger.resume');
  });
  post('Debugger.enable');
  post('Debugger.setPauseOnExceptions', { state: 'all' });
}

module.exports = { watch };
