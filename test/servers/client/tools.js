import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });
const never = () => new Promise(() => {});
const arrivals = [];
let turn = 0;

/** A server on SDK v1, for any transport. */
export function createServer() {
  const server = new McpServer({ name: 'sdk-v1', version: '1.0.0' });
  const tool = (name, inputSchema, handler) => server.registerTool(name, { inputSchema }, handler);

  tool('echo', {}, () => text('hello'));
  tool('greet', { name: z.string() }, ({ name }) => text(`hello ${name}`));
  tool('hang', {}, never);
  tool('hang_odd_turns', {}, () => (++turn % 2 === 1 ? never() : text('even')));
  tool('fail', { message: z.string() }, ({ message }) => ({ ...text(message), isError: true }));
  tool('wait', { ms: z.number() }, ({ ms }) => sleep(ms, text('waited')));

  tool('meet', { party: z.number() }, async ({ party }) => {
    await new Promise((resolve) => {
      if (arrivals.push(resolve) === party) for (const release of arrivals) release();
    });
    return text(`met in ${process.pid}`);
  });

  tool('report_progress', { steps: z.number() }, async ({ steps }, { _meta, sendNotification }) => {
    for (let progress = 1; progress <= steps; progress++) {
      await sleep(50);
      const params = { progressToken: _meta.progressToken, progress };
      await sendNotification({ method: 'notifications/progress', params });
    }
    return text('done');
  });

  tool('ask', {}, async () => {
    await server.server.ping();
    const { roots } = await server.server.listRoots();
    const { role } = await server.server.createMessage({ messages: [], maxTokens: 1 });
    const { action } = await server.server.elicitInput({
      message: 'Delete everything?',
      requestedSchema: { type: 'object', properties: {} },
    });
    return text(`${roots.length} roots, ${role}, ${action}`);
  });

  tool('drop_stream', {}, async (_, { closeSSEStream }) => {
    closeSSEStream();
    return sleep(50, text('resumed'));
  });

  tool('crash', {}, () => {
    process.stderr.write('out of luck\n', () => process.exit(7));
    return never();
  });

  tool('tell', { token: z.string().optional() }, ({ token }, { requestInfo }) => {
    const told = JSON.stringify([process.env.PLANTED, token, requestInfo?.headers, process.argv.slice(2)]);
    console.error(told, encodeURIComponent(process.env.PLANTED), process.env.PLANTED);
    console.log(told);
    return { ...text(told), isError: true };
  });

  tool('breed', { pidFile: z.string(), hang: z.boolean() }, async ({ pidFile, hang }) => {
    const stubborn = ['-e', 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)'];
    const children = [false, true].map((detached) =>
      spawn(process.execPath, stubborn, { detached, stdio: 'ignore' }),
    );
    process.on('SIGTERM', () => {});
    writeFileSync(pidFile, JSON.stringify([process.pid, ...children.map(({ pid }) => pid)]));
    return hang ? never() : text('bred');
  });

  return server;
}
