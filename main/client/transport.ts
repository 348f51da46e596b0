import type { TransportName } from '../../shared/protocol.ts';
import type { RequestFailure } from './json-rpc.ts';

/** Names and values in turn. Only HTTP sends them. */
export type MessageHeaders = readonly string[];

/** Moves JSON-RPC text to and from a server, and knows nothing of what it means. */
export interface Transport {
  readonly name: TransportName;
  /** Never throws: a request that cannot be delivered comes back through the receiver. */
  request(id: number, text: string, headers: MessageHeaders): void;
  /** Sends a notification or a reply. Settles when later messages cannot overtake it, and never rejects. */
  send(text: string, headers: MessageHeaders): Promise<void>;
  /** Starts to hear messages that belong to no request, where that takes a channel of its own. */
  listen?(headers: MessageHeaders): void;
  /** Closes the response to one request, where each has its own. */
  hangUp?(id: number): void;
  /** Text that has arrived but is not a whole message yet. */
  unfinished(): string;
  close(): Promise<void>;
}

export interface Receiver {
  /** `at` is when its bytes were read, by `performance.now()`. Left out, it is now. */
  onMessage(text: string, at?: number): void;
  isPending(id: number): boolean;
  onRequestFailed(id: number, failure: RequestFailure): void;
  /** Nothing more will arrive. */
  onClosed(failure: RequestFailure): void;
}

export type OpenTransport = (receiver: Receiver) => Transport;
