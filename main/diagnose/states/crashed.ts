import { describeExit } from '../../client/process/server-process.ts';
import { placeOf } from '../stack-graph.ts';
import { type State, subjectOf, where } from './state.ts';

export const crashed: State = {
  kind: 'crashed',
  explain({ group, stall: { exit, serverIsGone } }) {
    const { stack, calls } = group;
    if (!exit && !serverIsGone && stack?.activity !== 'crashed') return undefined;
    const end = `The server ${exit ? describeExit(exit) : 'died'}${where(stack)}`;
    if (calls.length === 0) {
      return {
        summary: `${end} before it was ready.`,
        hint: 'It died while starting. The end of its stderr should say why.',
      };
    }
    return {
      summary: `${end} and ${subjectOf(group)} got no reply.`,
      hint: placeOf(stack)
        ? 'One call took down the whole server. Handle the failure at this line, and return it as a tool error.'
        : 'Read the end of stderr for the cause; --capture-stderr keeps all of it. A tool should return an error, not end the process.',
      observations: serverIsGone
        ? ['The command that started it lives on, so its exit status is not known.']
        : [],
    };
  },
};
