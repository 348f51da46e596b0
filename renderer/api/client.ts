import type { Channel, EventOf, InputOf, OutputOf } from '../../shared/api/index.ts';
import type { HostMessage, PageMessage } from '../../shared/api/messages.ts';
import { BRIDGE_NAME, type Bridge, MAX_PAGE_MESSAGE_BYTES } from '../../shared/bridge.ts';
import { WorkbenchError } from '../../shared/errors.ts';
import { openSocketBridge } from './socket-bridge.ts';

interface PendingCall {
  input: unknown;
  resolve(output: unknown): void;
  reject(error: WorkbenchError): void;
  onEvent?(event: unknown): void;
}

interface CallOptions<C extends Channel> {
  signal?: AbortSignal;
  onEvent?(event: EventOf<C>): void;
}

/** A lasting call that began before this page was loaded. `follow` is like `call`, and repeats its events so far. */
export type Adopted<C extends Channel = Channel> = {
  [Each in C]: {
    channel: Each;
    input: InputOf<Each>;
    follow(options?: CallOptions<Each>): Promise<OutputOf<Each>>;
  };
}[C];

const pending = new Map<number, PendingCall>();
let lastId = 0;
let lost: WorkbenchError | undefined;
let bridge: Bridge;
let onAdopted: (call: Adopted) => void;
/** The messages of adopted calls that nothing follows yet. */
const unfollowed = new Map<number, HostMessage[]>();

/** Connects to the desktop app if its preload has run, and otherwise to the web host that served the page. */
export function connect(onLost: (error: WorkbenchError) => void): void {
  const preloaded: Bridge | undefined = Reflect.get(window, BRIDGE_NAME);
  bridge =
    preloaded ??
    openSocketBridge((wasOpen) => {
      lost = new WorkbenchError({
        code: 'connection-failed',
        message: wasOpen ? 'The connection to mcp-workbench was lost.' : 'This page has no valid token.',
        hint: 'Open the whole address that "mcp-workbench ui" prints. It changes at each start.',
      });
      for (const { reject } of pending.values()) reject(lost);
      pending.clear();
      onLost(lost);
    });
  bridge.onMessage((text) => receive(JSON.parse(text)));
}

export function adoptCalls(listener: (call: Adopted) => void): void {
  onAdopted = listener;
  send({ type: 'adopt' });
}

function adopt({ id, channel, input }: HostMessage & { type: 'adopted' }): void {
  const early: HostMessage[] = [];
  unfollowed.set(id, early);
  const follow = (options: CallOptions<Channel> = {}): Promise<unknown> => {
    const outcome = outcomeOf(id, input, options);
    unfollowed.delete(id);
    early.forEach(receive);
    return outcome;
  };
  onAdopted({ channel, input, follow } as Adopted);
}

function receive(message: HostMessage): void {
  if (message.type === 'adopted') {
    adopt(message);
    return;
  }
  if (unfollowed.get(message.id)?.push(message)) return;
  const waiting = pending.get(message.id);
  if (message.type === 'event') {
    waiting?.onEvent?.(message.event);
    return;
  }
  pending.delete(message.id);
  if (message.type === 'result') waiting?.resolve(message.output);
  else waiting?.reject(new WorkbenchError(message.error));
}

function send(message: PageMessage): void {
  const text = JSON.stringify(message);
  if (new Blob([text]).size > MAX_PAGE_MESSAGE_BYTES) {
    throw new WorkbenchError({
      code: 'limit-exceeded',
      message: `The request is over ${MAX_PAGE_MESSAGE_BYTES / 2 ** 20} MB.`,
      hint: 'Make it smaller, or use the same command in a terminal.',
    });
  }
  bridge.send(text);
}

/** After an abort the call still settles, with what its job had. */
export async function call<C extends Channel>(
  channel: C,
  input: InputOf<C>,
  options: CallOptions<C> = {},
): Promise<OutputOf<C>> {
  if (lost) throw lost;
  const id = ++lastId;
  send({ type: 'call', id, channel, input });
  return outcomeOf(id, input, options);
}

function outcomeOf<C extends Channel>(
  id: number,
  input: unknown,
  { signal, onEvent }: CallOptions<C>,
): Promise<OutputOf<C>> {
  return new Promise((resolve, reject) => {
    pending.set(id, { input, resolve, reject, onEvent } as PendingCall);
    const abort = (): void => send({ type: 'abort', id });
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort, { once: true });
  });
}

/** Stops every call in flight whose input has this `serverId`. */
export function abortCallsOf(serverId: string): void {
  for (const [id, { input }] of pending) {
    if ((input as { serverId?: string }).serverId === serverId) send({ type: 'abort', id });
  }
}
