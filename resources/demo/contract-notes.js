const notes = [{ id: 1, title: 'Groceries', body: 'Milk, eggs and coffee.', tags: ['home'] }];

const reply = (value) => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
  structuredContent: value,
});

function noteWith(id) {
  const note = notes.find((candidate) => candidate.id === id);
  if (!note) throw new Error(`There is no note ${id}.`);
  return note;
}

export function findNotes({ query, limit = 10 }) {
  const matches = notes.filter(({ title, body }) =>
    `${title} ${body}`.toLowerCase().includes(query.toLowerCase()),
  );
  return reply({ ids: matches.slice(0, limit).map(({ id }) => id) });
}

export function getNote({ id }) {
  const { title, body } = noteWith(id);
  return reply({ title, body });
}

export function addNote(note) {
  const id = (notes.at(-1)?.id ?? 0) + 1;
  notes.push({ ...note, id });
  return reply({ id });
}

export function removeNote({ id }) {
  notes.splice(notes.indexOf(noteWith(id)), 1);
  return reply({ id });
}
