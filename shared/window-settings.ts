export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

/** Of the name that a server has in the window. */
export const MAX_NAME_LENGTH = 200;
