import { afterAll, vi } from 'vitest';

// Test files share a process, so that the product is loaded and warmed up once. Each still gets its own helpers.
vi.resetModules();

afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});
