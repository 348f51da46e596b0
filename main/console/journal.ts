import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ConsoleCall,
  type ConsoleState,
  type ConsoleUpdate,
  type Cursor,
  STREAMS,
  type StreamName,
} from '../../shared/console.ts';
import { type Line, LineLog } from '../../shared/line-log.ts';

const HISTORY = { calls: 500, chars: 64 * 1024 * 1024 };
/** Of each stream in one update: little enough for a window to take in between two frames. */
const BATCH = { lines: 2_500, chars: 512 * 1024 };
const GATHER_MS = 10;

interface KeptCall {
  call: ConsoleCall;
  version: number;
  chars: number;
}

/** All that a console shows, in memory only. A reader asks for what is new to it, so a reloaded page starts from zero. */
export class Journal {
  readonly state: ConsoleState = { status: 'connecting', findings: [], questions: [], roots: [] };
  readonly #versions = new Map<keyof ConsoleState, number>();
  readonly #calls = new Map<number, KeptCall>();
  readonly #logs = { traffic: new LineLog(), logs: new LineLog(), stderr: new LineLog() };
  readonly #news = new EventEmitter();
  #version = 0;

  set(change: Partial<ConsoleState>): void {
    Object.assign(this.state, change);
    const version = this.#nextVersion();
    for (const key of Object.keys(change)) this.#versions.set(key as keyof ConsoleState, version);
  }

  setCall(call: ConsoleCall): void {
    const chars = call.args.length + JSON.stringify(call.result ?? call.failure ?? '').length;
    this.#calls.set(call.id, { call, version: this.#nextVersion(), chars });
    if (call.state !== 'running') this.#forgetOldCalls(call.id);
  }

  get latestRunningId(): number | undefined {
    return [...this.#calls.values()].findLast(({ call }) => call.state === 'running')?.call.id;
  }

  addLine(stream: StreamName, text: string, tag?: string): void {
    const log = this.#logs[stream];
    log.add({ number: log.lastNumber + 1, at: Date.now(), tag, text });
    this.#news.emit('news');
  }

  /** Waits until there is something new. */
  async read(cursor: Cursor): Promise<ConsoleUpdate> {
    if (cursor.version >= this.#version && !this.#hasLinesAfter(cursor)) await once(this.#news, 'news');
    await sleep(GATHER_MS);
    const changed = [...this.#versions].filter(([, version]) => version > cursor.version);
    const next = { ...cursor, version: this.#version };
    const lines = {} as ConsoleUpdate['lines'];
    for (const stream of STREAMS) {
      lines[stream] = batchAfter(cursor[stream], this.#logs[stream].lines);
      next[stream] = lines[stream].at(-1)?.number ?? cursor[stream];
    }
    return {
      cursor: next,
      state: Object.fromEntries(changed.map(([key]) => [key, this.state[key]])),
      calls: [...this.#calls.values()]
        .filter(({ version }) => version > cursor.version)
        .map(({ call }) => call),
      callIds: [...this.#calls.keys()],
      lines,
      more: this.#hasLinesAfter(next),
    };
  }

  #nextVersion(): number {
    this.#news.emit('news');
    return ++this.#version;
  }

  #hasLinesAfter(cursor: Cursor): boolean {
    return STREAMS.some((stream) => this.#logs[stream].lastNumber > cursor[stream]);
  }

  #forgetOldCalls(latestId: number): void {
    let total = [...this.#calls.values()].reduce((sum, { chars }) => sum + chars, 0);
    for (const { call, chars } of this.#calls.values()) {
      if (this.#calls.size <= HISTORY.calls && total <= HISTORY.chars) return;
      if (call.state === 'running' || call.id === latestId) continue;
      this.#calls.delete(call.id);
      total -= chars;
    }
  }
}

function batchAfter(number: number, lines: readonly Line[]): Line[] {
  const start = Math.max(0, number + 1 - (lines[0]?.number ?? 0));
  let chars = 0;
  return lines.slice(start, start + BATCH.lines).filter(({ text }) => {
    chars += text.length;
    return chars <= BATCH.chars;
  });
}
