import type { Readable } from 'node:stream';
import { deserialize, serialize } from 'node:v8';
import type { Batch } from './events.ts';

// Batches go through a pipe. An IPC channel would drop those that a recorder has not read when `tap` goes.

const LENGTH_BYTES = 4;

export function encodeBatch(batch: Batch): Buffer {
  const body = serialize(batch);
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(body.length);
  return Buffer.concat([length, body]);
}

/** One that is cut off by the end of the stream is left out. */
export function readBatches(stream: Readable, onBatch: (batch: Batch) => void): void {
  let length: number | undefined;
  stream.on('readable', () => {
    for (;;) {
      const wanted = length ?? LENGTH_BYTES;
      const bytes: Buffer | null = stream.read(wanted);
      if (bytes?.length !== wanted) return;
      if (length !== undefined) onBatch(deserialize(bytes));
      length = length === undefined ? bytes.readUInt32BE() : undefined;
    }
  });
}
