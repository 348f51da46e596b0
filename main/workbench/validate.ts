import type { z } from 'zod';
import { WorkbenchError } from '../../shared/errors.ts';

/** Checks input from a user or a program, and reports every problem in it at once. */
export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.infer<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'The input'}: ${message}`,
  );
  throw new WorkbenchError({
    code: 'bad-usage',
    message: `${problems.join('; ')}.`,
    hint: '"mcp-workbench deadlock-probe --help" lists each setting and its form.',
  });
}
