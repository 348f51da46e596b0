export const contractChannels = {};
