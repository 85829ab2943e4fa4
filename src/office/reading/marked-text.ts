const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** Keeps what plain text would turn into another figure: 10³, 4.5 with a footnote, a price that is struck out. */
export function markedText(text: string, { raised, struck }: { raised: boolean; struck?: boolean }): string {
  const lifted =
    raised && /^[-−\d,) ]+$/.test(text) ? text.replace(/[-−\d]/g, (sign) => RAISED[Number(sign)] ?? '⁻') : text;
  return struck && text.trim() ? `[Struck out: ${lifted}]` : lifted;
}
