import { type Markup, markup } from '../markup.ts';

/** A sentence in which `backticks` are set as code. Nothing else in it has any meaning. */
export function prose(text: string): Markup {
  return markup`${text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? markup`<code>${part}</code>` : part))}`;
}

export function hint(text: string): Markup {
  return markup`<p class="hint"><strong>Hint</strong> ${prose(text)}</p>`;
}

export function stderrBlock(stderr: string | undefined, open: boolean): Markup | undefined {
  if (!stderr) return undefined;
  return markup`<details${open && ' open'}><summary>The end of stderr</summary><pre>${stderr}</pre></details>`;
}

export function bullets(items: string[]): Markup | undefined {
  return items.length > 0
    ? markup`<ul>${items.map((item) => markup`<li>${prose(item)}</li>`)}</ul>`
    : undefined;
}
