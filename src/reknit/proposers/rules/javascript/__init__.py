"""Rules for JavaScript and TypeScript, a file each."""
