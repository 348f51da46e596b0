// Adds up Vitest's JSON reports.
import { readFileSync } from 'node:fs';

let passed = 0;
let failed = 0;
for (const file of process.argv.slice(2)) {
  for (const { status, assertionResults } of JSON.parse(readFileSync(file, 'utf8')).testResults) {
    const count = (outcome) => assertionResults.filter((test) => test.status === outcome).length;
    passed += count('passed');
    // A file that fails to load, or in a hook, has no failed test of its own.
    failed += count('failed') || Number(status === 'failed');
  }
}
console.log(`${passed} passed, ${failed} failed`);
