import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect } from 'vitest';
import { diffContracts } from '../../../main/contract/diff/index.ts';

// Without `allErrors`, ajv skips the keywords after a tuple that is longer than the array.
const options = {
  strict: false,
  allErrors: true,
  unicodeRegExp: false,
  validateSchema: false,
  logger: false,
  code: { optimize: false },
};
const [draft7, draft2020] = [addFormats(new Ajv(options)), addFormats(new Ajv2020(options))];

// ajv's tracking of evaluated properties throws on some conditions, so it is on only where it is needed.
const tracking = new Ajv2020(options);
draft2020.opts.unevaluated = false;

/** A validator that is set up apart from the product's. */
export function validatorOf(schema) {
  const text = JSON.stringify(schema);
  return (text.includes('"items":[') ? draft7 : text.includes('"unevaluated') ? tracking : draft2020).compile(
    schema,
  );
}

export const object = (properties, required = [], more = {}) => ({
  type: 'object',
  properties,
  required,
  ...more,
});

export const diffTool = (before, after) =>
  diffContracts({ tools: [{ name: 'tool', ...before }] }, { tools: [{ name: 'tool', ...after }] });

function checkWitnesses(findings, accepting, refusing) {
  for (const { witness } of findings.filter((finding) => 'witness' in finding)) {
    expect(
      [validatorOf(accepting)(witness), validatorOf(refusing)(witness)],
      JSON.stringify(witness),
    ).toEqual([true, false]);
  }
  return findings;
}

export const diffInputs = (before, after) =>
  checkWitnesses(diffTool({ inputSchema: before }, { inputSchema: after }), before, after);

export const diffOutputs = (before, after) =>
  checkWitnesses(diffTool({ outputSchema: before }, { outputSchema: after }), after, before);

/** Findings as `kind path`, with a `!` on those that have a witness. */
export const brief = (findings) =>
  findings.map((finding) => `${finding.kind} ${finding.path}`.trim() + ('witness' in finding ? '!' : ''));

export const grave = (findings) => findings.filter(({ severity }) => severity !== 'changed');
