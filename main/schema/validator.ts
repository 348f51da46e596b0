import { Ajv, type Options } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';

/** Says what is wrong with a value, or nothing. */
export type Check = (value: unknown) => string | undefined;

// Formats are only annotations, unknown keywords are allowed, and no reference is ever fetched.
const OPTIONS: Options = { strict: false, validateFormats: false, validateSchema: false, logger: false };

/** Throws if the schema itself is broken. */
export function compileCheck(schema: Record<string, unknown>, subject: string): Check {
  const isDraft = /draft-0\d/.test(String(schema.$schema));
  const ajv = isDraft ? new Ajv(OPTIONS) : new Ajv2020(OPTIONS);
  const validate = ajv.compile({ ...schema, $async: false });
  return (value) => (validate(value) ? undefined : ajv.errorsText(validate.errors, { dataVar: subject }));
}
