import { z } from 'zod';
import { type Finding, findingKindSchema } from './findings.ts';

export const silenceSchema = z.strictObject({
  kind: findingKindSchema.describe('The kind of finding.'),
  tool: z.string().optional().describe('Only for this tool. Left out, for the whole server.'),
  reason: z.string().optional().describe('Why, for the next reader.'),
});

export type Silence = z.infer<typeof silenceSchema>;

export function isSilenced(finding: Finding, silences: readonly Silence[]): boolean {
  return silences.some(({ kind, tool }) => kind === finding.kind && (!tool || tool === finding.tool));
}
