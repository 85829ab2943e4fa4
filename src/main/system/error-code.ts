/** The code of a failed system call, such as ENOENT. */
export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? '';
