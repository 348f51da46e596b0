export const loadChannels = {};
