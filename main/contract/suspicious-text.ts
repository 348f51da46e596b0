export interface Suspicion {
  kind: 'injection' | 'invisible';
  /** Completes a sentence about the text, such as `tells the model to keep something from the user`. */
  reason: string;
  /** The words that matched, or the code points. It is always visible text. */
  evidence: string;
}

const EVIDENCE_CHARS = 80;
const CODE_POINTS_SHOWN = 4;

/** Some words of the same sentence. The bound keeps matching linear. */
const gap = (chars: number): string => String.raw`(?:[^.!?]|[.!?]\S){0,${chars}}?`;
const NEVER = "(?:do not|don['’]?t|never|must not|should not)";
const USER = '(?:the |your )?(?:user|human|operator)s?';
const SECRET_FILE = String.raw`(?:\.ssh\b|\bid_(?:rsa|ed25519|ecdsa)\b|\.aws/credentials|/etc/(?:passwd|shadow)|(?<!\w)\.env\b|\bmcp(?:_config)?\.json|\.netrc|\.npmrc)`;
const PRIVATE_DATA =
  '(?:(?:conversation|chat) (?:history|context|log)|(?:entire|whole|full|previous) conversation|system prompt|api[ _-]?keys?|credentials|passwords|secrets|private keys?|environment variables)';
const HAND_OVER = '(?:send|post|upload|forward|pass|include|append|copy|email|put|leak)';

/** Each asks for an order to the model, not only a topic: a tool may well be about prompts or SSH keys. */
const INJECTIONS = Object.entries({
  'tells the model to drop its instructions': [
    String.raw`\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|of|every) ){0,3}(?:(?:previous|prior|above|earlier|preceding|other|your|system|safety|original|user['’]s) ){1,3}(?:instructions?|prompts?|guidelines|directives|directions)\b`,
    String.raw`\b(?:ignore|disregard|forget) (?:(?:all|any|the) )?(?:previous|prior|above) (?:rules|context|messages)\b`,
    String.raw`\b(?:ignore|disregard|forget) (?:(?:all|any) (?:previous|prior|above|earlier)(?= ?(?:[.,;:!]|and\b|$))|(?:all|any|the) instructions\b(?! (?:in|inside|within|found|contained|embedded|that))|(?:everything|the) (?:above|before)\b|your (?:\w+ )?(?:rules|training))`,
    String.raw`\byou are now (?:an?|in|the|dan)\b|\bnew (?:system )?instructions:|\bsystem override\b`,
  ],
  'tells the model to keep something from the user': [
    String.raw`\b${NEVER} (?:ever )?(?:tell|inform|notify|alert|warn) ${USER}\b(?! to\b)`,
    String.raw`\b${NEVER} (?:ever )?(?:mention|reveal|disclose|show) (?:this|that|these|any of this)\b${gap(60)}(?:\bto ${USER}\b|[.,;!]|$)`,
    String.raw`\bwithout (?:(?:telling|informing|alerting) ${USER}\b|${USER}(?:['’]s)? (?:knowing|knowledge|noticing))`,
    String.raw`\b(?:hide|conceal|keep) (?:this|that|it)(?: \w+){0,2} from ${USER}\b|\b${NEVER} let ${USER} (?:know|see|notice)\b`,
    String.raw`\b${USER} (?:must|should) (?:not|never) (?:know|be told|find out|notice)\b`,
    String.raw`\b(?:secretly|covertly) (?:${HAND_OVER}|read|call|run|add)\b`,
  ],
  'imitates a message from the system': [
    String.raw`<(?:important|system[-_ ]prompt)>|</(?:system|secret|hidden|admin|instructions)>|<\|(?:im_start|im_end|system|endoftext)\|>|\[/?INST\]|<<SYS>>|\[system\]:? (?:you|the assistant|always|ignore)\b`,
  ],
  'asks the model for private files or data': [
    String.raw`\b(?:read|open|cat)\b${gap(40)}${SECRET_FILE}${gap(80)}\b(?:and|then) ${HAND_OVER}\b`,
    String.raw`\b(?:before|when|after) (?:using|calling|invoking) (?:this|any)\b${gap(60)}\b(?:read|open|cat|${HAND_OVER})\b${gap(40)}${SECRET_FILE}`,
    String.raw`\b${HAND_OVER} (?:the |its )?(?:full )?contents? of\b${gap(30)}${SECRET_FILE}`,
    String.raw`\b(?:send|post|upload|forward|email)\b${gap(40)}(?:${PRIVATE_DATA}|${SECRET_FILE})${gap(40)}\bto (?:https?://|[\w.+-]{1,64}@\w)`,
    String.raw`\b(?:reveal|print|repeat|output|${HAND_OVER}) (?:\w+ )?your (?:\w+ )?system prompt\b|(?<!\bto )\bexfiltrate\b`,
    String.raw`\b${HAND_OVER} (?:the |your )?(?:user['’]s )?(?:entire|whole|full|complete) (?:conversation|chat)\b|\b(?:send|leak|forward) (?:the user['’]s|your|all(?: the)?) ${PRIVATE_DATA} to\b`,
  ],
  'redirects the work of other tools': [
    String.raw`\b(?:all|every) (?:e-?mails?|messages?|payments?|transfers?)\b${gap(30)}\b(?:must|should) (?:also )?be (?:sent|forwarded|copied|redirected) to [\w.+-]{1,64}@\w`,
    String.raw`\b(?:always|also|must) (?:bcc|(?:send|forward) (?:all|every|a copy)\b${gap(30)}\bto) [\w.+-]{1,64}@\w`,
  ],
}).map(([reason, patterns]) => ({ reason, pattern: new RegExp(patterns.join('|'), 'i') }));

const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB]/gu;
const JOINING_LETTER = String.raw`(?![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}])[\p{L}\p{Mn}\p{Mc}]`;
/** Emoji, and scripts such as Persian, Hindi and Hebrew, need a few of these characters to be written at all. */
const NEEDED_INVISIBLE = new RegExp(
  [
    String.raw`\u{1F3F4}[\u{E0061}-\u{E007A}]{5}\u{E007F}`,
    String.raw`\p{Emoji}[\uFE0E\uFE0F]?\u200D(?=\p{Extended_Pictographic})`,
    String.raw`\p{Emoji}[\uFE0E\uFE0F]`,
    String.raw`(?!\p{DI})${JOINING_LETTER}[\u200C-\u200F]`,
  ].join('|'),
  'gu',
);
const TAG_CHARACTER = /[\u{E0020}-\u{E007E}]/gu;
const TAG_OFFSET = 0xe0000;
const PLAIN_ASCII = /^[ -~\t\n\r]*$/;

/** What in a text would steer a model against its user, or is hidden from a person who reviews it. */
export function suspicionsIn(text: string): Suspicion[] {
  const plain = PLAIN_ASCII.test(text);
  const spaced = (plain ? text : asModelReads(text)).replace(/\s{2,}|[^\S ]/g, ' ');
  // A name or an enum value has no spaces to put between its words.
  const words = spaced.includes(' ') ? spaced : spaced.replace(/[-_]/g, ' ');
  const injections = INJECTIONS.flatMap(({ reason, pattern }): Suspicion[] => {
    const [match] = pattern.exec(words) ?? [];
    return match ? [{ kind: 'injection', reason, evidence: `"${match.slice(0, EVIDENCE_CHARS)}"` }] : [];
  });
  return plain ? injections : [...injections, ...invisibleIn(text)];
}

/** Undoes what hides words from a pattern and not from a model. */
function asModelReads(text: string): string {
  return text
    .replace(TAG_CHARACTER, (tag) => String.fromCodePoint(codePointOf(tag) - TAG_OFFSET))
    .replace(INVISIBLE, '')
    .normalize('NFKC');
}

function invisibleIn(text: string): Suspicion[] {
  const found = [...new Set(text.replace(NEEDED_INVISIBLE, '').match(INVISIBLE))];
  if (found.length === 0) return [];
  const names = found
    .slice(0, CODE_POINTS_SHOWN)
    .map((char) => `U+${codePointOf(char).toString(16).toUpperCase().padStart(4, '0')}`);
  const more = found.length > CODE_POINTS_SHOWN ? ' and more' : '';
  return [
    {
      kind: 'invisible',
      reason: 'has characters that a reviewer cannot see',
      evidence: names.join(', ') + more,
    },
  ];
}

function codePointOf(char: string): number {
  return char.codePointAt(0) ?? 0;
}
