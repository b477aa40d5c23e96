// Have Jest and Vitest write each test's outcome beside the report.
'use strict';

const { dirname, join } = require('node:path');

function hook(report) {
  const file = join(dirname(report), `${process.pid}.json`);
  const program = process.argv[1] ?? '';
  if (/[/](\.bin\/jest|bin\/jest\.js)$/.test(program)) {
    process.argv.splice(2, 0, '--json', `--outputFile=${file}`);
  } else if (/[/](\.bin\/vitest|vitest\/vitest\.mjs)$/.test(program)) {
    process.argv.push('--reporter=default', '--reporter=json', `--outputFile.json=${file}`);
  }
}

module.exports = { hook };
