import type { Adopted } from '../api/client.ts';
import { navigate } from '../shell/store.ts';
import { toDraft } from './settings.ts';
import { followSimulator, useSimulator } from './store.ts';

export function resume(call: Adopted): void {
  if (call.channel !== 'simulator.run') return;
  useSimulator.setState({ draft: toDraft(call.input) });
  navigate({ screen: 'simulator' });
  void followSimulator(call.follow);
}
