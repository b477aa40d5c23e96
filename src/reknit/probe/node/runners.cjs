// Have Jest and Vitest write each test's outcome beside the report, and run only the wanted files.
'use strict';

const { dirname, join } = require('node:path');

function hook(report) {
  const file = join(dirname(report), `${process.pid}.json`);
  const program = process.argv[1] ?? '';
  const only = [...new Set(process.env.REKNIT_ONLY?.match(/^.+?(?=::)/gm))];
  if (/[/](\.bin\/jest|bin\/jest\.js)$/.test(program)) {
    // Each trial has an empty /tmp, where Jest would compile every file again.
    const cache = only.length ? [`--cacheDirectory=${join(report, '../../jest')}`] : [];
    process.argv.splice(2, 0, ...only, ...cache, '--json', `--outputFile=${file}`);
  } else if (/[/](\.bin\/vitest|vitest\/vitest\.mjs)$/.test(program)) {
    process.argv.push(...only, '--reporter=default', '--reporter=json', `--outputFile.json=${file}`);
  } else if (only.length && process.execArgv.includes('--test')) {
    process.argv.splice(1, Infinity, ...only);
    process.env.REKNIT_ONLY = ''; // a runner that a test starts is to be left alone
  }
}

module.exports = { hook };
