import { expect, test } from 'vitest';
import { mergeSeries, secondsUntilFull } from './series.ts';

const standby = (at, diskUsed = 10) => ({ at, diskUsed, diskSize: 100 });
const primary = (at, transactions, blocksHit = 0, blocksRead = 0) => ({
  ...standby(at),
  connections: 1,
  transactions,
  blocksHit,
  blocksRead,
});

test("the series follows the primary through a failover, with the fullest member's disk", () => {
  const series = mergeSeries([
    [primary(0, 1000), primary(10, 1050, 9, 1), standby(20), standby(30)],
    [standby(5, 70), standby(15, 70), primary(25, 7), primary(35, 27), primary(45, 0)],
  ]);
  expect(
    series.map(({ at, transactionsPerSecond, cacheHitRatio, diskUsed }) => [
      at,
      transactionsPerSecond,
      cacheHitRatio,
      diskUsed,
    ]),
  ).toEqual([
    [0, undefined, undefined, 10],
    [10, 5, 0.9, 70],
    [25, undefined, undefined, 10],
    [35, 2, undefined, 10],
    [45, undefined, undefined, 10],
  ]);
});

test('while there is no primary, the disk is still known', () => {
  expect(mergeSeries([[primary(0, 1), standby(15), standby(1000, 100)]]).at(-1)).toEqual(standby(1000, 100));
});

test('the time until the disk is full follows the last hours, and needs ten minutes of them', () => {
  const filling = [standby(-30_000, 90), standby(0, 10), standby(1000, 20), standby(2000, 30)];
  expect([secondsUntilFull(filling), secondsUntilFull(filling, 200)]).toEqual([7000, 17_000]);
  for (const series of [
    [],
    [standby(0, 10), standby(500, 90)],
    [standby(0, 20), standby(1000, 10)],
    [standby(0), standby(1000)],
  ])
    expect(secondsUntilFull(series)).toBeUndefined();
});

test("a sample of the node's disk changes neither the chart nor the forecast", () => {
  const steady = [0, 300, 600, 900].map((at) => primary(at, 1));
  const series = mergeSeries([steady, [{ at: 590, diskUsed: 9000, diskSize: 10_000 }, standby(890)]]);
  expect(series.map(({ diskUsed }) => diskUsed)).toEqual([10, 10, 10, 10]);
  expect(secondsUntilFull(series)).toBeUndefined();
});

test('a disk that has grown once, and then no more, has no forecast', () => {
  expect(secondsUntilFull([standby(0), standby(600), standby(700, 60), standby(1400, 60)])).toBeUndefined();
});

test('nor has one that took a few steps, however recent', () => {
  const forecast = (...used) => secondsUntilFull(used.map((each, index) => standby(index * 300, each)));
  expect([forecast(10, 10, 30), forecast(10, 15, 15, 15, 30), forecast(10, 15, 15, 20, 25)]).toEqual([
    undefined,
    undefined,
    expect.any(Number),
  ]);
});
