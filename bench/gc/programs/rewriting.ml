(* Short-lived trees: differentiates formulas again and again, and simplifies each result by rewriting. *)

type formula =
  | Number of int
  | Variable of int
  | Sum of formula * formula
  | Product of formula * formula
  | Power of formula * int

let modulus = 32003
let seed = ref 1

let below bound =
  seed := ((!seed * 75) + 74) mod 65537;
  !seed mod bound

let rec draw depth =
  if depth = 0 then if below 3 = 0 then Number (below 9) else Variable (below 3)
  else if below 7 = 0 then Power (draw (depth - 1), 2 + below 3)
  else
    let left = draw (depth - 1) in
    let right = draw (depth - 1) in
    if below 2 = 0 then Sum (left, right) else Product (left, right)

let rec derive x = function
  | Number _ -> Number 0
  | Variable y -> Number (if x = y then 1 else 0)
  | Sum (a, b) -> Sum (derive x a, derive x b)
  | Product (a, b) -> Sum (Product (derive x a, b), Product (a, derive x b))
  | Power (a, n) -> Product (Product (Number n, Power (a, n - 1)), derive x a)

let rec sum a b =
  match (a, b) with
  | Number m, Number n -> Number ((m + n) mod modulus)
  | Number 0, e | e, Number 0 -> e
  | e, Number n -> sum (Number n) e
  | Number m, Sum (Number n, e) -> sum (Number ((m + n) mod modulus)) e
  | _ -> Sum (a, b)

let rec product a b =
  match (a, b) with
  | Number m, Number n -> Number (m * n mod modulus)
  | Number 0, _ | _, Number 0 -> Number 0
  | Number 1, e | e, Number 1 -> e
  | e, Number n -> product (Number n) e
  | Number m, Product (Number n, e) -> product (Number (m * n mod modulus)) e
  | Variable x, Variable y when x = y -> Power (a, 2)
  | _ -> Product (a, b)

let power a n =
  match (a, n) with
  | _, 0 -> Number 1
  | _, 1 -> a
  | Power (e, m), _ -> Power (e, m * n)
  | _ -> Power (a, n)

let rec simplify = function
  | Sum (a, b) -> sum (simplify a) (simplify b)
  | Product (a, b) -> product (simplify a) (simplify b)
  | Power (a, n) -> power (simplify a) n
  | leaf -> leaf

let rec raise_to base n = if n = 0 then 1 else base * raise_to base (n - 1) mod modulus

let rec evaluate values = function
  | Number n -> n
  | Variable x -> values.(x)
  | Sum (a, b) -> (evaluate values a + evaluate values b) mod modulus
  | Product (a, b) -> evaluate values a * evaluate values b mod modulus
  | Power (a, n) -> raise_to (evaluate values a) n

let () =
  let checksum = ref 0 in
  for round = 1 to 6000 do
    let derivative = List.fold_left (fun e x -> simplify (derive x e)) (draw 6) [ 0; 1; 2; round mod 3 ] in
    checksum := ((!checksum * 31) + evaluate [| 3; 5; round |] derivative) mod 1000003
  done;
  Printf.printf "checksum %d\n" !checksum
