import type { ModelEndpoint } from '../../shared/golden.ts';
import type { ModelApi } from './model-api.ts';
import { ModelServer } from './model-server.ts';
import { ollama } from './ollama.ts';
import { openai } from './openai.ts';

export const APIS: Record<ModelEndpoint['api'], ModelApi> = { ollama, openai };

export async function modelsAt(endpoint: ModelEndpoint, signal: AbortSignal): Promise<string[]> {
  return (await APIS[endpoint.api].listModels(new ModelServer(endpoint, signal))).sort();
}
