export const IMPORT_ICON = { path: 'M8 10.75v-8M4.75 5.75 8 2.5l3.25 3.25M3 13.25h10' };
