// A measured `Likelihood`: the logarithm of the odds that a condition holds, in steps that fit a node's one byte.

import { Likelihood } from "./operator";

/** The odds then go to 2^20 to 1 either way, in steps of 12%. */
const STEPS_PER_DOUBLING: f64 = 6;
export const MOST_ODDS_STEPS: i32 = 120;
const EVEN: i32 = Likelihood.FirstMeasured + MOST_ODDS_STEPS;
/** Added to each count, so that a few runs prove little. */
export const BENEFIT_OF_DOUBT: f64 = 1.0 / 32;

export function measuredLikelihood(trueCount: f64, falseCount: f64): Likelihood {
  if (trueCount + falseCount <= 0) return Likelihood.Unknown;
  const odds = (trueCount + BENEFIT_OF_DOUBT) / (max<f64>(falseCount, 0) + BENEFIT_OF_DOUBT);
  return likelihoodOfSteps(nearest(Math.log2(odds) * STEPS_PER_DOUBLING) as i64);
}

export function likelihoodOfSteps(steps: i64): Likelihood {
  return (EVEN + (min<i64>(max<i64>(steps, -MOST_ODDS_STEPS), MOST_ODDS_STEPS) as i32)) as Likelihood;
}

/** @inline */
export function isMeasured(likelihood: Likelihood): bool {
  return likelihood >= Likelihood.FirstMeasured;
}

/** Positive if the condition mostly holds. */
export function stepsOf(measured: Likelihood): i32 {
  return measured - EVEN;
}

/** How often the condition holds for each time that it does not. */
export function oddsOf(measured: Likelihood): f32 {
  return Math.pow(2, (stepsOf(measured) as f64) / STEPS_PER_DOUBLING) as f32;
}
