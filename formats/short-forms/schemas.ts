import { z } from 'zod';
import { advertisementSchema } from './advertisement.ts';
import { modifySchema, requestSchema } from './request.ts';

export const SHORT_FORMS = { request: requestSchema, modify: modifySchema, advertisement: advertisementSchema };
export type ShortForm = keyof typeof SHORT_FORMS;

/** In draft 7, which is the one that all editors know. */
export function shortFormJsonSchema(form: ShortForm): object {
  return z.toJSONSchema(SHORT_FORMS[form], { target: 'draft-7' });
}
