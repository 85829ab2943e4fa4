export interface Languages {
  /** Tags such as `en` and `zh-CN`. */
  from: string | undefined;
  to: string;
}

export interface Translator {
  name: string;
  /** Cuts a text into what one request can take. */
  cut(text: string): string[];
  translate(piece: string, signal: AbortSignal): Promise<string>;
}
