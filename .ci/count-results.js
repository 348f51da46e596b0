// Adds up Vitest's JSON reports. It repeats each failure, since a log is read from its end.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

const MESSAGE_CHARS = 1_500;

let passed = 0;
let failed = 0;
for (const file of process.argv.slice(2)) {
  for (const { name, status, message, assertionResults } of JSON.parse(readFileSync(file, 'utf8'))
    .testResults) {
    const failures = assertionResults.filter((test) => test.status === 'failed');
    // A file that fails to load, or in a hook, has no failed test of its own.
    if (status === 'failed' && failures.length === 0)
      failures.push({ fullName: '', failureMessages: [message] });
    for (const { fullName, failureMessages } of failures) {
      console.log(
        `FAIL ${basename(file, '.json')} ${name} ${fullName}\n${failureMessages.join('\n').slice(0, MESSAGE_CHARS)}`,
      );
    }
    passed += assertionResults.filter((test) => test.status === 'passed').length;
    failed += failures.length;
  }
}
console.log(`${passed} passed, ${failed} failed`);
