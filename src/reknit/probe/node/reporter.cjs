// A reporter for `node --test`, which adds each test's outcome to the report.
'use strict';

const { appendFileSync } = require('node:fs');
const { relative } = require('node:path');
const { inspect } = require('node:util');
const { describe } = require('./errors.cjs');

const report = process.env.REKNIT_ORDERS.replace(/ \d+ \w*$/, '');
const write = (kind, content) => appendFileSync(report, `${JSON.stringify([kind, content])}\n`);

module.exports = async function* reporter(events) {
  const names = [];
  write('started', 'node');
  for await (const { type, data } of events) {
    if (type === 'test:start') names.splice(data.nesting, Infinity, data.name);
    if (type === 'test:stderr') write('said', data.message);
    if ((type !== 'test:pass' && type !== 'test:fail') || data.details.type === 'suite') continue;
    const file = relative('', data.file ?? data.name);
    const { error, duration_ms: milliseconds } = data.details;
    // A file stands for its tests where it has none, or where it did not get to their end.
    if (!data.nesting && relative('', data.name) === file) {
      if (error) write('uncollected', file);
      else write('test', [file, 'passed', 0]);
      continue;
    }
    const test = `${file}::${[...names.slice(0, data.nesting), data.name].join(' ')}`;
    const outcome = data.skip || data.todo ? 'skipped' : error ? 'failed' : 'passed';
    write('test', [test, outcome, milliseconds / 1000]);
    if (outcome === 'failed' && error.cause instanceof Error) {
      const { cause } = error;
      const sides = 'actual' in cause ? [cause.actual, cause.expected] : [];
      write('error', [test, describe(cause), sides.map((side) => inspect(side).slice(0, 1000))]);
    }
  }
  write('ended', '');
  yield '';
};
