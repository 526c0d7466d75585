// The data in a page that has no server. app/internal/report/standalone writes it.

export const holds = (id: string) => document.getElementById(id) !== null;

/** Reads an element of JSON, under gzip and base64. */
export async function unpack<T>(id: string): Promise<T> {
  const bytes = Uint8Array.from(atob(document.getElementById(id)?.textContent ?? ''), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}
