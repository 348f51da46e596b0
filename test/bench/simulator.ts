export async function benchSimulator(_folder: string) {}
