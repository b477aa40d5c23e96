// An error as plain data.
'use strict';

const { inspect, types } = require('node:util');

const MAX_CHAIN = 5;
const MAX_TEXT = 8000;

function describe(error, depth = 1) {
  if (!types.isNativeError(error) && !(error instanceof Error)) {
    return { type: 'Thrown', message: inspect(error).slice(0, MAX_TEXT), stack: '' };
  }
  const families = [];
  for (let kind = error; (kind = Object.getPrototypeOf(kind)); ) {
    families.push(String(kind.constructor?.name));
  }
  const details = {};
  for (const name of ['code', 'path', 'syscall', 'errno']) {
    if (['string', 'number'].includes(typeof error[name])) details[name] = String(error[name]);
  }
  const cause = error.cause ?? error.errors?.[0];
  return {
    type: error.name === 'Error' ? families[0] : String(error.name),
    families,
    message: String(error.message).slice(0, MAX_TEXT),
    stack: String(error.stack).slice(0, 2 * MAX_TEXT),
    details,
    ...(cause instanceof Error && depth < MAX_CHAIN && { cause: describe(cause, depth + 1) }),
  };
}

module.exports = { describe };
