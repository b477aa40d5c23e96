"""Faults that do not end the main thread themselves."""

from runtimes import mends


def test_a_fault_in_a_worker_thread_is_mended(box):
    main = """const { Worker } = require('worker_threads');
new Worker(__dirname + '/job.js').on('error', (error) => {
  console.error(error.message);
  process.exitCode = 1;
});
"""
    mends(box, {"main.js": main, "job.js": "const total = 3;\nconsole.log(«totl¦total»);\n"})
