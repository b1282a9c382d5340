export async function readUrl(url: URL): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok)
    throw new Error(`could not fetch ${url.href}: status ${String(response.status)}`);
  return new Uint8Array(await response.arrayBuffer());
}
