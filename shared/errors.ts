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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toErrorReport(error: unknown): ErrorReport {
  if (error instanceof WorkbenchError) {
    const { code, message, hint, stderr } = error;
    return { code, message, hint, ...(stderr ? { stderr } : {}) };
  }
  return {
    code: 'internal',
    message: messageOf(error),
    hint: 'This is a fault in mcp-workbench. Run it again with MCP_WORKBENCH_DEBUG=1 and report the output.',
  };
}
