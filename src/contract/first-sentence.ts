/** The rest of a description is advice for the model. */
export const firstSentence = (description: string) => description.split(/(?<=\.)\s/)[0] ?? '';
