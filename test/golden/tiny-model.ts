// A one-layer llama in GGUF whose layer is all zeros, so that each token depends on the one before it alone.

const WIDTH = 32;
const ALIGNMENT = 32;
const VALUE = { u32: 4, i32: 5, f32: 6, string: 8, array: 9 };
const TOKEN = { normal: 1, unknown: 2, control: 3, byte: 6 };
const [START, END, FIRST_BYTE] = [1, 2, 3];

const TRAINED_CONTEXT = 32_768;

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const f32 = (value: number) => Buffer.from(Float32Array.of(value).buffer);
const string = (text: string) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
const encode = { u32, i32: u32, f32, string };

const field = (key: string, type: string, value) =>
  Buffer.concat([
    string(key),
    ...(Array.isArray(value) ? [u32(VALUE.array), u32(VALUE[type]), u64(value.length)] : [u32(VALUE[type])]),
    ...[value].flat().map(encode[type]),
  ]);

/**
 * A model that answers a prompt by its last character. Each reply is one token, and of several replies it draws one.
 * After `endless` it says the same two tokens in turn for ever, and after any other character it says `otherwise`.
 */
export function tinyModel({
  replies,
  endless,
  otherwise,
}: {
  replies: Record<string, string[]>;
  endless: string;
  otherwise: string;
}) {
  const words = [...new Set([otherwise, 'tick,', 'tock,', ...Object.values(replies).flat()])];
  const vocabulary = [
    ['<unk>', TOKEN.unknown],
    ['<s>', TOKEN.control],
    ['</s>', TOKEN.control],
    ...Array.from({ length: 256 }, (_, byte) => [
      `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
      TOKEN.byte,
    ]),
    ...words.map((word) => [word, TOKEN.normal]),
  ];
  const wordId = (word: string) => FIRST_BYTE + 256 + words.indexOf(word);
  const byteId = (character: string) => FIRST_BYTE + character.charCodeAt(0);

  // A rule owns one dimension. Later rules take their tokens from earlier ones.
  const rules = [
    { after: [...vocabulary.keys()], say: [wordId(otherwise)] },
    { after: words.map(wordId), say: [END] },
    { after: [byteId(endless), wordId('tock,')], say: [wordId('tick,')] },
    { after: [wordId('tick,')], say: [wordId('tock,')] },
    ...Object.entries(replies).map(([last, said]) => ({ after: [byteId(last)], say: said.map(wordId) })),
  ];
  const embedding = new Float32Array(vocabulary.length * WIDTH);
  const output = new Float32Array(vocabulary.length * WIDTH);
  rules.forEach(({ after, say }, dimension) => {
    for (const token of after)
      embedding.fill(0, token * WIDTH, (token + 1) * WIDTH)[token * WIDTH + dimension] = 1;
    for (const token of say) output[token * WIDTH + dimension] = 10;
  });

  const fields = [
    field('general.architecture', 'string', 'llama'),
    field('general.file_type', 'u32', 0),
    field('llama.context_length', 'u32', TRAINED_CONTEXT),
    field('llama.block_count', 'u32', 1),
    field('llama.embedding_length', 'u32', WIDTH),
    field('llama.feed_forward_length', 'u32', WIDTH),
    field('llama.attention.head_count', 'u32', 1),
    field('llama.attention.head_count_kv', 'u32', 1),
    field('llama.attention.layer_norm_rms_epsilon', 'f32', 1e-5),
    field('tokenizer.ggml.model', 'string', 'llama'),
    field(
      'tokenizer.ggml.tokens',
      'string',
      vocabulary.map(([text]) => text),
    ),
    field(
      'tokenizer.ggml.token_type',
      'i32',
      vocabulary.map(([, type]) => type),
    ),
    field(
      'tokenizer.ggml.scores',
      'f32',
      vocabulary.map(() => 0),
    ),
    field('tokenizer.ggml.bos_token_id', 'u32', START),
    field('tokenizer.ggml.eos_token_id', 'u32', END),
  ];
  const norms = ['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'];
  const layer = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return gguf(fields, [
    ['token_embd', embedding],
    ['output', output],
    ...norms.map((name) => [name, new Float32Array(WIDTH).fill(1)]),
    ...layer.map((name) => [`blk.0.${name}`, new Float32Array(WIDTH * WIDTH)]),
  ]);
}

/** Version 3. Every tensor is rows of WIDTH 32-bit floats, so each one ends aligned. */
function gguf(fields: Buffer[], tensors) {
  let offset = 0;
  const index = tensors.flatMap(([name, values]) => {
    const shape = values.length === WIDTH ? [WIDTH] : [WIDTH, values.length / WIDTH];
    const entry = [string(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset)];
    offset += values.byteLength;
    return entry;
  });
  const head = Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(tensors.length),
    u64(fields.length),
    ...fields,
    ...index,
  ]);
  const padded = Buffer.concat([head], Math.ceil(head.length / ALIGNMENT) * ALIGNMENT);
  return Buffer.concat([padded, ...tensors.map(([, values]) => Buffer.from(values.buffer))]);
}
