export * from '../../model/urn.ts';
