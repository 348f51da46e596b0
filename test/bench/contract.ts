export async function benchContract(_folder: string) {}
