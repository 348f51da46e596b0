import type { ErrorCode, ErrorReport } from './error-report.ts';

/** A failure that the user can act on. It is shown as a cause and a hint, never as a stack trace. */
export class WorkbenchError extends Error {
  readonly code: ErrorCode;
  readonly hint: string;
  /** The end of the server's stderr. */
  readonly stderr: string | undefined;

  constructor({ code, message, hint, stderr }: ErrorReport) {
    super(message);
    this.name = 'WorkbenchError';
    this.code = code;
    this.hint = hint;
    this.stderr = stderr;
  }
}

export function badUsage(message: string, hint: string): WorkbenchError {
  return new WorkbenchError({ code: 'bad-usage', message, hint });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toErrorReport(error: unknown): ErrorReport {
  if (error instanceof WorkbenchError) {
    const { code, message, hint, stderr } = error;
    return { code, message, hint, ...(stderr ? { stderr } : {}) };
  }
  const origin = error instanceof Error ? /^\s+at (.+)$/m.exec(error.stack ?? '')?.[1] : undefined;
  return {
    code: 'internal',
    message: `${messageOf(error)}${origin ? ` (in ${origin})` : ''}`,
    hint: 'This is a fault in mcp-workbench. Please report it, with this message and the command.',
  };
}

export const INTERRUPTED: ErrorReport = {
  code: 'interrupted',
  message: 'The run was stopped before it ended.',
  hint: 'Run it again to get a verdict.',
};
