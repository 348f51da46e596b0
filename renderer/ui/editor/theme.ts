import { editor } from 'monaco-editor/editor';
import { useTheme } from '../theme.ts';

const THEME = 'workbench';

export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

export function followTheme(): void {
  applyTheme();
  useTheme.subscribe(applyTheme);
}

/** Monaco takes only hex colours, so a token is resolved by drawing with it. */
function colour(name: string, opacity = 1): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(${name})`;
  const [red = 0, green = 0, blue = 0, alpha = 1] =
    getComputedStyle(probe)
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  probe.remove();
  const channels = [red, green, blue, ...(alpha * opacity < 1 ? [alpha * opacity * 255] : [])];
  return `#${channels.map((channel) => Math.round(channel).toString(16).padStart(2, '0')).join('')}`;
}

function applyTheme(): void {
  const text = colour('--text');
  const muted = colour('--text-muted');
  const literal = colour('--active');
  const string = colour('--good');
  const line = colour('--line-strong');
  editor.defineTheme(THEME, {
    base: useTheme.getState().dark ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      { token: '', foreground: text },
      { token: 'comment', foreground: muted },
      { token: 'delimiter', foreground: muted },
      { token: 'type', foreground: text, fontStyle: 'bold' },
      { token: 'string', foreground: string },
      { token: 'string.key', foreground: text },
      { token: 'number', foreground: literal },
      { token: 'keyword', foreground: literal },
    ],
    colors: {
      focusBorder: colour('--active'),
      'editor.background': colour('--surface'),
      'editor.foreground': text,
      'editor.lineHighlightBackground': colour('--hover'),
      'editor.selectionBackground': colour('--active', 0.25),
      'editor.inactiveSelectionBackground': colour('--selected'),
      'editorLineNumber.foreground': muted,
      'editorLineNumber.activeForeground': text,
      'editorBracketMatch.background': colour('--selected'),
      'editorBracketMatch.border': colour('--line'),
      'editorBracketHighlight.foreground1': muted,
      'editorBracketHighlight.foreground2': muted,
      'editorBracketHighlight.foreground3': muted,
      'editorError.foreground': colour('--bad'),
      'editorWarning.foreground': colour('--warn'),
      'editorWidget.background': colour('--surface-raised'),
      'editorWidget.border': line,
      'editorSuggestWidget.selectedBackground': colour('--selected'),
      'editorSuggestWidget.selectedForeground': text,
      'editorSuggestWidget.selectedIconForeground': text,
      'editorSuggestWidget.focusHighlightForeground': literal,
      'editorSuggestWidget.highlightForeground': literal,
      'input.background': colour('--surface'),
      'input.border': line,
      'scrollbarSlider.background': colour('--line-strong', 0.6),
      'diffEditor.border': colour('--line'),
      'diffEditor.diagonalFill': colour('--line'),
      'diffEditor.unchangedRegionBackground': colour('--surface-sunken'),
      'diffEditor.unchangedRegionForeground': muted,
      'diffEditor.insertedLineBackground': colour('--good', 0.08),
      'diffEditor.insertedTextBackground': colour('--good', 0.14),
      'diffEditor.removedLineBackground': colour('--bad', 0.08),
      'diffEditor.removedTextBackground': colour('--bad', 0.14),
    },
  });
  editor.setTheme(THEME);
}
