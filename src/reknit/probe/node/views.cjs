// Short, safe views of live values.
'use strict';

// The debugger runs this in the program's own context, by its source, so it can use nothing
// from outside itself. `this` is a scope, or a list of the one value to view.
function viewAll(isScope) {
  const MAX_TEXT = 200;
  const MAX_KEYS = 50;
  const MAX_FIELDS = 12;
  const MAX_SHOWN = 5;
  const OBSOLETE = /^(anchor|big|blink|bold|fixed|font\w+|italics|link|small|strike|su[bp])$/;

  // No getter of the program's runs.
  const data = (object, name) => Object.getOwnPropertyDescriptor(object, name)?.value;
  const tag = (value) => Object.prototype.toString.call(value).slice('[object '.length, -1);
  const isObject = (value) => typeof value === 'object' && value !== null;
  const isList = (value) => Array.isArray(value) || kind(value) === 'Set';

  function kind(value) {
    if (!isObject(value)) return value === null ? 'null' : typeof value;
    if (/Iterator$|Generator$/.test(tag(value))) return tag(value);
    if (/^(process|JSON|Math|Module|console)$/.test(tag(value))) return 'module';
    return data(Object.getPrototypeOf(value) ?? {}, 'constructor')?.name ?? 'Object';
  }

  function entries(value, count) {
    if (!isList(value) && kind(value) !== 'Map') {
      const keys = Object.keys(value).slice(0, count);
      return keys.map((key) => [key, data(value, key)]);
    }
    const found = [];
    for (const each of value) {
      if (found.push(isList(value) ? [null, each] : each) === count) break;
    }
    return found;
  }

  function show(value, depth) {
    if (typeof value === 'string') return JSON.stringify(value.slice(0, MAX_TEXT));
    if (typeof value === 'function') return `[Function ${value.name}]`;
    if (!isObject(value)) return String(value);
    const isOpaque = ArrayBuffer.isView(value) || /^(Promise|Date|module)$/.test(kind(value));
    if (depth > 1 || isOpaque) return `[${kind(value)}]`;
    const parts = entries(value, MAX_SHOWN + 1).map(([key, each]) => {
      const label = isList(value) ? '' : `${isObject(key) ? show(key, 2) : String(key)}: `;
      return label + show(each, depth + 1);
    });
    if (parts.length > MAX_SHOWN) parts[MAX_SHOWN] = '...';
    return isList(value) ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
  }

  function members(value) {
    const isIndexed = typeof value === 'string' || isList(value) || ArrayBuffer.isView(value);
    const found = new Set();
    let holder = isIndexed ? Object.getPrototypeOf(value) : Object(value);
    for (; holder; holder = Object.getPrototypeOf(holder)) {
      for (const name of Object.getOwnPropertyNames(holder).slice(0, 500)) found.add(name);
    }
    return [...found].filter((name) => !OBSOLETE.test(name) || typeof value !== 'string');
  }

  function view(value, depth) {
    const result = { type: kind(value), module: '', text: show(value, 0).slice(0, MAX_TEXT) };
    if (value === null || value === undefined) return result;
    result.callable = typeof value === 'function';
    if (typeof value === 'string' || Array.isArray(value)) result.size = value.length;
    if (['Map', 'Set'].includes(result.type)) result.size = value.size;
    if (!depth && !isScope) result.members = members(value);
    if (!isObject(value) || ArrayBuffer.isView(value) || result.type === 'module') return result;

    const found = entries(value, MAX_KEYS);
    // A library's exports are not the program's data.
    const functions = found.filter(([, each]) => typeof each === 'function');
    if (functions.length > MAX_FIELDS) return { ...result, type: 'module' };
    if (!isList(value)) result.keys = found.map(([key]) => show(key, 0));
    const shown = found.slice(0, MAX_FIELDS);
    if (depth < 2 + isScope) result.items = shown.map(([, each]) => view(each, depth + 1));
    return result;
  }

  if (!isScope) return view(this[0], 0);
  const isPlumbing = (name) => /^(__|import_|require$|module$|exports$)/.test(name);
  const names = Object.keys(this).filter((name) => !isPlumbing(name));
  return Object.fromEntries(names.slice(0, 100).map((name) => [name, view(data(this, name), 1)]));
}

module.exports = { viewAll };
