export const consoleChannels = {};
