import { expect } from 'vitest';
import { IMPATIENT, PATIENT, probe } from './cli.ts';
import { lineOf } from './files.ts';

type Options = Parameters<typeof probe>[2];

/** The one error that a server which hangs is given. */
export async function onlyError(command: string[], flags: string[], options?: Options) {
  const { result, code } = await probe(command, [...IMPATIENT, ...flags], options);
  const errors = result.findings.filter(({ severity }) => severity === 'error');
  expect({ code, errors: errors.length }, JSON.stringify(errors)).toEqual({ code: 1, errors: 1 });
  return errors[0];
}

/** Runs a fixture as its sound twin. */
export async function expectSound(command: string[], flags: string[], options?: Options) {
  const { result, code } = await probe([...command, '--sound'], [...PATIENT, ...flags], options);
  expect({ code, findings: result.findings }).toEqual({ code: 0, findings: [] });
}

export const placeIn = (file: string, text: string, name: string) => ({
  file,
  line: lineOf(file, text),
  function: name,
});
