// Loaded by `node --require` before the program. It reports a failure, one JSON line at a time.
'use strict';

const { openSync, writeSync } = require('node:fs');

// Where to report (a script's descriptor, or a path under tests), and what more to find out.
const given = process.env.REKNIT_ORDERS;
const orders = given ?? require('node:worker_threads').getEnvironmentData(__filename) ?? '';
const [, place, wanted] = /^(.*) \d+ (\w*)$/.exec(orders) ?? [];
const isScript = /^\d+$/.test(place);
const report = place && (isScript ? Number(place) : openSync(place, 'a'));

if (isScript && given) {
  if (wanted) require('node:worker_threads').setEnvironmentData(__filename, orders);
  seed(process.env.REKNIT_SEED);
  process.on('uncaughtExceptionMonitor', (error) => {
    const isHandled =
      process.listenerCount('uncaughtException') || process.hasUncaughtExceptionCaptureCallback();
    write(isHandled ? 'handled' : 'error', require('./errors.cjs').describe(error));
  });
} else if (place && !isScript) {
  require('./runners.cjs').hook(place);
}
// A worker thread of the script loads this too, and has orders only in a trial.
if (isScript || !place) hide();
// The process that runs `node --test` has no debugger. Those that it starts for each file have.
if (wanted === 'values' && !process.execArgv.includes('--test')) {
  require('./values.cjs').watch(write);
}
if (wanted) process.reknit = marker();

function write(kind, content) {
  try {
    writeSync(report, `${JSON.stringify([kind, content])}\n`);
  } catch {
    // The program has closed the descriptor.
  }
}

// V8 reads the flag at the first draw. Left set, it would give every worker the same numbers.
function seed(number) {
  const { setFlagsFromString } = require('node:v8');
  setFlagsFromString(`--random-seed=${number}`);
  Math.random();
  setFlagsFromString('--random-seed=0');
}

function hide() {
  delete process.env.REKNIT_ORDERS;
  delete process.env.REKNIT_SEED;
  delete require.cache[__filename];
  const at = process.execArgv.indexOf(__filename);
  if (at > 0) process.execArgv.splice(at - 1, 2);
}

// In a trial, marked statements call this. A negative number starts a test.
function marker() {
  const thread = `${process.pid}.${require('node:worker_threads').threadId}`;
  const seen = new Set();
  let owner;
  let files = 0;
  return function mark(number) {
    // Jest gives each file of tests a copy of `process`. What that loads is no earlier test's.
    const isNewFile = this !== owner;
    if (isNewFile) [owner, files] = [this, files + 1];
    if (isNewFile || number < 0) seen.clear();
    if (!seen.has(number)) write('mark', [`${thread}.${files}`, number]);
    seen.add(number);
  };
}
