// The values where each error is thrown. That needs the debugger, so it is for trials only.
'use strict';

const { readFileSync } = require('node:fs');
const { Session } = require('node:inspector');
const { fileURLToPath } = require('node:url');
const { describe } = require('./errors.cjs');
const { operandsOn } = require('./operands.cjs');
const { viewAll } = require('./views.cjs');

const MAX_PAUSES = 100;
const LIBRARY_SHARE = 0.02;
const MAX_FRAMES = 3;
const OPERAND_MILLISECONDS = 500;
const PLACE = /^ +at (?:.*? \()?(?:async )?((?:file:\/\/)?\/.*):(\d+):\d+\)?$/gm;

const session = new Session();

const isOwn = (path) =>
  /^(file:\/\/)?\//.test(path) && !path.includes('/node_modules/') && !path.includes(__dirname);

// In the program's own thread, each answer comes before `post` returns.
function post(method, parameters) {
  let answer = {};
  session.post(method, parameters, (_, result) => (answer = result ?? {}));
  return answer.exceptionDetails ? undefined : answer.result;
}

function callOn(objectId, task, value) {
  const call = { objectId, functionDeclaration: String(task), arguments: [{ value }] };
  return post('Runtime.callFunctionOn', { ...call, returnByValue: true, silent: true })?.value;
}

function valuesIn({ callFrameId, scopeChain }, [, path, line]) {
  const source = readFileSync(path.startsWith('file:') ? fileURLToPath(path) : path, 'utf8');
  const variables = {};
  const compiled = new Map();
  for (const { object } of scopeChain.filter(({ type }) => type !== 'global').reverse()) {
    for (const [name, view] of Object.entries(callOn(object.objectId, viewAll, true) ?? {})) {
      // esbuild numbers a name that hides another.
      const written = source.includes(name) ? name : name.replace(/\d+$/, '');
      variables[written] = view;
      compiled.set(written, name);
    }
  }
  const operands = {};
  for (const operand of operandsOn(source, Number(line))) {
    const expression = operand
      .replace(/(?<=[\w)\]])!(?=[.[(])/g, '')
      .replace(/(?<![\w$.'"])[\w$]+/g, (name) => compiled.get(name) ?? name);
    const result = post('Debugger.evaluateOnCallFrame', {
      callFrameId,
      expression: `[${expression}]`,
      throwOnSideEffect: true,
      silent: true,
      timeout: OPERAND_MILLISECONDS,
    });
    if (result) operands[operand] = callOn(result.objectId, viewAll, false);
  }
  return { line: Number(line), variables, operands };
}

// A stack taken here holds the paused frames too, and source maps apply to it.
function stackHere() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 40;
  const { stack } = new Error();
  Error.stackTraceLimit = limit;
  return stack;
}

function facts() {
  return [this.message, this.code, this.path, this.syscall];
}

function seenAt(frames, thrown) {
  const here = stackHere();
  const places = [...here.matchAll(PLACE)].filter(([, path]) => isOwn(path));
  const count = Math.min(MAX_FRAMES, frames.length);
  const values = places.slice(0, count).map((place, index) => valuesIn(frames[index], place));
  const known = thrown.objectId && callOn(thrown.objectId, facts);
  const [message, code, path, syscall] = known || [thrown.value];
  const name = thrown.className ?? 'Thrown';
  const error = Object.assign(new Error(message), { name, code, path, syscall });
  const stack = thrown.description?.includes('\n    at ') ? thrown.description : here;
  return { ...describe(error), stack, values };
}

function watch(write) {
  const scripts = new Map();
  const seen = new Set();
  let pauses = 0;

  const paused = ({ callFrames, data = {} }) => {
    const frames = callFrames.filter(({ location }) => isOwn(scripts.get(location.scriptId) ?? ''));
    // A runner or a loader throws and catches hundreds of errors before any of the project's code.
    pauses += frames.length ? 1 : LIBRARY_SHARE;
    if (pauses >= MAX_PAUSES) post('Debugger.setPauseOnExceptions', { state: 'uncaught' });
    if (seen.has(data.description)) return;
    seen.add(data.description);
    write('seen', seenAt(frames, data));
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
