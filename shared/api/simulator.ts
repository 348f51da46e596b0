export const simulatorChannels = {};
