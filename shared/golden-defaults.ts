export const GOLDEN_APIS = ['ollama', 'openai'] as const;

export const OLLAMA_URL_VARIABLE = 'MCP_LAB_OLLAMA_URL';

export const GOLDEN_DEFAULTS = {
  ollamaUrl: 'http://localhost:11434',
  model: 'qwen3',
  repeat: 3,
  concurrent: 4,
  timeoutMs: 300_000,
  retries: 4,
  maxDropPp: 0,
} as const;
