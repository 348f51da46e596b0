import { MAX_CONFIG_SERVERS, type simulatorChannels } from '../../../../shared/api/simulator.ts';
import { badUsage } from '../../../../shared/errors.ts';
import type { SimulatorEvent } from '../../../../shared/simulator.ts';
import { clientConfig } from '../../../report/simulator.ts';
import { inspectServer, simulate, simulatorRequest } from '../../simulator.ts';
import type { Handlers, Host } from './handlers.ts';

export function simulatorHandlers({ runJob }: Host): Handlers<typeof simulatorChannels> {
  /** Set while a fleet runs. A page cannot name the address that is inspected. */
  let fleet: { url?: string } | undefined;
  return {
    async 'simulator.check'(settings) {
      await simulatorRequest({ ...settings, contract: undefined });
    },
    async 'simulator.run'(settings, { emit, signal }) {
      if (fleet) throw badUsage('The simulator is running in another window.', 'Stop it there first.');
      fleet = {};
      const relay = (event: SimulatorEvent): void => {
        emit(event);
        if (event.type !== 'listening') return;
        fleet = { url: event.url };
        const pieces = clientConfig(event.url, Math.min(event.servers, MAX_CONFIG_SERVERS));
        emit({ type: 'config', text: [...pieces].join('') });
      };
      return simulate({ ...settings, stdio: false }, relay, signal, runJob).finally(() => {
        fleet = undefined;
      });
    },
    async 'simulator.inspect'({ id }) {
      if (!fleet?.url) throw badUsage('The simulator is not running.', 'Start it first.');
      return inspectServer(fleet.url, id);
    },
  };
}
