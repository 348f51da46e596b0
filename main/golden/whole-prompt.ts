import { countOf } from '../../shared/wording.ts';
import { MORE_CONTEXT_HINT, ModelFailure } from './failures.ts';
import type { Answer, Chat } from './model-api.ts';

const PADDING = 'Read all of what follows before you answer.\n\n';
/** Context lengths are nearly always a multiple of this. */
const CONTEXT_STEP = 256;
/** A prompt is cut to the context or to half of it, give or take the few tokens kept from its start. */
const KEPT_TOKENS = 4;

/**
 * Refuses an answer for which the model did not see the whole prompt. Ollama's `/v1`, and its own API before 0.12.6,
 * cut a long prompt and say nothing. The evidence is that the token count does not grow when the prompt does. Since
 * that costs a request, it is sought once for each count, and only where the server or the count is suspect.
 */
export function askingWithWholePrompt({ ask }: Chat): Chat['ask'] {
  const longerCounts = new Map<number, Promise<number | undefined>>();

  async function wasCut(prompt: string, { promptTokens, truncates }: Answer): Promise<boolean> {
    if (!promptTokens || !(truncates || isRound(promptTokens))) return false;
    const longer =
      longerCounts.get(promptTokens) ?? ask(PADDING + prompt).then((again) => again.promptTokens);
    longerCounts.set(promptTokens, longer);
    return (await longer) === promptTokens;
  }

  return async (prompt) => {
    const answer = await ask(prompt);
    const tokens = answer.promptTokens ? countOf(answer.promptTokens, 'token') : 'the rest';
    if (await wasCut(prompt, answer)) {
      throw overflow(
        `The tools and the prompt overflow the model's context: the server cut them to ${tokens}.`,
      );
    }
    if (answer.cutOff) {
      throw overflow(`The model ran out of room for its answer. The tools and the prompt took ${tokens}.`);
    }
    return answer;
  };
}

function isRound(tokens: number): boolean {
  const nearest = Math.max(1, Math.round(tokens / CONTEXT_STEP)) * CONTEXT_STEP;
  return Math.abs(tokens - nearest) <= KEPT_TOKENS;
}

function overflow(message: string): ModelFailure {
  return new ModelFailure({ kind: 'overflow', message, hint: MORE_CONTEXT_HINT });
}
