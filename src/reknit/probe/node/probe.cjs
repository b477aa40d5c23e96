// Loaded by `node --require` before the program. It reports a failure, one JSON line at a time.
'use strict';

const { openSync, writeSync } = require('node:fs');

// Where to report (a descriptor or a path), a seed, and what more to find out.
const [, place, wanted] = /^(.*) \d+ (\w*)$/.exec(process.env.REKNIT_ORDERS ?? '') ?? [];
const isScript = /^\d+$/.test(place);

if (place) {
  const report = isScript ? Number(place) : openSync(place, 'a');
  const write = (kind, content) => {
    try {
      writeSync(report, `${JSON.stringify([kind, content])}\n`);
    } catch {
      // The program has closed the descriptor.
    }
  };
  if (isScript) hide();
  else require('./runners.cjs').hook(place);
  if (isScript) {
    process.on('uncaughtExceptionMonitor', (error) => {
      const isHandled = process.listenerCount('uncaughtException') > 0;
      const described = require('./errors.cjs').describe(error);
      write(isHandled ? 'handled' : 'error', described);
    });
  }
  // The process that runs `node --test` has no debugger. Those that it starts for each file have.
  if (wanted === 'values' && !process.execArgv.includes('--test')) require('./values.cjs').watch(write);
  if (wanted) process.reknit = marker(write);
}

function hide() {
  delete process.env.REKNIT_ORDERS;
  delete require.cache[__filename];
  const at = process.execArgv.indexOf(__filename);
  if (at > 0) process.execArgv.splice(at - 1, 2);
  process.execArgv = process.execArgv.filter((word) => !word.startsWith('--random-seed='));
}

// In a trial, marked statements call this. A negative number starts a test.
function marker(write) {
  const runner = `${process.pid}.${require('node:worker_threads').threadId}`;
  const seen = new Set();
  return (number) => {
    if (number < 0) seen.clear();
    if (!seen.has(number)) write('mark', [runner, number]);
    seen.add(number);
  };
}
