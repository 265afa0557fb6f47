// Loaded into another program: on SIGUSR2 it prints the most resident memory since the last time.

let peak = 0;
function sample() {
  peak = Math.max(peak, process.memoryUsage.rss());
}
setInterval(sample, 10).unref();
process.on('SIGUSR2', () => {
  sample();
  console.error(`resident ${peak}`);
  peak = 0;
});
