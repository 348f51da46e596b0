import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, vi } from 'vitest';
import { isListening } from '../../main/client/http/is-listening.ts';
import { scratchFolder } from '../support/files.ts';
import { EVENTUALLY, freePort, urlAt } from '../support/servers.ts';
import { tinyModel } from './tiny-model.ts';

// The prompt comes last, so that its last character picks the reply. Ollama learns the call's tag from here.
const TEMPLATE =
  '{{ range .Tools }}{{ json . }}{{ end }}{{ range .Messages }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}</tool_call>{{ end }}{{ end }}{{ .Content }}{{ end }}';

export const call = (name: string, args: object) =>
  `<tool_call>${JSON.stringify({ name, arguments: args })}</tool_call>`;

/** One Ollama for a suite, with the model `tiny` and its twin `no-tools`. It reaches nothing but loopback. */
export function useOllama(program: string, script: Parameters<typeof tinyModel>[0]) {
  const ollama = { url: '', post };
  let stop = async () => {};

  async function post(path: string, body) {
    const response = await fetch(ollama.url + path, {
      method: 'POST',
      body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    return { status: response.status, text: await response.text() };
  }

  beforeAll(async () => {
    const home = scratchFolder();
    ollama.url = urlAt(await freePort(), '');
    const settings = { OLLAMA_HOST: ollama.url, OLLAMA_MODELS: join(home, 'models'), OLLAMA_NO_CLOUD: '1' };
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      USERPROFILE: home,
      OLLAMA_CONTEXT_LENGTH: '2048',
      ...settings,
    };
    const child = spawn(program, ['serve'], { env, stdio: 'ignore' });
    const exited = once(child, 'exit');
    // On this signal it ends its runners first.
    stop = async () => {
      child.kill('SIGTERM');
      await exited;
    };
    await vi.waitUntil(() => isListening(ollama.url), EVENTUALLY);

    const weights = tinyModel(script);
    const digest = `sha256:${createHash('sha256').update(weights).digest('hex')}`;
    await post(`/api/blobs/${digest}`, weights);
    for (const [model, template] of Object.entries({ tiny: TEMPLATE, 'no-tools': '{{ .Prompt }}' })) {
      const parameters = { num_thread: 1, repeat_penalty: 1 };
      const created = await post('/api/create', {
        model,
        files: { 'tiny.gguf': digest },
        template,
        parameters,
        stream: false,
      });
      expect(created.text).toContain('success');
    }
  });
  afterAll(() => stop());
  return ollama;
}
