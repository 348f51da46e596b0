import { hostInfo, navigate } from '../shell/store.ts';
import { toDraft } from './draft.ts';
import { runCheck } from './jobs.ts';
import { type DemoTwin, findServer, insertServer, updateServer } from './store.ts';

export async function runDemo(twin: DemoTwin): Promise<void> {
  const id = `demo-${twin}`;
  const request = hostInfo().demo[twin];
  const draft = toDraft(request);
  if (findServer(id)) updateServer(id, { draft });
  else insertServer({ id, saved: request, draft, demo: twin });
  navigate({ screen: 'check', serverId: id });
  await runCheck(id);
}
