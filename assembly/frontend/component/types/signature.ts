// The core function type that stands for a component's function.

import { FunctionType, ValueType } from "../../wasm/module/module";
import { MOST_FLAT_PARAMETERS, MOST_FLAT_RESULTS } from "./layout";
import { Type } from "./type";

export function spillsParameters(type: Type): bool {
  return type.parameters.narrow.flat.length > MOST_FLAT_PARAMETERS;
}

export function spillsResult(type: Type): bool {
  const result = type.result;
  return result !== null && result.narrow.flat.length > MOST_FLAT_RESULTS;
}

/** A lifted function returns the address of a large result, and a lowered one is told where to put it. */
export function flatSignature(type: Type, isLowered: bool, isWide: bool = false): FunctionType {
  const address = isWide ? ValueType.I64 : ValueType.I32;
  const result = type.result;
  const parameters: ValueType[] = spillsParameters(type) ? [address] : type.parameters.layout(isWide).flat.slice();
  const results: ValueType[] = [];
  if (spillsResult(type)) (isLowered ? parameters : results).push(address);
  else if (result) results.push(result.layout(isWide).flat[0]);
  return signatureOf(parameters, results);
}

export function signatureOf(parameters: ValueType[], results: ValueType[]): FunctionType {
  return new FunctionType(StaticArray.fromArray(parameters), StaticArray.fromArray(results));
}

/** Equal for two types exactly if they have the same parameters and results. */
export function signatureKey(type: FunctionType): string {
  return `${type.parameters.join(",")}>${type.results.join(",")}`;
}
