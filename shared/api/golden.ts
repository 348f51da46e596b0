export const goldenChannels = {};
