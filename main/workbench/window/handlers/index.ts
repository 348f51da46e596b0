import { appHandlers } from './app.ts';
import { checkHandlers } from './check.ts';
import { consoleHandlers } from './console.ts';
import { contractHandlers } from './contract.ts';
import { filesHandlers } from './files.ts';
import { goldenHandlers } from './golden.ts';
import type { Handlers, Host } from './handlers.ts';
import { loadHandlers } from './load.ts';
import { runsHandlers } from './runs.ts';
import { simulatorHandlers } from './simulator.ts';

export function createHandlers(host: Host): Handlers {
  return {
    ...appHandlers(host),
    ...checkHandlers(host),
    ...consoleHandlers(host),
    ...contractHandlers(host),
    ...filesHandlers(host),
    ...goldenHandlers(host),
    ...loadHandlers(host),
    ...runsHandlers(host),
    ...simulatorHandlers(host),
  };
}
