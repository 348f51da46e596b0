import type { Target } from '../../shared/target.ts';
import type { Adopted } from '../api/client.ts';
import { follow } from './connection.ts';

export function resume(call: Adopted): void {
  if (call.channel !== 'console.open') return;
  const { request, ...ids } = call.input;
  follow({ ...ids, target: request.target as Target }, (signal, startReading) => {
    startReading();
    return call.follow({ signal });
  });
}
