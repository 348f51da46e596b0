import type { Channel, EventOf, HostMessage, InputOf, OutputOf, PageMessage } from '../../shared/api.ts';
import { BRIDGE_NAME, type Bridge, MAX_PAGE_MESSAGE_BYTES } from '../../shared/bridge.ts';
import { WorkbenchError } from '../../shared/errors.ts';
import { openSocketBridge } from './socket-bridge.ts';

interface PendingCall {
  resolve(output: unknown): void;
  reject(error: WorkbenchError): void;
  onEvent?(event: unknown): void;
}

const pending = new Map<number, PendingCall>();
let lastId = 0;
let lost: WorkbenchError | undefined;
let bridge: Bridge;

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

function receive(message: HostMessage): void {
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
      hint: 'Shorten the arguments.',
    });
  }
  bridge.send(text);
}

/** After an abort the call still settles, with what its job had. */
export function call<C extends Channel>(
  channel: C,
  input: InputOf<C>,
  { signal, onEvent }: { signal?: AbortSignal; onEvent?(event: EventOf<C>): void } = {},
): Promise<OutputOf<C>> {
  return new Promise((resolve, reject) => {
    if (lost) throw lost;
    const id = ++lastId;
    send({ type: 'call', id, channel, input });
    pending.set(id, { resolve, reject, onEvent } as PendingCall);
    signal?.addEventListener('abort', () => send({ type: 'abort', id }), { once: true });
  });
}
