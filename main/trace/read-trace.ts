import type { WorkbenchError } from '../../shared/errors.ts';
import { isObject, parseJson } from '../../shared/json.ts';
import { TRACE_FORMAT, type TraceHeader, type TraceLine, traceLineSchema } from '../../shared/trace.ts';
import { badFile, readWithinLimit } from '../read-json-file.ts';

const MAX_FILE_MIB = 256;
const RECORD_ONE = 'Record one with "mcp-workbench tap --trace FILE -- COMMAND" or "run --trace FILE".';

export interface TraceFile {
  header: TraceHeader;
  /** The number of the last line, if the file ends in the middle of it. */
  cutAt?: number;
}

/** Hands on each message of a trace. An error gives the place and never the text, since the wrong file may hold secrets. */
export async function readTrace(file: string, onLine: (line: TraceLine) => void): Promise<TraceFile> {
  const text = (await readWithinLimit(file, RECORD_ONE, MAX_FILE_MIB)).trimEnd();
  let header: TraceHeader | undefined;
  let number = 0;
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    const row = text.slice(start, end).trim();
    start = end;
    number += 1;
    if (row === '') continue;
    const value = parseJson(row);
    if (!header) {
      header = headerOf(value, file);
      continue;
    }
    if (value === undefined && end === text.length && row.startsWith('{')) return { header, cutAt: number };
    const { data, error } = traceLineSchema.safeParse(value);
    if (!data) throw badLine(`Line ${number} of ${file}`, row, value, error.issues[0]?.path[0]);
    onLine(data);
  }
  if (!header) throw badFile(`${file} is empty.`, RECORD_ONE);
  return { header };
}

/** Only the format matters for playing, so a header written by hand needs no more. */
function headerOf(value: unknown, file: string): TraceHeader {
  const { format, run_id = '', server = '', started_at = '' } = isObject(value) ? value : {};
  if (format === TRACE_FORMAT)
    return { format, run_id: String(run_id), server: String(server), started_at: String(started_at) };
  if (typeof format === 'string' && /^mcp-trace\/\d+$/.test(format)) {
    throw badFile(
      `${file} has the format ${format}, and this version reads ${TRACE_FORMAT}.`,
      'Update mcp-workbench, or record the trace again with this version.',
    );
  }
  throw badFile(
    `${file} is not a trace: its first line is not a JSON header with "format": "${TRACE_FORMAT}".`,
    RECORD_ONE,
  );
}

function badLine(place: string, row: string, value: unknown, field: PropertyKey | undefined): WorkbenchError {
  if (row.startsWith('<<<<<<< ')) return badFile(`${place} begins a merge conflict.`, 'Resolve it.');
  if (isObject(value) && 'format' in value)
    return badFile(`${place} begins a second trace.`, 'Keep each trace in a file of its own.');
  return badFile(
    `${place} ${field === undefined ? 'is not a JSON object' : `has no valid "${String(field)}"`}.`,
    'Mend or remove it. A line is {"dir": "c2s" or "s2c", "elapsed_ms": a number, "body": the message as a string}.',
  );
}
