import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PendingRequests } from '../../main/client/pending-requests.ts';

test('behaves as a map, however many requests wait and in whatever order they end', () => {
  const rounds = fc.array(
    fc.record({ sent: fc.nat(400), answered: fc.array(fc.nat(2_000), { maxLength: 300, size: 'max' }) }),
  );
  const property = fc.property(rounds, (steps) => {
    const pending = new PendingRequests();
    const model = new Map();
    let nextId = 1;
    for (const { sent, answered } of steps) {
      for (let count = 0; count < sent; count++, nextId++) {
        pending.add(nextId, `call ${nextId}`);
        model.set(nextId, `call ${nextId}`);
      }
      for (const id of answered) {
        expect([pending.take(`${id}`), pending.take(id + 0.5), pending.take(id)]).toEqual([
          undefined,
          undefined,
          model.get(id),
        ]);
        model.delete(id);
      }
    }
    expect(pending.takeAll()).toEqual([...model.values()]);
    expect(pending.takeAll()).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
