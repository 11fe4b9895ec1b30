import { workerData as server } from 'node:worker_threads';

// A runaway query never yields, so only another thread can notice that the server, which would stop it, was killed.
setInterval(() => {
  if (process.ppid !== server) process.kill(process.pid, 'SIGKILL');
}, 1000);
