export async function benchCheck(_folder: string) {}
