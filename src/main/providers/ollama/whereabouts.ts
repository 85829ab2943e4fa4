/** Ollama passes a model on to its cloud if the model names a host, or if its own name asks for that. */
export const runsInOllamasCloud = (name: string, tag?: { remote_host?: string }) =>
  Boolean(tag?.remote_host) || /:(?:.*-)?cloud$/i.test(name);

export const isOllamasCloud = (url: URL) => /(?:^|\.)ollama\.(?:com|ai)\.?$/.test(url.hostname);
