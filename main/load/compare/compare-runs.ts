import type { Comparison, MetricChange, RegressionLimits } from '../../../shared/comparison.ts';
import { countOf } from '../../../shared/wording.ts';
import { changesBetween, describeRegression, isRegression, measuresOf } from './changes.ts';
import { MIN_SAMPLES_FOR_A_P99, noiseTests } from './noise.ts';
import { flawOf, latencySamples, type SavedRun } from './saved-run.ts';
import { describeDifferences, differencesBetween, setupOf } from './setup.ts';

/** The limits decide the verdict. Noise and differences of setup are told beside it, and never change it. */
export function compareRuns(baseline: SavedRun, current: SavedRun, limits: RegressionLimits): Comparison {
  const bothSound = !flawOf(baseline) && !flawOf(current);
  const weighed = changesBetween(measuresOf(baseline), measuresOf(current), limits).map((change) =>
    bothSound && change.direction !== 'neutral'
      ? weighNoise(change, baseline, current)
      : { change, notes: [] },
  );
  const metrics = weighed.map(({ change }) => change);
  const regressions = metrics.filter(isRegression);
  const differences = differencesBetween(setupOf(baseline), setupOf(current));
  return {
    baseline_run_id: baseline.run_id,
    current_run_id: current.run_id,
    scenario: current.scenario.name,
    has_regression: regressions.length > 0,
    metrics,
    regressions,
    schema_version: 1,
    summary: summarize(regressions, baseline, current),
    comparable: differences.length === 0,
    differences,
    notes: [
      ...(differences.length > 0
        ? [`The runs are not comparable: ${describeDifferences(differences)}.`]
        : []),
      ...weighed.flatMap(({ notes }) => notes),
      ...cautions('baseline', baseline),
      ...cautions('current run', current),
      ...pairCautions(metrics, baseline, current),
    ],
  };
}

function weighNoise(
  change: MetricChange,
  baseline: SavedRun,
  current: SavedRun,
): { change: MetricChange; notes: string[] } {
  const tests = noiseTests(change.metric, baseline, current);
  const noise = tests.find(({ withinNoise }) => withinNoise);
  return {
    change: tests.length > 0 ? { ...change, within_noise: noise !== undefined } : change,
    notes:
      noise && change.limit ? [`The change in ${change.metric} is within noise: ${noise.evidence}.`] : [],
  };
}

function summarize(regressions: readonly MetricChange[], baseline: SavedRun, current: SavedRun): string {
  const flaw = flawOf(current);
  if (flaw) return `The current run ${flaw}, so it cannot pass.`;
  if (regressions.length > 0) return `${regressions.map(describeRegression).join('; ')}.`;
  return measuresOf(baseline).latency_p99_ms
    ? 'No regression.'
    : 'No regression, but latency was not judged: the baseline has no p99.';
}

function cautions(side: string, run: SavedRun): string[] {
  const flaw = flawOf(run);
  if (flaw) return [`The ${side} ${flaw}, so its latency does not count.`];
  const samples = latencySamples(run);
  return [
    run.passed === false && `The ${side} failed its own checks.`,
    samples < MIN_SAMPLES_FOR_A_P99 &&
      `The ${side} has ${countOf(samples, 'latency sample')}, too few for a p99: under ${MIN_SAMPLES_FOR_A_P99}, a change in it may be noise.`,
  ].filter((note) => note !== false);
}

function pairCautions(metrics: readonly MetricChange[], baseline: SavedRun, current: SavedRun): string[] {
  const direction = Object.fromEntries(metrics.map((change) => [change.metric, change.direction]));
  return [
    direction.latency_p99_ms === 'improved' &&
      direction.error_rate_pct === 'regressed' &&
      'Failed calls have no latency, so the p99 may have fallen only because more of them failed.',
    baseline.schema_version !== current.schema_version &&
      'One run is from mcp-loadtest, which keeps one call in flight a session. Its load may differ from the other.',
  ].filter((note) => note !== false);
}
