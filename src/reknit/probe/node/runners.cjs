// Have Jest and Vitest write each test's outcome beside the report, and run only the wanted files.
'use strict';

const { dirname, join, relative } = require('node:path');

function hook(report) {
  const file = join(dirname(report), `${process.pid}.json`);
  const program = process.argv[1] ?? '';
  const only = process.env.REKNIT_ONLY?.match(/^.+?(?=::)/gm) ?? [];
  if (/[/](\.bin\/jest|bin\/jest\.js)$/.test(program)) {
    process.argv.splice(2, 0, ...only, '--json', `--outputFile=${file}`);
  } else if (/[/](\.bin\/vitest|vitest\/vitest\.mjs)$/.test(program)) {
    process.argv.push(...only, '--reporter=default', '--reporter=json', `--outputFile.json=${file}`);
  } else if (only.length && process.env.NODE_TEST_CONTEXT) {
    // `node --test` starts a process for each file. Those that a test starts are to be left alone.
    process.env.REKNIT_ONLY = '';
    if (!only.includes(relative('', program))) process.exit(0);
  }
}

module.exports = { hook };
