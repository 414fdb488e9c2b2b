(* Exceptions: a solver for Boolean formulas that backtracks by raising, with its assignment in a persistent map. *)

module Assignment = Map.Make (Int)

exception Conflict
exception Satisfied

(* A literal is a variable's number, or its negation. *)
type clause = int list

let variables = 70
let seed = ref 17

let below bound =
  seed := ((!seed * 75) + 74) mod 65537;
  !seed mod bound

let draw_literal _ =
  let variable = 1 + below variables in
  if below 2 = 0 then variable else -variable

(* What is still open of a clause. *)
let remainder assignment (clause : clause) =
  let is_open literal =
    match Assignment.find (abs literal) assignment with
    | value -> if value = (literal > 0) then raise Satisfied else false
    | exception Not_found -> true
  in
  match List.filter is_open clause with [] -> raise Conflict | rest -> rest

let assume literal assignment = Assignment.add (abs literal) (literal > 0) assignment

let rec propagate assignment clauses =
  let step (assignment, kept, has_changed) clause =
    match remainder assignment clause with
    | [ forced ] -> (assume forced assignment, kept, true)
    | rest -> (assignment, rest :: kept, has_changed)
    | exception Satisfied -> (assignment, kept, has_changed)
  in
  let assignment, kept, has_changed = List.fold_left step (assignment, [], false) clauses in
  if has_changed then propagate assignment kept else (assignment, kept)

let most_urgent clauses =
  let counts = Array.make (variables + 1) 0 in
  let count weight literal = counts.(abs literal) <- counts.(abs literal) + weight in
  List.iter (fun clause -> List.iter (count (if List.length clause = 2 then 4 else 1)) clause) clauses;
  let best = ref 0 in
  Array.iteri (fun variable count -> if count > counts.(!best) then best := variable) counts;
  !best

let conflicts = ref 0

let rec solve assignment clauses =
  match propagate assignment clauses with
  | assignment, [] -> assignment
  | assignment, clauses -> (
      let variable = most_urgent clauses in
      try solve (assume variable assignment) clauses
      with Conflict ->
        incr conflicts;
        solve (assume (-variable) assignment) clauses)

let () =
  let solved = ref 0 and checksum = ref 0 in
  for _ = 1 to 100 do
    let clauses = List.init (variables * 42 / 10) (fun _ -> List.init 3 draw_literal) in
    match solve Assignment.empty clauses with
    | assignment ->
        incr solved;
        let add variable value sum = ((sum * 31) + if value then variable else 0) mod 1000003 in
        checksum := Assignment.fold add assignment !checksum
    | exception Conflict -> ()
  done;
  Printf.printf "%d solved, %d conflicts, checksum %d\n" !solved !conflicts !checksum
