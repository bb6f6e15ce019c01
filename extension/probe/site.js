// What only a script on the page's origin can reach: its storage, and requests with its login.

/**
 * @param {"local" | "session"} area
 * @param {[string | null, string | null][]} edits No value removes a key, and no key all of them.
 */
function editStorage(area, edits) {
  try {
    const storage = area === "local" ? localStorage : sessionStorage;
    for (const [key, value] of edits) {
      if (key === null) storage.clear();
      else if (value === null) storage.removeItem(key);
      else storage.setItem(key, value);
    }
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
    return { items: keys.map((key) => [key, storage.getItem(key)]) };
  } catch (error) {
    return { refused: String(error) };
  }
}

/**
 * @param {{ url: string, method: string, headers: { name: string, value: string }[], body: string | null,
 *   wantsText: boolean, mostBytes: number, millis: number }} asked
 */
async function fetchAsPage({ url, method, headers, body, wantsText, mostBytes, millis }) {
  let request;
  try {
    request = new Request(url, {
      method,
      headers: headers.map(({ name, value }) => [name, value]),
      body: body === null ? null : bytesOfBase64(body),
      credentials: "include",
      signal: AbortSignal.timeout(millis),
    });
  } catch (error) {
    return { invalid: String(error) };
  }
  // The browser leaves out a forbidden header without a word.
  const dropped = headers.find(({ name }) => !request.headers.has(name));
  if (dropped) return { dropped: dropped.name };
  try {
    const response = await fetch(request);
    const [reader, chunks] = [response.body?.getReader(), []];
    for (let size = 0, chunk; (chunk = (await reader?.read())?.value); ) {
      if ((size += chunk.length) > mostBytes) {
        reader?.cancel();
        return { tooLarge: response.status };
      }
      /** @type {BlobPart[]} */ (chunks).push(chunk);
    }
    const blob = new Blob(chunks);
    const charset = /charset="?([\w-]+)/i.exec(response.headers.get("content-type") ?? "")?.[1];
    const text = wantsText || response.status >= 400 ? await textOfBlob(blob, charset) : undefined;
    const base64 = text === undefined ? await base64OfBlob(blob) : undefined;
    const listed = [...response.headers].map(([name, value]) => ({ name, value }));
    return { answered: { status: response.status, url: response.url, headers: listed, text, base64 } };
  } catch (error) {
    return { failed: String(error) };
  }
}

/**
 * @param {Blob} blob
 * @param {string | undefined} charset
 * @returns {Promise<string | undefined>} undefined if it is not text.
 */
async function textOfBlob(blob, charset) {
  try {
    const text = new TextDecoder(charset, { fatal: true }).decode(await blob.arrayBuffer());
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** @param {string} base64 */
function bytesOfBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {Blob} blob */
async function base64OfBlob(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  await new Promise((resolve, reject) => Object.assign(reader, { onload: resolve, onerror: reject }));
  return String(reader.result).split(",")[1] ?? "";
}
