export const SUBJECTS = ['request', 'advertisement'] as const;
export type RuleSubject = (typeof SUBJECTS)[number];

/** A SELECT query whose every solution is a violation by its `?element`. */
export interface Check {
  readonly form: 'check';
  readonly file: string;
  readonly bundled: boolean;
  readonly code: string;
  readonly severity: 'error' | 'warning';
  /** `{?name}` stands for the value of a variable. */
  readonly message: string;
  readonly subjects: readonly RuleSubject[];
  /** If there are any, the rule is skipped on a document that uses none of these terms. */
  readonly when: readonly string[];
  readonly query: string;
}

export const PLACEHOLDER = /\{\?(\w+)\}/g;
