import type { Request, Response } from 'express';
import { z } from 'zod';
import { ServiceError } from '../../service/errors.ts';
import { type Format, MANIFEST_FORMATS, MEDIA_TYPES } from '../../service/formats.ts';

const PLAN_FORMATS = ['json', ...MANIFEST_FORMATS] as const;
export type PlanFormat = (typeof PLAN_FORMATS)[number];

export function formatSchema<const Offered extends readonly Format[]>(offered: Offered) {
  return z.enum(offered).optional().describe('The form of the answer. It overrides `Accept`.');
}

export const planFormatSchema = formatSchema(PLAN_FORMATS);

export function mediaTypesOf(formats: readonly Format[]): string[] {
  return formats.map((format) => MEDIA_TYPES[format]);
}

/** The value of the media type that `Accept` prefers. */
export function preferred<T>(request: Request, byType: ReadonlyMap<string, T>): T | undefined {
  request.res?.vary('Accept');
  // Offering a charset lets `Accept: text/turtle; charset=utf-8` match too.
  const type = request.accepts([...byType.keys()].map((key) => `${key};charset=utf-8`));
  return type ? byType.get(type.slice(0, type.indexOf(';'))) : undefined;
}

/** The format that `Accept` prefers; the first that is offered, if it has no preference. */
export function acceptedFormat<Offered extends Format>(request: Request, offered: readonly Offered[]): Offered {
  const byType = new Map(offered.map((format): [string, Offered] => [MEDIA_TYPES[format], format]));
  const rspec = byType.get(MEDIA_TYPES.rspec);
  // Browsers list XML ahead of */*, and would get RSpec for a plain link.
  if (rspec && !request.get('Accept')?.includes('text/html'))
    byType.set('application/xml', rspec).set('text/xml', rspec);
  const format = preferred(request, byType);
  if (format) return format;
  throw new ServiceError('not-acceptable', `Accept must allow one of ${mediaTypesOf(offered).join(', ')}.`);
}

export function planFormat(request: Request, asked: PlanFormat | undefined): PlanFormat {
  return asked ?? acceptedFormat(request, PLAN_FORMATS);
}

export function sendAs(response: Response, format: Format, text: string): void {
  response.type(MEDIA_TYPES[format]).send(text);
}
