/** Any text as one word for a POSIX shell. Between single quotes, it reads nothing but the closing one. */
export const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
